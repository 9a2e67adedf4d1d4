"""What a search is asked, and a position in it with its key.

Cards are numbered as in ``bitboards/card_sets.py``. Every face-up card that is not pinned is *built*: it
lies on a parent, or is *footed*, at the foot of a column that it could have entered.
"""

from typing import Annotated

from klondike.bitboards.card_sets import ALL_CARDS, SUIT_CARDS, holds, other_chain, to_parents, twins_of
from klondike.bitboards.deposit import deposit
from klondike.bitboards.stock import STOCK_SIZE
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import bits_below, count_bits, lowest_index, scatter, without_lowest
from klondike.jit.decorators import inlined
from klondike.jit.records import Bytes, Int16, Int32, Record, Words

CARD_COUNT = 52
CARDS_PER_RANK = 4
PILE_SHIFTS = (0, 1, 3, 5, 8, 11, 14, 17)  # in ``heights``: pile i holds 0 to i + 1 cards
ALTERNATE, ANY_SUIT, SAME_SUIT = 0, 1, 2

# The cards whose number has bit 0 set, and bit 1.
_SECOND_TWINS, _SECOND_CHAIN = 0xAAAAAAAAAAAAA, 0xCCCCCCCCCCCCC
# Where the fields lie in a node's ``places``, which begins with four bits for each foundation.
_CURSOR_SHIFT, _STOCK_SHIFT, _HEIGHTS_SHIFT = 16, 21, 45
_HASH_SHIFT = 32

ByPileAndHeight = Annotated[Words, COLUMN_COUNT, COLUMN_COUNT + 1]


