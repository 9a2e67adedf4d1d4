"""Where each module's compiled kernels are kept on disk. This does not import numba.

numba's own cache does not notice an edit to a callee in another module. So a module's folder is named by a
hash of every source that its kernels may use.
"""

import contextlib
import hashlib
import os
import shutil
import sys
import time
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]
_FOR_EVERY_ENGINE = ("jit/*.py", "bitboards/*.py", "model/cards.py", "model/verdict.py")
_HASH_DIGITS = 20
_UNUSED_SECONDS_BEFORE_PRUNING = 14 * 24 * 3600


def cache_root() -> Path:
    chosen = os.environ.get("KLONDIKE_CACHE")
    return Path(os.path.expanduser(chosen or platformdirs.user_cache_dir("klondike"))) / "kernels"


def sources_for(folder: Path) -> list[Path]:
    """What a kernel in ``folder`` may use: it, the folders above it, and its engine's kernels."""
    if not folder.is_relative_to(_PACKAGE):
        return sorted({*folder.glob("*.py"), *_PACKAGE.rglob("*.py")})
    own = folder.relative_to(_PACKAGE)
    folders = (own, *own.parents[:-2], Path(own.parts[0], "kernels"))
    patterns = (*_FOR_EVERY_ENGINE, *(f"{each.as_posix()}/*.py" for each in folders))
    return sorted({source for pattern in patterns for source in _PACKAGE.glob(pattern)})


def cache_folder(source: Path) -> Path:
    """The folder for the kernels in ``source`` as it is now. It may not exist."""
    digest = hashlib.sha256(
        b"\0".join([sys.version.encode(), *map(Path.read_bytes, sources_for(source.parent))])
    )
    return cache_root() / f"{source.stem}-{digest.hexdigest()[:_HASH_DIGITS]}"


def is_cached(module: str) -> bool:
    """Whether any kernel of the named module is on disk. This is a forecast: the file may be damaged."""
    source = _PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")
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
