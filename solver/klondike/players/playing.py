"""A game of any player on the rules model."""

import traceback
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from klondike.errors import KlondikeError
from klondike.model.board import Board, require_board
from klondike.model.cards import DECK
from klondike.model.moves import Move
from klondike.model.view import View
from klondike.players.built_in import BuiltInPlayer
from klondike.players.protocol import AnyPlayer, PlayerError, require_stop
from klondike.text import printable

LOSING_VISIT = 4  # a position that comes up this often ends the game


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
    if type(player) is BuiltInPlayer and not stop and player.supports(board.rules):
        player.play_out(board)
    elif not _play_by_views(player, board, stop):
        return None
    return PlayedGame(board.is_won(), sum(board.foundations.values()), board.history)


def _play_by_views(player: AnyPlayer, board: Board, stop: Callable[[], bool] | None) -> bool:
    """Push the player's moves, and say whether the game came to its end."""
    # The stock keeps its order, so beside the tableau and the foundations only the place in it counts.
    visits_by_tableau: defaultdict[Hashable, dict[Hashable, int]] = defaultdict(dict)
    columns = None
    for view in board.views():
        if view.columns is not columns:
            columns = view.columns
            visits = visits_by_tableau[columns, *board.foundations.values()]
            if board.is_won():
                break
        place = len(view.waste), view.recycles_left
        visits[place] = visits.get(place, 0) + 1
        if visits[place] == LOSING_VISIT:
            break
        if stop and stop():
            return False
        if not view.legal_moves() or not _play_one_move(player, view, board):
            break
    return True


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