class Puzzle(Record):
    """The rules, the goal, and the order of the piles and the stock. An *index* is one in ``stock_card``."""

    draw: int
    stride: int  # see ``stride_of``
    draws_for: Annotated[Words, STOCK_SIZE + 1]  # by a number of cards: the draws that turn them
    worry_back: bool
    recycle_cost: int  # 1 under a pass limit; else 0, and one recycle is always left
    build: int
    footers: int  # the cards that may enter an empty column
    goal: int  # the cards that are to go home
    blocked: int  # the pile cards that must make way for one beneath, and cannot go home first
    pile_unit: Annotated[Words, COLUMN_COUNT]  # what one card of each pile adds to ``heights``
    pile_cards: ByPileAndHeight  # the set of a pile's cards
    pile_top: ByPileAndHeight  # its top card, as a set
    pile_blocks: ByPileAndHeight  # the cards that cannot go home before one of the pile's
    pile_of: Annotated[Words, CARD_COUNT]  # by card
    height_of: Annotated[Words, CARD_COUNT]  # by card: its pile's height when it is on top
    stock_card: Annotated[Words, STOCK_SIZE]  # in the order of a pass
    stock_index: Annotated[Words, CARD_COUNT]  # by card
    cards_by_byte: Annotated[Words, STOCK_SIZE // 8, 256]  # for each byte of a set of indexes: its cards
    lower_indexes: Annotated[Words, STOCK_SIZE]  # by index: those of the lower cards of its suit
    higher_indexes: Annotated[Words, STOCK_SIZE]
    goal_indexes: int
    detours: Annotated[Bytes, 1 << PILE_SHIFTS[-1]]  # by ``heights``: see ``tabulate_detours``


class Arrangement(Record):
    """Where every card lies, down to its parent. A field without a comment is a set of cards."""

    home: int
    built: int
    pinned: int
    piled: int
    footed: int
    covered: int
    parent_bit_0: int  # the cards whose parent's number has this bit set
    parent_bit_1: int
    undecided: int  # the cards that may lie on either twin. Each is noted on the one four bits up
    heights: int  # of the piles, packed
    stock: int  # the indexes that are left, those of the waste included
    waste: int  # indexes
    recycles: int  # left
    length: int  # of the line from the start

    # The preparation that led here from a node. ``preparations.py`` explains these.
    step: int  # the last one
    step_count: int
    sent: int
    sent_from_foot: int
    next_in_order: int
    worried: int
    uncovered: int
    emptied: int  # 1 or 0


class LayerNode(Record):
    """The first four fields are an exact key of a position."""

    places: int  # the foundations, the stock and the piles. The built cards are those that are nowhere else
    ties: int  # ``parent_bit_0``, under the recycles
    more_ties: int  # ``undecided`` or ``parent_bit_1``: no building rule needs both
    footed: int
    hashed: Int32
    parent: Int32  # its place in the layer before
    sibling: Int16  # how many children of the parent came before it
    length: Int16
    estimate: Int16  # the length, plus the lower bound on the rest
    rank: Int16


@inlined
def pile_height(heights: int, pile: int) -> int:
    return (heights & bits_below(PILE_SHIFTS[pile + 1])) >> PILE_SHIFTS[pile]


@inlined
def cards_in_stock(position: Arrangement) -> int:
    return ALL_CARDS & ~(position.home | position.built | position.piled)


@inlined
def cards_at(puzzle: Puzzle, indexes: int) -> int:
    by_byte = puzzle.cards_by_byte
    return by_byte[0, indexes & 255] | by_byte[1, (indexes >> 8) & 255] | by_byte[2, indexes >> 16]


@inlined
def indexes_of(puzzle: Puzzle, cards: int) -> int:
    """Assumes cards of the stock."""
    indexes = 0
    while cards:
        indexes |= 1 << puzzle.stock_index[lowest_index(cards)]
        cards = without_lowest(cards)
    return indexes


@inlined
def parent_of(position: Arrangement, card: int) -> int:
    """Assumes that the card lies on one."""
    in_rank = holds(position.parent_bit_0, card) + 2 * holds(position.parent_bit_1, card)
    return (card & ~3) + CARDS_PER_RANK + in_rank


@inlined
def lying_on(position: Arrangement, card: int) -> int:
    """The set of the card, if any, that is noted on this one."""
    rank_below = (15 << (card & ~3)) >> CARDS_PER_RANK
    differing = (position.parent_bit_0 ^ -(card & 1)) | (position.parent_bit_1 ^ -((card >> 1) & 1))
    return rank_below & position.built & ~position.footed & ~differing


@inlined
def write_key(puzzle: Puzzle, position: Arrangement, node: LayerNode) -> None:
    places = position.heights << _HEIGHTS_SHIFT | position.stock << _STOCK_SHIFT
    places |= count_bits(position.waste) << _CURSOR_SHIFT
    for suit in range(4):
        places |= count_bits(position.home & SUIT_CARDS[suit]) << (4 * suit)
    ties = position.parent_bit_0 | position.recycles << CARD_COUNT
    more_ties = position.undecided if puzzle.build == ALTERNATE else position.parent_bit_1
    node.places, node.ties, node.more_ties, node.footed = places, ties, more_ties, position.footed
    mixed = scatter(places) ^ (scatter(ties) >> 7) ^ (scatter(more_ties) >> 13) ^ (position.footed >> 3)
    node.hashed = scatter(mixed ^ (mixed >> _HASH_SHIFT)) >> _HASH_SHIFT


@inlined
def foundation_height(node: LayerNode, suit: int) -> int:
    return (node.places >> (4 * suit)) & 15


@inlined
def stock_and_heights(node: LayerNode) -> tuple[int, int]:
    return (node.places & bits_below(_HEIGHTS_SHIFT)) >> _STOCK_SHIFT, node.places >> _HEIGHTS_SHIFT


@inlined
def read_key(puzzle: Puzzle, node: LayerNode, position: Arrangement) -> None:
    places = node.places
    home = piled = pinned = 0
    for suit in range(4):
        home |= SUIT_CARDS[suit] & bits_below(CARDS_PER_RANK * foundation_height(node, suit))
    position.stock, heights = stock_and_heights(node)
    for pile in range(COLUMN_COUNT):
        height = pile_height(heights, pile)
        piled |= puzzle.pile_cards[pile, height]
        pinned |= puzzle.pile_top[pile, height]
    position.home, position.piled, position.pinned, position.heights = home, piled, pinned, heights
    position.waste = deposit(bits_below((places & bits_below(_STOCK_SHIFT)) >> _CURSOR_SHIFT), position.stock)
    position.built = ALL_CARDS & ~(home | piled | cards_at(puzzle, position.stock))
    position.footed, position.recycles, position.length = node.footed, node.ties >> CARD_COUNT, node.length

    tied = position.built & ~node.footed
    is_alternate = puzzle.build == ALTERNATE
    position.undecided = node.more_ties if is_alternate else 0
    position.parent_bit_0 = node.ties & ALL_CARDS
    position.parent_bit_1 = tied & _SECOND_CHAIN if is_alternate else node.more_ties
    across = tied & (position.parent_bit_0 ^ _SECOND_TWINS)
    turning = tied & (position.parent_bit_1 ^ _SECOND_CHAIN)
    in_chain = twins_of(across & ~turning) | (tied & ~across & ~turning)
    position.covered = to_parents(in_chain | other_chain(twins_of(across & turning) | (turning & ~across)))
