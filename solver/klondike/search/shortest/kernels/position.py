"""A position that knows what each move costs a player.

A card is a bit, ``4 * (rank - 1) + SUIT_ORDER.index(suit)``. The two cards of one rank and colour are
*twins*, and share a two-bit *lane*. A card's *parents* are the twins that it may lie on.

    bit    7  6  5  4    3  2  1  0
    card  2H 2D 2S 2C   AH AD AS AC

A *pile* is what is left of a column as it was at the start: its face-down cards and the *pinned* card on
them. Every other face-up card is *built*: it lies on a parent, or is a king at the foot of a column.
"""

from typing import Any

import numpy as np

from klondike.compiled.bits import bits_below, count_bits, lowest_index, without_lowest
from klondike.compiled.decorators import inlined, subroutine

Record = Any  # one element of an array of the types below

SUIT_ORDER = "CSDH"
ALL_CARDS = (1 << 52) - 1
CLUBS = ALL_CARDS // 0xF
FIRST_TWINS = ALL_CARDS // 3
BLACK = 3 * CLUBS
ACES = 0xF
FIRST_KING = 48
KINGS = 0xF << FIRST_KING
PILES = 7
PILE_SHIFTS = (0, 1, 3, 5, 8, 11, 14, 17)  # pile i holds 0 to i + 1 cards, and has just enough bits
NO_CARD = -1

# What stays fixed during one search.
DEAL = np.dtype(
    [
        ("draw", "i8"),
        ("worry_back", "i8"),
        ("recycle_cost", "i8"),  # 1 under a pass limit; else 0, and one recycle is always left
        ("blocked", "i8"),  # the pile cards that lie above a lower card of their suit
        ("pile_unit", "i8", (PILES,)),  # one card of the pile, in ``heights``
        ("pile_cards", "i8", (PILES, PILES + 1)),  # by pile and height: the set of its cards
        ("pile_top", "i8", (PILES, PILES + 1)),  # ... the top one, as a set
        ("pile_blocks", "i8", (PILES, PILES + 1)),  # ... the cards that cannot go home before one of them
        ("pile_of", "i8", (52,)),
        ("height_of", "i8", (52,)),
        ("stock_card", "i8", (24,)),  # the waste from the bottom, then the stock as it will be drawn
        ("stock_place", "i8", (52,)),
        ("detours", "u1", (1 << PILE_SHIFTS[-1],)),  # by ``heights``; see bound.py
    ],
    align=True,
)

POSITION = np.dtype(
    [
        ("home", "i8"),
        ("built", "i8"),
        ("pinned", "i8"),
        ("piled", "i8"),  # pinned or face down
        ("heights", "i8"),  # of the piles
        ("ties", "i8"),  # in each lane with a built card: STRAIGHT, CROSSED or UNDECIDED
        ("stock", "i8"),  # the places in ``stock_card`` that are left
        ("cursor", "i8"),  # how many of those are in the waste
        ("recycles", "i8"),  # left
        ("worried", "i8"),  # the card that the last move took off a foundation, or NO_CARD
    ]
)

# Which twin lies on which. STRAIGHT is first on first and second on second. A card that could have gone
# on either parent stays UNDECIDED until one of them goes home, and then turns out to lie on the other.
UNDECIDED, STRAIGHT, CROSSED = 0, 1, 2


@inlined
def holds(cards: int, card: int) -> bool:
    return cards >> card & 1 != 0


@inlined
def lane_of(card: int) -> int:
    return card & ~1


@inlined
def parent_lane(card: int) -> int:
    return (lane_of(card) ^ 2) + 4


@inlined
def child_lane(card: int) -> int:
    return (lane_of(card) ^ 2) - 4


@inlined
def twins_of(cards: int) -> int:
    return (cards & FIRST_TWINS) << 1 | cards >> 1 & FIRST_TWINS


@inlined
def with_twins(cards: int) -> int:
    return cards | twins_of(cards)


@inlined
def other_colour(cards: int) -> int:
    return (cards & BLACK) << 2 | cards >> 2 & BLACK


@inlined
def parents_of(cards: int) -> int:
    return other_colour(with_twins(cards)) << 4 & ALL_CARDS


@inlined
def higher_in_suit(card: int) -> int:
    return CLUBS << 4 << (card & 3) & ~bits_below(card + 1) & ALL_CARDS


@inlined
def next_for_home(home: int) -> int:
    return (home << 4 | ACES) & ~home & ALL_CARDS


@inlined
def never_needed(deal: Record, home: int) -> int:
    """The cards that no shortest solution needs in the tableau, once they can go home."""
    both_home = home & twins_of(home)
    children_home = 0 if deal.worry_back else other_colour(both_home) << 4
    other_colour_within_two = other_colour(both_home) << 8 | bits_below(8)
    twin_within_three = twins_of(home) << 12 | bits_below(12)
    return other_colour_within_two & twin_within_three | children_home


@inlined
def pile_height(heights: int, pile: int) -> int:
    return (heights & bits_below(PILE_SHIFTS[pile + 1])) >> PILE_SHIFTS[pile]


@inlined
def pack(position: Record) -> tuple[int, int]:
    """An exact key. The built cards are the ones that are nowhere else."""
    first = (position.heights << 24 | position.stock) << 5 | position.cursor
    for suit in range(4):
        first = first << 4 | count_bits(position.home & CLUBS << suit)
    return first, (position.ties << 3 | position.recycles) << 6 | position.worried - NO_CARD


@subroutine
def unpack(deal: Record, first: int, second: int, position: Record) -> None:
    home = piled = pinned = in_stock = 0
    for suit in range(4):
        home |= CLUBS << suit & bits_below(4 * (first >> 12 - 4 * suit & 15))
    heights = first >> 45
    for pile in range(PILES):
        piled |= deal.pile_cards[pile, pile_height(heights, pile)]
        pinned |= deal.pile_top[pile, pile_height(heights, pile)]
    places = position.stock = first >> 21 & bits_below(24)
    while places:
        in_stock |= 1 << deal.stock_card[lowest_index(places)]
        places = without_lowest(places)
    position.home, position.piled, position.pinned, position.heights = home, piled, pinned, heights
    position.built = ALL_CARDS & ~(home | piled | in_stock)
    position.cursor = first >> 16 & 31
    position.ties, position.recycles, position.worried = second >> 9, second >> 6 & 7, (second & 63) + NO_CARD
