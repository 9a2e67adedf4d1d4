"""What a review finds.

A *worth* is a chance of winning from 0 to 1 or, for the best score, a mean Vegas score in dollars.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from klondike.analysis.blunder import Blunder
from klondike.analysis.review.contrast import contrast
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import Move, solution_length
from klondike.model.verdict import Verdict
from klondike.text import counted, printable
from klondike.version import __version__

_DECIMALS = 4


class Mistake(NamedTuple):
    """The line ``played`` was worth ``cost`` less than the ``better`` one.

    Both start at move ``number``, which counts from 1 with every draw and recycle, as a blunder's does.
    """

    number: int
    played: list[Move]
    better: list[Move]
    cost: float

    def to_json(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "played": [move.to_json() for move in self.played],
            "better": [move.to_json() for move in self.better],
            "cost": round(self.cost, _DECIMALS),
        }


class Stretch(NamedTuple):
    """The moves ``played`` from move ``number`` until unseen cards were ``shown``, or the game stopped.

    The position was worth ``before``, and these moves ``after``, to which the cards shown added ``luck``.
    Only a mistake has a ``better`` line.
    """

    number: int
    played: list[Move]
    shown: list[Card]
    before: float
    after: float
    luck: float = 0.0
    better: list[Move] | None = None

    @property
    def last_number(self) -> int:
        return self.number + len(self.played) - 1

    def to_json(self) -> dict[str, Any]:
        figures = {"before": self.before, "after": self.after, "luck": self.luck}
        return {
            "number": self.number,
            "last_number": self.last_number,
            "shown": [str(card) for card in self.shown],
            **{name: round(figure, _DECIMALS) for name, figure in figures.items()},
        }


class Hindsight(NamedTuple):
    """What the solver says with every card known. The verdicts are unknown if some card was never seen."""

    at_start: Verdict = Verdict.UNKNOWN
    at_end: Verdict = Verdict.UNKNOWN
    blunder: Blunder | None = None


@dataclass(frozen=True, repr=False)
class GameFindings:
    """The game in the history of ``board``, as ``lines``. It was worth ``end`` where they end.

    ``start``, plus ``luck``, less the mistakes' costs and ``close_calls``, is ``end``. If the move that lost
    was in a mistake, ``after_better_line`` is the verdict, with every card known, where its better line ends.
    """

    board: Board
    best_score: bool
    lines: list[Stretch]
    end: float
    hindsight: Hindsight
    after_better_line: Verdict = Verdict.UNKNOWN

    @property
    def start(self) -> float:
        return self.lines[0].before if self.lines else self.end

    @property
    def mistakes(self) -> list[Mistake]:
        return [
            Mistake(line.number, line.played, line.better, line.before - line.after)
            for line in self.lines
            if line.better
        ]

    @property
    def luck(self) -> float:
        return sum((line.luck for line in self.lines), 0.0)

    @property
    def close_calls(self) -> float:
        """What the choices that were not clearly wrong seem to have cost, together."""
        return sum((line.before - line.after for line in self.lines if not line.better), 0.0)

    @property
    def is_complete(self) -> bool:
        """False if the review was stopped before the game's last move."""
        return (self.lines[-1].last_number if self.lines else 0) == len(self.board.history)

    def line_with(self, number: int) -> Stretch | None:
        """The line that holds move ``number``, if that was judged."""
        return next((line for line in self.lines if line.number <= number <= line.last_number), None)

    def difference(self, mistake: Mistake) -> str:
        """What differs between the ends of the two lines, in words."""
        return contrast(self.board.after(mistake.number - 1), mistake.played, mistake.better)

    def counter_at(self, number: int) -> int:
        """Move ``number`` as the game's counter shows it. A recycle has the number of the move after it."""
        return solution_length(self.board.history[: number - 1]) + 1

    def __repr__(self) -> str:
        game = f"{printable(self.board.name)}, {self.board.rules}"
        moves = counted(solution_length(self.board.history), "move")
        return f"<Review {game}: {counted(len(self.mistakes), 'mistake')} in {moves}>"

    def to_json(self) -> dict[str, Any]:
        """What ``klondike review --json`` prints."""
        blunder = self.hindsight.blunder
        return {
            "version": __version__,
            "deal": self.board.name,
            "rules": self.board.rules.to_json(),
            "measure": "vegas_score" if self.best_score else "chance",
            "won": self.board.is_won(),
            "mistakes": [each.to_json() | {"difference": self.difference(each)} for each in self.mistakes],
            "luck": round(self.luck, _DECIMALS),
            "close_calls": round(self.close_calls, _DECIMALS),
            "start": round(self.start, _DECIMALS),
            "end": round(self.end, _DECIMALS),
            "lines": [line.to_json() for line in self.lines],
            "hindsight": {
                "verdict_at_start": self.hindsight.at_start.value,
                "verdict": self.hindsight.at_end.value,
                "blunder": blunder.to_json() if blunder else None,
            },
        }
