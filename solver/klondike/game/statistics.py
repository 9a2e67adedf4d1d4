"""A record of each game played, and the statistics and high scores that follow from the records."""

import datetime
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Any

from klondike.game.game import Game, Mark
from klondike.game.scoring import Scoring
from klondike.model.rules import Rules
from klondike.storage.documents import DamagedFileError, Document, checked, require_amounts

VERSION = 2
HIGH_SCORES = 10


class Outcome(StrEnum):
    UNFINISHED = "unfinished"
    WON = "won"
    LOST = "lost"


@dataclass(frozen=True)
class GameRecord:
    """What the statistics keep of one game."""

    id: str
    date: datetime.date
    deal: str
    rules: Rules
    scoring: Scoring
    outcome: Outcome
    score: int | None
    seconds: int
    moves: int
    marks: tuple[Mark, ...]
    daily: datetime.date | None = None  # the date whose daily deal it was

    def __post_init__(self) -> None:
        require_amounts(seconds=self.seconds, moves=self.moves)

    @classmethod
    def of(cls, game: Game, outcome: Outcome) -> "GameRecord":
        return cls(
            id=game.id,
            date=datetime.date.today(),
            deal=game.start.name,
            rules=game.start.rules,
            scoring=game.scoring,
            outcome=outcome,
            score=game.score,
            seconds=game.seconds,
            moves=game.move_count,
            marks=tuple(sorted(game.marks)),
            daily=game.daily,
        )

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "GameRecord":
        # msgspec would drop an unknown rule in silence.
        return checked(content | {"rules": Rules.from_json(content.get("rules"))}, cls)

    def to_json(self) -> dict[str, Any]:
        dates = {"date": self.date.isoformat(), "daily": self.daily and self.daily.isoformat()}
        return vars(self) | dates | {"rules": self.rules.to_json()}

    @property
    def is_solvers_win(self) -> bool:
        return self.outcome is Outcome.WON and Mark.SOLVER in self.marks

    def to_stored_json(self) -> dict[str, Any]:
        return self.to_json() | {"rules": self.rules.to_stored_json()}


class Statistics:
    """The statistics of some games, given in the order in which they ended."""

    def __init__(self, records: Iterable[GameRecord]) -> None:
        self.records = list(records)
        self.wins = [record for record in self.records if record.outcome is Outcome.WON]
        self._ended = [record for record in self.records if record.outcome is not Outcome.UNFINISHED]
        runs = groupby(record.outcome is Outcome.WON for record in self._ended)
        streaks = [len(list(run)) if won else 0 for won, run in runs] or [0]
        self.played = len(self.records)
        self.won = len(self.wins)
        self.lost = len(self._ended) - self.won
        self.unfinished = self.played - len(self._ended)
        self.won_unaided = sum(not win.marks for win in self.wins)
        self.streak = streaks[-1]
        self.best_streak = max(streaks)
        self.fastest = min(self.wins, key=lambda win: (win.seconds, len(win.marks)), default=None)
        self.shortest = min(self.wins, key=lambda win: (win.moves, len(win.marks)), default=None)
        self.vegas_scores = [record.score or 0 for record in self.records if record.scoring is Scoring.VEGAS]

    def own(self) -> "Statistics":
        """Without the wins that had the solver's help. A loss is the player's own, whoever helped."""
        return Statistics(record for record in self.records if not record.is_solvers_win)

    def by_rules(self) -> dict[Rules, "Statistics"]:
        """The most played rules first."""
        groups: dict[Rules, list[GameRecord]] = {}
        for record in self.records:
            groups.setdefault(record.rules, []).append(record)
        return {rules: Statistics(groups[rules]) for rules in sorted(groups, key=lambda r: -len(groups[r]))}

    def high_scores(self) -> dict[Scoring, list[GameRecord]]:
        """The best of the games that ended above zero or were won, for each way of scoring that has any."""
        scored = [r for r in self._ended if r.score is not None and (r.score > 0 or r.outcome is Outcome.WON)]
        scored.sort(key=lambda record: (-(record.score or 0), len(record.marks), record.seconds))
        tables = {scoring: [r for r in scored if r.scoring is scoring][:HIGH_SCORES] for scoring in Scoring}
        return {scoring: table for scoring, table in tables.items() if table}

    def to_json(self) -> dict[str, Any]:
        by_rules = [
            {"rules": rules.to_json()} | statistics._counts() | statistics._bests() | statistics._own_json()
            for rules, statistics in self.by_rules().items()
        ]
        return self._counts() | {"by_rules": by_rules, "own": self.own()._counts()}

    def _own_json(self) -> dict[str, Any]:
        own = self.own()
        return {
            "own": own._counts()
            | own._bests()
            | {"high_scores": Statistics(own.wins)._bests()["high_scores"]}
        }

    def _counts(self) -> dict[str, Any]:
        names = ("played", "won", "lost", "unfinished", "won_unaided", "streak", "best_streak")
        return {name: getattr(self, name) for name in names}

    def _bests(self) -> dict[str, Any]:
        return {
            "best_time": self.fastest and self.fastest.to_json(),
            "fewest_moves": self.shortest and self.shortest.to_json(),
            "vegas_total": sum(self.vegas_scores),
            "high_scores": {
                scoring: [record.to_json() for record in table]
                for scoring, table in self.high_scores().items()
            },
        }


def _log(notice: str) -> None:
    logging.getLogger("klondike").warning("klondike: %s", notice)


class StatisticsFile:
    """The records on disk. Each change is read, made and written under a lock, so none is lost."""

    def __init__(self, folder: Path, notify: Callable[[str], None] = _log) -> None:
        self._document = Document(folder / "statistics.json", "statistics", VERSION, _records_from_json)
        self._notify = notify

    def records(self) -> list[GameRecord]:
        return self._read(self._document.read_without_lock)

    def enter(self, record: GameRecord) -> None:
        """Add ``record``, in place of any earlier one of the same game. Only a win undoes a loss."""
        with self._document.locked():
            records = self._read(self._document.read)
            earlier = {old.outcome for old in records if old.id == record.id}
            if Outcome.LOST in earlier and record.outcome is Outcome.UNFINISHED:
                record = replace(record, outcome=Outcome.LOST)
            if Outcome.WON not in earlier:  # a win stands
                records = [*(old for old in records if old.id != record.id), record]
                games = [each.to_stored_json() for each in records]
                self._document.write({"games": games})

    def _read(self, read: Callable[[], list[GameRecord] | None]) -> list[GameRecord]:
        try:
            return read() or []
        except DamagedFileError as error:
            self._notify(str(error))
            return []


def _records_from_json(content: dict[str, Any]) -> list[GameRecord]:
    return [GameRecord.from_json(record) for record in checked(content.get("games"), list[dict[str, Any]])]
