"""Which positions a beam keeps. Nothing here bears on a proof."""

from typing import Annotated

from klondike.bitboards.card_sets import holds
from klondike.bitboards.stock import STOCK_SIZE
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import count_bits, highest_index, scatter
from klondike.jit.decorators import inlined, kernel
from klondike.jit.records import Record, Records, Words
from klondike.shortest.kernels.building import safe_for_goal
from klondike.shortest.kernels.position import (
    CARD_COUNT,
    Arrangement,
    LayerNode,
    Puzzle,
    foundation_height,
    pile_height,
    stock_and_heights,
)

RANKS_PER_MOVE = 16
_RANKS_PER_CARD_LEFT, _RANKS_PER_DRAW_OF_WASTE = 5, 9  # fitted to the shortest lines of hard deals
_MAX_RANK = 2**15 - 1
TRAIT_COUNTS = (4 + COLUMN_COUNT + STOCK_SIZE, 14)  # by a foundation, pile or stock card, and by its state


class KnownLine(Record):
    """The line that a beam is pulled toward."""

    pull: int  # the ranks that each card out of its turn costs
    waiting: Annotated[Words, CARD_COUNT + 1]  # by its advances: the cards yet to advance
    home: Annotated[Words, CARD_COUNT + 1]  # likewise: the cards that have been home


@inlined
def _departures(puzzle: Puzzle, known: KnownLine, position: Arrangement, advances: int) -> int:
    """The cards that have advanced or gone home earlier than in the known line, safe ones apart."""
    safe = position.home & safe_for_goal(puzzle, position.home)
    advances = max(0, advances - count_bits(known.waiting[advances] & safe))
    early = known.waiting[advances] & (position.home | position.built)
    return count_bits(early & ~safe) + count_bits(position.home & ~known.home[advances] & ~safe)


@inlined
def rank_of(puzzle: Puzzle, known: KnownLine, position: Arrangement, bound: int, advances: int) -> int:
    """The lower, the better: the estimate, a guess at the costs that it has yet to see, and the pull."""
    rank = RANKS_PER_MOVE * (position.length + bound)
    rank += _RANKS_PER_CARD_LEFT * count_bits(puzzle.goal & ~position.home)
    rank += _RANKS_PER_DRAW_OF_WASTE * count_bits(position.waste) // puzzle.draw
    if known.pull:
        rank += known.pull * _departures(puzzle, known, position, advances)
    return min(rank, _MAX_RANK)


@inlined
def _count(counts: Words, cell: int) -> int:
    counts[cell] += 1
    return counts[cell]


@inlined
def _quarter_doublings(count: int) -> int:
    square = min(count * count, 1 << 30)
    return highest_index(square * square)


@kernel
def penalise_crowds(
    layer: Records[LayerNode], order: Words, traits: Words, wholes: Words, slack: int
) -> None:
    """Worsen the rank of each node for those that are like it, and before it in ``order``.

    Else the variations of one cheap position fill a layer, and if it is lost, all are. That is likelier with
    more ``slack``, in moves. A node stands out by its rarest trait, and by its whole stock and whole piles.
    These are counted in zeros: ``traits`` of the shape ``TRAIT_COUNTS``, and a power of two of ``wholes``.
    """
    shift = 63 - highest_index(len(wholes))
    for place in order:
        node, rarest = layer[place], len(layer)
        stock, heights = stock_and_heights(node)
        for suit in range(4):
            rarest = min(rarest, _count(traits[suit], foundation_height(node, suit)))
        for pile in range(COLUMN_COUNT):
            rarest = min(rarest, _count(traits[4 + pile], pile_height(heights, pile)))
        for index in range(STOCK_SIZE):
            rarest = min(rarest, _count(traits[4 + COLUMN_COUNT + index], holds(stock, index)))
        penalty = 6 * _quarter_doublings(rarest)
        penalty += 4 * _quarter_doublings(_count(wholes, scatter(stock) >> shift))
        penalty += 3 * _quarter_doublings(_count(wholes, scatter(~heights) >> shift))
        node.rank = min(node.rank + penalty * slack // 8, _MAX_RANK)
