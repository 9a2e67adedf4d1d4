"""What every compiled player offers to Python, and the engine of the two simple ones."""

import abc

import numpy as np
from numpy.typing import NDArray

from klondike.board import Board
from klondike.compiled.records import Records, as_array, new_record
from klondike.compiled.stock import stride_of
from klondike.moves import Move
from klondike.players.kernels import greedy
from klondike.players.kernels.dealer import Deal
from klondike.players.kernels.position import Setting
from klondike.players.names import tips_followed
from klondike.players.packing import deals_of_boards, deals_of_decks, real_moves
from klondike.rules import Rules


class Engine(abc.ABC):
    """A compiled player under one set of rules, with the memory that it thinks in."""

    games_per_call: int  # as many as take a few milliseconds, or one

    def __init__(self, rules: Rules) -> None:
        self.setting = new_record(Setting)
        self.setting.draw, self.setting.stride = rules.draw, stride_of(rules.draw)
        self.setting.worry_back = rules.worry_back

    def load(self) -> None:
        """Compile the kernels, or read them from the cache, so that no game is charged for it."""
        self.play_deals(deals_of_boards([]))

    @abc.abstractmethod
    def play_deals(self, deals: Records[Deal]) -> list[int]:
        """Play each deal and fill in its result. Returns the kernel's moves of the last game."""

    def play_decks(self, decks: NDArray[np.uint8]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The cards home and the nodes of each game."""
        deals = deals_of_decks(decks)
        self.play_deals(deals)
        return as_array(deals)["home_count"], as_array(deals)["nodes"]

    def play(self, board: Board) -> list[Move]:
        return real_moves(board, self.play_deals(deals_of_boards([board])))


class Greedy(Engine):
    """``random``, ``tips`` or ``tips-N``."""

    games_per_call = 512

    def __init__(self, name: str, rules: Rules) -> None:
        super().__init__(rules)
        self._tips = greedy.RANDOM if name == "random" else sum(1 << tip for tip in tips_followed(name))
        self._moves = np.zeros(greedy.MAX_MOVES, np.int64)

    def play_deals(self, deals: Records[Deal]) -> list[int]:
        greedy.play_games(deals, self.setting, self._tips, self._moves)
        return self._moves[: deals[-1].nodes].tolist() if len(deals) else []
