"""The deal numbers of Klondike-Solver and KSolve: 269 random swaps, on a generator of three 32-bit words."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.deals.shuffles import suit_by_suit

FIRST_NUMBER, LAST_NUMBER = -(2**31), 2**31 - 1
RANDOM_NUMBER = -1  # asks those programs for a deal of their own choice

_SWAPS = 269
_WORD = 0xFFFFFFFF
_SIGN = 0x80000000


def decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    """One row of card codes a deal, in the order of ``Board.from_deck``."""
    # The generator takes an array of seeds or one integer, which is much quicker for a single deal.
    outputs = _outputs(int(numbers[0]) if len(numbers) == 1 else np.array(numbers, np.int64))
    cards = np.tile(np.array(suit_by_suit("CDSH"), np.uint8), (len(numbers), 1))
    deals = np.arange(len(numbers))
    for _ in range(_SWAPS):
        first, second = next(outputs) % 52, next(outputs) % 52
        cards[deals, first], cards[deals, second] = cards[deals, second], cards[deals, first]
    return cards


def _outputs(seed: Any) -> Iterator[Any]:
    value, mix, twist = seed & _WORD, 51651237, 895213268
    for _ in range(50):
        value, mix, twist = _step(value, mix, twist)
    value = (0x9417B3AF ^ seed ^ (seed >> 15)) & _WORD
    for _ in range(950):
        value, mix, twist = _step(value, mix, twist)
    while True:
        value, mix, twist = _step(value, mix, twist)
        yield value & 0x7FFFFFFF


def _step(value: Any, mix: Any, twist: Any) -> tuple[Any, Any, Any]:
    """The words are kept unsigned. Only the shift of ``mix`` needs their sign."""
    spare = (twist - mix) ^ twist ^ value ^ mix
    mix = mix ^ twist ^ value
    value = value ^ (twist - mix)
    twist = (twist ^ value ^ spare) & _WORD
    signed_mix = (mix ^ _SIGN) - _SIGN
    return (value ^ (twist << 7) ^ (signed_mix >> 16) ^ (spare << 8)) & _WORD, mix, twist
