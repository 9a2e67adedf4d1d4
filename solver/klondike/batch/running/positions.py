"""Positions as rows of bytes, so that many can be hashed, kept in a file and sent to workers.

A fresh deal is its deck, followed by zeros. A game in progress lists the cards of its columns, stock and
waste, and then has a 1 and the sizes that divide them. Results files hold hashes of these rows, so the layout
is part of their format.
"""

import itertools

import numpy as np
from numpy.typing import NDArray

from klondike.bitboards.card_sets import ALL_CARDS, BIT_OF_CODE
from klondike.model.board import STOCK_SIZE, TABLEAU_SIZE, Board
from klondike.model.cards import CODES, DECK, SUITS
from klondike.model.moves import COLUMNS
from klondike.model.rules import MAX_PASSES, Rules
from klondike.search.kernels.records import NO_CARD

_CARDS = slice(0, 52)
_IN_PROGRESS = 52
_PILE_SIZES = slice(53, 62)
_FACE_DOWN = slice(62, 69)
_RECYCLES = 69
ROW_BYTES = 70

_DEALT_SIZES = [*range(1, len(COLUMNS) + 1), STOCK_SIZE, 0]
_DEALT_DEPTHS, _DEALT_COLUMNS = np.triu_indices(len(COLUMNS))  # of a deck's first 28 cards
_SET_OF_CODE = 1 << BIT_OF_CODE.astype(np.int64)

Positions = NDArray[np.uint8]


def positions_of_decks(decks: NDArray[np.uint8]) -> Positions:
    positions = np.zeros((len(decks), ROW_BYTES), np.uint8)
    positions[:, _CARDS] = decks
    return positions


def row_of(board: Board) -> bytes:
    """The position alone: no rules, name or history."""
    piles = [*board.columns, board.stock, board.waste]
    sizes = [*map(len, piles)]
    row = bytearray(ROW_BYTES)
    if sizes == _DEALT_SIZES and board.face_down == list(range(len(COLUMNS))) and not board.recycles:
        dealt = [column[depth] for depth in range(len(COLUMNS)) for column in board.columns[depth:]]
        cards = dealt + board.stock[::-1]
    else:
        cards = [*itertools.chain(*piles)]
        row[_IN_PROGRESS], row[_PILE_SIZES], row[_FACE_DOWN] = 1, sizes, board.face_down
        row[_RECYCLES] = min(board.recycles, MAX_PASSES)  # no pass limit tells higher counts apart
    row[: len(cards)] = map(CODES.__getitem__, cards)
    return bytes(row)


def decks_of(positions: Positions) -> NDArray[np.uint8] | None:
    """The decks of these positions, or ``None`` if any is a game in progress."""
    return None if positions[:, _IN_PROGRESS].any() else np.ascontiguousarray(positions[:, _CARDS])


def starts_of(positions: Positions) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The decks and starts of ``Solver.decide_positions``. Each position has a deck of its own."""
    cards, sizes = positions[:, _CARDS], positions[:, _PILE_SIZES].astype(np.int64)
    firsts, waste, drawn = np.cumsum(sizes, axis=1) - sizes, sizes[:, -1:], np.arange(STOCK_SIZE)
    # For each place of a deck, where the row has its card: the columns' bases, and the stock in its order.
    tableau_end = firsts[:, -2:-1]
    places = np.hstack(
        (
            firsts[:, _DEALT_COLUMNS] + _DEALT_DEPTHS,
            np.where(drawn < waste, firsts[:, -1:] + drawn, firsts[:, -1:] - 1 - drawn + waste),
        )
    )
    base_sizes = np.minimum(positions[:, _FACE_DOWN] + 1, sizes[:, :-2])
    is_held = np.hstack((base_sizes[:, _DEALT_COLUMNS] > _DEALT_DEPTHS, drawn < sizes[:, -2:-1] + waste))
    is_fresh = positions[:, _IN_PROGRESS, np.newaxis] == 0
    decks = np.where(is_fresh, cards, np.take_along_axis(cards, places * is_held, axis=1))
    is_held |= is_fresh

    bits = _SET_OF_CODE[decks] * is_held
    piles, stock = bits[:, :TABLEAU_SIZE].sum(axis=1), bits[:, TABLEAU_SIZE:].sum(axis=1)
    tableau = (_SET_OF_CODE[cards] * (np.arange(len(DECK)) < tableau_end)).sum(axis=1)
    home, rows = ALL_CARDS & ~(tableau | piles | stock), np.arange(len(positions))
    starts = np.column_stack((rows, 0 * rows, home, piles, stock, waste, positions[:, _RECYCLES]))
    return np.where(is_held, decks, np.uint8(NO_CARD)), starts


def board_of(position: Positions, rules: Rules, name: str) -> Board:
    row = position.tolist()
    cards = [DECK[code] for code in row[_CARDS]]
    if not row[_IN_PROGRESS]:
        return Board.from_sound_deck(cards, rules, name)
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
