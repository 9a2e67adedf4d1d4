"""Between the rules model and the players' kernels: boards and decks in, moves out."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from klondike import replay
from klondike.board import TABLEAU_SIZE, Board
from klondike.cards import DECK, KING, Card
from klondike.compiled.card_sets import (
    BIT_OF_CODE,
    CARD_AT_BIT,
    KINGS,
    bit_index,
)
from klondike.moves import Move
from klondike.players.kernels.games import Deals
from klondike.players.kernels.view import (
    COLUMN_COUNT,
    DEPTH_SHIFT,
    HOME,
    NO_CARD,
    PILE_BITS,
    STOCK_SIZE,
    VIEW_WORDS,
    View,
    Words,
)

_DEALT = [(row, column) for row in range(COLUMN_COUNT) for column in range(row, COLUMN_COUNT)]


def _set_of(cards: Iterable[Card]) -> int:
    return sum(1 << bit_index(card) for card in cards)


def view_of(board: Board) -> tuple[View, Words]:
    """What a player sees of ``board``, and the order of its stock. No face-down card is read."""
    runs = [board.face_up(index) for index in range(COLUMN_COUNT)]
    pinned = piles = 0
    for column, (run, depth) in enumerate(zip(runs, board.face_down, strict=True)):
        is_pinned = bool(run) and (depth > 0 or run[0].rank != KING)
        card = bit_index(run[0]) if is_pinned else NO_CARD
        pinned |= is_pinned << card
        piles |= (depth << DEPTH_SHIFT | card) << PILE_BITS * column
    stock = board.waste + board.stock[::-1]
    order = np.full(STOCK_SIZE, NO_CARD, np.int64)
    order[: len(stock)] = [bit_index(card) for card in stock]
    home = _set_of(card for card in DECK if card.rank <= board.foundations[card.suit])
    face_up = _set_of(card for run in runs for card in run)
    return View(home, face_up, pinned, _set_of(stock), len(board.waste), piles), order


def deals_of_board(board: Board) -> Deals:
    view, order = view_of(board)
    face_down = np.zeros((1, COLUMN_COUNT, COLUMN_COUNT), np.int64)
    for column, (cards, depth) in enumerate(zip(board.columns, board.face_down, strict=True)):
        face_down[0, column, :depth] = [bit_index(card) for card in cards[:depth]]
    return Deals(np.array([view], np.int64), np.array([order]), face_down)


def deals_of_decks(decks: NDArray[np.uint8]) -> Deals:
    """``decks`` are rows of card codes, in the order of ``Board.from_deck``."""
    cards = BIT_OF_CODE[decks].astype(np.int64)
    columns = np.zeros((len(decks), COLUMN_COUNT, COLUMN_COUNT), np.int64)
    for place, (row, column) in enumerate(_DEALT):
        columns[:, column, row] = cards[:, place]
    depths = np.arange(COLUMN_COUNT)
    tops = columns[:, depths, depths]
    orders = np.ascontiguousarray(cards[:, TABLEAU_SIZE:])
    face_up = (1 << tops).sum(axis=1)
    bare_king = 1 << tops[:, 0] & KINGS
    tops[bare_king != 0, 0] = NO_CARD
    piles = ((depths << DEPTH_SHIFT | tops) << PILE_BITS * depths).sum(axis=1)
    views = np.zeros((len(decks), VIEW_WORDS), np.int64)
    views[:, 1], views[:, 2], views[:, 3], views[:, 5] = (
        face_up,
        face_up ^ bare_king,
        (1 << orders).sum(1),
        piles,
    )
    return Deals(views, orders, columns)


def real_moves(board: Board, line: Iterable[int]) -> list[Move]:
    """A kernel's moves as a player makes them, replayed on a copy of ``board``."""
    game = board.copy()
    for move in line:
        card = CARD_AT_BIT[move & ~HOME]
        if move & HOME:
            replay.send_home(game, [card])
        else:
            replay.put_on_tableau(game, card)
    return game.history[len(board.history) :]
