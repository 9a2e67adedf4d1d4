"""A fair player, by name."""

from collections.abc import Callable
from time import process_time
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from klondike.board import Board
from klondike.errors import KlondikeError
from klondike.moves import Move
from klondike.players.names import check_player, tips_followed
from klondike.rules import Rules
from klondike.verdict import Outcomes

if TYPE_CHECKING:
    from klondike.players.kernels.games import Deals

_QUICK_GAMES_BETWEEN_STOPS = 512


class Player:
    """``random``, ``tips``, ``tips-N`` or ``expert``. Making one loads its kernels; use one a thread."""

    def __init__(self, name: str, rules: Rules) -> None:
        check_player(name, rules)
        from klondike.players import minds, packing
        from klondike.players.kernels import games

        self.name, self.rules = name, rules
        self._table = games.Table(
            rules.draw, rules.worry_back, minds.new_card_table(), np.empty(games.MOST_MOVES, np.int64)
        )
        if name == "expert":
            mind = minds.new_mind(minds.shipped_weights(rules.draw), minds.playing_effort(rules.draw))
            self._kernel: Callable[..., int] = games.play_as_expert
            self._strategy: object = mind
            self._games_between_stops = 1
        else:
            self._kernel = games.play_by_habit
            self._strategy = games.RANDOM if name == "random" else sum(1 << n for n in tips_followed(name))
            self._games_between_stops = _QUICK_GAMES_BETWEEN_STOPS
        self._play(packing.deals_of_decks(np.zeros((0, 52), np.uint8)))  # so that no game is charged for it

    def play_decks(self, decks: NDArray[np.uint8], stop: Callable[[], bool] | None = None) -> Outcomes:
        """Play rows of ``Numbering.decks``. If ``stop()`` comes true, only the finished games are returned.

        Games that take microseconds are timed together, and share the time evenly.
        """
        from klondike.players.packing import deals_of_decks

        verdicts, nodes = np.zeros(len(decks), np.int8), np.zeros(len(decks), np.int64)
        seconds = np.zeros(len(decks))
        done = 0
        while done < len(decks) and not (stop and stop()):
            part = slice(done, min(done + self._games_between_stops, len(decks)))
            started = process_time()
            verdicts[part], nodes[part], _ = self._play(deals_of_decks(decks[part]))
            seconds[part] = (process_time() - started) / (part.stop - done)
            done = part.stop
        return Outcomes(verdicts[:done], nodes[:done], seconds[:done])

    def play(self, board: Board) -> list[Move]:
        """The moves of a game from ``board``, to the win or until the player gives up, replayed."""
        from klondike.players.packing import deals_of_board, real_moves

        if board.rules != self.rules:
            raise KlondikeError(f"this player plays {self.rules}; the board has {board.rules}")
        _, _, count = self._play(deals_of_board(board))
        return real_moves(board, self._table.moves[:count].tolist())

    def _play(self, deals: "Deals") -> tuple[NDArray[np.int8], NDArray[np.int64], int]:
        """Each game's verdict and positions, and the number of moves in the last."""
        verdicts, nodes = np.zeros(len(deals.views), np.int8), np.zeros(len(deals.views), np.int64)
        return verdicts, nodes, self._kernel(deals, self._table, self._strategy, verdicts, nodes)
