"""The built-in players as callables, which a user's player can hand decisions to."""

from typing import TYPE_CHECKING, Any

from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.model.moves import DRAW, Move
from klondike.model.rules import Rules
from klondike.model.view import View
from klondike.players.by_name import new_engine
from klondike.players.names import PLAYERS_VERSION, check_name
from klondike.players.protocol import require_flag

if TYPE_CHECKING:
    from klondike.players.engine import Engine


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

    def _planned(self, view: View) -> Move | None:
        return next((move for expected, move in self._plan if expected == view), None)

    def _new_plan(self, view: View) -> list[tuple[View, Move]]:
        if view.rules not in self._engines:
            self._engines[view.rules] = new_engine(self.name, view.rules, self.best_score)
        if view.rules.passes is None and None in view.stock:
            return [(view, DRAW)]  # these players count on a free look through the stock
        board = Board.from_view(view)
        plan = []
        for move in self._engines[view.rules].decide(board):
            plan.append((board.view(), move))
            board.push(move)
        return plan


def player(name: str, *, best_score: bool = False) -> BuiltInPlayer:
    """The built-in player ``random``, ``tips``, ``tips-N`` or ``expert``, as a function of a view.

    It aims at a win or, with ``best_score``, at cards home.
    """
    return BuiltInPlayer(name, best_score)
