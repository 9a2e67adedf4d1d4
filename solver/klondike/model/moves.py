"""Moves as a player makes them, and the names of the piles."""

import functools
import operator
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from klondike.errors import KlondikeError
from klondike.model.cards import DECK, Card

WASTE = "waste"
FOUNDATION = "foundation"
COLUMNS = ("t1", "t2", "t3", "t4", "t5", "t6", "t7")
COLUMN_INDEX = {name: index for index, name in enumerate(COLUMNS)}
_NAMES = {card: str(card) for card in DECK}


class Move(NamedTuple):
    """A draw, a recycle, or a card going from pile to pile. A run is named by its highest card.

    >>> print(Move("card", Card.parse("TS"), "t3", "t7"))
    TS t7
    """

    kind: Literal["draw", "recycle", "card"]
    card: Card | None = None
    source: str | None = None
    target: str | None = None

    def to_json(self) -> dict[str, str | None]:
        return moves_to_json([self])[0]

    def __repr__(self) -> str:
        if self.kind != "card":
            return f"<Move {self.kind}>"
        return f"<Move {self.card} from {self.source} to {self.target}>"

    def __str__(self) -> str:
        return f"{self.card} {self.target}" if self.kind == "card" else self.kind


DRAW = Move("draw")
RECYCLE = Move("recycle")

# A move in a board's history, with what it takes to undo it: the cards moved, and whether one was turned up.
Played = tuple[Move, int, bool]


def moves_to_json(moves: Iterable[Move]) -> list[dict[str, str | None]]:
    return [
        {"move": kind, "card": _NAMES[card], "from": source, "to": target} if card else {"move": kind}
        for kind, card, source, target in moves
    ]


@functools.cache
def card_move(card: Card, source: str, target: str) -> Move:
    """Looking a move up is quicker than making it. The arguments must be a real card and real piles."""
    return Move("card", card, source, target)


def solution_length(moves: Sequence[Move]) -> int:
    """Draws and card moves count; recycles do not."""
    return len(moves) - moves.count(RECYCLE)


def column_index(index: int) -> int:
    """``index``, if it picks one of the seven columns."""
    if type(index) is int and 0 <= index < len(COLUMNS):
        return index
    try:
        return range(len(COLUMNS))[operator.index(index)]
    except (TypeError, IndexError):
        raise KlondikeError(f"a column's index is a whole number from 0 to 6, not {index!r:.40}") from None
