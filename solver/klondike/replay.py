"""From an engine's moves to a player's.

An engine says only that a card goes home or into the tableau. This adds the draws, the choice of column,
and the shift of a run from one twin to the other. The rules model judges every move.
"""

from collections.abc import Callable, Iterable

from klondike.board import Board
from klondike.cards import KING, Card
from klondike.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE

# Given a board, a card, and the indexes of two or more columns that take it: the one to use.
ColumnChoice = Callable[[Board, Card, list[int]], int]


def put_on_tableau(board: Board, card: Card, choose: ColumnChoice | None = None) -> None:
    """Move ``card`` to a column that takes it: the leftmost, unless ``choose`` picks another."""
    columns = _columns_taking(board, card)
    if not columns:
        raise RuntimeError(f"the search's line places {card}, which no column takes")
    column = choose(board, card, columns) if choose and len(columns) > 1 else columns[0]
    _draw_to(board, card)
    board.push(board.move_of(card, COLUMNS[column]))


def send_home(board: Board, cards: Iterable[Card]) -> None:
    """Send home those of ``cards`` that are not there yet, in an order that works."""
    waiting = [card for card in cards if card.rank > board.foundations[card.suit]]
    while waiting:
        left = [card for card in waiting if not _try_home(board, card)]
        if len(left) == len(waiting):
            raise RuntimeError(f"the search's line sends {left[0]} home, which cannot go")
        waiting = left


def _columns_taking(board: Board, card: Card) -> list[int]:
    return [
        index
        for index, column in enumerate(board.columns)
        if (card.fits_on(column[-1]) if column else card.rank == KING)
    ]


def _draw_to(board: Board, card: Card) -> None:
    """Bring ``card`` to the top of the waste, if it is in the stock or the waste."""
    if card not in board.stock and card not in board.waste:
        return
    last_pass = board.recycles + 1
    while board.waste[-1:] != [card]:
        if not board.stock and board.recycles == last_pass:
            raise RuntimeError(f"the search's line takes {card}, which no draw turns up")
        board.push(DRAW if board.stock else RECYCLE)


def _try_home(board: Board, card: Card) -> bool:
    """Send ``card`` home if it can go now, and say whether it went."""
    if card.rank != board.foundations[card.suit] + 1:
        return False
    for column, hidden in zip(board.columns, board.face_down, strict=True):
        if card not in column:
            continue
        depth = column.index(card)
        if depth < hidden:
            return False
        if card != column[-1]:  # the run on it must move across to its twin
            if not _columns_taking(board, column[depth + 1]):
                return False
            put_on_tableau(board, column[depth + 1])
        break
    _draw_to(board, card)
    board.push(board.move_of(card, FOUNDATION))
    return True
