"""Files of games, of any kind. Each running game locks its own, so two at once never overwrite each other."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from filelock import Timeout

from klondike.errors import KlondikeError
from klondike.storage.documents import Document

T = TypeVar("T")


class SaveFile(Generic[T]):
    """A ``document``, held until ``release``. Raises ``Timeout`` if another game holds it."""

    def __init__(self, document: Document[T]) -> None:
        self.document = document
        self._lock = document.lock()

    def release(self) -> None:
        self._lock.release()


def latest_first(paths: Iterable[Path]) -> list[Path]:
    written = {}
    for path in paths:
        with suppress(FileNotFoundError, NotADirectoryError):
            written[path] = path.stat().st_mtime_ns
    return sorted(written, key=written.__getitem__, reverse=True)


def claim_first(documents: Iterable[Document[T]]) -> tuple[SaveFile[T], T]:
    """The first game that is not being played, with its file."""
    refusal = "there is no saved game to resume"
    for document in documents:
        try:
            save_file = SaveFile(document)
        except Timeout:
            refusal = "the saved game is open elsewhere"
            continue
        game = None
        try:
            game = document.read()
        finally:
            if game is None:
                save_file.release()
        if game is not None:
            return save_file, game
    raise KlondikeError(refusal)
