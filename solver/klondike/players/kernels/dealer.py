"""The dealer holds the face-down cards, and turns one up when a player has uncovered it."""

from typing import Annotated

from klondike.compiled.decorators import inlined
from klondike.compiled.records import Record, Words
from klondike.compiled.stock import STOCK_SIZE
from klondike.compiled.tableau import COLUMN_COUNT
from klondike.players.kernels.position import (
    POSITION_WORDS,
    Position,
    after_turning,
    pile_depth,
    turning_column,
)


class Deal(Record):
    """One game to be played, and how it ended."""

    start: Annotated[Words, POSITION_WORDS]
    order: Annotated[Words, STOCK_SIZE]  # as in ``Setting``
    face_down: Annotated[Words, COLUMN_COUNT, COLUMN_COUNT]  # by column, deepest first
    home_count: int
    nodes: int


@inlined
def turn_up(position: Position, deal: Deal) -> Position:
    """The position once an uncovered card, if there is one, has been turned up."""
    column = turning_column(position)
    if column < 0:
        return position
    return after_turning(position, column, deal.face_down[column, pile_depth(position, column) - 1])
