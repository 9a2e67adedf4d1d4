"""How hard a deal is for a model of a player."""

import dataclasses
import math
from typing import Any, NamedTuple

from klondike import players
from klondike.analysis.budget import Budget
from klondike.errors import LimitError
from klondike.model.board import Board, require_board
from klondike.model.limits import Limits
from klondike.model.rules import Rules
from klondike.model.verdict import Verdict

LEVELS = ("easy", "medium", "hard")
GAMES_PER_RATING = 50
SUPPORTED_RULES = dataclasses.replace(players.SUPPORTED_RULES["tips"], engine="the difficulty rating")


class Scale(NamedTuple):
    """The lowest rating of an easy deal, and of a medium one."""

    easy: float
    medium: float


# One scale for all rules would leave next to no easy deals under harsh ones. See docs/difficulty.md.
_LENIENT, _USUAL, _HARSH = Scale(0.7, 0.1), Scale(0.5, 0.02), Scale(0.1, 0.02)
_MIN_LENIENT_PASSES = {1: 3}  # by draw
_MIN_USUAL_PASSES = {1: 2, 2: 4, 3: math.inf}


class Rating(NamedTuple):
    """The share of its games that the casual player wins, and the ``level``. A lost game has none."""

    rating: float
    level: str | None

    def to_json(self) -> dict[str, Any]:
        return {"difficulty": self.level, "rating": self.rating}


def rate(board: Board, *, timeout: float | None = None) -> Rating:
    """How hard ``board`` is. If ``timeout`` leaves it open whether it can be won, ``LimitError`` is raised.

    >>> import klondike
    >>> klondike.rate(klondike.deal(21))
    Rating(rating=0.0, level=None)
    """
    require_board(board, "rate")
    limits, rating = Limits(timeout=timeout), rating_of(board)
    if not rating:  # any other rating counts a win
        decision = Budget(limits).decide(board)
        if decision.limit:
            raise LimitError(decision.limit)
        if decision.verdict == Verdict.UNWINNABLE:
            return Rating(rating, None)
    return Rating(rating, level_at(rating, board.rules))


def rating_of(board: Board) -> float:
    """The share of its games from ``board`` that the casual player wins. It is the same on every call."""
    SUPPORTED_RULES.require(board.rules)
    board.require_known("a rating")
    from klondike.players.casual import count_wins  # slow to import

    return count_wins(board, GAMES_PER_RATING) / GAMES_PER_RATING


def level_at(rating: float, rules: Rules) -> str:
    """The level of a winnable deal that has this rating.

    >>> level_at(0.6, Rules(draw=1)), level_at(0.6, Rules(draw=3)), level_at(0.0, Rules(draw=3))
    ('medium', 'easy', 'hard')
    """
    scale = _scale_for(rules)
    return "easy" if rating >= scale.easy else "medium" if rating >= scale.medium else "hard"


def _scale_for(rules: Rules) -> Scale:
    passes = rules.passes or math.inf
    for scale, min_passes in ((_LENIENT, _MIN_LENIENT_PASSES), (_USUAL, _MIN_USUAL_PASSES)):
        if rules.draw in min_passes and passes >= min_passes[rules.draw]:
            return scale
    return _HARSH
