"""A file of the player's choices. Trouble with it is reported, and never stops a game."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, Generic, TypeVar

from klondike.errors import KlondikeError
from klondike.storage.documents import Document, explain

T = TypeVar("T")


class Preferences(Generic[T]):
    """``T`` is a dataclass, which ``document`` stores field by field."""

    def __init__(self, document: Document[T], notify: Callable[[str], None]) -> None:
        self._document = document
        self._notify = notify

    def stored(self) -> T | None:
        try:
            return self._document.read_without_lock()
        except (KlondikeError, OSError) as error:
            self._notify(explain(error))
        return None

    def save(self, chosen: Any) -> None:
        self.stored()  # sets a damaged file aside
        try:
            with self._document.locked():
                self._document.read()  # refuses a later version
                self._document.write(asdict(chosen))
        except (KlondikeError, OSError) as error:
            self._notify(f"your choice is not remembered: {explain(error)}")
