"""The Python side of the player that rates deals.

Both functions assume rules that ``tips`` supports.
"""

import numpy as np

from klondike.model.board import Board
from klondike.model.moves import Move
from klondike.players.kernels import casual
from klondike.players.kernels.greedy import MAX_MOVES
from klondike.players.names import TIPS
from klondike.players.packing import deals_of_boards, new_setting, real_moves

_ALL_TIPS = sum(1 << tip for tip in TIPS)


def count_wins(board: Board, games: int) -> int:
    """How many of so many randomised games from ``board`` are won."""
    return _play(board, games)[0]


def moves_of_game(board: Board, game: int) -> list[Move]:
    """One of those games, counted from 1, replayed on the rules model."""
    return real_moves(board, _play(board, game)[1])


def _play(board: Board, games: int) -> tuple[int, list[int]]:
    deal, moves = deals_of_boards([board])[0], np.empty(MAX_MOVES, np.int64)
    wins = casual.count_wins(deal, new_setting(board.rules, False), _ALL_TIPS, games, moves)
    return wins, moves[: deal.nodes].tolist()
