"""From a deck to the tables of one deal and its first position."""

import numpy as np

from klondike.compiled.bits import lowest_index, without_lowest
from klondike.compiled.card_sets import ALL_CARDS, BIT_OF_CODE, KINGS, kinds_of, to_parents, whole_kinds
from klondike.compiled.decorators import inlined
from klondike.compiled.deposit import CHUNK_BITS, STOCK_CHUNKS
from klondike.compiled.records import Bytes, Words
from klondike.search.kernels.move_order import burden
from klondike.search.kernels.position import (
    ONE_RECYCLE,
    PILES_SHIFT,
    STOCK_SHIFT,
    WHOLE_STOCK,
    cards_of_stock,
    home_key,
)
from klondike.search.kernels.records import (
    NO_CARD,
    PILES,
    Deal,
    Workspace,
)

FIRST_STOCK_PLACE = 28
_STOCK_KEYS = np.int64(1) << np.arange(STOCK_SHIFT, 64)  # the last is the sign bit


@inlined
def place_in_deck(pile: int, depth: int) -> int:
    """Where a deck, dealt in rows, has the card that lies ``depth`` from the bottom of ``pile``."""
    return depth * (2 * PILES - 1 - depth) // 2 + pile


@inlined
def read_deck(work: Workspace, deck: Bytes) -> int:
    """Fill in the deal's tables and return the key of its start, with the cursor as it lies.

    For a game in progress the deck has each pile up to its deepest face-up card, the waste and stock
    in their order, and ``NO_CARD`` elsewhere.
    """
    deal, progress = work.deal[0], work.progress[0]
    key = _read_stock(deal, deck) + _read_piles(deal, work.games[progress.rung_count].weights, deck)
    home = progress.start_home
    while home:
        key += home_key(lowest_index(home))
        home = without_lowest(home)
    for level in range(progress.rung_count + 1):
        game = work.games[level]
        game.reserve = cards_of_stock(deal, WHOLE_STOCK & ~game.ordered)
        game.loose = game.reserve & game.loose_ranks
        game.swappable = whole_kinds(game.reserve) if game.is_rung and deal.merges_twins else 0
    return key + progress.start_recycles * ONE_RECYCLE + progress.start_cursor


@inlined
def _read_stock(deal: Deal, deck: Bytes) -> int:
    for card in range(52):
        deal.stock_key[card] = 0
    key = 0
    for chunk in range(STOCK_CHUNKS):
        for offset in range(CHUNK_BITS):
            place = CHUNK_BITS * chunk + offset
            code = deck[FIRST_STOCK_PLACE + place]
            bit = 0
            if code != NO_CARD:
                card = int(BIT_OF_CODE[code])
                bit = 1 << card
                deal.stock_key[card] = _STOCK_KEYS[place]
                key |= deal.stock_key[card]
            for earlier in range(1 << offset):
                deal.stock_cards[chunk, (1 << offset) + earlier] = deal.stock_cards[chunk, earlier] | bit
    return key


@inlined
def _read_piles(deal: Deal, weights: Words, deck: Bytes) -> int:
    deal.pinnable = deal.awkward = 0
    key = 0
    radix = 1 << PILES_SHIFT
    for pile in range(PILES):
        height = previous = beneath = 0
        for depth in range(pile + 1):
            code = deck[place_in_deck(pile, depth)]
            if code == NO_CARD:
                break
            card = int(BIT_OF_CODE[code])
            bit = 1 << card
            if bit & (ALL_CARDS if depth else ~KINGS):
                height += 1
                deal.pinnable |= bit
                deal.pile_cards[pile, height] = card
                deal.beneath[card] = previous
                deal.all_beneath[card] = beneath
                deal.pile_key[card] = radix
                deal.burden[card] = burden(weights, card, beneath)
                deal.awkward |= bit if beneath & to_parents(kinds_of(bit)) else 0
            previous = bit
            beneath |= bit
        key += height * radix
        radix *= pile + 2
    return key
