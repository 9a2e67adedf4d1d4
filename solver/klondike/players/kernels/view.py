"""What a fair player knows of a game, and the moves that change it.

A view is the search's position without the face-down cards. It says how many lie in each column, and
the cards that it mentions nowhere are the unseen ones.

    piles:  seven fields of nine bits, a column each:  | face-down count (3) | the card on them (6) |
    move:   a card, plus ``HOME`` if it goes to its foundation; otherwise it goes to the tableau
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.compiled.bits import bits_below, count_bits, lowest_index, without_lowest
from klondike.compiled.card_sets import ALL_CARDS, KINGS, count_kinds, kinds_of, next_for_home
from klondike.compiled.decorators import inlined
from klondike.compiled.safe_cards import safe_cards
from klondike.players.kernels.card_sets import (
    holds,
)

Words = NDArray[np.int64]

COLUMN_COUNT = 7
STOCK_SIZE = 24
PILE_BITS = 9
DEPTH_SHIFT = 6
NO_CARD = 63  # in a pile with face-down cards: the top one is about to be turned up
HOME = 64
NO_MOVE = -1
VIEW_WORDS = 6


class View(NamedTuple):
    home: int
    face_up: int
    pinned: int  # face-up cards that lie where they were dealt, but for a king with nothing under it
    stock: int  # the waste included
    cursor: int  # the size of the waste
    piles: int


class Game(NamedTuple):
    """What stays the same from move to move."""

    draw: int
    drawn_places: int  # a bit for each place in the stock that a whole pass shows
    worry_back: bool
    order: Words  # the stock's cards, first drawn first, padded with NO_CARD
    earlier: Words  # for each of those cards, the set of those before it


@inlined
def new_game(draw: int, worry_back: bool, order: Words, earlier: Words) -> Game:
    """Fills ``earlier``."""
    cards = 0
    for card in order:
        if card != NO_CARD:
            earlier[card] = cards
            cards |= 1 << card
    drawn_places = 0
    for place in range(draw - 1, STOCK_SIZE, draw):
        drawn_places |= 1 << place
    return Game(draw, drawn_places, worry_back, order, earlier)


@inlined
def load_view(rows: Words, row: int) -> View:
    return View(rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3], rows[row, 4], rows[row, 5])


@inlined
def store_view(rows: Words, row: int, view: View) -> None:
    rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3], rows[row, 4], rows[row, 5] = view


@inlined
def unseen(view: View) -> int:
    return ALL_CARDS & ~(view.home | view.face_up | view.stock)


@inlined
def pile_card(view: View, column: int) -> int:
    """The card that was turned up last in this column. It is still there only if it is pinned."""
    return view.piles >> PILE_BITS * column & NO_CARD


@inlined
def pile_depth(view: View, column: int) -> int:
    return view.piles >> PILE_BITS * column + DEPTH_SHIFT & 7


@inlined
def column_of(view: View, card: int) -> int:
    """The column of a pinned card."""
    column = 0
    while pile_card(view, column) != card:
        column += 1
    return column


@inlined
def turning_column(view: View) -> int:
    """The column in which a card is about to be turned up, or -1."""
    for column in range(COLUMN_COUNT):
        if pile_card(view, column) == NO_CARD and pile_depth(view, column):
            return column
    return -1


@inlined
def covering(view: View) -> int:
    """The cards that lie on face-down ones."""
    cards = 0
    for column in range(COLUMN_COUNT):
        if pile_depth(view, column) and pile_card(view, column) != NO_CARD:
            cards |= 1 << pile_card(view, column)
    return cards


@inlined
def slot_counts(view: View) -> int:
    """For each kind, in two bits, how many of its tableau cards have nothing on them."""
    return count_kinds(view.face_up) - count_kinds((view.face_up & ~view.pinned) << 4)


@inlined
def open_kinds(view: View) -> int:
    return kinds_of(slot_counts(view))


@inlined
def empty_columns(view: View) -> int:
    """A column that is about to turn up a card counts as empty."""
    return COLUMN_COUNT - count_bits(view.pinned | view.face_up & KINGS)


@inlined
def landing(view: View) -> int:
    """The cards for which the tableau has a place."""
    return open_kinds(view) >> 4 | (KINGS if empty_columns(view) else 0)


@inlined
def next_home(view: View) -> int:
    return next_for_home(view.home)


@inlined
def tableau_to_home(view: View) -> int:
    return view.face_up & next_home(view) & open_kinds(view)


@inlined
def safe(home: int) -> int:
    """The cards that lose nothing by going home once they are next, with or without worry back."""
    return safe_cards(home, True)


@inlined
def place_in_stock(view: View, game: Game, card: int) -> int:
    return count_bits(view.stock & game.earlier[card])


@inlined
def reachable_places(view: View, game: Game) -> int:
    """The places in the stock that drawing brings to the top of the waste, in this pass or a later one."""
    size = count_bits(view.stock)
    this_pass = (game.drawn_places << 1 | 1) << view.cursor >> 1
    return (game.drawn_places | this_pass | 1 << size >> 1) & bits_below(size)


@inlined
def reachable_among(view: View, game: Game, cards: int) -> int:
    cards &= view.stock
    if game.draw == 1:
        return cards
    places = reachable_places(view, game)
    reachable = 0
    while cards:
        card = lowest_index(cards)
        reachable |= holds(places, place_in_stock(view, game, card)) << card
        cards = without_lowest(cards)
    return reachable


@inlined
def after_move(view: View, game: Game, move: int) -> View:
    home, face_up, pinned, stock, cursor, piles = view
    card = move & NO_CARD
    bit = 1 << card
    if stock & bit:
        cursor = place_in_stock(view, game, card)
    if pinned & bit:
        piles |= NO_CARD << PILE_BITS * column_of(view, card)
    if move & HOME:
        return View(home | bit, face_up & ~bit, pinned & ~bit, stock & ~bit, cursor, piles)
    return View(home & ~bit, face_up | bit, pinned & ~bit, stock & ~bit, cursor, piles)


@inlined
def after_turning(view: View, column: int, card: int) -> View:
    """The view once the card that was about to be turned up has proved to be ``card``."""
    depth = pile_depth(view, column) - 1
    bit = 1 << card
    pinned = view.pinned | (bit if depth else bit & ~KINGS)
    shift = PILE_BITS * column
    piles = view.piles & ~(bits_below(PILE_BITS) << shift) | (depth << DEPTH_SHIFT | card) << shift
    return View(view.home, view.face_up | bit, pinned, view.stock, view.cursor, piles)
