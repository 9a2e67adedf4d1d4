"""The stock of the filler rung. docs/internals/search.md has the argument, under "The filler rung".

The high cards keep their order. A reserve card is at hand, and yet may lie in its place as a *filler*,
which shifts the draws, until its suit's *gate* has gone home. The gates are the lowest of the high cards.

This rung keeps no cursor, but ``Position.out_of_reach``. Only stock.py asks whether a level has fillers.
What they do to the prunings is data of the ``Level``, set in workspace.py.
"""

from klondike.bitboards.card_sets import ALL_CARDS, extend_down_suits
from klondike.jit.bits import bits_below, count_bits, lowest_bit, lowest_index, without_lowest
from klondike.jit.decorators import inlined
from klondike.search.kernels.building import spaces_of
from klondike.search.kernels.records import NO_SPACES, Cards, Deal, Dealt, Level, Places

_STORED_PLACES = (1 << 15) - 1  # those that fit ``Entry.out_of_reach``; any others count as in reach


@inlined
def has_fillers(deal: Deal, level: Level) -> bool:
    """The first test is a constant in standard Klondike, which so pays nothing for this rung."""
    return spaces_of(deal) == NO_SPACES and level.gates != 0


@inlined
def places_out_of_reach(deal: Deal, level: Level, home: Cards, ordered: Dealt, in_waste: Dealt) -> Places:
    """The ordered cards that the next take cannot reach, when the waste ends after ``in_waste``."""
    fillers = level.reserve & ~extend_down_suits(home & level.gates, ALL_CARDS)
    row = ordered | places_of(deal, fillers)
    waste_size = count_bits(ordered & in_waste)
    top_of_waste = (1 << waste_size) >> 1
    this_pass = _turned_up(deal, row & ~in_waste, ordered) << waste_size
    all_but_last = bits_below(count_bits(ordered)) >> 1
    return all_but_last & ~(top_of_waste | this_pass | _turned_up(deal, row, ordered)) & _STORED_PLACES


@inlined
def places_of(deal: Deal, cards: Cards) -> Dealt:
    """The bits of the places that these stock cards were dealt to."""
    places = 0
    while cards:
        places |= deal.stock_bit[lowest_index(cards)]
        cards = without_lowest(cards)
    return places


@inlined
def _turned_up(deal: Deal, row: Dealt, ordered: Dealt) -> Places:
    """The places, among the ordered cards of ``row``, that a pass reaches if some fillers are gone."""
    reached = latest = 0
    drawn = 1  # a bit for each number of cards that may have been drawn so far
    while row:
        is_ordered = lowest_bit(row) & ordered
        latest = max(2 * latest, 1) if is_ordered else latest
        # If a draw ends on a filler, taking fillers uncovers the latest ordered card.
        reached |= latest if (drawn << 1) & deal.stride else 0
        drawn = (drawn << 1) | (0 if is_ordered else drawn)
        row = without_lowest(row)
    return reached
