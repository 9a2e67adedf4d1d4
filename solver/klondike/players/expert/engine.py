"""The Python side of the expert: its memory, its settings, and its advice."""

import random
from collections.abc import Callable

import numpy as np

from klondike.bitboards.card_sets import bit_index
from klondike.jit.records import Records, new_record, new_records
from klondike.model.board import Board
from klondike.model.moves import COLUMN_INDEX, FOUNDATION, Move
from klondike.model.rules import Rules
from klondike.players.advice import Advice
from klondike.players.calibration import corrected, unlimited_mean_home
from klondike.players.engine import Adviser
from klondike.players.expert.games import MAX_MOVES, play_games
from klondike.players.expert.lookahead import (
    MAX_EXPANSIONS,
    NO_NODE,
    Effort,
    Tree,
    follow_finish,
    follow_way,
    think,
)
from klondike.players.expert.network import new_layers
from klondike.players.expert.ways import Walk
from klondike.players.expert.weight_files import shipped_weights
from klondike.players.kernels.dealer import Dealer
from klondike.players.kernels.position import NO_CARD, PILE_BITS, SeenPosition
from klondike.players.names import network_for
from klondike.players.packing import draws_to, real_moves, undrawn_in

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
_STOCK_ORDERS_TRIED = 48
_APPRAISING_EXPANSIONS = 64


class Expert(Adviser):
    """For cards home it plays for the win, which is worth far more, and then makes the most of a loss."""

    def __init__(self, rules: Rules, best_score: bool) -> None:
        super().__init__(rules, best_score)
        self._tree, self._walks, self._layers = new_record(Tree), new_records(Walk, 2), new_layers()
        self._weights = shipped_weights(network_for(rules))
        self._effort = _FREE_STOCK if rules.draw == 1 else _ORDERED_STOCK
        self._moves = np.empty(MAX_MOVES, np.int64)

    def play_deals(self, deals: Records[Dealer]) -> list[int]:
        memory = (self._tree, self.setting, self._walks, self._layers)
        return self._moves[: play_games(deals, *memory, self._weights, self._effort, self._moves)].tolist()

    def decide(self, board: Board) -> list[Move]:
        self._start(board)
        way = self._think(self._effort)
        return real_moves(board, self._follow(way) if way >= 0 else self._finish())

    def advise(self, board: Board, stop: Callable[[], bool] | None) -> list[Advice]:
        if undrawn_in(board):
            return [self._look_through_stock(board)]
        tree = self._tree
        self._start(board)
        self._think(_ADVISING._replace(expansions=0))
        for _ in range(MAX_EXPANSIONS // _ADVISING.expansions if tree.size else 0):
            if stop and stop():
                break
            self._think(_ADVISING)
        ways = [
            (self._follow(way), chance) for way, chance in enumerate(tree.chances[: tree.way_count].tolist())
        ]
        lines = [(line, chance) for line, chance in ways or [(self._finish(), 0.0)] if line]
        return [self._as_advice(board, real_moves(board, line), chance) for line, chance in lines]

    def appraise(self, board: Board, last: Move, thorough: bool = False) -> tuple[float, float]:
        """``thorough`` changes nothing."""
        tree = self._tree
        self._start(board)
        # The tree is given this line as its only way. The first expansion replaces the chance.
        tree.positions[0] = _about_to_turn(SeenPosition(*tree.root.tolist()), last)
        tree.parent[0] = tree.first_child[0] = NO_NODE
        tree.chances[0] = tree.urgencies[0] = 0.5
        tree.size = tree.way_count = 1
        self._think(_ADVISING._replace(expansions=_APPRAISING_EXPANSIONS))
        chance = float(tree.chances[0])
        return corrected(chance, unlimited_mean_home(chance, board), self.rules)

    def _look_through_stock(self, board: Board) -> Advice:
        """Drawing is free, so see the stock first. The chance is a mean over orders it may have."""
        shuffler, chances = random.Random(0), []
        places = [place for place, card in enumerate(board.stock) if card in board.unknown]
        for _ in range(_STOCK_ORDERS_TRIED):
            seen = board.copy()
            for place, card in zip(places, shuffler.sample(sorted(board.unknown), len(places)), strict=True):
                seen.reveal(card, seen.stock[place])
            for move in draws_to(board, places[0]):
                seen.push(move)
            self._start(seen)
            way = self._think(_ADVISING._replace(expansions=4))
            chances.append(float(self._tree.chances[way]) if way >= 0 else 0.0)
        return self._as_advice(board, draws_to(board, places[-1]), sum(chances) / len(chances))

    def _as_advice(self, board: Board, moves: list[Move], chance: float) -> Advice:
        later = board.copy()
        for move in moves:
            later.push(move)
        if not (later.unnamed() or later.unknown.intersection(later.stock)):  # the end of the game
            return Advice(moves, chance, float(sum(later.foundations.values())))
        return Advice(moves, *corrected(chance, unlimited_mean_home(chance, board), self.rules))

    def _start(self, board: Board) -> None:
        self._tree.root[:], self._tree.size = self.take_in(board), 0

    def _finish(self) -> list[int]:
        """The moves that end a game in which no way is left."""
        count = follow_finish(self._tree, self.setting, self._walks) if self.setting.best_score else 0
        return self._tree.line[:count].tolist()

    def _think(self, effort: Effort) -> int:
        return think(self._tree, self.setting, self._walks, self._layers, self._weights, effort)

    def _follow(self, way: int) -> list[int]:
        return self._tree.line[: follow_way(self._tree, self.setting, self._walks, way)].tolist()


def _about_to_turn(position: SeenPosition, move: Move) -> SeenPosition:
    """The position once ``move`` has taken a card off face-down ones."""
    assert move.card and move.source
    card = 1 << bit_index(move.card)
    if move.target == FOUNDATION:
        position = position._replace(home=position.home | card, face_up=position.face_up & ~card)
    piles = position.piles | (NO_CARD << (PILE_BITS * COLUMN_INDEX[move.source]))
    return position._replace(pinned=position.pinned & ~card, piles=piles)
