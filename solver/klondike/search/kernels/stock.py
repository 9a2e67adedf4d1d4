"""The ordered stock. Drawing is not a move: a move takes any card that drawing can reach."""

from klondike.compiled.bits import count_bits, highest_index
from klondike.compiled.decorators import inlined
from klondike.compiled.deposit import deposit
from klondike.search.kernels.position import CURSOR, ONE_RECYCLE, RECYCLES, cards_of_stock, stock_bits
from klondike.search.kernels.records import Record


@inlined
def turned_up_from(deal: Record, cursor: int) -> int:
    """The places, among the cards left, that come to the top of the waste in the rest of a pass."""
    return (deal.stride << cursor) >> 1


@inlined
def can_recycle(deal: Record, game: Record, key: int) -> bool:
    return not game.counts_passes or key & RECYCLES < deal.max_recycles * ONE_RECYCLE


@inlined
def reachable_cards(deal: Record, game: Record, key: int) -> int:
    stock = stock_bits(key) & game.ordered
    if not stock:
        return 0
    pattern = turned_up_from(deal, key & CURSOR)
    if can_recycle(deal, game, key):
        pattern |= turned_up_from(deal, 0)
    return cards_of_stock(deal, deposit(pattern, stock) | (1 << highest_index(stock)))


@inlined
def with_cursor(deal: Record, game: Record, key: int, cursor: int) -> int:
    """Without a pass limit, a cursor that reaches only what a fresh pass reaches is stored as 0."""
    left = count_bits(stock_bits(key) & game.ordered)
    if game.counts_passes:
        return (key & ~CURSOR) | min(cursor, left)
    like_fresh = (cursor >= left) | ((deal.stride >> cursor) & 1)
    return (key & ~(CURSOR | RECYCLES)) | (0 if like_fresh else cursor)


@inlined
def after_taking(deal: Record, game: Record, key: int, card: int) -> int:
    """The key once a reachable card has left the ordered stock."""
    stock = stock_bits(key) & game.ordered
    bit = stock_bits(deal.stock_key[card])
    place = count_bits(stock & (bit - 1))
    if game.counts_passes:
        is_last = stock < 2 * bit
        if not (is_last or (turned_up_from(deal, key & CURSOR) >> place) & 1):
            key += ONE_RECYCLE
    return with_cursor(deal, game, key ^ deal.stock_key[card], place)
