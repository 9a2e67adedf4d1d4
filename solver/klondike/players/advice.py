"""One choice in the expert's advice, and what its figures assume."""

from dataclasses import dataclass
from typing import Any

from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.notation.move_text import in_brief


@dataclass(frozen=True)
class Advice:
    """``moves`` up to the next card shown or to the end, with the estimated ``chance`` of winning after them.

    ``mean_home`` is the estimated number of cards home at the end of the game.
    """

    moves: list[Move]
    chance: float
    mean_home: float

    def to_json(self) -> dict[str, Any]:
        return {
            "chance": round(self.chance, 4),
            "moves": [move.to_json() for move in self.moves],
            "mean_home": round(self.mean_home, 2),
        }

    def __repr__(self) -> str:
        worth = f"{percent(self.chance)} chance, {self.mean_home:.1f} cards home"
        return f"<Advice, {worth}: {in_brief(self.moves)}>"


def percent(chance: float) -> str:
    """An estimate is no proof, so it is never shown as 0% or 100%."""
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def assumption(rules: Rules, knows_more: bool = False) -> str:
    """A sentence to show beside advice. ``knows_more`` says that some face-down cards are known."""
    if knows_more:
        known = "the unseen cards lie at random, that the others lie as given"
    elif rules.passes is None:
        known = "the face-down cards lie at random, that the order of the stock is known"
    else:
        known = "the unseen cards lie at random, that every card drawn so far is remembered"
    return f"The chances assume that {known}, and that the expert player goes on from there, without undo."
