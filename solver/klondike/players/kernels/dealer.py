"""The dealer holds the unseen cards, and shows one when a player has uncovered or drawn it."""

from typing import Annotated

from klondike.bitboards.stock import STOCK_SIZE
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import count_bits
from klondike.jit.decorators import inlined
from klondike.jit.records import Record, Words
from klondike.players.kernels.position import (
    DRAW,
    POSITION_WORDS,
    SeenPosition,
    Setting,
    after_move,
    after_seeing,
    after_turning,
    load_position,
    pile_depth,
    set_order,
    turning_column,
)


class Dealer(Record):
    """One game to be played, and how it ended."""

    start: Annotated[Words, POSITION_WORDS]
    order: Annotated[Words, STOCK_SIZE]  # the whole stock, first drawn first, padded with NO_CARD
    undrawn: int  # how many of its last cards the player has yet to see
    face_down: Annotated[Words, COLUMN_COUNT, COLUMN_COUNT]  # by column, deepest first
    home_count: int
    nodes: int


@inlined
def turn_up(position: SeenPosition, deal: Dealer) -> SeenPosition:
    """The position once an uncovered card, if there is one, has been turned up."""
    column = turning_column(position)
    if column < 0:
        return position
    return after_turning(position, column, deal.face_down[column, pile_depth(position, column) - 1])


@inlined
def start_game(setting: Setting, deal: Dealer) -> SeenPosition:
    """The first position. ``setting`` is told what may be known of the stock."""
    set_order(setting, deal.order, deal.undrawn)
    return load_position(deal.start)


@inlined
def play_move(position: SeenPosition, setting: Setting, deal: Dealer, move: int) -> SeenPosition:
    """The position after a legal ``move``, with the cards that it shows."""
    if move != DRAW:
        return turn_up(after_move(position, setting, move), deal)
    if setting.undrawn:
        for _ in range(min(setting.draw, setting.undrawn)):
            position = after_seeing(position, setting, deal.order[setting.order_length])
        return position
    home, face_up, pinned, stock, cursor, piles, recycles = position
    if cursor == count_bits(stock):
        return SeenPosition(home, face_up, pinned, stock, 0, piles, recycles - 1)
    return SeenPosition(
        home, face_up, pinned, stock, min(cursor + setting.draw, count_bits(stock)), piles, recycles
    )
