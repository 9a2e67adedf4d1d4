"""Which positions a beam keeps. Nothing here bears on a proof."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from klondike.jit.bits import count_bits, highest_index, scatter
from klondike.jit.decorators import inlined, kernel
from klondike.jit.records import Record, Records, Words
from klondike.shortest.kernels.building import safe_for_goal
from klondike.shortest.kernels.position import (
    CARD_COUNT,
    FOUNDATION_PLACES,
    PILE_PLACES,
    STOCK_PLACES,
    Arrangement,
    LayerNode,
    Puzzle,
)

RANKS_PER_MOVE = 16
_WIDE_SLACK = 36  # moves
_MAX_RANK = 2**15 - 1
_CROWDING = np.rint(RANKS_PER_MOVE * np.log2(1 + np.arange(1024))).astype(np.int64)  # by the number ahead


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
    """The lower, the better: the estimate, and the pull."""
    rank = RANKS_PER_MOVE * (position.length + bound)
    if known.pull:
        rank += known.pull * _departures(puzzle, known, position, advances)
    return min(rank, _MAX_RANK)


@inlined
def _crowding(counts: NDArray[np.int16], likeness: int, value: int) -> int:
    """Count one more node with this ``value``. Return a move's rank for each doubling of their number."""
    cell = scatter(scatter(value) ^ (value >> 29) ^ likeness) >> (63 - highest_index(len(counts)))
    ahead = counts[cell]
    counts[cell] = min(ahead + 1, len(_CROWDING) - 1)
    return _CROWDING[ahead]


@kernel
def penalise_crowds(layer: Records[LayerNode], order: Words, counts: NDArray[np.int16], slack: int) -> None:
    """Worsen the rank of each node for those that are like it, and before it in ``order``.

    Else the variations of one cheap position fill a layer, and if it is lost, all are.
    That is likelier with more ``slack`` between the bound and the length to beat.
    ``counts`` is a power of two of zeros.
    """
    for place in order:
        node = layer[place]
        places = node.places
        penalty = 4 * _crowding(counts, 0, places & PILE_PLACES)
        penalty += 2 * _crowding(counts, 1, places & STOCK_PLACES)
        penalty += 2 * _crowding(counts, 2, places & (PILE_PLACES | STOCK_PLACES))
        penalty += 2 * _crowding(counts, 3, places & FOUNDATION_PLACES)
        penalty += 2 * _crowding(counts, 4, node.footed)
        node.rank = min(node.rank + penalty * min(slack, _WIDE_SLACK) // _WIDE_SLACK, _MAX_RANK)
