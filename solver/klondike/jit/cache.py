"""Keeps machine code on disk. Any failure to read it is a miss, and a failure to write is only a warning.

numba's own cache needs numba to load, trusts damaged files, and overlooks an edit to a callee.
"""

import contextlib
import functools
import hashlib
import logging
import marshal
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from klondike.jit.kinds import Kinds, MachineCode

_PACKAGE = Path(__file__).parents[1]
_FOR_EVERY_ENGINE = ("jit/*.py", "bitboards/*.py", "model/cards.py", "model/verdict.py")
_SETTINGS = ("BOUNDSCHECK", "CPU_FEATURES", "CPU_NAME", "ENABLE_AVX", "OPT")  # numba's, that change the code
_HASH_DIGITS = 20
_CHECKSUM_BYTES = 32
_UNUSED_SECONDS_BEFORE_PRUNING = 14 * 24 * 3600
_MAX_WAIT_SECONDS = 120  # for another process, which may be suspended


def cache_root() -> Path:
    chosen = os.environ.get("KLONDIKE_CACHE") or platformdirs.user_cache_dir("klondike")
    return Path(os.path.expanduser(chosen), "kernels")


def sources_for(folder: Path) -> list[Path]:
    """What a kernel in ``folder`` may use: it, the folders above it, and its engine's kernels."""
    if not folder.is_relative_to(_PACKAGE):
        return sorted({*folder.glob("*.py"), *_PACKAGE.rglob("*.py")})
    own = folder.relative_to(_PACKAGE)
    folders = (own, *own.parents[:-2], Path(own.parts[0], "kernels"))
    patterns = (*_FOR_EVERY_ENGINE, *(f"{each.as_posix()}/*.py" for each in folders))
    return sorted({source for pattern in patterns for source in _PACKAGE.glob(pattern)})


@functools.cache
def folder_for(sources: Path) -> Path:
    """Where the kernels of a folder of sources are kept, as those are now. It may not exist."""
    texts = (source.read_bytes() for source in sources_for(sources) if source.is_file())
    return cache_root() / _hash(*texts)


def path_for(folder: Path, function: Callable[..., Any], kinds: Kinds) -> Path:
    identity = f"{function.__module__} {kinds} {_platform()}"
    return folder / f"{function.__name__}-{_hash(identity.encode())}"


def read(path: Path) -> MachineCode | None:
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError:
        return None
    checksum, body = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    if checksum != _checksum(path, body):
        return None
    with contextlib.suppress(OSError):
        os.utime(path.parent)  # in use, so not to be pruned
    return MachineCode(*marshal.loads(body))


def write(path: Path, code: MachineCode) -> None:
    body, draft = marshal.dumps(tuple(code)), path.with_suffix(f".{os.urandom(4).hex()}")
    try:
        _prune(path.parents[1])
        _make_folder(path.parent)
        shutil.rmtree(path, ignore_errors=True)  # if a folder has its name
        draft.write_bytes(_checksum(path, body) + body)
        draft.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        _warn_once(path.parents[1], error.strerror)


@contextlib.contextmanager
def turn_to_write(path: Path) -> Iterator[None]:
    """Wait for a process that is compiling the same kernel. That only saves work, so it is free to fail."""
    from filelock import FileLock

    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError, NotImplementedError):
            _make_folder(path.parent)
            held.enter_context(FileLock(path.with_suffix(".lock"), _MAX_WAIT_SECONDS, fallback_to_soft=False))
        yield


@functools.cache
def _platform() -> str:
    """All else that machine code depends on. It holds nothing of numba's, so any version's will do."""
    import llvmlite.binding as llvm

    settings = {name: os.environ.get(f"NUMBA_{name}") for name in _SETTINGS}
    facts = [sys.version, np.__version__, llvm.llvm_version_info, llvm.get_process_triple(), settings]
    if settings["CPU_NAME"] != "generic":
        with contextlib.suppress(RuntimeError):  # some systems do not tell their features
            facts.append(llvm.get_host_cpu_name())
            facts.append(llvm.get_host_cpu_features().flatten())
    return str(facts)


def _hash(*texts: bytes) -> str:
    return hashlib.sha256(b"\0".join(texts)).hexdigest()[:_HASH_DIGITS]


def _checksum(path: Path, body: bytes) -> bytes:
    """It covers the names too, so that code which was made for anything else is never run."""
    return hashlib.sha256(f"{path.parent.name}/{path.name}".encode() + body).digest()


def _make_folder(folder: Path) -> None:
    """Create a cache folder, in place of anything else that has its name."""
    for path in (folder.parent, folder):
        if not path.is_dir():
            with contextlib.suppress(OSError):
                path.unlink()
            path.mkdir(parents=True, exist_ok=True)


def _prune(root: Path) -> None:
    """Remove old folders. Go by age, since another installed version may be using any of them."""
    for folder in root.glob(f"*{'[0-9a-f]' * _HASH_DIGITS}"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS_BEFORE_PRUNING:
                shutil.rmtree(folder)


@functools.cache
def _warn_once(root: Path, cause: str) -> None:
    logging.getLogger("klondike").warning(
        "The compiled code cannot be kept in %s (%s), so the next run compiles it again. "
        "KLONDIKE_CACHE chooses another folder.",
        root,
        cause,
    )
