"""Keeps a session's saved game and statistics up to date. Trouble with the disk never stops a game."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from klondike.errors import KlondikeError
from klondike.game.game import Game
from klondike.game.saved_games import Slot, free_slot, latest_game
from klondike.game.statistics import Ledger, Outcome, Record, Tally
from klondike.game.storage import DamagedFileError, explain

_NOT_SAVED = "this game is not being saved"
_NOT_COUNTED = "statistics are not being kept"


class Keeper:
    """``shelved`` is the game from an earlier day that the first move of a new one gives up."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.shelved: Game | None = None
        self.saved = False  # whether this session's game can be resumed
        self._slot: Slot | None = None
        self._ledger = Ledger(folder, self.notify)
        self._entered: str | None = None  # the id of the last game entered in the ledger
        self._notices: list[str] = []
        self._notices_taken = 0

    def resume(self) -> Game:
        self._slot, game = latest_game(self.folder)
        self.saved = True
        return game

    def make_room(self) -> None:
        """Find a place to save a new game."""
        with self._or_else(_NOT_SAVED):
            slot = free_slot(self.folder)
            try:
                self.shelved = slot.load()
            except DamagedFileError as error:
                self.notify(str(error))
            except (KlondikeError, OSError):
                slot.release()
                raise
            if self.shelved and (self.shelved.settled or not self.shelved.started):
                self.shelved = None
            self._slot = slot

    def save(self, game: Game) -> None:
        """Call after every change to ``game``."""
        if self.shelved:
            if not game.started:
                return
            self.give_up(self.shelved)
            self.shelved = None
        won = game.board.is_won()
        if game.started and not game.settled and (won or game.id != self._entered):
            self._enter(game, Outcome.WON if won else Outcome.UNFINISHED)
            game.settled = won
        self.saved = False
        if won:
            self.discard()
        elif self._slot:
            with self._or_else(_NOT_SAVED):
                self._slot.save(game)
                self.saved = True

    def discard(self) -> None:
        """Leave nothing of this session's game to resume."""
        if self._slot and not self.shelved:
            with self._or_else(_NOT_SAVED):
                self._slot.clear()

    def give_up(self, game: Game) -> None:
        if game.started and not game.settled:
            self._enter(game, Outcome.LOST)

    def close(self, game: Game | None) -> None:
        if game:
            self._entered = None  # so that the record gets the score and clock as they stand
            self.save(game)
        if self._slot:
            self._slot.release()
            self._slot = None

    def tally(self) -> Tally:
        with self._or_else(_NOT_COUNTED):
            return Tally(self._ledger.records())
        return Tally([])

    def notify(self, notice: str) -> None:
        """Tell the player something about their files, once."""
        if notice not in self._notices:
            self._notices.append(notice)

    def take_notices(self) -> list[str]:
        fresh, self._notices_taken = self._notices[self._notices_taken :], len(self._notices)
        return fresh

    def _enter(self, game: Game, outcome: Outcome) -> None:
        self._entered = game.id
        with self._or_else(_NOT_COUNTED):
            self._ledger.enter(Record.of(game, outcome))

    @contextmanager
    def _or_else(self, consequence: str) -> Iterator[None]:
        try:
            yield
        except (KlondikeError, OSError) as error:
            self.notify(f"{consequence}: {explain(error)}")
