"""Checks the files that a command will write, before it does any work."""

import os
import sqlite3
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from klondike.errors import KlondikeError

STANDARD_STREAM = "-"


class DatabaseHeader(NamedTuple):
    application_id: int
    user_version: int


def check_outputs(outputs: Mapping[str, str | None], others: Mapping[str, str | None] | None = None) -> None:
    """Refuse an output that cannot be written, holds a database, or is one file with another path.

    The keys say what each path is for, such as ``"--csv"``. ``others`` are the command's remaining files.
    ``None`` and ``"-"`` stand for no file. Every file is left as it is.
    """
    written = {role: name for role, name in outputs.items() if name not in (None, STANDARD_STREAM)}
    with ExitStack() as stack:
        # Only the file system knows which names are alike, so outputs are made to exist for the comparison.
        for name in written.values():
            stack.enter_context(_existing(str(name)))
        _require_distinct({**(others or {}), **written})
    for name in written.values():
        _require_writable(str(name))


def database_header(path: Path) -> DatabaseHeader | None:
    """What kind of SQLite database a file is, or ``None`` if it is none. It takes no lock and writes nothing.

    SQLite does the reading: on POSIX, closing any other handle would drop this process's locks on the file.
    """
    with closing(sqlite3.connect(database_uri(path, "mode=ro&immutable=1"), uri=True)) as db:
        try:
            db.execute("PRAGMA writable_schema = ON")  # accepts a file that is cut short, or being written
            if not db.execute("PRAGMA schema_version").fetchone()[0]:
                return None
            return DatabaseHeader(
                *(db.execute(f"PRAGMA {name}").fetchone()[0] for name in DatabaseHeader._fields)
            )
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                return None
            raise


def database_uri(path: Path, options: str) -> str:
    """Unlike ``Path.as_uri``, this writes a Windows network path in a way that SQLite accepts."""
    name = path.absolute().as_posix()
    return f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name), safe='/:')}?{options}"


@contextmanager
def _existing(name: str) -> Iterator[None]:
    path = Path(name)
    try:
        is_new = not path.exists()
        if is_new:
            path.touch()
    except OSError as error:
        raise KlondikeError(f"cannot write {name}: {error.strerror}") from None
    try:
        yield
    finally:
        if is_new:
            with suppress(OSError):  # on Windows, a virus scanner may hold it
                path.resolve().unlink()


def _require_distinct(paths: Mapping[str, str | None]) -> None:
    roles: dict[tuple[int, int | str], str] = {}
    for role, name in paths.items():
        if name is None or name == STANDARD_STREAM:
            continue
        try:
            status = os.stat(name)
        except (OSError, ValueError):  # whatever opens it will say why it cannot
            continue
        if stat.S_ISREG(status.st_mode):
            # Some network drives number no files.
            identity = status.st_dev, status.st_ino or os.path.normcase(os.path.realpath(name))
            if (first := roles.setdefault(identity, role)) != role:
                raise KlondikeError(f"{name} is {first} and also {role}; give each a file of its own")


def _require_writable(name: str) -> None:
    path = Path(name)
    try:
        if path.is_file():  # opening a pipe or a device is not harmless
            with suppress(sqlite3.Error):
                if database_header(path):
                    raise KlondikeError(f"{name} is a database; write the output to another file")
        if path.is_file() or path.is_dir():
            path.open("ab").close()
    except OSError as error:
        raise KlondikeError(f"cannot write {name}: {error.strerror}") from None
