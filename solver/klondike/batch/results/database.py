"""The connection to a results file: opening it, waiting for its locks, and explaining SQLite's errors.

Only SQLite may open the file, because on POSIX closing any other handle drops this process's locks on it.
The journal is SQLite's default, not WAL: at one commit a second it is as fast, the results stay in one file,
and it needs no memory shared between processes, which network drives lack.
"""

import errno
import logging
import os
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from klondike.errors import KlondikeError
from klondike.processes import Child, Parent

_LOCK_POLL_SECONDS = 0.05  # SQLite ignores Ctrl-C while it waits for a lock
_LOCK_NOTICE_SECONDS = 2
_LOCK_PROBE_SECONDS = 20
_LOCK_FAILURES = (
    sqlite3.SQLITE_IOERR_LOCK,
    sqlite3.SQLITE_IOERR_RDLOCK,
    sqlite3.SQLITE_IOERR_UNLOCK,
    sqlite3.SQLITE_IOERR_CHECKRESERVEDLOCK,
)

T = TypeVar("T")


class DatabaseHeader(NamedTuple):
    application_id: int
    user_version: int


class UnlockableDatabaseError(KlondikeError):
    """The file system cannot lock files."""


class Database:
    """An open SQLite file. Without ``locking`` it can only be read."""

    def __init__(self, path: Path, *, locking: bool = True) -> None:
        self.path = path
        self.waits_for_locks = True
        uri = _uri(path, "mode=rwc" if locking else "mode=ro&immutable=1")
        try:
            self._connection = sqlite3.connect(
                uri, timeout=_LOCK_POLL_SECONDS, isolation_level=None, uri=True, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise _cannot_open(path, error) from None

    def close(self) -> None:
        self._connection.close()

    def execute(self, statement: str, *values: object) -> list[Any]:
        """Run one statement, and return its rows."""
        return self._retry_while_locked(lambda: self._connection.execute(statement, values).fetchall())

    def write(self, change: Callable[[], T]) -> T:
        """Call ``change`` in one transaction, so that a kill leaves all of it or none."""

        def transaction() -> T:
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                return change()

        return self._retry_while_locked(transaction)

    def _retry_while_locked(self, action: Callable[[], T]) -> T:
        """Wait out other programs' locks, and turn SQLite's errors into ours."""
        notice_time: float | None = time.monotonic() + _LOCK_NOTICE_SECONDS
        while True:
            try:
                return action()
            except UnicodeDecodeError:  # SQLite's complaint quotes the damaged text
                raise damaged(self.path, "its list of tables is unreadable") from None
            except sqlite3.Error as error:
                if _primary_code(error) != sqlite3.SQLITE_BUSY or not self.waits_for_locks:
                    raise _explained(self.path, error) from None
            if notice_time and time.monotonic() > notice_time:
                if _has_no_locks(self.path):
                    raise _no_locks(self.path)
                logging.getLogger("klondike").warning("Waiting for another program to unlock %s.", self.path)
                notice_time = None


def read_header(path: Path) -> DatabaseHeader | None:
    """What kind of SQLite database a file is, or ``None`` if it is none.

    This takes no lock and writes nothing, whereas opening a file in earnest may replay a journal into it.
    """
    try:
        with closing(sqlite3.connect(_uri(path, "mode=ro&immutable=1"), uri=True)) as db:
            db.execute("PRAGMA writable_schema = ON")  # accepts a file that is cut short, or being written
            if not db.execute("PRAGMA schema_version").fetchone()[0]:
                return None
            return DatabaseHeader(
                *(db.execute(f"PRAGMA {name}").fetchone()[0] for name in DatabaseHeader._fields)
            )
    except sqlite3.Error as error:
        if _primary_code(error) == sqlite3.SQLITE_NOTADB:
            return None
        if _primary_code(error) == sqlite3.SQLITE_CANTOPEN:
            raise _cannot_open(path, error) from None
        raise _explained(path, error) from None


def journal_of(path: str | os.PathLike[str]) -> str:
    return f"{os.path.realpath(path)}-journal"


def damaged(path: Path, cause: str) -> KlondikeError:
    return KlondikeError(f"{path} is damaged ({cause}); it was left untouched")


def _uri(path: Path, options: str) -> str:
    """Unlike ``Path.as_uri``, this writes a Windows network path in a way that SQLite accepts."""
    name = path.absolute().as_posix()
    return f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name), safe='/:')}?{options}"


def _has_no_locks(path: Path) -> bool:
    """SQLite reports ``ENOLCK`` as a busy file, so ask the system, from a process that holds no locks."""
    if sys.platform == "win32":
        return False
    with suppress(OSError, Empty), closing(Child(_try_to_lock, path.absolute())) as probe:
        return probe.inbox.get(timeout=_LOCK_PROBE_SECONDS) == errno.ENOLCK
    return False


def _try_to_lock(parent: Parent, path: Path) -> None:
    """Lock the file's first byte, which SQLite never does, and send the number of any error."""
    import fcntl

    try:
        with path.open("rb") as file:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB, 1)
    except OSError as error:
        parent.send(error.errno)


def _no_locks(path: Path) -> UnlockableDatabaseError:
    return UnlockableDatabaseError(
        f"cannot lock {path}: its file system has no locks, as on some network drives; "
        "keep the results file on a local disk"
    )


def _cannot_open(path: Path, error: sqlite3.Error) -> KlondikeError:
    """SQLite does not pass on the system's reason, so name the usual one if it holds."""
    is_allowed = os.access(path, os.R_OK) if path.exists() else os.access(path.parent, os.W_OK)
    return KlondikeError(f"cannot open {path}: {error if is_allowed else os.strerror(errno.EACCES)}")


def _primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explained(path: Path, error: sqlite3.Error) -> KlondikeError:
    code = _primary_code(error)
    if getattr(error, "sqlite_errorcode", 0) in _LOCK_FAILURES:
        return _no_locks(path)
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return KlondikeError(
            f"cannot write {path} ({error}): if the disk is full, make room and run the same "
            "command again, with --resume for your own player; what was stored is kept"
        )
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        return KlondikeError(f"cannot write {path}: {error}")
    return damaged(path, str(error)[:100])
