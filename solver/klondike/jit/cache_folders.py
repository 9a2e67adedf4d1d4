"""Where each module's compiled kernels are kept on disk. This does not import numba.

numba's own cache does not notice an edit to a callee in another module. So a module's folder is named by a
hash of its source and of every module of this package that it imports, directly or not.
"""

import contextlib
import hashlib
import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import platformdirs

_PACKAGES = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^[ \t]*(?:from|import) (klondike[\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE)
_NOT_HASHED = {"klondike.jit.cache", "klondike.jit.cache_folders", "klondike.jit.notice"}
_HASH_DIGITS = 20
_UNUSED_SECONDS_BEFORE_PRUNING = 14 * 24 * 3600


def cache_root() -> Path:
    chosen = os.environ.get("KLONDIKE_CACHE")
    return Path(os.path.expanduser(chosen or platformdirs.user_cache_dir("klondike"))) / "kernels"


def cache_folder(source: Path) -> Path:
    """The folder for the kernels in ``source`` as it is now. It may not exist."""
    texts = {source: source.read_bytes()}
    unread = [source]
    while unread:
        for imported in _imported_sources(texts[unread.pop()]):
            if imported not in texts:
                texts[imported] = imported.read_bytes()
                unread.append(imported)
    digest = hashlib.sha256(b"\0".join([sys.version.encode(), *texts.values()]))
    return cache_root() / f"{source.stem}-{digest.hexdigest()[:_HASH_DIGITS]}"


def is_cached(module: str) -> bool:
    """Whether any kernel of the named module is on disk. This is a forecast: the file may be damaged."""
    source = _source_of(module)
    assert source, f"there is no module {module}"
    with contextlib.suppress(OSError):
        return any(cache_folder(source).glob("*.nbc"))
    return False


def make_folder(folder: Path) -> None:
    """Create a cache folder, in place of anything else that has its name."""
    for path in (folder.parent, folder):
        if not path.is_dir():
            with contextlib.suppress(OSError):
                path.unlink()
            path.mkdir(parents=True, exist_ok=True)


def prune(root: Path) -> None:
    """Remove old folders. Go by age, since another installed version may be using any of them."""
    for folder in root.glob(f"*{'[0-9a-f]' * _HASH_DIGITS}"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS_BEFORE_PRUNING:
                shutil.rmtree(folder)


def _imported_sources(text: bytes) -> Iterator[Path]:
    for parent, names in _IMPORT.findall(text):
        modules = [parent, *(parent + b"." + name for name in re.findall(rb"\w+", names))]
        for module in map(bytes.decode, modules):
            if module in _NOT_HASHED or not (source := _source_of(module)):
                continue
            yield source
            if source.name != "__init__.py" and module == parent.decode():
                break  # only a package has modules among its names


def _source_of(module: str) -> Path | None:
    path = os.path.join(_PACKAGES, *module.split("."))
    return next((Path(file) for file in (f"{path}.py", f"{path}/__init__.py") if os.path.isfile(file)), None)
