"""The cheapest proof of loss: turn up all that could move if slots were never used up."""

from klondike.search.kernels.bits import lowest_index, without_lowest
from klondike.search.kernels.cardsets import (
    ALL_CARDS,
    KINGS,
    extend_down_chains,
    extend_up_suits,
    kinds_of,
    next_for_home,
    to_children,
)
from klondike.search.kernels.compiling import inlined
from klondike.search.kernels.position import Position
from klondike.search.kernels.records import Record


@inlined
def has_stuck_card(deal: Record, position: Position) -> bool:
    face_up, pinned = position.face_up, position.pinned
    at_hand = position.talon | position.home
    while pinned:
        placeable = extend_down_chains(to_children(kinds_of(face_up)) | KINGS, kinds_of(at_hand))
        homeward = extend_up_suits(next_for_home(position.home), ALL_CARDS & (face_up | at_hand))
        movable = pinned & (placeable | homeward)
        if not movable:
            return True
        pinned ^= movable
        while movable:
            beneath = deal.beneath[lowest_index(movable)]
            face_up |= beneath
            pinned |= beneath & deal.pinnable
            movable = without_lowest(movable)
    return False
