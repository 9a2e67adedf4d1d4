"""The cheapest proof of loss: play all that could ever move if slots were never used up."""

from klondike.bitboards.card_sets import extend_up_suits, next_for_home
from klondike.jit.bits import lowest_bit, without_lowest
from klondike.jit.decorators import inlined
from klondike.search.kernels.building import children_in, column_cards, extend_down_kinds
from klondike.search.kernels.make_move import unpin
from klondike.search.kernels.position import Position
from klondike.search.kernels.records import Cards, Deal, Level
from klondike.search.kernels.stock import can_recycle, cards_of_stock, reachable_cards


@inlined
def closure(deal: Deal, real: Level, position: Position) -> tuple[Cards, Cards]:
    """The cards that might ever be at home, and those that might ever be face up and unpinned."""
    face_up, pinned = position.face_up, position.pinned
    at_hand = position.home | (position.stock & real.reserve) | reachable_cards(deal, real, position)
    while True:
        placeable = children_in(deal, face_up) | column_cards(deal)
        homeward = extend_up_suits(next_for_home(position.home), face_up | at_hand)
        playable = extend_down_kinds(deal, placeable, at_hand) | homeward
        movable = pinned & playable
        if not movable:
            reached = _reached_by_taking(deal, real, position, at_hand & playable) & ~at_hand
            if not reached:
                return position.home | (homeward & (face_up | at_hand)), (face_up | at_hand) & ~pinned
            at_hand |= reached
        face_up, pinned = unpin(deal, face_up, pinned, movable)


@inlined
def _reached_by_taking(deal: Deal, real: Level, position: Position, takeable: Cards) -> Cards:
    """The stock cards that may come to the top of the waste if any of ``takeable`` are taken.

    Either the next card is taken off it, or enough earlier ones for it to end a draw in a later pass.
    """
    stock = position.ordered
    reached = previous = 0
    places = 1  # the set of places, from 1, at which the present card could lie
    draw_ends = deal.stride - 1 if can_recycle(deal, real, position.cursor) else 0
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
