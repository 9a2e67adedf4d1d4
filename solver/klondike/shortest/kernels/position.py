"""A position that knows what each move costs a player, and its key.

Cards are numbered as in ``compiled/card_sets.py``. Every face-up card that is not pinned is *built*: it
lies on a parent, or is a king at the foot of a column.
"""

from typing import Annotated

from klondike.bitboards.card_sets import ALL_CARDS, SUIT_CARDS
from klondike.bitboards.stock import STOCK_SIZE
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import bits_below, count_bits, highest_index, lowest_index, without_lowest
from klondike.jit.decorators import inlined, subroutine
from klondike.jit.records import Bytes, Record, Words

CARD_COUNT = 52
CARDS_PER_RANK = 4
PILE_SHIFTS = (0, 1, 3, 5, 8, 11, 14, 17)  # in ``heights``: pile i holds 0 to i + 1 cards

# A tie says which twin lies on which. STRAIGHT is first on first and second on second. A card that could
# have gone on either parent is UNDECIDED until one of them goes home, and then turns out to lie on the other.
UNDECIDED, STRAIGHT, CROSSED = 0, 1, 2

# Where the fields lie in a key's two words. The first begins with four bits for each foundation.
_CURSOR_SHIFT, _STOCK_SHIFT, _HEIGHTS_SHIFT = 16, 21, 45
_RECYCLES_SHIFT, _TIES_SHIFT = 6, 9

ByPileAndHeight = Annotated[Words, COLUMN_COUNT, COLUMN_COUNT + 1]


class FixedPart(Record):
    """What stays fixed during one search."""

    draw: int
    stride: int  # see ``stride_of``
    worry_back: bool
    recycle_cost: int  # 1 under a pass limit; else 0, and one recycle is always left
    blocked: int  # the pile cards that lie above a lower card of their suit
    pile_unit: Annotated[Words, COLUMN_COUNT]  # what one card of each pile adds to ``heights``
    pile_cards: ByPileAndHeight  # the set of a pile's cards
    pile_top: ByPileAndHeight  # its top card, as a set
    pile_blocks: ByPileAndHeight  # the cards that cannot go home before one of the pile's
    pile_of: Annotated[Words, CARD_COUNT]  # by card
    height_of: Annotated[Words, CARD_COUNT]  # by card: its pile's height when it is on top
    stock_card: Annotated[Words, STOCK_SIZE]  # in the order of a pass
    stock_index: Annotated[Words, CARD_COUNT]  # by card: where it is in ``stock_card``
    detours: Annotated[Bytes, 1 << PILE_SHIFTS[-1]]  # by ``heights``: see ``tabulate_detours``


class PricedPosition(Record):
    """The first four fields are sets of cards."""

    home: int
    built: int
    pinned: int
    piled: int  # pinned or face down
    heights: int  # of the piles, packed
    ties: int  # in the two bits of each kind that has a built card
    stock: int  # a bit for each index of ``stock_card`` whose card is left
    cursor: int
    recycles: int  # left
    worried: int  # a set: the card that the last move took off a foundation, if it took one


@inlined
def kind_of(card: int) -> int:
    """The first twin of a card's kind, which is also where the kind's two bits begin."""
    return card & ~1


@inlined
def twin_of(card: int) -> int:
    return card ^ 1


@inlined
def tie_between(child: int, parent: int) -> int:
    """The tie that puts ``child`` on ``parent``, in the bits of the child's kind."""
    return (STRAIGHT << ((child ^ parent) & 1)) << kind_of(child)


@inlined
def pile_height(heights: int, pile: int) -> int:
    return (heights & bits_below(PILE_SHIFTS[pile + 1])) >> PILE_SHIFTS[pile]


@inlined
def key_of(position: PricedPosition) -> tuple[int, int]:
    """An exact key of two words. It leaves out the built cards, which are those that are nowhere else."""
    first = (
        (position.heights << _HEIGHTS_SHIFT)
        | (position.stock << _STOCK_SHIFT)
        | (position.cursor << _CURSOR_SHIFT)
    )
    for suit in range(4):
        first |= count_bits(position.home & SUIT_CARDS[suit]) << (4 * suit)
    second = (position.ties << _TIES_SHIFT) | (position.recycles << _RECYCLES_SHIFT)
    return first, second | (highest_index(position.worried) + 1)


@subroutine
def read_key(deal: FixedPart, first: int, second: int, position: PricedPosition) -> None:
    """Fill in ``position`` from its key."""
    home = piled = pinned = in_stock = 0
    for suit in range(4):
        home |= SUIT_CARDS[suit] & bits_below(CARDS_PER_RANK * ((first >> (4 * suit)) & 15))
    heights = first >> _HEIGHTS_SHIFT
    for pile in range(COLUMN_COUNT):
        height = pile_height(heights, pile)
        piled |= deal.pile_cards[pile, height]
        pinned |= deal.pile_top[pile, height]
    left = position.stock = (first & bits_below(_HEIGHTS_SHIFT)) >> _STOCK_SHIFT
    while left:
        in_stock |= 1 << deal.stock_card[lowest_index(left)]
        left = without_lowest(left)
    position.home, position.piled, position.pinned, position.heights = home, piled, pinned, heights
    position.built = ALL_CARDS & ~(home | piled | in_stock)
    position.cursor = (first & bits_below(_STOCK_SHIFT)) >> _CURSOR_SHIFT
    position.ties = second >> _TIES_SHIFT
    position.recycles = (second & bits_below(_TIES_SHIFT)) >> _RECYCLES_SHIFT
    position.worried = (1 << (second & bits_below(_RECYCLES_SHIFT))) >> 1
