"""What a player is, and a game of any player on the rules model."""

import itertools
import traceback
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

import numpy as np

from klondike.errors import KlondikeError
from klondike.model.board import Board, require_board
from klondike.model.cards import DECK
from klondike.model.moves import Move
from klondike.model.view import View
from klondike.text import printable

# A player is handed a view, and returns a legal move or its text. ``None`` resigns.
AnyPlayer = Callable[[View], Move | str | None]

LOSING_VISIT = 4  # a position that comes up this often ends the game


class PlayerError(KlondikeError):
    """A player raised an exception, or made an illegal move."""


class PlayedGame(NamedTuple):
    """How a game ended, the number of cards then ``home``, and the player's moves."""

    won: bool
    home: int
    moves: list[Move]


def play_game(player: AnyPlayer, board: Board, stop: Callable[[], bool] | None = None) -> PlayedGame | None:
    """Let ``player`` play on from ``board``, which is left as it is. ``None`` if ``stop()`` came true.

    It loses when it resigns, when no move is legal, or when a position comes up a fourth time.

    >>> import klondike
    >>> game = play_game(lambda view: view.legal_moves()[0], klondike.deal(22))
    >>> game.won, game.home
    (False, 2)
    """
    if not callable(player):
        raise KlondikeError(f"a player is a function of a view, not {type(player).__name__}")
    require_board(board, "play_game")
    require_stop(stop)
    board.require_known("play_game")
    board = board.without_history()
    visits: defaultdict[Hashable, Iterator[int]] = defaultdict(lambda: itertools.count(1))
    next(visits[board.key()])
    while not board.is_won():
        if stop and stop():
            return None
        view = board.view()
        if not view.legal_moves() or not _play_one_move(player, view, board):
            break
        if next(visits[board.key()]) == LOSING_VISIT:
            break
    return PlayedGame(board.is_won(), sum(board.foundations.values()), board.history)


def require_flag(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        raise KlondikeError(f"{name} must be True or False, not {value!r:.40}")


def require_stop(stop: object) -> None:
    if stop is not None and not callable(stop):
        raise KlondikeError(f"stop must be a function, not {type(stop).__name__}")


def _play_one_move(player: AnyPlayer, view: View, board: Board) -> bool:
    """Push the player's move, and say whether it made one."""
    try:
        move = player(view)
    except (Exception, SystemExit) as error:
        own_frames = error.__traceback__.tb_next if error.__traceback__ else None
        trace = "".join(traceback.format_exception(type(error), error, own_frames)).rstrip()
        lines = "\n".join(map(printable, trace.splitlines()))
        raise PlayerError(f"{_place(board)}: the player raised an exception\n{lines}") from error
    if move is None:
        return False
    try:
        board.push(move)
    except KlondikeError as refusal:
        shown = printable(f"{_name_of(move):.80}")
        raise PlayerError(f"{_place(board)}: the player's move {shown} is illegal: {refusal}") from None
    return True


def _name_of(move: object) -> str:
    is_sound = isinstance(move, Move) and (move.card is None or move.card in DECK)
    return repr(str(move) if is_sound else move)


def _place(board: Board) -> str:
    return f"{printable(board.name)}, move {len(board.history) + 1}"
