"""Keeps the coach's game on disk. Trouble with the disk is told once, and never stops a game."""

import logging
from pathlib import Path

from filelock import BaseFileLock, Timeout

from klondike.coach.journal import Journal
from klondike.errors import KlondikeError
from klondike.game.storage import Document, explain

VERSION = 1
RUNNING_FILE, WON_FILE = "coach.json", "coach-won.json"


def journal_file(path: Path) -> Document[Journal]:
    return Document(path, "coach's game", VERSION, Journal.from_json)


class SavedJournal:
    """The one saved game of the coach, held until ``close``. A second coach at once goes unsaved."""

    def __init__(self, folder: Path) -> None:
        self._document = journal_file(folder / RUNNING_FILE)
        self._last_won = journal_file(folder / WON_FILE)
        self._lock: BaseFileLock | None = None
        self._trouble = ""
        try:
            self._lock = self._document.lock()
        except Timeout:
            self._trouble = "another coach is running"
        except (KlondikeError, OSError) as error:
            self._trouble = explain(error)
        self._has_warned = False

    def resume(self) -> Journal:
        if not self._lock:
            raise KlondikeError(f"the game cannot be resumed: {self._trouble}")
        if journal := self._document.read():
            return journal
        raise KlondikeError("the coach has no saved game to resume")

    def holds_a_game(self) -> bool:
        """Whether a new game would replace one. A file that cannot be read is never replaced."""
        try:
            return bool(self._lock and self._document.read())
        except (KlondikeError, OSError) as error:
            if self._document.path.exists():
                self._trouble = explain(error)
                self.close()
            else:
                logging.getLogger("klondike").warning("%s", explain(error))
            return False

    def save(self, journal: Journal) -> bool:
        """Write the game, or once it is won keep it only for a review. Returns whether that worked."""
        try:
            if self._lock and journal.board and journal.board.is_won():
                self._last_won.write(journal.to_json())
                self._document.delete()
            elif self._lock:
                self._document.write(journal.to_json())
            else:
                raise KlondikeError(self._trouble)
        except (KlondikeError, OSError) as error:
            if not self._has_warned:
                logging.getLogger("klondike").warning("This game is not being saved: %s.", explain(error))
            self._has_warned = True
            return False
        return True

    def close(self) -> None:
        if self._lock:
            self._lock.release()
        self._lock = None
