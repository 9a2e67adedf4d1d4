"""One choice in the expert's advice, and what its figures assume."""

from dataclasses import dataclass

from klondike.model.moves import Move
from klondike.model.rules import Rules


@dataclass(frozen=True)
class Advice:
    """``moves`` up to the next card shown or to the end, with the estimated ``chance`` of winning after them.

    ``mean_home`` is the estimated number of cards home at the end of the game.
    """

    moves: list[Move]
    chance: float
    mean_home: float


def assumption(rules: Rules) -> str:
    """A sentence to show beside advice."""
    if rules.passes is None:
        known = "the face-down cards lie at random, that the order of the stock is known"
    else:
        known = "the unseen cards lie at random, that every card drawn so far is remembered"
    return f"The chances assume that {known}, and that the expert player goes on from there, without undo."
