"""Locks on files, which tell a file that is in use from a file system that cannot lock at all."""

import errno
import uuid
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from klondike.errors import KlondikeError

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP)


class NoLocksError(KlondikeError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"{folder} is on a file system that has no locks; KLONDIKE_HOME chooses another folder"
        )


def acquire_lock(path: Path, wait_seconds: float) -> BaseFileLock:
    """Raises ``Timeout`` if another holds the lock. The system releases it however its process ends."""
    lock = FileLock(path, thread_local=False)
    if not _try(lock):
        _require_locks(path.parent)
        lock.acquire(timeout=wait_seconds)
    return lock


def _require_locks(folder: Path) -> None:
    """Some versions of filelock report every failure as a lock that is held. Nobody holds a new file's."""
    probe = FileLock(folder / f"{uuid.uuid4().hex}.lock")
    try:
        if not _try(probe):
            raise NoLocksError(folder)
    finally:
        probe.release()
        with suppress(OSError):
            Path(probe.lock_file).unlink()


def _try(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    except (OSError, NotImplementedError) as error:
        if isinstance(error, OSError) and error.errno not in _NO_LOCKS:
            raise
        raise NoLocksError(Path(lock.lock_file).parent) from None
    return True
