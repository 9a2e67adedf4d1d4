"""Sets of cards as bits of one word.

A card's bit is ``4 * (rank - 1) + 2 * chain + twin``. The chain is the colour, flipped on even ranks, so
a card may lie on the two cards four bits higher. Those two twins, one rank and colour, are a *kind*::

    bit    0  1  2  3 |  4  5  6  7 |  8  9 10 11 | ...
    card  AC AS AD AH | 2D 2H 2C 2S | 3C 3S 3D 3H | ...

A *count* keeps a number from 0 to 2 in each kind's two bits.
"""

from collections.abc import Iterable

import numpy as np

from klondike.jit.decorators import inlined
from klondike.model.cards import DECK, Card

ALL_CARDS = (1 << 52) - 1
ACES = 0xF
KINGS = 0xF << 48
FIRST_TWINS = 0x5555555555555
_FIRST_CHAIN = 0x3333333333333
_CLUBS = 0x1414141414141
_DIAMONDS = 0x4141414141414


def bit_index(card: Card) -> int:
    chain = card.is_red ^ (card.rank % 2 == 0)
    return 4 * (card.rank - 1) + 2 * chain + (card.suit in "SH")


def up_to_rank(rank: int) -> int:
    return (1 << 4 * rank) - 1


CARD_AT_BIT = tuple(sorted(DECK, key=bit_index))
BIT_OF_CODE = np.array([bit_index(card) for card in DECK], np.uint8)
_SET_OF_CARD = {card: 1 << bit for bit, card in enumerate(CARD_AT_BIT)}
SUIT_CARDS = np.array([_CLUBS, _CLUBS << 1, _DIAMONDS, _DIAMONDS << 1], np.int64)


def set_of(cards: Iterable[Card]) -> int:
    return sum(map(_SET_OF_CARD.__getitem__, cards))


def cards_in(cards: int) -> list[Card]:
    """Lowest rank first."""
    found = []
    while cards:
        found.append(CARD_AT_BIT[(cards & -cards).bit_length() - 1])
        cards &= cards - 1
    return found


@inlined
def holds(cards: int, card: int) -> int:
    """1 if the card at this bit is in the set, else 0."""
    return (cards >> card) & 1


@inlined
def suit_of(card: int) -> int:
    """The place of this card's suit in ``SUIT_CARDS``."""
    return (card ^ ((card >> 1) & 2)) & 3


@inlined
def lower_in_suit(card: int) -> int:
    return SUIT_CARDS[suit_of(card)] & ((1 << card) - 1)


@inlined
def higher_in_suit(card: int) -> int:
    return SUIT_CARDS[suit_of(card)] & -(2 << card)


@inlined
def other_chain(cards: int) -> int:
    return ((cards & _FIRST_CHAIN) << 2) | ((cards >> 2) & _FIRST_CHAIN)


@inlined
def twins_of(cards: int) -> int:
    return ((cards & FIRST_TWINS) << 1) | ((cards >> 1) & FIRST_TWINS)


@inlined
def kinds_of(cards: int) -> int:
    """Both twins of every kind that has a card in a set, or is above 0 in a count."""
    return ((cards | (cards >> 1)) & FIRST_TWINS) * 3


@inlined
def whole_kinds(cards: int) -> int:
    """The cards whose twin is in the set too."""
    return (cards & (cards >> 1) & FIRST_TWINS) * 3


@inlined
def one_of_each_kind(cards: int) -> int:
    return cards & ~((cards & FIRST_TWINS) << 1)


@inlined
def count_kinds(cards: int) -> int:
    return cards - ((cards >> 1) & FIRST_TWINS)


@inlined
def to_parents(kinds: int) -> int:
    """From kinds, or a count, to the kinds that they may lie on."""
    return (kinds << 4) & ALL_CARDS


@inlined
def to_children(kinds: int) -> int:
    """From kinds to the kinds that may lie on them."""
    return kinds >> 4


@inlined
def parents_of(cards: int) -> int:
    """The cards that any of ``cards`` may lie on."""
    return to_parents(kinds_of(cards))


@inlined
def children_of(cards: int) -> int:
    """The cards that may lie on any of ``cards``."""
    return to_children(kinds_of(cards))


@inlined
def successors(cards: int) -> int:
    """The next card in each card's suit."""
    return to_parents(other_chain(cards))


@inlined
def predecessors(cards: int) -> int:
    """The previous card in each card's suit."""
    return to_children(other_chain(cards))


@inlined
def next_for_home(home: int) -> int:
    return (successors(home) | ACES) & ~home


@inlined
def extend_up_suits(cards: int, through: int) -> int:
    """``cards``, and in each suit the cards above for as long as the one before is in ``through``.

    A parallel prefix fill: the stride doubles. An even number of ranks up, a suit is in the same chain.
    """
    follows = successors(through)
    cards |= successors(cards) & follows
    follows &= successors(follows)
    cards |= (cards << 8) & follows
    follows &= follows << 8
    cards |= (cards << 16) & follows
    follows &= follows << 16
    return cards | ((cards << 32) & follows)


@inlined
def extend_down_suits(cards: int, through: int) -> int:
    """``cards``, and in each suit the cards below for as long as the one above is in ``through``."""
    follows = predecessors(through)
    cards |= predecessors(cards) & follows
    follows &= predecessors(follows)
    cards |= (cards >> 8) & follows
    follows &= follows >> 8
    cards |= (cards >> 16) & follows
    follows &= follows >> 16
    return cards | ((cards >> 32) & follows)


@inlined
def extend_up_chains(cards: int, through: int) -> int:
    """Whole kinds ``cards``, and the kinds above each for as long as the one below is in ``through``."""
    follows = to_parents(through)
    cards |= (cards << 4) & follows
    follows &= follows << 4
    cards |= (cards << 8) & follows
    follows &= follows << 8
    cards |= (cards << 16) & follows
    follows &= follows << 16
    return cards | ((cards << 32) & follows)


@inlined
def extend_down_chains(cards: int, through: int) -> int:
    """Whole kinds ``cards``, and the kinds below each for as long as the one above is in ``through``."""
    follows = to_children(through)
    cards |= (cards >> 4) & follows
    follows &= follows >> 4
    cards |= (cards >> 8) & follows
    follows &= follows >> 8
    cards |= (cards >> 16) & follows
    follows &= follows >> 16
    return cards | ((cards >> 32) & follows)
