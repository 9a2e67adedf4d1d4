"""Between the rules model and the players' kernels: boards and decks in, moves out."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from klondike import replay
from klondike.board import TABLEAU_SIZE, Board
from klondike.compiled.card_sets import BIT_OF_CODE, CARD_AT_BIT, KINGS, bit_index, set_of
from klondike.compiled.records import Records, Words, as_array, new_records
from klondike.compiled.stock import STOCK_SIZE
from klondike.compiled.tableau import COLUMN_COUNT
from klondike.moves import Move
from klondike.players.kernels.dealer import Deal
from klondike.players.kernels.position import CARD_BITS, CARD_MASK, NO_CARD, PILE_BITS, TO_HOME, Position

_DEALT_ROWS, _DEALT_COLUMNS = np.triu_indices(COLUMN_COUNT)  # where each of a deck's first 28 cards goes


def position_of(board: Board) -> Position:
    """What a player sees of ``board``."""
    pinned = piles = 0
    for column, depth in enumerate(board.face_down):
        card = NO_CARD
        if pile := board.pile(column):
            card = bit_index(pile[-1])
            pinned |= 1 << card
        piles |= ((depth << CARD_BITS) | card) << (PILE_BITS * column)
    home, face_up, stock = map(set_of, (board.home_cards(), board.face_up_cards(), board.stock_order()))
    return Position(home, face_up, pinned, stock, len(board.waste), piles)


def order_of(board: Board) -> Words:
    """The stock's order, as ``Setting`` holds it."""
    cards = [bit_index(card) for card in board.stock_order()]
    return np.array(cards + [NO_CARD] * (STOCK_SIZE - len(cards)), np.int64)


def deals_of_boards(boards: Sequence[Board]) -> Records[Deal]:
    deals = new_records(Deal, len(boards))
    for index, board in enumerate(boards):
        deal = deals[index]
        deal.start[:], deal.order[:] = position_of(board), order_of(board)
        for column, (cards, depth) in enumerate(zip(board.columns, board.face_down, strict=True)):
            deal.face_down[column, :depth] = [bit_index(card) for card in cards[:depth]]
    return deals


def deals_of_decks(decks: NDArray[np.uint8]) -> Records[Deal]:
    """``decks`` are rows of card codes, in the order of ``Board.from_deck``."""
    deals = new_records(Deal, len(decks))
    fields = as_array(deals)
    cards = BIT_OF_CODE[decks].astype(np.int64)
    fields["order"] = cards[:, TABLEAU_SIZE:]
    fields["face_down"][:, _DEALT_COLUMNS, _DEALT_ROWS] = cards[:, :TABLEAU_SIZE]
    depths = np.arange(COLUMN_COUNT)
    tops = fields["face_down"][:, depths, depths]
    face_up = (1 << tops).sum(axis=1)
    bare_king = (1 << tops[:, 0]) & KINGS
    tops[bare_king != 0, 0] = NO_CARD
    piles = (((depths << CARD_BITS) | tops) << (PILE_BITS * depths)).sum(axis=1)
    stock, nothing = (1 << fields["order"]).sum(axis=1), np.zeros_like(face_up)
    fields["start"] = np.column_stack((nothing, face_up, face_up ^ bare_king, stock, nothing, piles))
    return deals


def real_moves(board: Board, line: Iterable[int]) -> list[Move]:
    """A kernel's moves as a player makes them, replayed on a copy of ``board``."""
    later = board.copy()
    for move in line:
        card = CARD_AT_BIT[move & CARD_MASK]
        if move & TO_HOME:
            replay.send_home(later, [card])
        else:
            replay.put_on_tableau(later, card)
    return later.history[len(board.history) :]
