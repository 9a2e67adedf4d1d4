"""Solvitaire's deal numbers: a Fisher-Yates shuffle on MT19937, for many deals at once.

Seeding a generator object costs as much as solving an easy deal, so the first outputs are computed
for all the deals together, with one array operation a step.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from klondike.model.cards import Card

LAST_NUMBER = 2**32 - 1

_UNSHUFFLED = np.array([Card(rank, suit).code for rank in range(1, 14) for suit in "CHSD"], np.uint8)
_SWAPS = 51
_SIZES = np.arange(52, 1, -1)[:, np.newaxis]  # how many cards each swap picks from
_TWIST_OFFSET = 397
# Cards 27 down to 0 are dealt in rows from the right; a deck lists each row from the left.
_ROW_ENDS = (28, 21, 15, 10, 6, 3, 1, 0)
_DECK_ORDER = [i for row in range(7) for i in range(_ROW_ENDS[row + 1], _ROW_ENDS[row])] + [*range(28, 52)]


def decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    """One row of card codes a deal, in the order of ``Board.from_deck``."""
    outputs = _first_outputs(np.array(numbers, np.uint32))
    picks = outputs // (2**32 // _SIZES).astype(np.uint32)
    for rare in np.flatnonzero((picks >= _SIZES).any(axis=0)).tolist():
        picks[:, rare] = picks_with_redraws(numbers[rare])
    # A column a deal, and one flat index a swap: both are quicker in numpy.
    cards = np.repeat(_UNSHUFFLED[:, np.newaxis], len(numbers), axis=1)
    flat, deals = cards.reshape(-1), np.arange(len(numbers))
    for last, pick in zip(range(51, 0, -1), picks, strict=True):
        picked = pick.astype(np.intp) * len(numbers) + deals
        cards[last], flat[picked] = flat[picked], cards[last].copy()
    return np.ascontiguousarray(cards[_DECK_ORDER].T)


def picks_with_redraws(number: int) -> list[int]:
    """The shuffle's choices for one deal. About one deal in seven million has an output to discard."""
    generator = np.random.RandomState(number)  # seeded by init_genrand, and frozen by numpy's policy
    picks = []
    for size in range(52, 1, -1):
        while (pick := int(generator.randint(2**32, dtype=np.uint32)) // (2**32 // size)) >= size:
            pass
        picks.append(pick)
    return picks


def _first_outputs(seeds: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The first 51 outputs of MT19937, a column a seed. They need only 448 of its 624 words."""
    state = np.empty((_SWAPS + _TWIST_OFFSET, len(seeds)), np.uint32)
    state[0] = seeds
    for i in range(1, len(state)):
        state[i] = 1812433253 * (state[i - 1] ^ (state[i - 1] >> 30)) + i
    joined = (state[:_SWAPS] & 0x80000000) | (state[1 : _SWAPS + 1] & 0x7FFFFFFF)
    words = state[_TWIST_OFFSET:] ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)
    words ^= words >> 11
    words ^= (words << 7) & 0x9D2C5680
    words ^= (words << 15) & 0xEFC60000
    return words ^ (words >> 18)
