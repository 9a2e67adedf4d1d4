"""The player's folder, and the versioned JSON files in it."""

import errno
import itertools
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypedDict, TypeVar

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path

from klondike.errors import KlondikeError
from klondike.storage.held_files import when_released

T = TypeVar("T")
_LOCK_SECONDS = 20
_MAX_BYTES = 64 * 2**20
_MAX_AMOUNT = 10**12
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP)


class LaterVersionError(KlondikeError):
    """A file from a later release. It has been left as it is."""


class DamagedFileError(KlondikeError):
    """A file that could not be understood. It has been set aside."""


class _NotUnderstoodError(Exception):
    """What is wrong with a file's content."""


class _Versioned(TypedDict):
    version: int


def home_folder() -> Path:
    chosen = os.environ.get("KLONDIKE_HOME")
    return Path(os.path.expanduser(chosen)) if chosen else user_data_path("klondike", appauthor=False)


@dataclass(frozen=True)
class Document(Generic[T]):
    """A JSON object on disk. ``parse`` raises ``ValueError`` if it makes no sense."""

    path: Path
    what: str
    version: int
    parse: Callable[[dict[str, Any]], T]

    def read(self) -> T | None:
        """The content, or ``None`` if there is no file. A damaged file is set aside, so hold the lock."""
        try:
            return self._load()
        except _NotUnderstoodError as damage:
            raise DamagedFileError(
                f"the {self.what} file is damaged ({damage}); it is set aside as {self._set_aside()}"
            ) from None

    def read_without_lock(self) -> T | None:
        """Like ``read``, but it locks only to set a file aside, so it works in a read-only folder."""
        try:
            return self._load()
        except _NotUnderstoodError as damage:
            try:
                with self.locked():
                    return self.read()
            except OSError as error:
                raise KlondikeError(
                    f"{self.path} is damaged ({damage}), and cannot be set aside: {explain(error)}"
                ) from None

    def write(self, content: dict[str, Any]) -> None:
        """Replace the file in one step, so that a crash leaves the old content or the new. Hold the lock."""
        draft = self.path.with_suffix(".draft")
        with draft.open("w", encoding="utf-8") as file:
            file.write(json.dumps({"version": self.version} | content) + "\n")
            file.flush()
            os.fsync(file.fileno())
        when_released(lambda: os.replace(draft, self.path))

    def delete(self) -> None:
        when_released(lambda: self.path.unlink(missing_ok=True))

    def lock(self, wait_seconds: float = 0) -> BaseFileLock:
        """Take the file's lock. Raises ``Timeout`` if another game holds it."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # The system releases its own lock however the process ends. A soft one could outlive a kill.
        lock = FileLock(self.path.with_suffix(".lock"), thread_local=False, fallback_to_soft=False)
        try:
            lock.acquire(timeout=wait_seconds)
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            cause = "its file system has no locks; KLONDIKE_HOME chooses another folder"
            raise OSError(error.errno, cause, str(self.path.parent)) from None
        return lock

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            lock = self.lock(_LOCK_SECONDS)
        except Timeout:
            raise KlondikeError(f"another game will not let go of {self.path}") from None
        try:
            yield
        finally:
            lock.release()

    def _load(self) -> T | None:
        try:
            with when_released(lambda: self.path.open("rb")) as file:
                data = file.read(_MAX_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError):
            return None
        try:
            return self._understand(data)
        except LaterVersionError:
            raise
        except (ValueError, RecursionError) as error:
            raise _NotUnderstoodError(str(error)) from None

    def _understand(self, data: bytes) -> T:
        if len(data) > _MAX_BYTES:
            raise ValueError(f"it is larger than {_MAX_BYTES // 2**20} MB")
        try:
            content = json.loads(data)  # msgspec reads neither UTF-16 nor a byte order mark
        except json.JSONDecodeError as error:
            raise ValueError(f"not JSON at line {error.lineno}, column {error.colno}") from None
        except UnicodeDecodeError:
            raise ValueError("it is not text") from None
        version = checked(content, _Versioned)["version"]
        if version > self.version:
            raise LaterVersionError(
                f"{self.path} is from a later klondike (format {version}; this one reads {self.version})"
                " and is left untouched"
            )
        if version < 1:
            raise ValueError(f"there is no format {version}")
        return self.parse(content)

    def _set_aside(self) -> Path:
        names = (self.path.with_name(f"{self.path.name}.damaged-{n}") for n in itertools.count(1))
        unused = next(name for name in names if not name.exists())
        return when_released(lambda: self.path.rename(unused))


def checked(content: object, shape: type[T]) -> T:
    """JSON ``content`` as a ``shape``, or ``ValueError`` with the field that does not fit."""
    import msgspec  # only a command that reads a stored file pays for it

    try:
        return msgspec.convert(content, shape)
    except msgspec.ValidationError as misfit:
        raise ValueError(str(misfit)) from None


def require_amounts(**amounts: float) -> None:
    """Refuse a stored count or time that no game could have."""
    for name, amount in amounts.items():
        if not 0 <= amount < _MAX_AMOUNT:
            raise ValueError(f'"{name}" is out of range')


def explain(error: KlondikeError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
