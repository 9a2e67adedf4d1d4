"""Solutions in words, for a person with real cards."""

import itertools
from collections.abc import Iterable

from klondike.board import Board
from klondike.moves import COLUMNS, DRAW, Move


def numbered_moves(board: Board, moves: Iterable[Move]) -> list[str]:
    """A line a step, saying what a person with real cards should then see. A run of draws is one step.

    >>> import klondike
    >>> board = klondike.deal(22)
    >>> moves = [board.move_of(klondike.Card(1, "H"), "foundation"), DRAW, DRAW]
    >>> print(*numbered_moves(board, moves), sep="\\n")
    1. AH from t5 to foundation     (turns up 8C)
    2. draw 2 times                 (shows 7D)
    """
    board = board.copy()
    steps = []
    for is_draw, group in itertools.groupby(moves, key=lambda move: move == DRAW):
        if is_draw:
            steps.append(_play_draws(board, len(list(group))))
        else:
            steps.extend(_play_move(board, move) for move in group)
    width = len(str(len(steps)))
    return [
        f"{number:>{width}}. " + (f"{action:<28} ({remark})" if remark else action)
        for number, (action, remark) in enumerate(steps, 1)
    ]


def _play_draws(board: Board, times: int) -> tuple[str, str]:
    for _ in range(times):
        board.push(DRAW)
    return "draw" if times == 1 else f"draw {times} times", f"shows {board.waste[-1]}"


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
        remarks.append(f"turns up {board.columns[COLUMNS.index(move.source)][-1]}")
    return f"{move.card} from {move.source} to {move.target}", ", ".join(remarks)
