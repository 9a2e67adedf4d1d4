"""The built-in players: by name for whole games, as callables for single moves, and the expert's advice."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from time import process_time
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.moves import DRAW, Move
from klondike.model.rules import Rules
from klondike.model.verdict import LOST, WON, Outcomes
from klondike.model.view import View
from klondike.players.names import PLAYERS_VERSION, SUPPORTED_RULES, check_name, check_player
from klondike.players.protocol import require_flag
from klondike.players.ranking import Ranking

if TYPE_CHECKING:
    from klondike.players.engine import Engine
    from klondike.players.expert.adviser import Adviser


def new_engine(name: str, rules: Rules, best_score: bool) -> "Engine":
    """The compiled player of this name."""
    if name == "expert":
        return new_adviser(rules, best_score)
    check_player(name, rules)
    from klondike.players.engine import Greedy

    return Greedy(name, rules, best_score)


def new_adviser(rules: Rules, best_score: bool, *, is_brisk: bool = False) -> "Adviser":
    """The expert for these rules. A brisk one decides for a person who is waiting, and looks less far ahead.

    Each engine is imported only when it is wanted.
    """
    check_player("expert", rules)
    if rules.passes is None:
        from klondike.players.expert.engine import BRISK, PLAYING, Expert

        return Expert(rules, best_score, BRISK if is_brisk else PLAYING)
    from klondike.players.expert.pass_limit.engine import PassLimitExpert

    return PassLimitExpert(rules, best_score)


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
        self._engine.play_out(game := board.without_history())
        return game.history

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


def advise(board: Board, *, best_score: bool = False, stop: Callable[[], bool] | None = None) -> Ranking:
    """The expert's part of ``klondike.advise``: the ways to go on from ``board.view()``."""
    adviser = new_adviser(board.rules, bool(best_score))
    seen = Board.from_view(board.view())
    choices = [] if board.is_won() else adviser.advise(seen.copy(), stop)
    seen.name = board.name
    return Ranking(choices, seen, bool(best_score))


class BuiltInPlayer:
    """Handed every view of a game, it plays the game that its ``name`` does in a batch.

    It decides on several moves at a time, such as three draws and then the waste's card. It keeps to them for
    as long as they are played, and decides anew in any other position. Use one per thread.
    """

    version = PLAYERS_VERSION

    def __init__(self, name: str, best_score: bool = False) -> None:
        check_name(name)
        require_flag("best_score", best_score)
        self.name, self.best_score = name, bool(best_score)
        self._engines: dict[Rules, Engine] = {}
        self._plan: list[tuple[View, Move]] = []

    def __call__(self, view: View) -> Move | None:
        if not isinstance(view, View):
            raise KlondikeError(f"a player takes a View, such as board.view(), not {type(view).__name__}")
        move = self._planned(view)
        if move is None:
            self._plan = self._new_plan(view)
            move = self._planned(view)
        return move

    def __repr__(self) -> str:
        goal = " for cards home" if self.best_score else ""
        return f"<built-in player {self.name}{goal}, version {self.version}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return BuiltInPlayer, (self.name, self.best_score)

    def supports(self, rules: Rules) -> bool:
        return rules in self._engines or not SUPPORTED_RULES[self.name.partition("-")[0]].unsupported(rules)

    def play_out(self, board: Board) -> None:
        """Push a whole game on ``board``. The compiled dealer shows the cards, in place of views."""
        self._engine_for(board.rules).play_out(board)

    def _engine_for(self, rules: Rules) -> "Engine":
        if rules not in self._engines:
            self._engines[rules] = new_engine(self.name, rules, self.best_score)
        return self._engines[rules]

    def _planned(self, view: View) -> Move | None:
        return next((move for expected, move in self._plan if expected == view), None)

    def _new_plan(self, view: View) -> list[tuple[View, Move]]:
        engine = self._engine_for(view.rules)
        if view.rules.passes is None and None in view.stock:
            return [(view, DRAW)]  # these players count on a free look through the stock
        board = Board.from_view(view)
        moves = engine.decide(board)
        plan = [(replace(view), move) for move in moves[:1]]
        for played, move in pairwise(moves):
            board.push(played)
            plan.append((board.view(), move))
        return plan


def player(name: str, *, best_score: bool = False) -> BuiltInPlayer:
    """The built-in player ``random``, ``tips``, ``tips-N`` or ``expert``, as a function of a view.

    It aims at a win or, with ``best_score``, at cards home.
    """
    return BuiltInPlayer(name, best_score)
