"""The deal numbers of PySolFC, KPat, Klondike-Solver, Green Felt and Microsoft Solitaire Collection.

Each function gives one row of card codes a deal, in the order of ``Board.from_deck``, and takes each
step of its shuffle for all the deals at once. Picks have a row for each swap, and a column for each deal.
"""

import functools
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.model.cards import DECK, Card
from klondike.notation.layout import PLACES

FEW_DEALS = 64  # up to so many, plain Python is quicker than an array operation a step
SIZES = np.arange(52, 1, -1, dtype=np.uint32)  # how many cards each swap of a shuffle chooses from

_FIRST_PYSOL_TWISTER_NUMBER = 32000
_GREENFELT_ROUNDS = 7
_KLONDIKE_SOLVER_SWAPS = 269
_WORD, _SIGN = 0xFFFFFFFF, 0x80000000
_PRIME = 2**31 - 1
_NEW_DECK = range(len(DECK))

# Places are (row, column). PySolFC deals the face-down rows and then the face-up cards, all from the right.
_PYSOL_PLACES = [
    *((row, column) for row in range(6) for column in range(6, row, -1)),
    *((column, column) for column in range(6, -1, -1)),
]
_PYSOL_ORDER = [_PYSOL_PLACES.index(place) for place in PLACES["rows"]] + [*range(28, 52)]


def shuffled(unshuffled: Sequence[int], picks: NDArray[Any]) -> NDArray[np.uint8]:
    """A Fisher-Yates shuffle for each column of ``picks``, from the last card down."""
    return _swapped(unshuffled, range(51, 0, -1), picks)


def pysol_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    is_early = np.array([number < _FIRST_PYSOL_TWISTER_NUMBER for number in numbers], bool)
    cards = np.empty((len(numbers), 52), np.uint8)
    if early := [number for number in numbers if number < _FIRST_PYSOL_TWISTER_NUMBER]:
        cards[is_early] = shuffled(_NEW_DECK, _congruential_picks(early))
    if late := [number for number in numbers if number >= _FIRST_PYSOL_TWISTER_NUMBER]:
        cards[~is_early] = shuffled(_suit_by_suit("CSHD"), _twister_picks(late))
    return cards[:, ::-1].take(_PYSOL_ORDER, axis=1)


def pysol_ms_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    """PySolFC's numbers that start with ``ms`` use the congruential shuffle, however large they are."""
    return kpat_decks(numbers).take(_PYSOL_ORDER, axis=1)


def kpat_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(shuffled(_NEW_DECK, _congruential_picks(numbers))[:, ::-1])


def klondike_solver_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    # The generator takes an array of seeds or one integer, which is much quicker for a single deal.
    outputs = _three_word_outputs(int(numbers[0]) if len(numbers) == 1 else np.array(numbers, np.int64))
    picks = np.empty((2 * _KLONDIKE_SOLVER_SWAPS, len(numbers)), np.uint8)
    for step in range(len(picks)):
        picks[step] = next(outputs) % 52
    return np.ascontiguousarray(_swapped(_suit_by_suit("CDSH"), picks[::2], picks[1::2]))


def greenfelt_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    factors = np.array([pow(16807, step, _PRIME) for step in range(1, 53)])[:, np.newaxis]
    states, rounds = np.array([numbers], np.int64), []
    for _ in range(_GREENFELT_ROUNDS):
        states = factors * states[-1] % _PRIME
        rounds.append((states % 52).astype(np.uint8))
    cards = _swapped(_suit_by_suit("CDHS"), [*_NEW_DECK] * _GREENFELT_ROUNDS, np.concatenate(rounds))
    return np.ascontiguousarray(cards[:, ::-1])


def microsoft_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    picks = np.empty((len(SIZES), len(numbers)), np.int64)
    for column, number in zip(picks.T, numbers, strict=True):
        for step, size in enumerate(SIZES.tolist()):
            number, column[step] = divmod(int(number), size)
    return np.ascontiguousarray(shuffled(_suit_by_suit("SHCD"), picks)[:, ::-1])


def _congruential_picks(numbers: Sequence[int]) -> NDArray[np.uint32]:
    """The generator of Microsoft's FreeCell, with its two extensions for large numbers."""
    seeds = np.array(numbers, np.int64)
    # After k steps of x -> ax + c, the state is a^k x + c(1 + a + ... + a^(k-1)), modulo 2^32.
    powers = np.cumprod(np.full((len(SIZES), 1), 214013), axis=0, dtype=np.uint32)
    sums = np.cumsum(powers, axis=0, dtype=np.uint32) - powers + 1
    high = (powers * seeds.astype(np.uint32) + sums * 2531011) >> 16
    outputs = np.where(seeds < 2**31, high & 0x7FFF, np.where(seeds < 2**32, high | 0x8000, high + 1))
    return outputs % SIZES[:, np.newaxis]


def _twister_picks(numbers: Sequence[int]) -> NDArray[np.int64]:
    """Python promises that ``random()`` gives the same values for a seed in every version."""
    fractions = np.empty((len(numbers), len(SIZES)))
    for row, number in zip(fractions, numbers, strict=True):
        fraction = random.Random(int(number)).random
        row[:] = [fraction() for _ in range(len(SIZES))]
    return (fractions * SIZES).astype(np.int64).T


def _three_word_outputs(seed: Any) -> Iterator[Any]:
    """The generator of Klondike-Solver and KSolve."""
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


@functools.cache
def _suit_by_suit(suits: str) -> list[int]:
    return [Card(rank, suit).code for suit in suits for rank in range(1, 14)]


def _swapped(unshuffled: Sequence[int], firsts: Any, seconds: NDArray[Any]) -> NDArray[np.uint8]:
    """The decks after a swap for each row of places. ``firsts`` may give one place a row, for all deals."""
    count = seconds.shape[1]
    if count <= FEW_DEALS:
        decks = bytearray()
        for deal, others in enumerate(seconds.T.tolist()):
            deck = [*unshuffled]
            places: Iterable[int] = firsts[:, deal].tolist() if isinstance(firsts, np.ndarray) else firsts
            for first, second in zip(places, others, strict=True):
                deck[first], deck[second] = deck[second], deck[first]
            decks += bytes(deck)
        return np.ndarray((count, len(DECK)), np.uint8, decks)
    # A column a deal, and one flat index a card: both are quicker in numpy.
    cards, deals = np.repeat(np.array(unshuffled, np.uint8), count), np.arange(count)
    for first, second in zip(firsts, seconds, strict=True):
        there = second.astype(np.intp) * count + deals
        here = (
            slice(first * count, (first + 1) * count)
            if type(first) is int
            else np.intp(first) * count + deals
        )
        cards[here], cards[there] = cards.take(there), cards[here].copy()
    return cards.reshape(len(DECK), count).T
