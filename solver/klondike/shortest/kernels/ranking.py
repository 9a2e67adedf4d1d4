"""Which positions a narrow search keeps. Nothing here bears on a proof."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from klondike.bitboards.card_sets import next_for_home, successors
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import count_bits, highest_index, scatter, widen
from klondike.jit.decorators import inlined, kernel
from klondike.jit.records import Record, Records, Words
from klondike.shortest.kernels.building import possible_children, safe_for_goal
from klondike.shortest.kernels.position import (
    CARD_COUNT,
    FOUNDATION_PLACES,
    PILE_PLACES,
    STOCK_PLACES,
    Arrangement,
    LayerNode,
    Puzzle,
    cards_in_stock,
)
from klondike.shortest.kernels.steps import open_cards

RANKS_PER_MOVE = 16
TRAIT_COUNT = 20
_MAX_RANK = 2**15 - 1
_CROWDING = np.rint(RANKS_PER_MOVE * np.log2(1 + np.arange(1024))).astype(np.int64)  # by the number ahead


class Taste(Record):
    """A rank is the estimate, plus the weighted traits, plus ``pull`` for each card out of its turn."""

    weights: Annotated[Words, TRAIT_COUNT]
    pull: int
    waiting: Annotated[Words, CARD_COUNT + 1]  # by the known line's advances: the cards yet to advance
    home: Annotated[Words, CARD_COUNT + 1]  # likewise: the cards that have been home


@inlined
def traits_of(puzzle: Puzzle, position: Arrangement, bound: int) -> tuple[int, ...]:
    """Counts that tell how far a position's true length is above its ``bound``."""
    piled, pinned, built = position.piled, position.pinned, position.built
    stock = cards_in_stock(position)
    waste = stock & puzzle.cards_before[highest_index(position.waste) + 1]
    blocked = piled & puzzle.blocked
    ready = next_for_home(position.home)
    soon = ready | successors(ready)
    spaces = COLUMN_COUNT - count_bits(pinned | position.footed)
    placeable = possible_children(puzzle, open_cards(position)) | (puzzle.footers if spaces else 0)
    with_parent_up = possible_children(puzzle, built | pinned) | placeable
    with_parent_coming = with_parent_up | possible_children(puzzle, stock & ~waste)
    return (
        bound,
        count_bits(piled),
        count_bits(pinned),
        count_bits(waste),
        count_bits(position.home),
        spaces,
        position.recycles,
        widen(puzzle.detours[position.heights]),
        count_bits(blocked & ~placeable),
        count_bits(blocked & ~with_parent_coming),
        count_bits(blocked & ~with_parent_coming & ~possible_children(puzzle, piled)),
        count_bits(pinned & (placeable | ready)),
        count_bits(piled & placeable),
        count_bits(stock & placeable),
        count_bits(waste & ~with_parent_up),
        count_bits(piled & ~pinned & soon),
        count_bits(waste & soon),
        count_bits(stock & ready),
        count_bits(position.covered & soon),
        count_bits(built & soon),
    )


@inlined
def _departures(puzzle: Puzzle, taste: Taste, position: Arrangement, advances: int) -> int:
    """The cards that have advanced or gone home earlier than in the known line, safe ones apart."""
    safe = position.home & safe_for_goal(puzzle, position.home)
    advances = max(0, advances - count_bits(taste.waiting[advances] & safe))
    early = taste.waiting[advances] & (position.home | position.built)
    return count_bits(early & ~safe) + count_bits(position.home & ~taste.home[advances] & ~safe)


@inlined
def rank_of(puzzle: Puzzle, taste: Taste, position: Arrangement, bound: int, advances: int) -> int:
    """The lower, the better."""
    rank = RANKS_PER_MOVE * (position.length + bound)
    traits = traits_of(puzzle, position, bound)
    for index in range(TRAIT_COUNT):
        rank += taste.weights[index] * traits[index]
    if taste.pull:
        rank += taste.pull * _departures(puzzle, taste, position, advances)
    return min(rank, _MAX_RANK)


@inlined
def _crowding(counts: NDArray[np.int16], likeness: int, value: int) -> int:
    """Count one more node with this ``value``. Return a move's rank for each doubling of their number."""
    cell = scatter(scatter(value) ^ (value >> 29) ^ likeness) >> (63 - highest_index(len(counts)))
    ahead = counts[cell]
    counts[cell] = min(ahead + 1, len(_CROWDING) - 1)
    return _CROWDING[ahead]


@kernel
def penalise_crowds(layer: Records[LayerNode], order: Words, counts: NDArray[np.int16]) -> None:
    """Worsen the rank of each node for those that are like it, and before it in ``order``.

    Else the variations of one cheap position fill a layer, and if it is lost, all are.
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
        node.rank = min(node.rank + penalty, _MAX_RANK)
