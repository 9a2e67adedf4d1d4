"""From a deck to the tables of one deal and its first position."""

from klondike.bitboards.card_sets import ALL_CARDS, BIT_OF_CODE, lower_in_suit
from klondike.bitboards.deposit import CHUNK_BITS, STOCK_CHUNKS
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import lowest_index, widen, without_lowest
from klondike.jit.decorators import inlined
from klondike.jit.records import Bytes
from klondike.search.kernels.building import column_cards, parents_in
from klondike.search.kernels.fillers import places_of
from klondike.search.kernels.position import ONE_RECYCLE, Position
from klondike.search.kernels.records import NO_CARD, Cards, Deal, Dealt, Start, Workspace
from klondike.search.kernels.stock import cards_of_stock

FIRST_STOCK_PLACE = 28


@inlined
def place_in_deck(pile: int, depth: int) -> int:
    """Where a deck, dealt in rows, has the card that lies ``depth`` from the bottom of ``pile``."""
    return depth * (2 * COLUMN_COUNT - 1 - depth) // 2 + pile


@inlined
def read_deck(work: Workspace, deck: Bytes) -> Position:
    """Fill in the deal's tables and return its start, with the cursor as it lies.

    ``deck`` holds 52 card codes. For a game in progress it has each pile up to its deepest face-up card,
    the waste and stock in their order, and ``NO_CARD`` elsewhere.
    """
    deal, state = work.deal[0], work.state[0]
    ordered = _read_stock(deal, deck)
    stock = cards_of_stock(deal, ordered)
    pinned, hidden = _read_piles(deal, deck)
    for index in range(len(work.levels)):
        level = work.levels[index]
        level.ordered = level.always_ordered | places_of(deal, stock & level.high_cards)
        level.reserve = cards_of_stock(deal, ~level.ordered)
        level.swappable = level.reserve if level.is_rung and deal.merges_twins else 0
    home = state.start_home
    face_up = ALL_CARDS & ~(home | hidden | stock)
    return Position(home, face_up, pinned, stock, ordered, state.start_cursor, 0)


@inlined
def position_at(deal: Deal, start: Start) -> Position:
    """``start``, with the cursor as it lies. Its deck must have been read."""
    hidden, piles = 0, start.piles
    while piles:
        hidden |= deal.beneath[lowest_index(piles)]
        piles = without_lowest(piles)
    face_up = ALL_CARDS & ~(start.home | hidden | start.stock)
    pinned = start.piles & face_up & deal.pinnable
    cursor = start.waste + ONE_RECYCLE * min(start.recycles, deal.max_recycles)
    return Position(start.home, face_up, pinned, start.stock, places_of(deal, start.stock), cursor, 0)


@inlined
def _read_stock(deal: Deal, deck: Bytes) -> Dealt:
    """Return the places that hold a card."""
    for card in range(52):
        deal.stock_bit[card] = 0
    ordered = 0
    for chunk in range(STOCK_CHUNKS):
        for offset in range(CHUNK_BITS):
            place = CHUNK_BITS * chunk + offset
            code = deck[FIRST_STOCK_PLACE + place]
            bit = 0
            if code != NO_CARD:
                card = widen(BIT_OF_CODE[code])
                bit = 1 << card
                deal.stock_bit[card] = 1 << place
                ordered |= 1 << place
            deal.dealt_card[place] = bit
            for earlier in range(1 << offset):
                deal.stock_cards[chunk, (1 << offset) + earlier] = deal.stock_cards[chunk, earlier] | bit
    return ordered


@inlined
def _read_piles(deal: Deal, deck: Bytes) -> tuple[Cards, Cards]:
    """Return the pinned cards and the face-down ones."""
    deal.awkward = deal.blocked = hidden = 0
    deal.pinnable = pinned = aside = deal.aside
    while aside:
        deal.beneath[lowest_index(aside)] = deal.all_beneath[lowest_index(aside)] = 0
        aside = without_lowest(aside)
    for pile in range(COLUMN_COUNT):
        top = beneath = 0
        for depth in range(pile + 1):
            code = deck[place_in_deck(pile, depth)]
            if code == NO_CARD:
                break
            card = widen(BIT_OF_CODE[code])
            beneath |= top
            deal.beneath[card], deal.all_beneath[card] = top, beneath
            top = 1 << card
            deal.pinnable |= top & (ALL_CARDS if depth else ~column_cards(deal))
            deal.awkward |= top if beneath & parents_in(deal, top) else 0
            deal.blocked |= top if beneath & lower_in_suit(card) else 0
        pinned |= top & deal.pinnable
        hidden |= beneath
    return pinned, hidden
