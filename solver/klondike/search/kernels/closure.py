"""The cheapest proof of loss: play all that could ever move if slots were never used up."""

from klondike.compiled.bits import lowest_bit, lowest_index, without_lowest
from klondike.compiled.card_sets import (
    KINGS,
    extend_down_chains,
    extend_up_suits,
    kinds_of,
    next_for_home,
    to_children,
)
from klondike.compiled.decorators import inlined
from klondike.search.kernels.position import Position, cards_of_stock, stock_bits
from klondike.search.kernels.records import Deal, Level
from klondike.search.kernels.stock import can_recycle, reachable_cards


@inlined
def has_stuck_card(deal: Deal, real: Level, position: Position) -> bool:
    face_up, pinned = position.face_up, position.pinned
    at_hand = position.home | (position.stock & real.reserve) | reachable_cards(deal, real, position.key)
    while pinned or position.stock & ~at_hand:
        placeable = extend_down_chains(to_children(kinds_of(face_up)) | KINGS, kinds_of(at_hand))
        playable = placeable | extend_up_suits(next_for_home(position.home), face_up | at_hand)
        movable = pinned & playable
        if not movable:
            reached = _reached_by_taking(deal, real, position.key, at_hand & playable) & ~at_hand
            if not reached:
                return True
            at_hand |= reached
        pinned ^= movable
        while movable:
            beneath = deal.beneath[lowest_index(movable)]
            face_up |= beneath
            pinned |= beneath & deal.pinnable
            movable = without_lowest(movable)
    return False


@inlined
def _reached_by_taking(deal: Deal, real: Level, key: int, takeable: int) -> int:
    """The stock cards that may come to the top of the waste if any of ``takeable`` are taken.

    Either the next card is taken off it, or enough earlier ones for it to end a draw in a later pass.
    """
    stock = stock_bits(key) & real.ordered
    reached = previous = 0
    places = 1  # the set of places, from 1, at which the card in hand could lie
    draw_ends = deal.stride - 1 if can_recycle(deal, real, key) else 0
    while stock:
        card = cards_of_stock(deal, lowest_bit(stock))
        places <<= 1
        reached |= card if places & draw_ends else 0
        if card & takeable:
            reached |= previous
            places |= places >> 1
        previous = card
        stock = without_lowest(stock)
    return reached
