"""Keeps a session's saved game and statistics up to date. Trouble with the disk never stops a game."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from klondike.errors import KlondikeError
from klondike.game.archive import keep_moves, past_game
from klondike.game.game import Game
from klondike.game.saved_games import (
    claim_game,
    free_save_file,
    latest_game,
    latest_game_without_lock,
    write_game,
)
from klondike.game.statistics import GameRecord, Outcome, Statistics, StatisticsFile
from klondike.storage.documents import DamagedFileError, explain
from klondike.storage.save_files import SaveFile

_NOT_SAVED = "this game is not being saved"
_NOT_COUNTED = "statistics are not being kept"
_NOT_KEPT = "the moves of this game are not kept for review"


class Autosave:
    """Saves one session's game after each change, and enters it in the statistics.

    ``earlier_game`` is an unfinished saved game, which the first move of a new one gives up.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.earlier_game: Game | None = None
        self.saved = False  # whether this session's game can be resumed
        self._save_file: SaveFile[Game] | None = None
        self._statistics_file = StatisticsFile(folder, self.notify)
        self._entered: str | None = None  # the id of the last game entered in the statistics
        self._unwritten: dict[str, tuple[GameRecord, Game]] = {}  # by id: what the disk has yet to take
        self._notices: list[str] = []
        self._notices_taken = 0

    def resume(self, number: int | None = None) -> Game:
        """Game ``number`` of the past games, or else the one saved last."""
        past = None if number is None else past_game(self.folder, number)
        if past and past.board.is_won():
            raise KlondikeError(f"game {number} is won; klondike review --game {number} reviews it")
        try:
            self._save_file, game = claim_game(self.folder, past) if past else latest_game(self.folder)
            if past:  # which shows any other process that it is being played
                write_game(self._save_file.document.path, game)
        except OSError as error:
            if not (unlocked := past or latest_game_without_lock(self.folder)):
                raise
            self.notify(f"{_NOT_SAVED}: {explain(error)}")
            return unlocked
        self.saved = True
        return game

    def claim_save_file(self) -> None:
        """Find a place to save a new game."""
        with self._notifying_failure(_NOT_SAVED):
            save_file = free_save_file(self.folder)
            try:
                self.earlier_game = save_file.document.read()
            except DamagedFileError as error:
                self.notify(str(error))
            except (KlondikeError, OSError):
                save_file.release()
                raise
            if self.earlier_game and (self.earlier_game.was_won or not self.earlier_game.started):
                self.earlier_game = None
            self._save_file = save_file

    def save(self, game: Game) -> None:
        """Call after every change to ``game``."""
        if self.earlier_game:
            if not game.started:
                return
            self.give_up(self.earlier_game)
            self.earlier_game = None
        won = game.board.is_won()
        if game.started and not game.was_won and (won or game.id != self._entered):
            self._enter(game, Outcome.WON if won else Outcome.UNFINISHED)
            game.was_won = won
        self.saved = False
        if won:
            self.discard()
        elif self._save_file:
            with self._notifying_failure(_NOT_SAVED):
                write_game(self._save_file.document.path, game)
                self.saved = True

    def discard(self) -> None:
        """Leave nothing of this session's game to resume."""
        if self._save_file and not self.earlier_game:
            with self._notifying_failure(_NOT_SAVED):
                self._save_file.document.delete()

    def give_up(self, game: Game) -> None:
        if game.started and not game.was_won:
            self._enter(game, Outcome.LOST)

    def close(self, game: Game | None, is_over: bool) -> None:
        """Save ``game`` for the last time. If it is over, it counts as lost."""
        if game:
            self._entered = None  # so that the record gets the score and clock as they stand
            self.save(game)
            if is_over:  # it stays saved, since an undo may still rescue it
                self.give_up(game)
        self._write_records()
        if self._save_file:
            self._save_file.release()
            self._save_file = None

    def statistics(self) -> Statistics:
        with self._notifying_failure(_NOT_COUNTED):
            return Statistics(self._statistics_file.records())
        return Statistics([])

    def notify(self, notice: str) -> None:
        """Tell the player something about their files, once."""
        if notice not in self._notices:
            self._notices.append(notice)

    def take_notices(self) -> list[str]:
        fresh, self._notices_taken = self._notices[self._notices_taken :], len(self._notices)
        return fresh

    def _enter(self, game: Game, outcome: Outcome) -> None:
        self._entered = game.id
        self._unwritten[game.id] = GameRecord.of(game, outcome), game
        self._write_records()

    def _write_records(self) -> None:
        with self._notifying_failure(_NOT_COUNTED):
            for record, game in list(self._unwritten.values()):
                self._statistics_file.enter(record)
                del self._unwritten[record.id]
                with self._notifying_failure(_NOT_KEPT):
                    keep_moves(self.folder, game)

    @contextmanager
    def _notifying_failure(self, consequence: str) -> Iterator[None]:
        try:
            yield
        except (KlondikeError, OSError) as error:
            self.notify(f"{consequence}: {explain(error)}")
