"""A position as a few sets of cards. Those in none of them are face down."""

from typing import NamedTuple

from klondike.bitboards.card_sets import ALL_CARDS
from klondike.jit.decorators import inlined
from klondike.search.kernels.building import kinds_in
from klondike.search.kernels.records import Cards, Cursor, Deal, Dealt, Frame, Level, Places

# The two parts of ``Position.cursor``.
WASTE_SIZE = 0x1F
RECYCLES = 0xE0
ONE_RECYCLE = 0x20


class Position(NamedTuple):
    home: Cards
    face_up: Cards
    pinned: Cards
    stock: Cards  # the cards in the stock, the waste or the reserve
    ordered: Dealt  # those of them that keep their order
    cursor: Cursor  # how many of those are in the waste, and the recycles used
    out_of_reach: Places = 0  # where fillers shift the draws, the ordered cards that none brings into reach


@inlined
def face_down(position: Position) -> Cards:
    return ALL_CARDS & ~(position.home | position.face_up | position.stock)


@inlined
def undecided_twins(deal: Deal, level: Level, position: Position) -> Cards:
    """Reserve cards of one kind, of which some are in the tableau. A rung does not tell them apart."""
    in_reserve, in_tableau = position.stock & level.swappable, position.face_up & level.swappable
    return (in_reserve | in_tableau) & kinds_in(deal, in_reserve) & kinds_in(deal, in_tableau)


@inlined
def cards_at_hand(deal: Deal, level: Level, position: Position) -> Cards:
    """The cards that are in the reserve, or may be."""
    return (position.stock & level.reserve) | undecided_twins(deal, level, position)


@inlined
def load(frame: Frame) -> Position:
    return Position(
        frame.home, frame.face_up, frame.pinned, frame.stock, frame.ordered, frame.cursor, frame.out_of_reach
    )


@inlined
def store(frame: Frame, position: Position) -> None:
    frame.home, frame.face_up, frame.pinned, frame.stock = position[:4]
    frame.ordered, frame.cursor, frame.out_of_reach = position[4:]
