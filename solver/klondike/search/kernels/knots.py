"""Knots: sets of cards of which none can be the first to move. docs/internals/search.md argues them.

The closure finds one. A level keeps its latest, and any position that has one of them is lost.
"""

from klondike.bitboards.card_sets import ALL_CARDS, KINGS, extend_down_suits, next_for_home
from klondike.bitboards.stock import STOCK_SIZE
from klondike.jit.bits import bits_below, highest_index, lowest_bit, lowest_index, without_lowest
from klondike.jit.decorators import inlined, subroutine
from klondike.search.kernels.building import column_cards, kinds_below, kinds_in, parents_in
from klondike.search.kernels.closure import Closure, closure
from klondike.search.kernels.position import Position, undecided_twins
from klondike.search.kernels.records import KNOTS_KEPT, Cards, Deal, Level
from klondike.search.kernels.stock import can_recycle, cards_of_stock, dealt_places, in_reach

NO_KNOT = ALL_CARDS + 1  # in place of a blame, and greater than any
_RECYCLE = 1 << 2 * STOCK_SIZE


@subroutine
def find(deal: Deal, level: Level, position: Position) -> Cards:
    """Look for a new knot, and keep it. Return its blame."""
    ever = closure(deal, level, position)
    if not ever.pinned | ever.left:
        return NO_KNOT
    # The first fills every place, so that none is left from another deal.
    place = level.knot_count % KNOTS_KEPT
    _tie(deal, level, position, ever, place, place + 1 if level.knot_count else KNOTS_KEPT)
    level.knot_count += 1
    return level.knot_blame[place]


@inlined
def recall(deal: Deal, level: Level, position: Position) -> Cards:
    """The blame of a kept knot that ``position`` has."""
    if not level.knot_count:
        return NO_KNOT
    unpinned, undecided = position.face_up & ~position.pinned, undecided_twins(deal, level, position)
    stock = in_reach(deal, level, position) | (position.ordered << STOCK_SIZE)
    stock |= _RECYCLE if can_recycle(deal, level, position.cursor) else 0
    blame = NO_KNOT
    for place in range(KNOTS_KEPT):  # with no branch, this compiles to vector instructions
        differences = (
            (level.knot_stuck[place] & (unpinned | position.home))
            | (level.knot_held[place] & ~unpinned)
            | (level.knot_kept_out[place] & ~(position.home | position.stock))
            | (level.knot_decided[place] & undecided)
            | (level.knot_stock[place] & stock)
        )
        blame = min(blame, level.knot_blame[place] | (NO_KNOT if differences else 0))
    return blame


@inlined
def _tie(deal: Deal, level: Level, position: Position, ever: Closure, first: int, end: int) -> None:
    """Take one card that never moves, gather all that it waits for, and keep that in some places."""
    undecided, ordered = undecided_twins(deal, level, position), position.ordered
    recycles = can_recycle(deal, level, position.cursor)
    stuck, needed = 1 << highest_index(ever.left or ever.pinned), 0
    while True:
        # 1. A stuck card has no place in the tableau, and nor has one that would supply a needed slot.
        movers = stuck & (ever.pinned | ever.at_hand)
        kept_out = needed & ever.at_hand & ~ever.face_up
        wants_column = (movers | kept_out) & column_cards(deal)
        held = (kinds_below(deal, needed) | (KINGS if wants_column else 0)) & ever.held
        more_stuck = ever.pinned if wants_column else 0

        # 2. Neither a stuck card nor a held one goes home, since the next of its suit is covered or unseen.
        homeless = movers | held | (kinds_in(deal, held & undecided) & undecided)
        blockers = extend_down_suits(homeless, ALL_CARDS) & next_for_home(ever.home)
        covered = blockers & ever.face_up
        more_needed = parents_in(deal, movers | kept_out) | kinds_in(deal, covered)

        # 3. An unseen card stays so while the top of its pile does, or the stock cards that would shift it.
        unseen = (stuck | more_needed | blockers) & ~(ever.face_up | ever.at_hand)
        tops = ever.pinned
        while tops:
            more_stuck |= lowest_bit(tops) if deal.all_beneath[lowest_index(tops)] & unseen else 0
            tops = without_lowest(tops)
        unreached = dealt_places(deal, unseen & ever.left)
        following = (~ordered + 2 * unreached) & ordered  # the carry skips the cards that are gone
        leading = bits_below(highest_index(following) + 1) if recycles else 0
        more_stuck |= cards_of_stock(deal, unreached | following | leading) & ever.left

        if not (more_stuck & ~stuck) | (more_needed & ~needed):
            break
        stuck, needed = stuck | more_stuck, needed | more_needed

    stock = (following - unreached) | ((leading & ~ordered) << STOCK_SIZE)
    blame = held | kept_out | level.always_blamed
    for place in range(first, end):
        level.knot_stuck[place], level.knot_held[place], level.knot_kept_out[place] = stuck, held, kept_out
        level.knot_decided[place] = kinds_in(deal, held | covered) & ~undecided
        level.knot_stock[place] = stock | (_RECYCLE if unreached and not recycles else 0)
        level.knot_blame[place] = blame | (kinds_in(deal, blame & level.swappable) & level.swappable)
