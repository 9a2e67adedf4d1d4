"""The ordered stock. Drawing is not a move: a move takes any card that drawing can reach."""

from klondike.bitboards.deposit import CHUNK, CHUNK_BITS, STOCK_CHUNKS, deposit
from klondike.bitboards.stock import STOCK_SIZE, reachable_places, turned_up_from
from klondike.jit.bits import bits_below, count_bits, lowest_bit, lowest_index, without_lowest
from klondike.jit.decorators import inlined
from klondike.search.kernels.fillers import has_fillers, places_out_of_reach
from klondike.search.kernels.position import ONE_RECYCLE, RECYCLES, WASTE_SIZE, Position
from klondike.search.kernels.records import Cards, Cursor, Deal, Dealt, Level, Places

Reach = tuple[Cursor, Places]  # the ``cursor`` and ``out_of_reach`` of a position


@inlined
def cards_of_stock(deal: Deal, ordered: Dealt) -> Cards:
    """From the bits of dealt places to the cards that were dealt there."""
    cards = 0
    for chunk in range(STOCK_CHUNKS):
        cards |= deal.stock_cards[chunk, (ordered >> (CHUNK_BITS * chunk)) & CHUNK]
    return cards


@inlined
def can_recycle(deal: Deal, level: Level, cursor: Cursor) -> bool:
    """A level that does not count passes never adds to the recycles."""
    return (cursor & RECYCLES < deal.max_recycles * ONE_RECYCLE) | (not level.counts_passes)


@inlined
def dealt_places(deal: Deal, cards: Cards) -> Dealt:
    """The reverse. The loop compiles to a few vector instructions."""
    places = 0
    for place in range(STOCK_SIZE):
        places |= 1 << place if deal.dealt_card[place] & cards else 0
    return places


@inlined
def in_reach(deal: Deal, level: Level, position: Position) -> Dealt:
    ordered, cursor = position.ordered, position.cursor
    if has_fillers(deal, level):
        return deposit(bits_below(count_bits(ordered)) & ~position.out_of_reach, ordered)
    places = reachable_places(
        deal.stride, cursor & WASTE_SIZE, count_bits(ordered), can_recycle(deal, level, cursor)
    )
    return deposit(places, ordered)


@inlined
def reachable_cards(deal: Deal, level: Level, position: Position) -> Cards:
    return cards_of_stock(deal, in_reach(deal, level, position)) if position.ordered else 0


@inlined
def reached_by_taking(deal: Deal, level: Level, position: Position, left: Cards) -> Cards:
    """The ordered cards that may come to the top of the waste, if any but those ``left`` may be taken.

    Either the next card is taken off it, or enough earlier ones for it to end a draw in a later pass.
    """
    ordered = position.ordered
    taken = ordered & ~dealt_places(deal, left)
    reached, gaps = taken >> 1, ~ordered
    for step in (1, 2, 4, 8, 16):  # slide down to the card before
        reached |= (reached & gaps) >> step
        gaps &= gaps << step
    if can_recycle(deal, level, position.cursor):
        draw_ends = deal.stride >> 1
        for _ in range(lowest_index(draw_ends)):  # after so many takes, any later card may end a draw
            draw_ends <<= 1
            reached |= deposit(draw_ends, ordered) & (-2 * lowest_bit(taken))
            taken = without_lowest(taken)
    return cards_of_stock(deal, reached & ordered)


@inlined
def reach_after_taking(deal: Deal, level: Level, position: Position, bit: Dealt, home_after: Cards) -> Reach:
    if has_fillers(deal, level):
        return 0, places_out_of_reach(deal, level, home_after, position.ordered ^ bit, bit - 1)
    return _cursor_after_taking(deal, level, position, bit), 0


@inlined
def reach_carried_over(deal: Deal, level: Level, position: Position) -> Reach:
    """For a position of a harder level, as ``level`` sees it."""
    ordered = position.ordered & level.ordered
    if has_fillers(deal, level):
        in_waste = deposit(1 << (position.cursor & WASTE_SIZE), position.ordered) - 1
        return 0, places_out_of_reach(deal, level, position.home, ordered, in_waste)
    return _normal_cursor(deal, level, ordered, position.cursor), 0


@inlined
def _normal_cursor(deal: Deal, level: Level, ordered: Dealt, cursor: Cursor) -> Cursor:
    """Without a pass limit, a cursor that reaches only what a fresh pass reaches is stored as 0."""
    left, waste = count_bits(ordered), cursor & WASTE_SIZE
    if level.counts_passes:
        return (cursor & RECYCLES) | min(waste, left)
    return 0 if (waste >= left) | ((deal.stride >> waste) & 1) else waste


@inlined
def _cursor_after_taking(deal: Deal, level: Level, position: Position, bit: Dealt) -> Cursor:
    """The cursor once the reachable card at this ``bit`` of the ordered stock has left it."""
    place = count_bits(position.ordered & (bit - 1))
    is_last = position.ordered < 2 * bit
    in_this_pass = is_last | ((turned_up_from(deal.stride, position.cursor & WASTE_SIZE) >> place) & 1)
    recycles = (position.cursor & RECYCLES) + (0 if in_this_pass else ONE_RECYCLE)
    return _normal_cursor(deal, level, position.ordered ^ bit, recycles | place)


@inlined
def reaches_all_of(deal: Deal, level: Level, ordered: Dealt, reach: Reach, other_reach: Reach) -> bool:
    """Whether ``reach`` holds every card that the other does, with no more recycles used."""
    if not deal.compares_cursors:
        return reach == other_reach
    if has_fillers(deal, level):
        return not reach[1] & ~other_reach[1]
    cursor, other = reach[0], other_reach[0]
    spare_recycles = (other & RECYCLES) - (cursor & RECYCLES)
    places = turned_up_from(deal.stride, cursor & WASTE_SIZE)
    if spare_recycles > 0 or not level.counts_passes:
        places |= turned_up_from(deal.stride, 0)
    all_but_last = bits_below(count_bits(ordered)) >> 1  # every cursor reaches the last
    missed = turned_up_from(deal.stride, other & WASTE_SIZE) & all_but_last & ~places
    return spare_recycles >= 0 and not missed


@inlined
def keeps_order(deal: Deal, level: Level, position: Position, bit: Dealt) -> bool:
    """Whether taking this reachable card spoils no later draw: it is the last card, or no pass is shifted."""
    if has_fillers(deal, level):
        return False
    is_last, is_draw_one = position.ordered < 2 * bit, (deal.stride >> 1) & 1
    if is_last or is_draw_one:
        return True
    return not can_recycle(deal, level, _cursor_after_taking(deal, level, position, bit))


@inlined
def reached_earlier(deal: Deal, level: Level, position: Position, bit: Dealt) -> Cards:
    """The cards that are in reach now, and would cost more or be out of reach after drawing on to ``bit``."""
    ordered = position.ordered
    place = count_bits(ordered & (bit - 1))
    this_pass = reachable_places(deal.stride, position.cursor & WASTE_SIZE, count_bits(ordered), False)
    fresh = turned_up_from(deal.stride, 0)
    if not level.counts_passes:
        places = this_pass & ~fresh & bits_below(place)
    elif (this_pass >> place) & 1:
        places = this_pass & bits_below(place)
    else:
        places = this_pass | (fresh & bits_below(place))
    return cards_of_stock(deal, deposit(places, ordered))
