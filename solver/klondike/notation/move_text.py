"""Solutions in words, for a person with real cards."""

import itertools
from collections.abc import Iterable

from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import COLUMNS, DRAW, Move
from klondike.text import counted


def numbered_moves(board: Board, moves: Iterable[Move], first: int = 1) -> list[str]:
    """A line a step, saying what a person with real cards should then see. A run of draws is one step.

    A stand-in for an unknown card is never named.

    >>> import klondike
    >>> board = klondike.deal(22)
    >>> moves = [board.move_of(klondike.Card(1, "H"), "foundation"), DRAW, DRAW]
    >>> print(*numbered_moves(board, moves), sep="\\n")
    1. AH from t5 to foundation     (turns up 8C)
    2. draw 2 times                 (shows 7D)
    """
    board = board.copy()
    steps = [
        _play_draws(board, len(step)) if step[0] == DRAW else _play_move(board, step[0])
        for step in steps_of(moves)
    ]
    width = len(str(first - 1 + len(steps)))
    return [
        f"{number:>{width}}. " + (f"{action:<28} ({remark})" if remark else action)
        for number, (action, remark) in enumerate(steps, first)
    ]


def in_brief(moves: Iterable[Move]) -> str:
    """
    >>> in_brief([DRAW, DRAW, Move("recycle"), DRAW])
    'draw 2 times, recycle, draw'
    """
    return ", ".join(f"draw {len(step)} times" if step[1:] else str(step[0]) for step in steps_of(moves))


def steps_of(moves: Iterable[Move]) -> list[list[Move]]:
    """The moves of each numbered step: one, or a run of draws."""
    groups = (list(group) for _, group in itertools.groupby(moves, key=lambda move: move == DRAW))
    return [
        step for group in groups for step in ([group] if group[0] == DRAW else [[move] for move in group])
    ]


def after_the_moves(board: Board) -> str:
    """The words that tell a game in progress from the deal whose name it bears."""
    return f" after the {counted(len(board.history), 'move')} given" if board.history else ""


def _name(card: Card, board: Board) -> str:
    return "a card" if card in board.unknown else str(card)


def _play_draws(board: Board, times: int) -> tuple[str, str]:
    for _ in range(times):
        board.push(DRAW)
    return "draw" if times == 1 else f"draw {times} times", f"shows {_name(board.waste[-1], board)}"


def _play_move(board: Board, move: Move) -> tuple[str, str]:
    face_down = sum(board.face_down)
    board.push(move)
    if move.card is None:
        return "recycle", "turn the waste over"
    remarks = []
    if move.target in COLUMNS:
        column = board.columns[COLUMNS.index(move.target)]
        place = column.index(move.card)
        if carried := len(column) - place - 1:
            remarks.append(f"with the {'card' if carried == 1 else f'{carried} cards'} on it")
        remarks.append(f"onto {column[place - 1]}" if place else "into the empty column")
    if sum(board.face_down) < face_down and move.source:
        remarks.append(f"turns up {_name(board.columns[COLUMNS.index(move.source)][-1], board)}")
    return f"{move.card} from {move.source} to {move.target}", ", ".join(remarks)
