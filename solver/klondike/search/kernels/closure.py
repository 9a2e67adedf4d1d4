"""All that could ever move, if no card that moves from now on took up a slot or was covered again."""

from typing import NamedTuple

from klondike.bitboards.card_sets import ALL_CARDS, KINGS, extend_up_suits, next_for_home
from klondike.jit.decorators import subroutine
from klondike.search.kernels.building import (
    column_cards,
    extend_down_kinds,
    kinds_below,
    kinds_in,
    kinds_with_slot,
    spaces_of,
    usable_columns,
)
from klondike.search.kernels.make_move import unpin
from klondike.search.kernels.position import Position, undecided_twins
from klondike.search.kernels.records import ANY_SPACES, Cards, Deal, Level
from klondike.search.kernels.stock import reachable_cards, reached_by_taking


class Closure(NamedTuple):
    home: Cards  # the cards that might ever be at home
    face_up: Cards  # those that might ever be in the tableau
    at_hand: Cards  # those of the foundations, the reserve and the stock that might ever be in reach
    pinned: Cards  # those that never leave their piles, though they may turn up
    held: Cards  # the unpinned cards that never leave the tableau, and so hold their slots for ever
    left: Cards  # the ordered cards that never leave the stock


@subroutine
def closure(deal: Deal, level: Level, position: Position) -> Closure:
    """No card of ``level`` may float."""
    home, face_up, pinned = position.home, position.face_up, position.pinned
    any_spaces = spaces_of(deal) == ANY_SPACES
    held = 0 if any_spaces else face_up & ~pinned
    undecided, left = undecided_twins(deal, level, position), position.stock & ~level.reserve
    at_hand = home | (position.stock & level.reserve) | reachable_cards(deal, level, position)
    while True:
        has_slot = kinds_with_slot(deal, level, face_up, face_up & ~held)
        has_column = any_spaces or usable_columns(deal, pinned | (held & KINGS), pinned) > 0
        placeable = kinds_below(deal, has_slot) | (column_cards(deal) if has_column else 0)
        placeable = extend_down_kinds(deal, placeable, at_hand & ~face_up)
        uncovered = (face_up & has_slot) | at_hand | undecided
        home |= extend_up_suits(next_for_home(home), uncovered) & uncovered
        leaving = held & (home | (kinds_in(deal, home & undecided) & undecided))
        entering, movable = at_hand & placeable & ~face_up, pinned & (placeable | home)
        left &= ~(at_hand & (placeable | home))
        reached = reached_by_taking(deal, level, position, left) & ~at_hand if left & ~at_hand else 0
        if not pinned | left:
            return Closure(ALL_CARDS, ALL_CARDS, at_hand, 0, 0, 0)
        if not leaving | entering | movable | reached:
            return Closure(home, face_up, at_hand, pinned, held, left)
        at_hand |= reached
        held ^= leaving
        face_up, pinned = unpin(deal, face_up | entering, pinned, movable)
