"""One choice in the expert's advice, and what its figures assume."""

import math
from typing import NamedTuple, Self

from klondike.model.moves import Move
from klondike.model.rules import Rules


class _MovesAndChance(NamedTuple):
    moves: list[Move]
    chance: float


class Advice(_MovesAndChance):
    """``moves`` up to the next card shown or to the end, with the estimated ``chance`` of winning after them.

    It unpacks as those two. ``mean_home`` is the estimated number of cards home at the end of the game.
    """

    mean_home: float = math.nan

    def __new__(cls, moves: list[Move], chance: float, mean_home: float = math.nan) -> Self:
        advice = super().__new__(cls, moves, chance)
        advice.mean_home = mean_home
        return advice

    def __repr__(self) -> str:
        return f"Advice(moves={self.moves!r}, chance={self.chance!r}, mean_home={self.mean_home!r})"


def assumption(rules: Rules) -> str:
    """A sentence to show beside advice."""
    if rules.passes is None:
        known = "the face-down cards lie at random, that the order of the stock is known"
    else:
        known = "the unseen cards lie at random, that every card drawn so far is remembered"
    return f"The chances assume that {known}, and that the expert player goes on from there, without undo."
