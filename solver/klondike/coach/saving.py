"""The coach's games on disk, each in a file of its own. Trouble with the disk never stops a game."""

import datetime
import itertools
import logging
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from klondike.coach.journal import Journal
from klondike.errors import KlondikeError
from klondike.model.cards import DECK
from klondike.model.moves import solution_length
from klondike.model.rules import Rules
from klondike.storage.documents import Document, checked, explain, require_amounts
from klondike.storage.save_files import SaveFile, claim_first, latest_first

VERSION = 2
_WHAT = "coach's game"
_FOLDER = "coach"
_FILES_OF_FORMAT_1 = ("coach.json", "coach-won.json")
_warn = logging.getLogger("klondike").warning


class _Summary(TypedDict):
    """Stored with the answers, so that a list of games need not replay each."""

    moves: int
    cards_home: int


class KeptGame(NamedTuple):
    """What the list says of a game. ``written`` is the time of its last answer."""

    path: Path
    written: float
    rules: Rules
    moves: int
    cards_home: int

    @property
    def won(self) -> bool:
        return self.cards_home == len(DECK)

    @property
    def date(self) -> datetime.datetime:
        return datetime.datetime.fromtimestamp(self.written)

    def load(self) -> Journal:
        if (journal := _document_at(self.path).read_without_lock()) is None:
            raise KlondikeError(f"{self.path} has been deleted")
        return journal

    def to_json(self) -> dict[str, Any]:
        return {
            "date": self.date.isoformat(timespec="minutes"),
            "rules": self.rules.to_json(),
            "won": self.won,
            "moves": self.moves,
            "cards_home": self.cards_home,
            "file": str(self.path),
        }


def kept_games(folder: Path, since: float = 0.0) -> Iterator[KeptGame]:
    """Those written after the time ``since``, the latest first. One that cannot be read hides no other."""
    for path in latest_first([*folder.glob(f"{_FOLDER}/*.json"), *map(folder.joinpath, _FILES_OF_FORMAT_1)]):
        try:
            if (written := path.stat().st_mtime) <= since:
                return
            if summary := Document(path, _WHAT, VERSION, _read_summary).read_without_lock():
                yield KeptGame(path, written, *summary)
        except (KlondikeError, OSError) as error:
            _warn("klondike: %s", explain(error))


def kept_game(folder: Path, number: int) -> KeptGame:
    """The game that has this number in the list."""
    games = list(itertools.islice(kept_games(folder), min(number, 10**9)))
    if len(games) < number:
        raise KlondikeError(f"there is no game {number}: klondike coach --list has {len(games) or 'none'}")
    return games[-1]


def games_lines(games: Sequence[KeptGame]) -> list[str]:
    """A numbered line for each game."""
    if not games:
        return ["The coach has kept no game yet."]
    row = "  {:>2}  {:<16} {:>5} {:>4}  {}".format
    lines = [row("", "Date", "Moves", "Home", "Result")]
    for number, game in enumerate(games, 1):
        result = f"{'won' if game.won else 'unfinished'}; {game.rules}"
        lines.append(row(number, f"{game.date:%Y-%m-%d %H:%M}", game.moves, game.cards_home, result))
    return lines


class SavedJournal:
    """The file of one running game, held until ``close``. A new game gets its own at its first answer."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._document = _document_at(folder / _FOLDER / f"{uuid.uuid4().hex}.json")
        self._file: SaveFile[Journal] | None = None
        self._has_warned = False

    @property
    def holds_a_file(self) -> bool:
        return self._file is not None

    def resume(self, number: int | None = None) -> Journal:
        """Game ``number`` of the list, or else the latest that is neither won nor being played."""
        chosen = [kept_game(self._folder, number)] if number else []
        if chosen and chosen[0].won:
            raise KlondikeError(f"game {number} is won; klondike review --coach --game {number} reviews it")
        unwon = (game for game in chosen or kept_games(self._folder) if not game.won)
        games, unlocked = itertools.tee(unwon)
        try:
            self._file, journal = claim_first(_document_at(game.path) for game in games)
        except OSError as error:
            self._warn_once(error)
            return next(unlocked).load()
        self._document = self._file.document
        return journal

    def save(self, journal: Journal) -> bool:
        """Returns whether that worked."""
        try:
            self._file = self._file or SaveFile(self._document)
            self._document.write({**_summary(journal), **journal.to_json()})
        except (KlondikeError, OSError) as error:
            self._warn_once(error)
            return False
        return True

    def close(self) -> None:
        if self._file:
            self._file.release()
        self._file = None

    def _warn_once(self, error: KlondikeError | OSError) -> None:
        if not self._has_warned:
            _warn("This game is not being saved: %s.", explain(error))
        self._has_warned = True


def _document_at(path: Path) -> Document[Journal]:
    return Document(path, _WHAT, VERSION, Journal.from_json)


def _summary(journal: Journal) -> _Summary:
    board = journal.board
    return {
        "moves": solution_length(board.history) if board else 0,
        "cards_home": len(board.home_cards()) if board else 0,
    }


def _read_summary(content: dict[str, Any]) -> tuple[Rules, int, int]:
    summary = _summary(Journal.from_json(content)) if content["version"] == 1 else checked(content, _Summary)
    require_amounts(**summary)
    return Rules.from_json(content.get("rules")), summary["moves"], summary["cards_home"]
