"""Solvitaire's deal numbers: a Fisher-Yates shuffle on MT19937.

A few deals take their outputs from numpy's generator. For many, it is quicker to compute the first
outputs of all together, with one array operation a step.
"""

import threading
from collections.abc import Iterable, Sequence
from itertools import cycle, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from klondike.deals.shuffles import FEW_DEALS, SIZES, shuffled
from klondike.model.cards import Card

LAST_NUMBER = 2**32 - 1

_UNSHUFFLED = [Card(rank, suit).code for rank in range(1, 14) for suit in "CHSD"]
_SWAPS = len(SIZES)
_SPANS = (np.int64(2**32) // SIZES).astype(np.uint32)  # how many outputs stand for each pick
_TWIST_OFFSET = 397
# Cards 27 down to 0 are dealt in rows from the right; a deck lists each row from the left.
_ROW_ENDS = (28, 21, 15, 10, 6, 3, 1, 0)
_DECK_ORDER: NDArray[np.intp] = np.r_[*(slice(start, end) for end, start in pairwise(_ROW_ENDS)), 28:52]
_of_thread = threading.local()  # making a generator takes a hundred times as long as seeding one


def decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    """One row of card codes a deal, in the order of ``Board.from_deck``."""
    if len(numbers) <= FEW_DEALS:
        picks = np.empty((_SWAPS, len(numbers)), np.uint32)
        singles: Iterable[int] = range(len(numbers))
    else:
        picks = _first_outputs(np.array(numbers, np.uint32))
        for outputs, span in zip(picks, _SPANS, strict=True):
            outputs //= span  # numpy divides by one number much faster than by an array
        singles = np.flatnonzero((picks >= SIZES[:, np.newaxis]).any(axis=0)).tolist()
    for deal in singles:
        picks[:, deal] = _picks(numbers[deal])
    return np.take(shuffled(_UNSHUFFLED, picks), _DECK_ORDER, axis=1)


def _picks(number: int) -> NDArray[np.uint64]:
    """The shuffle's choices for one deal. About one deal in seven million has an output to discard."""
    if not hasattr(_of_thread, "bits"):
        _of_thread.bits = np.random.MT19937()
        _of_thread.seed = np.random.RandomState(_of_thread.bits).seed  # init_genrand, which numpy keeps
    _of_thread.seed(number)
    outputs = _of_thread.bits.random_raw(_SWAPS)
    while len(too_high := ((picks := outputs // _SPANS) >= SIZES).nonzero()[0]):
        outputs = np.append(np.delete(outputs, too_high[0]), _of_thread.bits.random_raw(1))
    return picks


def _first_outputs(seeds: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The first 51 outputs of MT19937, a column a seed. They need only 448 of its 624 words."""
    # Only the first 52 words and the last 51 are read. Those between take turns in two rows.
    state = np.empty((2 * _SWAPS + 3, len(seeds)), np.uint32)
    first, between, last = np.split(state, [_SWAPS + 1, _SWAPS + 3])
    first[0] = seeds
    rows = [*first, *islice(cycle(between), _TWIST_OFFSET - len(first)), *last]
    for place, (before, words) in enumerate(pairwise(rows), 1):
        np.right_shift(before, 30, out=words)
        words ^= before
        words *= 1812433253
        words += place
    for word, following, output in zip(first, first[1:], last, strict=False):  # a row stays in the cache
        joined = (word & 0x80000000) | (following & 0x7FFFFFFF)
        output ^= (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)
        output ^= output >> 11
        output ^= (output << 7) & 0x9D2C5680
        output ^= (output << 15) & 0xEFC60000
        output ^= output >> 18
    return last
