"""The player's folder, and the versioned JSON files in it."""

import itertools
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from filelock import BaseFileLock, Timeout
from platformdirs import user_data_path

from klondike.errors import KlondikeError
from klondike.model.rules import Rules, SupportedRules
from klondike.storage.held_files import when_released
from klondike.storage.locks import NoLocksError, acquire_lock

T = TypeVar("T")
_LOCK_SECONDS = 20
_MAX_BYTES = 64 * 2**20
_FORMAT_1 = SupportedRules(
    "format 1", {"draw": range(1, 8), "passes": (None, *range(1, 8)), "worry_back": (True, False)}
)


class LaterVersionError(KlondikeError):
    """A file from a later release. It has been left as it is."""


class DamagedFileError(KlondikeError):
    """A file that could not be understood. It has been set aside."""


class _NotUnderstoodError(Exception):
    """What is wrong with a file's content."""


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
            except (OSError, NoLocksError) as error:
                raise KlondikeError(
                    f"{self.path} is damaged ({damage}), and cannot be set aside: {explain(error)}"
                ) from None

    def write(self, content: dict[str, Any], version: int | None = None) -> None:
        """Replace the file in one step, so that a crash leaves the old content or the new. Hold the lock.

        ``version`` is an earlier format that can hold this content.
        """
        draft = self.path.with_suffix(".draft")
        with draft.open("w", encoding="utf-8") as file:
            file.write(json.dumps({"version": version or self.version} | content) + "\n")
            file.flush()
            os.fsync(file.fileno())
        when_released(lambda: os.replace(draft, self.path))

    def delete(self) -> None:
        when_released(lambda: self.path.unlink(missing_ok=True))

    def lock(self, wait_seconds: float = 0) -> BaseFileLock:
        """Take the file's lock. Raises ``Timeout`` if another game holds it."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return acquire_lock(self.path.with_suffix(".lock"), wait_seconds)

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
            content = json.loads(data)  # which recognises UTF-16 and a byte order mark
        except json.JSONDecodeError as error:
            raise ValueError(f"not JSON at line {error.lineno}, column {error.colno}") from None
        except UnicodeDecodeError:
            raise ValueError("it is not text") from None
        version = field(content, "version", int)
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


def format_for(rules: Iterable[Rules]) -> int:
    """The first format of saved games and statistics that can hold all of ``rules``.

    A release that reads only format 1 would drop the rules that it does not know. It leaves format 2 alone.
    """
    return 2 if any(map(_FORMAT_1.unsupported, rules)) else 1


def field(content: Any, name: str, *kinds: type) -> Any:
    """``content[name]``, which must be of one of these types."""
    if not isinstance(content, dict) or name not in content:
        raise ValueError(f'"{name}" is missing')
    if type(content[name]) not in kinds:
        raise ValueError(f'"{name}" cannot be {json.dumps(content[name])[:30]}')
    return content[name]


def list_field(content: Any, name: str, kind: type) -> list[Any]:
    return [field({name: item}, name, kind) for item in field(content, name, list)]


def amount_field(content: Any, name: str, *kinds: type) -> Any:
    """A count or a time."""
    amount = field(content, name, *kinds)
    if not 0 <= amount < 10**12:
        raise ValueError(f'"{name}" is out of range')
    return amount


def explain(error: KlondikeError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
