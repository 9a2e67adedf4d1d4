"""What moves are worth."""

import dataclasses
from enum import StrEnum

from klondike.model.board import Board
from klondike.model.moves import FOUNDATION, RECYCLE, WASTE, Move
from klondike.model.rules import Rules
from klondike.model.vegas import in_dollars

_FREE_RECYCLES = 3  # when more than one card is drawn at a time
_BONUS_POINTS = 700_000
_BONUS_AFTER_SECONDS = 30


class Scoring(StrEnum):
    STANDARD = "standard"
    VEGAS = "vegas"
    NONE = "none"

    def adjust(self, rules: Rules) -> Rules:
        """``rules``, with the Vegas pass limit if this is Vegas and they have no limit of their own."""
        if self is not Scoring.VEGAS or rules.passes is not None:
            return rules
        return dataclasses.replace(rules, passes=1 if rules.draw == 1 else 3)

    def show(self, score: int) -> str:
        """
        >>> Scoring.VEGAS.show(-47), Scoring.STANDARD.show(1200)
        ('-$47', '1200')
        """
        return in_dollars(score) if self is Scoring.VEGAS else str(score)


def standard_points(move: Move, after: Board, turned_up: bool) -> int:
    """What ``move``, which has just been played on ``after``, adds to the standard score."""
    if move == RECYCLE:
        if after.rules.draw == 1:
            return -100
        return -20 if after.recycles > _FREE_RECYCLES else 0
    points = 5 if turned_up else 0
    if move.target == FOUNDATION:
        return points + 10
    if move.source == WASTE:
        return points + 5
    if move.source == FOUNDATION:
        return points - 15
    return points


def time_bonus(seconds: int) -> int:
    return _BONUS_POINTS // seconds if seconds > _BONUS_AFTER_SECONDS else 0
