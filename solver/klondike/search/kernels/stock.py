"""The ordered stock. Drawing is not a move: a move takes any card that drawing can reach."""

from klondike.compiled.bits import count_bits
from klondike.compiled.decorators import inlined
from klondike.compiled.deposit import deposit
from klondike.compiled.stock import reachable_places, turned_up_from
from klondike.search.kernels.position import CURSOR, ONE_RECYCLE, RECYCLES, cards_of_stock, stock_bits
from klondike.search.kernels.records import Deal, Level


@inlined
def can_recycle(deal: Deal, game: Level, key: int) -> bool:
    return not game.counts_passes or key & RECYCLES < deal.max_recycles * ONE_RECYCLE


@inlined
def reachable_cards(deal: Deal, game: Level, key: int) -> int:
    stock = stock_bits(key) & game.ordered
    if not stock:
        return 0
    places = reachable_places(deal.stride, key & CURSOR, count_bits(stock), can_recycle(deal, game, key))
    return cards_of_stock(deal, deposit(places, stock))


@inlined
def with_cursor(deal: Deal, game: Level, key: int, cursor: int) -> int:
    """Without a pass limit, a cursor that reaches only what a fresh pass reaches is stored as 0."""
    left = count_bits(stock_bits(key) & game.ordered)
    if game.counts_passes:
        return (key & ~CURSOR) | min(cursor, left)
    like_fresh = (cursor >= left) | ((deal.stride >> cursor) & 1)
    return (key & ~(CURSOR | RECYCLES)) | (0 if like_fresh else cursor)


@inlined
def after_taking(deal: Deal, game: Level, key: int, card: int) -> int:
    """The key once a reachable card has left the ordered stock."""
    stock = stock_bits(key) & game.ordered
    bit = stock_bits(deal.stock_key[card])
    place = count_bits(stock & (bit - 1))
    if game.counts_passes:
        is_last = stock < 2 * bit
        if not (is_last or (turned_up_from(deal.stride, key & CURSOR) >> place) & 1):
            key += ONE_RECYCLE
    return with_cursor(deal, game, key ^ deal.stock_key[card], place)
