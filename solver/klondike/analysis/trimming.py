"""Shortening a line on the rules model. Unlike the compiled search, it serves all rules and any goal."""

import contextlib
from collections.abc import Sequence

from klondike.errors import IllegalMoveError
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.limits import Stop
from klondike.model.moves import COLUMNS, FOUNDATION, Move, solution_length
from klondike.model.replay import draw_to, try_home, try_tableau


def trim(board: Board, moves: Sequence[Move], stop: Stop) -> list[Move]:
    """A line that brings as many cards home as ``moves`` do, and from which no move can be left out.

    After a ``stop``, some needless moves may be left.
    """
    line = _Line(board, moves)
    line.try_instead(0, line.moves)  # draws that bring up no card go
    while not stop():
        before = solution_length(line.moves)
        _leave_out(line, stop)
        _play_before_drawing(line, stop)
        if solution_length(line.moves) == before:
            _leave_out(line, stop)
            if solution_length(line.moves) == before:
                break
    return line.moves


class _Line:
    """The best ``moves`` so far, and a board on which to try others."""

    def __init__(self, board: Board, moves: Sequence[Move]) -> None:
        self.moves = list(moves)
        self._board = board.without_history()
        self._goal = _count_home(self.board_after(len(moves)))

    def board_after(self, count: int) -> Board:
        history = self._board.history
        shared = 0
        while shared < min(count, len(history)) and history[shared] == self.moves[shared]:
            shared += 1
        for _ in history[shared:]:
            self._board.pop()
        for move in self.moves[shared:count]:
            self._board.push(move)
        return self._board

    def try_instead(self, kept: int, rest: list[Move], *, even_if_equal: bool = False) -> bool:
        """Keep so many moves and follow ``rest``. Adopt that line, and say so, if it is shorter."""
        board = self.board_after(kept)
        if not _follow(board, rest, self._goal):
            return False
        gain = solution_length(self.moves) - solution_length(board.history)
        if is_adopted := gain > 0 or (gain == 0 and even_if_equal):
            self.moves = board.history
        return is_adopted


def _leave_out(line: _Line, stop: Stop) -> None:
    """Try the line without each move in turn, from the last."""
    for index in reversed(range(len(line.moves))):
        if index < len(line.moves) and line.moves[index].card and not stop():
            kept = index
            while kept and not line.moves[kept - 1].card:  # the draws before a move go with it
                kept -= 1
            line.try_instead(kept, line.moves[index + 1 :])


def _play_before_drawing(line: _Line, stop: Stop) -> None:
    """Before each draw, try the later moves that have just become possible. That saves whole passes."""
    index, known = 0, set[tuple[Card | None, bool]]()
    while index < len(line.moves) and not stop():
        if not line.moves[index].card:
            legal = {(move.card, move.target == FOUNDATION) for move in line.board_after(index).legal_moves()}
            rest = line.moves[index:]
            for move in {move.card: move for move in reversed(rest) if move.card}.values():
                if (step := (move.card, move.target == FOUNDATION)) in legal - known:
                    later = rest.index(move)
                    reordered = [move, *rest[:later], *rest[later + 1 :]]
                    if line.try_instead(index, reordered, even_if_equal=True):
                        break
                    known.add(step)
            known &= legal
        index += 1


def _follow(board: Board, moves: list[Move], goal: int) -> bool:
    """Play ``moves`` as nearly as possible, and say whether ``goal`` cards came home."""
    last_move_of = {move.card: index for index, move in enumerate(moves)}
    for index, move in enumerate(moves):
        if _count_home(board) >= goal:
            break
        if not move.card:
            continue
        if move.target != FOUNDATION:
            with contextlib.suppress(IllegalMoveError):  # the card may be covered now
                _place(board, move)
        elif move.card.rank > board.foundations[move.card.suit]:
            went = try_home(board, move.card)
            if not went and last_move_of[move.card] == index:
                return False
    return _count_home(board) >= goal


def _place(board: Board, move: Move) -> None:
    """Put the card in the same column if that takes it, else in another, else at home."""
    assert move.card and move.target
    card, column = move.card, board.columns[COLUMNS.index(move.target)]
    if card in column:
        return
    if board.rules.column_takes(column, card):
        if draw_to(board, card):
            board.push(board.move_of(card, move.target))
    elif not try_tableau(board, card):
        try_home(board, card)


def _count_home(board: Board) -> int:
    return sum(board.foundations.values())
