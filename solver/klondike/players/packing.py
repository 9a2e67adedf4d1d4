"""Between the rules model and the players' kernels: boards and decks in, moves out."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from klondike.bitboards.card_sets import BIT_OF_CODE, CARD_AT_BIT, KINGS, set_of
from klondike.bitboards.stock import STOCK_SIZE, stride_of
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.records import Records, Words, as_array, new_record, new_records
from klondike.model import moves, replay
from klondike.model.board import TABLEAU_SIZE, Board
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.players.kernels.dealer import Dealer
from klondike.players.kernels.position import (
    CARD_BITS,
    CARD_MASK,
    DRAW,
    NO_CARD,
    PILE_BITS,
    TO_HOME,
    UNLIMITED,
    SeenPosition,
    Setting,
)

_BIT_OF = {card: bit for bit, card in enumerate(CARD_AT_BIT)}
_DEALT_ROWS, _DEALT_COLUMNS = np.triu_indices(COLUMN_COUNT)  # where each of a deck's first 28 cards goes


def new_setting(rules: Rules, best_score: bool) -> Setting:
    setting = new_record(Setting)
    setting.draw, setting.stride = rules.draw, stride_of(rules.draw)
    setting.worry_back, setting.best_score = rules.worry_back, best_score
    return setting


def position_of(board: Board) -> SeenPosition:
    """What a player sees of ``board``."""
    pinned = piles = 0
    for column, depth in enumerate(board.face_down):
        card = NO_CARD
        if pile := board.pile(column):
            card = _BIT_OF[pile[-1]]
            pinned |= 1 << card
        piles |= ((depth << CARD_BITS) | card) << (PILE_BITS * column)
    seen = board.waste if undrawn_in(board) else board.stock_order()
    home, face_up, stock = map(set_of, (board.home_cards(), board.face_up_cards(), seen))
    recycles = UNLIMITED if board.recycles_left is None else board.recycles_left
    return SeenPosition(home, face_up, pinned, stock, len(board.waste), piles, recycles)


def undrawn_in(board: Board) -> int:
    """How many stock cards count as unseen: all in the first of limited passes, or if any is unknown."""
    is_first_pass = board.rules.passes is not None and not board.recycles
    return len(board.stock) if is_first_pass or not board.unknown.isdisjoint(board.stock) else 0


def order_of(board: Board) -> Words:
    """The stock's order, as ``Dealer`` holds it."""
    cards = [_BIT_OF[card] for card in board.stock_order()]
    return np.array(cards + [NO_CARD] * (STOCK_SIZE - len(cards)), np.int64)


def deals_of_boards(boards: Sequence[Board]) -> Records[Dealer]:
    deals = new_records(Dealer, len(boards))
    for index, board in enumerate(boards):
        deal = deals[index]
        deal.start[:], deal.order[:], deal.undrawn = position_of(board), order_of(board), undrawn_in(board)
        piles = zip(board.columns, board.face_down, strict=True)
        deal.face_down[:] = [
            [_BIT_OF[card] for card in cards[:depth]] + [0] * (COLUMN_COUNT - depth) for cards, depth in piles
        ]
    return deals


def deals_of_decks(decks: NDArray[np.uint8], passes: int | None) -> Records[Dealer]:
    """``decks`` are rows of card codes, in the order of ``Board.from_deck``."""
    deals = new_records(Dealer, len(decks))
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
    nothing = np.zeros_like(face_up)
    if passes is None:
        stock, recycles = (1 << fields["order"]).sum(axis=1), nothing + UNLIMITED
    else:
        stock, recycles, fields["undrawn"] = nothing, nothing + (passes - 1), STOCK_SIZE
    fields["start"] = np.column_stack(
        (nothing, face_up, face_up ^ bare_king, stock, nothing, piles, recycles)
    )
    return deals


def real_moves(board: Board, line: Iterable[int]) -> list[Move]:
    """A kernel's moves as a player makes them, replayed on a copy of ``board``."""
    push_line(later := board.without_history(), line)
    return later.history


def push_line(board: Board, line: Iterable[int]) -> None:
    for move in line:
        if move == DRAW:
            board.push(moves.DRAW if board.stock else moves.RECYCLE)
        elif move & TO_HOME:
            replay.send_home(board, [CARD_AT_BIT[move & CARD_MASK]])
        else:
            replay.put_on_tableau(board, CARD_AT_BIT[move & CARD_MASK])


def draws_to(board: Board, place: int) -> list[Move]:
    """The draws that show the card at ``place`` in ``board.stock``."""
    return [moves.DRAW] * math.ceil((len(board.stock) - place) / board.rules.draw)
