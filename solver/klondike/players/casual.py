"""The Python side of the player that rates deals. Importing this imports numba."""

from klondike.board import Board
from klondike.players.kernels import casual
from klondike.players.packing import deals_of_boards, new_setting
from klondike.players.tips import TIPS

_ALL_TIPS = sum(1 << tip for tip in TIPS)


def count_wins(board: Board, games: int) -> int:
    """How many of so many randomised games from ``board`` are won. Assumes rules that ``tips`` supports."""
    return casual.count_wins(deals_of_boards([board])[0], new_setting(board.rules, False), _ALL_TIPS, games)
