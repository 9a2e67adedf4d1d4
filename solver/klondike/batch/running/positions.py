"""Positions as rows of bytes, so that many can be hashed, kept in a file and sent to workers.

A fresh deal is its deck, followed by zeros. A game in progress lists the cards of its columns, stock and
waste, and then has a 1 and the sizes that divide them. Results files hold hashes of these rows, so the layout
is part of their format.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from klondike.model.board import STOCK_SIZE, Board
from klondike.model.cards import DECK, SUITS
from klondike.model.moves import COLUMNS
from klondike.model.rules import MAX_PASSES, Rules

_CARDS = slice(0, 52)
_IN_PROGRESS = 52
_PILE_SIZES = slice(53, 62)
_FACE_DOWN = slice(62, 69)
_RECYCLES = 69
ROW_BYTES = 70

_CODES = {card: card.code for card in DECK}
_DEALT_SIZES = [*range(1, len(COLUMNS) + 1), STOCK_SIZE, 0]

Positions = NDArray[np.uint8]


def positions_of_decks(decks: NDArray[np.uint8]) -> Positions:
    positions = np.zeros((len(decks), ROW_BYTES), np.uint8)
    positions[:, _CARDS] = decks
    return positions


def row_of(board: Board) -> bytes:
    """The position alone: no rules, name or history."""
    piles = [*board.columns, board.stock, board.waste]
    sizes = [len(pile) for pile in piles]
    row = bytearray(ROW_BYTES)
    if sizes == _DEALT_SIZES and board.face_down == list(range(len(COLUMNS))) and not board.recycles:
        dealt = [column[depth] for depth in range(len(COLUMNS)) for column in board.columns[depth:]]
        cards = dealt + board.stock[::-1]
    else:
        cards = list(itertools.chain(*piles))
        row[_IN_PROGRESS], row[_PILE_SIZES], row[_FACE_DOWN] = 1, sizes, board.face_down
        row[_RECYCLES] = min(board.recycles, MAX_PASSES)  # no pass limit tells higher counts apart
    row[: len(cards)] = [_CODES[card] for card in cards]
    return bytes(row)


def decks_of(positions: Positions) -> NDArray[np.uint8] | None:
    """The decks of these positions, or ``None`` if any is a game in progress."""
    return None if positions[:, _IN_PROGRESS].any() else np.ascontiguousarray(positions[:, _CARDS])


def board_of(position: Positions, rules: Rules, name: str) -> Board:
    row = position.tolist()
    cards = [DECK[code] for code in row[_CARDS]]
    if not row[_IN_PROGRESS]:
        return Board.from_deck(cards, rules, name=name)
    ends = [0, *itertools.accumulate(row[_PILE_SIZES])]
    *columns, stock, waste = (cards[start:end] for start, end in itertools.pairwise(ends))
    home = set(DECK).difference(cards[: ends[-1]])
    return Board(
        columns=columns,
        face_down=row[_FACE_DOWN],
        stock=stock,
        waste=waste,
        foundations={suit: sum(card.suit == suit for card in home) for suit in SUITS},
        recycles=row[_RECYCLES],
        rules=rules,
        name=name,
    )
