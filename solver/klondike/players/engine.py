"""What every compiled player offers to Python, and the engine of the two simple ones."""

import abc
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from klondike.jit.records import Records, Words, as_array
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import COLUMN_INDEX, COLUMNS, Move
from klondike.model.rules import Rules
from klondike.players.kernels import greedy
from klondike.players.kernels.dealer import Dealer
from klondike.players.kernels.position import NO_MOVE
from klondike.players.names import tips_followed
from klondike.players.packing import (
    deals_of_boards,
    deals_of_decks,
    new_setting,
    push_line,
    real_moves,
)


class Engine(abc.ABC):
    """A compiled player under one set of rules, with the memory that it thinks in."""

    games_per_call = 1  # as many as take a few milliseconds, or one

    def __init__(self, rules: Rules, best_score: bool) -> None:
        self.rules, self.setting = rules, new_setting(rules, best_score)

    def load(self) -> None:
        """Compile the kernels, or read them from the cache, so that no game is charged for it."""
        self.play_deals(deals_of_boards([]))

    @abc.abstractmethod
    def play_deals(self, deals: Records[Dealer]) -> list[int]:
        """Play each deal and fill in its result. Returns the kernel's moves of the last game."""

    @abc.abstractmethod
    def decide(self, board: Board) -> list[Move]:
        """The next few moves, of which only the last may show a card; none to resign."""

    def play_all(self, games: NDArray[np.uint8] | Sequence[Board]) -> tuple[Words, Words]:
        """The cards home and the nodes of a game from each deck or board."""
        deals = (
            deals_of_decks(games, self.rules.passes)
            if isinstance(games, np.ndarray)
            else deals_of_boards(games)
        )
        self.play_deals(deals)
        return as_array(deals)["home_count"], as_array(deals)["nodes"]

    def play_out(self, board: Board) -> None:
        """Push a whole game on ``board``, which has no unknown card."""
        push_line(board, self.play_deals(deals_of_boards([board])))


class Greedy(Engine):
    """``random``, ``tips`` or ``tips-N``."""

    games_per_call = 512

    def __init__(self, name: str, rules: Rules, best_score: bool) -> None:
        super().__init__(rules, best_score)
        self._tips = greedy.RANDOM if name == "random" else sum(1 << tip for tip in tips_followed(name))
        self._moves = np.zeros(greedy.MAX_MOVES, np.int64)

    def play_deals(self, deals: Records[Dealer]) -> list[int]:
        greedy.play_games(deals, self.setting, self._tips, self._moves)
        return self._moves[: deals[-1].nodes].tolist() if len(deals) else []

    def decide(self, board: Board) -> list[Move]:
        root = board.root()
        deals = deals_of_boards([root, board])
        move = greedy.next_move(
            deals[0], deals[1], self.setting, self._tips, _count_decisions(root, board.history)
        )
        return [] if move == NO_MOVE else real_moves(board, [move])


def _count_decisions(root: Board, history: list[Move]) -> int:
    """The moves that a kernel counts: not a run's shift to its twin, nor a draw with unlimited passes."""
    pinned: set[Card] = set().union(*map(root.pile, range(len(COLUMNS))))
    card_moves = [move for move in history if move.card]
    count = len(history if root.rules.passes else card_moves)
    for _, card, source, target in card_moves:
        if card in pinned:
            pinned.remove(card)
        elif source in COLUMN_INDEX and target in COLUMN_INDEX:
            count -= 1
    return count
