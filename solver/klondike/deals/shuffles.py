"""The deal numbers of PySolFC, KPat, Klondike-Solver, Green Felt and Microsoft Solitaire Collection.

Each function gives one row of card codes a deal, in the order of ``Board.from_deck``, and takes each
step of its shuffle for all the deals at once.
"""

import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.model.cards import DECK, Card
from klondike.notation.layout import PLACES

_FIRST_PYSOL_TWISTER_NUMBER = 32000
_GREENFELT_ROUNDS = 7
_KLONDIKE_SOLVER_SWAPS = 269
_WORD, _SIGN = 0xFFFFFFFF, 0x80000000
_SIZES = range(52, 1, -1)  # how many cards each swap of a Fisher-Yates shuffle chooses from

# Places are (row, column). PySolFC deals the face-down rows and then the face-up cards, all from the right.
_PYSOL_PLACES = [
    *((row, column) for row in range(6) for column in range(6, row, -1)),
    *((column, column) for column in range(6, -1, -1)),
]
_PYSOL_ORDER = [_PYSOL_PLACES.index(place) for place in PLACES["rows"]] + [*range(28, 52)]


def pysol_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    is_early = np.array([number < _FIRST_PYSOL_TWISTER_NUMBER for number in numbers], bool)
    early = [number for number in numbers if number < _FIRST_PYSOL_TWISTER_NUMBER]
    late = [number for number in numbers if number >= _FIRST_PYSOL_TWISTER_NUMBER]
    cards = np.empty((len(numbers), 52), np.uint8)
    cards[is_early] = _shuffled([card.code for card in DECK], _congruential_picks(early))
    cards[~is_early] = _shuffled(_suit_by_suit("CSHD"), _twister_picks(late))
    return np.ascontiguousarray(cards[:, ::-1][:, _PYSOL_ORDER])


def pysol_ms_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    """PySolFC's numbers that start with ``ms`` use the congruential shuffle, however large they are."""
    return np.ascontiguousarray(kpat_decks(numbers)[:, _PYSOL_ORDER])


def kpat_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(
        _shuffled([card.code for card in DECK], _congruential_picks(numbers))[:, ::-1]
    )


def klondike_solver_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    # The generator takes an array of seeds or one integer, which is much quicker for a single deal.
    outputs = _three_word_outputs(int(numbers[0]) if len(numbers) == 1 else np.array(numbers, np.int64))
    cards = np.tile(np.array(_suit_by_suit("CDSH"), np.uint8), (len(numbers), 1))
    deals = np.arange(len(numbers))
    for _ in range(_KLONDIKE_SOLVER_SWAPS):
        first, second = next(outputs) % 52, next(outputs) % 52
        cards[deals, first], cards[deals, second] = cards[deals, second], cards[deals, first]
    return cards


def greenfelt_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    state = np.array(numbers, np.int64)
    cards = np.tile(np.array(_suit_by_suit("CDHS"), np.uint8), (len(numbers), 1))
    for _ in range(_GREENFELT_ROUNDS):
        for place in range(52):
            state = state * 16807 % (2**31 - 1)
            _swap(cards, place, state % 52)
    return np.ascontiguousarray(cards[:, ::-1])


def microsoft_decks(numbers: Sequence[int]) -> NDArray[np.uint8]:
    picks = np.empty((len(numbers), len(_SIZES)), np.int64)
    for row, number in zip(picks, numbers, strict=True):
        for step, size in enumerate(_SIZES):
            number, row[step] = divmod(int(number), size)
    return np.ascontiguousarray(_shuffled(_suit_by_suit("SHCD"), picks)[:, ::-1])


def _congruential_picks(numbers: Sequence[int]) -> NDArray[np.int64]:
    """The generator of Microsoft's FreeCell, with its two extensions for large numbers."""
    state = seeds = np.array(numbers, np.int64)
    picks = np.empty((len(numbers), len(_SIZES)), np.int64)
    for step, size in enumerate(_SIZES):
        state = (state * 214013 + 2531011) % 2**32
        high = state >> 16
        picks[:, step] = (
            np.where(seeds < 2**31, high & 0x7FFF, np.where(seeds < 2**32, high | 0x8000, high + 1)) % size
        )
    return picks


def _twister_picks(numbers: Sequence[int]) -> NDArray[np.int64]:
    """Python promises that ``random()`` gives the same values for a seed in every version."""
    fractions = np.empty((len(numbers), len(_SIZES)))
    for row, number in zip(fractions, numbers, strict=True):
        fraction = random.Random(int(number)).random
        row[:] = [fraction() for _ in _SIZES]
    return (fractions * np.array(_SIZES)).astype(np.int64)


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


def _suit_by_suit(suits: str) -> list[int]:
    return [Card(rank, suit).code for suit in suits for rank in range(1, 14)]


def _shuffled(unshuffled: list[int], picks: NDArray[np.int64]) -> NDArray[np.uint8]:
    cards = np.tile(np.array(unshuffled, np.uint8), (len(picks), 1))
    for size, pick in zip(_SIZES, picks.T, strict=True):
        _swap(cards, size - 1, pick)
    return cards


def _swap(cards: NDArray[np.uint8], place: int, others: NDArray[np.int64]) -> None:
    deals = np.arange(len(cards))
    cards[:, place], cards[deals, others] = cards[deals, others], cards[:, place].copy()
