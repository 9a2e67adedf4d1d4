"""The Python side of the expert: its memory, its settings, and its advice."""

from collections.abc import Callable

import numpy as np

from klondike.board import Board
from klondike.compiled.records import Records, new_record, new_records
from klondike.errors import KlondikeError
from klondike.moves import Move
from klondike.players.advice import Advice
from klondike.players.engine import Engine
from klondike.players.expert.games import MAX_MOVES, play_games
from klondike.players.expert.lookahead import MAX_EXPANSIONS, Effort, Tree, follow_way, think
from klondike.players.expert.network import new_layers
from klondike.players.expert.ways import Walk
from klondike.players.expert.weight_files import shipped_weights
from klondike.players.kernels.dealer import Deal
from klondike.players.kernels.position import set_order
from klondike.players.packing import order_of, position_of, real_moves
from klondike.rules import Rules

# Breadth after a turned card buys more than depth does, since most of the skill is in working the stock.
_ORDERED_STOCK = Effort(
    breadth=1024,
    inner_breadth=128,
    inner_steps=512,
    expansions=16,
    min_urgency=4e-4,
    doubt=0.05,
    only_to_choose=True,
)
_FREE_STOCK = _ORDERED_STOCK._replace(breadth=256, inner_breadth=32, expansions=6)
_ADVISING = _ORDERED_STOCK._replace(min_urgency=0.0, doubt=0.1, only_to_choose=False)


def weights_name(draw: int) -> str:
    """Draws 1 and 3 have a network each. The others share one, which is told the draw."""
    return f"draw-{draw}" if draw in (1, 3) else "other-draws"


class Expert(Engine):
    games_per_call = 1

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._tree, self._walks, self._layers = new_record(Tree), new_records(Walk, 2), new_layers()
        self._weights = shipped_weights(weights_name(rules.draw))
        self._effort = _FREE_STOCK if rules.draw == 1 else _ORDERED_STOCK
        self._moves = np.empty(MAX_MOVES, np.int64)

    def play_deals(self, deals: Records[Deal]) -> list[int]:
        memory = (self._tree, self.setting, self._walks, self._layers)
        return self._moves[: play_games(deals, *memory, self._weights, self._effort, self._moves)].tolist()

    def decide(self, board: Board) -> list[Move]:
        self._start(board)
        way = self._think(self._effort)
        return [] if way < 0 else real_moves(board, self._follow(way))

    def advise(self, board: Board, stop: Callable[[], bool] | None) -> list[Advice]:
        if board.is_won():
            return []
        tree = self._tree
        self._start(board)
        self._think(_ADVISING._replace(expansions=0))
        for _ in range(MAX_EXPANSIONS // _ADVISING.expansions if tree.size else 0):
            if stop and stop():
                break
            self._think(_ADVISING)
        advice = [
            Advice(real_moves(board, self._follow(way)), chance)
            for way, chance in enumerate(tree.chances[: tree.way_count].tolist())
        ]
        return sorted(advice, key=lambda way: -way.chance)

    def _start(self, board: Board) -> None:
        if not board.unknown.isdisjoint(board.stock):
            raise KlondikeError("the cards of the stock are needed; one pass through it shows them")
        self._tree.root[:], self._tree.size = position_of(board), 0
        set_order(self.setting, order_of(board))

    def _think(self, effort: Effort) -> int:
        return think(self._tree, self.setting, self._walks, self._layers, self._weights, effort)

    def _follow(self, way: int) -> list[int]:
        return self._tree.line[: follow_way(self._tree, self.setting, self._walks, way)].tolist()
