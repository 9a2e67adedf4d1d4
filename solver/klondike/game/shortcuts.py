"""Moves that the player need not spell out: a card to its proper place, and the end of a decided game."""

from collections.abc import Sequence

from klondike.errors import IllegalMoveError
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, Move


def stock_move(board: Board) -> Move:
    """What a click on the stock does."""
    return DRAW if board.stock else RECYCLE


def proper_move(board: Board, cards: Sequence[Card]) -> Move:
    """One of ``cards`` to its foundation if any can go, or else the first that can to a column.

    A parent comes before an empty column. Of several, the next to the right is taken, so that sending a card
    again reaches the others.
    """
    moves = [move for card in cards for move in board.legal_moves() if move.card == card]
    moves = [move for move in moves if not _only_shifts_a_column(board, move)]
    if not moves:
        card = cards[-1]
        source = board.move_of(card, FOUNDATION).source
        if source not in COLUMNS:
            _require_movable(board, card, source)
        names = str(card) if len(cards) == 1 else f"the run from {cards[0]} to {card}"
        raise IllegalMoveError(f"{names} has nowhere to go: no foundation or column takes it")
    for move in moves:
        if move.target == FOUNDATION:
            return move
    moves = [move for move in moves if move.card == moves[0].card]
    moves = [move for move in moves if not _enters_an_empty_column(board, move)] or moves
    to_the_right = [move for move in moves if move.source in COLUMNS and str(move.target) > str(move.source)]
    return (to_the_right or moves)[0]


def finishing_moves(board: Board) -> list[Move]:
    """The rest of the game, if every card is face up and just sending them home wins; else nothing."""
    if any(board.face_down):
        return []
    board = board.copy()
    moves: list[Move] = []
    idle_recycles = 0
    while not board.is_won():
        legal = board.legal_moves()
        home = [move for move in legal if move.target == FOUNDATION]
        move = min(home, key=lambda move: move.card or (), default=stock_move(board))
        idle_recycles = 0 if home else idle_recycles + (move == RECYCLE)
        if move not in legal or idle_recycles > 1:
            return []
        board.push(move)
        moves.append(move)
    return moves


def _enters_an_empty_column(board: Board, move: Move) -> bool:
    return move.target in COLUMNS and not board.columns[COLUMNS.index(move.target)]


def _only_shifts_a_column(board: Board, move: Move) -> bool:
    return _enters_an_empty_column(board, move) and any(column[:1] == [move.card] for column in board.columns)


def _require_movable(board: Board, card: Card, source: str | None) -> None:
    """Let the rules model object if ``card`` cannot even be picked up from the waste or a foundation."""
    if source == FOUNDATION:
        free = board.rules.worry_back and board.foundations[card.suit] == card.rank
    else:
        free = card == board.waste[-1]
    if not free:
        board.copy().push(board.move_of(card, COLUMNS[0]))
