"""What the experts with and without a pass limit share: their memory, and how they play a game."""

import abc
from collections.abc import Callable

import numpy as np

from klondike.bitboards.card_sets import ALL_CARDS
from klondike.jit.records import Records, as_array, new_record, new_records
from klondike.model.board import Board
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.players.advice import Advice
from klondike.players.engine import Engine
from klondike.players.expert.lines import MOST_HOME, follow, play_line
from klondike.players.expert.network import new_layers
from klondike.players.expert.ways import MAX_LINE, OUTER, SPARE, Walk
from klondike.players.expert.weight_files import shipped_weights
from klondike.players.kernels.dealer import Dealer
from klondike.players.kernels.position import POSITION_WORDS, SeenPosition, set_order
from klondike.players.names import network_for
from klondike.players.packing import order_of, position_of, real_moves, undrawn_in


class Adviser(Engine):
    """An engine that can also rank the choices in a position. It thinks about ``_root``, and sees no deal."""

    def __init__(self, rules: Rules, best_score: bool) -> None:
        super().__init__(rules, best_score)
        self._root, self._line = np.zeros(POSITION_WORDS, np.int64), np.empty(MAX_LINE, np.int64)
        self._walks, weights = new_records(Walk, SPARE + 1), shipped_weights(network_for(rules))
        self._memory = (self._root, self.setting, self._walks, new_layers(), weights)
        self._play_line = play_line.bind(self._root, self.setting, self._line)

    @abc.abstractmethod
    def advise(self, board: Board, stop: Callable[[], bool] | None) -> list[Advice]:
        """The choices, in no order. Assumes that the game is not won."""

    @abc.abstractmethod
    def appraise(self, board: Board, last: Move, thorough: bool = False) -> tuple[float, float]:
        """The chance and the mean cards home of any line that has reached ``board``, and ends with ``last``.

        Each line gets the same lookahead, so two can be compared. Assumes that ``last`` shows a card, and
        with unlimited passes that the stock has been seen.
        """

    @abc.abstractmethod
    def _choose_line(self) -> list[int]:
        """Think afresh, and ``_follow`` the best choice."""

    def load(self) -> None:
        """Each kernel runs once, on a won game."""
        self._root[:] = SeenPosition(ALL_CARDS, 0, 0, 0, 0, 0, 0)
        self._choose_line()
        self._play_line(len(self._follow(MOST_HOME)), new_record(Dealer))

    def decide(self, board: Board) -> list[Move]:
        self._take_in(board)
        return real_moves(board, self._choose_line())

    def play_deals(self, deals: Records[Dealer]) -> list[int]:
        """The walks' steps count as nodes."""
        moves: list[int] = []
        nodes = as_array(self._walks)["nodes"]
        for deal in map(deals.__getitem__, range(len(deals))):
            self._root[:], nodes[:], moves = deal.start, 0, []
            set_order(self.setting, deal.order, deal.undrawn)
            while line := self._choose_line():
                self._play_line(len(line), deal)
                moves += line
            deal.home_count, deal.nodes = self._position().home.bit_count(), int(nodes.sum())
        return moves

    def _take_in(self, board: Board) -> None:
        """Only what may be known of ``board``."""
        set_order(self.setting, order_of(board), undrawn_in(board))
        self._root[:] = position_of(board)

    def _position(self) -> SeenPosition:
        return SeenPosition(*self._root.tolist())

    def _follow(self, way: int) -> list[int]:
        """The moves of a way, or of ``MOST_HOME`` or ``WIN``. They stay in ``_line``."""
        walk = self._walks[OUTER if way >= 0 else SPARE]
        return self._line[: follow(self._root, self.setting, walk, way, self._line)].tolist()
