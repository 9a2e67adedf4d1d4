"""The built-in players by name, and the expert's advice."""

from collections.abc import Callable, Sequence
from time import process_time
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from klondike.errors import KlondikeError
from klondike.model.board import Board, require_board
from klondike.model.cards import DECK
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.model.verdict import LOST, WON, Outcomes
from klondike.players.advice import Advice
from klondike.players.names import check_player
from klondike.players.protocol import require_flag, require_stop

if TYPE_CHECKING:
    from klondike.players.engine import Adviser, Engine


def new_engine(name: str, rules: Rules, best_score: bool) -> "Engine":
    """The compiled player of this name. This is the players' one lazy boundary to numba."""
    check_player(name, rules)
    from klondike.players.engine import Greedy
    from klondike.players.expert.engine import Expert
    from klondike.players.expert.pass_limit.engine import PassLimitExpert

    if name != "expert":
        return Greedy(name, rules, best_score)
    return Expert(rules, best_score) if rules.passes is None else PassLimitExpert(rules, best_score)


class Player:
    """``random``, ``tips``, ``tips-N`` or ``expert``, aiming at a win or, with ``best_score``, at cards home.

    Making one loads its kernels. Use one per thread.
    """

    def __init__(self, name: str, rules: Rules, best_score: bool = False) -> None:
        self.name, self.rules = name, rules
        self._engine = new_engine(name, rules, best_score)
        self._engine.load()

    def play_decks(self, decks: NDArray[np.uint8], stop: Callable[[], bool] | None = None) -> Outcomes:
        """Play rows of ``Numbering.decks``. If ``stop()`` comes true, only the finished games are returned.

        Games that take microseconds are timed together, and share the time evenly.
        """
        return self._play_all(decks, stop)

    def play_boards(self, boards: Sequence[Board], stop: Callable[[], bool] | None = None) -> Outcomes:
        """As ``play_decks``, for games that may be in progress."""
        for board in boards:
            self._check(board)
        return self._play_all(boards, stop)

    def play(self, board: Board) -> list[Move]:
        """The moves of a game from ``board``, to the win or until the player gives up, replayed."""
        self._check(board)
        return self._engine.play(board)

    def _check(self, board: Board) -> None:
        board.require_known("a whole game")
        if board.rules != self.rules:
            raise KlondikeError(f"this player plays {self.rules}; the board has {board.rules}")

    def _play_all(
        self, games: NDArray[np.uint8] | Sequence[Board], stop: Callable[[], bool] | None
    ) -> Outcomes:
        home, nodes = np.zeros((2, len(games)), np.int64)
        seconds = np.zeros(len(games))
        done = 0
        while done < len(games) and not (stop and stop()):
            part = slice(done, min(done + self._engine.games_per_call, len(games)))
            started = process_time()
            home[part], nodes[part] = self._engine.play_all(games[part])
            seconds[part] = (process_time() - started) / (part.stop - done)
            done = part.stop
        verdicts = np.where(home == len(DECK), WON, LOST).astype(np.int8)
        return Outcomes(verdicts[:done], nodes[:done], seconds[:done], home=home[:done].astype(np.int8))


def advise(board: Board, *, best_score: bool = False, stop: Callable[[], bool] | None = None) -> list[Advice]:
    """The ways to go on from ``board``, best first, found without reading an unseen card.

    Best is the highest chance of winning or, with ``best_score``, the most cards home. The estimates assume
    that the unseen cards lie at random, and expert play without undo from there on. The list is empty if the
    game is won, or if nothing useful was found. If ``stop()`` comes true, the estimates so far are returned.
    """
    require_board(board, "advise")
    require_flag("best_score", best_score)
    require_stop(stop)
    adviser = cast("Adviser", new_engine("expert", board.rules, bool(best_score)))
    choices = [] if board.is_won() else adviser.advise(Board.from_view(board.view()), stop)
    if best_score:
        return sorted(choices, key=lambda choice: (choice.mean_home, choice.chance), reverse=True)
    return sorted(choices, key=lambda choice: (choice.chance, choice.mean_home), reverse=True)
