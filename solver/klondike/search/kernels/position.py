"""A position as a few sets of cards, and its exact key.

Which twin a card lies on is not stored, because a run may move across whenever the other is uncovered.
What matters is each kind's number of *slots*: its face-up cards with nothing on them.

The key fixes the cards at home, in the stock and in the piles. All others are face up, so it is exact::

    63       40 39       24 23        8 7        5 4      0
    | stock    | piles     | home      | recycles | cursor |

``stock`` says which of the dealt stock cards are left, and ``cursor`` how many of those are in the waste.
``piles`` holds each pile's pinned and face-down cards in mixed radix. ``home`` has four bits a suit.
"""

from typing import NamedTuple

from klondike.compiled.bits import bits_below, lowest_index, widen, without_lowest
from klondike.compiled.card_sets import (
    ALL_CARDS,
    SUIT_CARDS,
    suit_of,
)
from klondike.compiled.decorators import inlined
from klondike.compiled.deposit import CHUNK, CHUNK_BITS, STOCK_CHUNKS
from klondike.search.kernels.records import PILES, Deal, Node

CURSOR = 0x1F
ONE_RECYCLE = 0x20
RECYCLES = 0xE0
HOME_SHIFT = 8
PILES_SHIFT = 24
STOCK_SHIFT = 40
WHOLE_STOCK = 0xFFFFFF


class Position(NamedTuple):
    home: int
    face_up: int
    pinned: int  # face up and still where it was dealt; a king with nothing under it is not pinned
    stock: int  # the cards in the stock, the waste or the reserve
    key: int
    merit: int  # the burdens of the cards unpinned so far; it only orders moves


@inlined
def stock_bits(key: int) -> int:
    return (key >> STOCK_SHIFT) & WHOLE_STOCK


@inlined
def home_key(card: int) -> int:
    """What the key gains when this card goes home."""
    return 1 << (HOME_SHIFT + 4 * suit_of(card))


@inlined
def cards_of_stock(deal: Deal, stock: int) -> int:
    cards = 0
    for chunk in range(STOCK_CHUNKS):
        cards |= deal.stock_cards[chunk, (stock >> (CHUNK_BITS * chunk)) & CHUNK]
    return cards


@inlined
def stock_key_of(deal: Deal, cards: int) -> int:
    key = 0
    while cards:
        key |= deal.stock_key[lowest_index(cards)]
        cards = without_lowest(cards)
    return key


@inlined
def face_down(position: Position) -> int:
    return ALL_CARDS & ~(position.home | position.face_up | position.stock)


@inlined
def unpack(deal: Deal, key: int) -> Position:
    home = 0
    for suit in range(4):
        home |= SUIT_CARDS[suit] & bits_below(4 * ((key >> (HOME_SHIFT + 4 * suit)) & 0xF))
    pinned = hidden = 0
    piles = (key >> PILES_SHIFT) & 0xFFFF
    for pile in range(PILES):  # unrolled, so the divisors are constants
        higher = piles // (pile + 2)
        height = piles - higher * (pile + 2)
        piles = higher
        if height:
            card = int(deal.pile_cards[pile, height])
            pinned |= 1 << card
            hidden |= deal.all_beneath[card]
    stock = cards_of_stock(deal, stock_bits(key))
    return Position(home, ALL_CARDS & ~(home | hidden | stock), pinned, stock, key, 0)


@inlined
def load(waiting: Node) -> Position:
    return Position(
        waiting.home, waiting.face_up, waiting.pinned, waiting.stock, waiting.key, widen(waiting.merit)
    )


@inlined
def store(waiting: Node, position: Position) -> None:
    waiting.home, waiting.face_up, waiting.pinned, waiting.stock, waiting.key, waiting.merit = position
