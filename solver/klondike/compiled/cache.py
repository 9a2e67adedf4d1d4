"""Where compiled kernels are kept on disk.

numba's own cache does not notice an edit to a callee in another module. So each cache folder is named
by a hash of the sources that a kernel may use: those in its own folder, this one, and ``_SHARED``.
"""

import contextlib
import functools
import hashlib
import logging
import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

import numba
import platformdirs

from klondike.compiled.numba_internals import event

_HERE = Path(__file__).parent
_SHARED = tuple(_HERE.parent / name for name in ("cards.py", "verdict.py"))
_UNUSED_SECONDS_BEFORE_PRUNING = 14 * 24 * 3600


@functools.cache
def cache_folder(source_folder: Path) -> Path | None:
    """A writable folder for the kernels in ``source_folder`` as they are now, if there can be one."""
    digest = hashlib.sha256(numba.__version__.encode())
    for source in sorted({*source_folder.glob("*.py"), *_HERE.glob("*.py"), *_SHARED}):
        digest.update(source.read_bytes())
    root = Path(os.environ.get("KLONDIKE_CACHE") or platformdirs.user_cache_dir("klondike")) / "kernels"
    folder = root / f"{source_folder.name}-{digest.hexdigest()[:20]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        folder.touch()
    except OSError:
        return None
    _prune(root, source_folder.name)
    return folder


def _prune(root: Path, name: str) -> None:
    """Go by age, since another installed version may be using another folder right now."""
    for folder in root.glob(f"{name}-{'[0-9a-f]' * 20}"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS_BEFORE_PRUNING:
                shutil.rmtree(folder)


class _CompilingNotice(event.Listener):  # type: ignore[misc]
    """Logs, once a process, that a kernel was not in the cache."""

    def __init__(self) -> None:
        self._given = False

    def on_start(self, started: Any) -> None:
        if not self._given and started.data["dispatcher"].py_func.__module__.startswith("klondike."):
            self._given = True
            logging.getLogger("klondike").info("Compiling the search. Later runs start at once.")

    def on_end(self, ended: Any) -> None:
        """Only the start is of interest."""


event.register("numba:compile", _CompilingNotice())
