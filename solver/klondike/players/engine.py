"""What every compiled player offers to Python, and the engine of the two simple ones."""

import abc
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from klondike.board import Board
from klondike.compiled.records import Records, Words, as_array, new_record
from klondike.compiled.stock import stride_of
from klondike.moves import COLUMNS, Move
from klondike.players.kernels import greedy
from klondike.players.kernels.dealer import Deal
from klondike.players.kernels.position import NO_MOVE, Setting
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

    @abc.abstractmethod
    def decide(self, board: Board) -> list[Move]:
        """The next few moves, of which only the last may show a card; none to resign."""

    def play_all(self, games: NDArray[np.uint8] | Sequence[Board]) -> tuple[Words, Words]:
        """The cards home and the nodes of a game from each deck or board."""
        deals = deals_of_decks(games) if isinstance(games, np.ndarray) else deals_of_boards(games)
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

    def decide(self, board: Board) -> list[Move]:
        root = board.root()
        deals = deals_of_boards([root, board])
        move = greedy.next_move(
            deals[0], deals[1], self.setting, self._tips, _count_decisions(root, board.history)
        )
        return [] if move == NO_MOVE else real_moves(board, [move])


def _count_decisions(root: Board, history: list[Move]) -> int:
    """The card moves that a kernel counts: all but the shifts of a run from one twin to the other."""
    pinned = {card for column in range(len(COLUMNS)) for card in root.pile(column)}
    count = 0
    for move in history:
        if move.card:
            count += move.card in pinned or not (move.source in COLUMNS and move.target in COLUMNS)
            pinned.discard(move.card)
    return count
