"""The Python side of the expert: its memory, its settings, and its advice."""

import random
from collections.abc import Callable

from klondike.bitboards.card_sets import bit_index
from klondike.jit.records import new_record
from klondike.model.board import Board
from klondike.model.moves import COLUMN_INDEX, FOUNDATION, Move
from klondike.model.rules import Rules
from klondike.players.advice import Advice
from klondike.players.calibration import corrected, unlimited_mean_home
from klondike.players.expert.adviser import Adviser
from klondike.players.expert.lines import MOST_HOME, WIN
from klondike.players.expert.lookahead import (
    MAX_EXPANSIONS,
    NO_NODE,
    Effort,
    Tree,
    think,
)
from klondike.players.kernels.position import NO_CARD, PILE_BITS, SeenPosition, unseen_cards
from klondike.players.packing import draws_to, real_moves, undrawn_in

PLAYING = Effort(
    breadth=1024,
    near_breadth=384,
    inner_breadth=128,
    inner_steps=4096,
    expansions=MAX_EXPANSIONS,
    min_urgency=1.5e-3,
    doubt=0.1,
    only_to_choose=True,
)
BRISK = PLAYING._replace(expansions=64, min_urgency=2e-2)
_ADVISING = PLAYING._replace(expansions=16, min_urgency=0.0, only_to_choose=False)  # between two stops
_ADVISING_ROUNDS = 16
_STOCK_ORDERS_TRIED = 48
_APPRAISING_EXPANSIONS = 64


class Expert(Adviser):
    """For cards home it plays for the win, which is worth far more, and then makes the most of a loss."""

    def __init__(self, rules: Rules, best_score: bool, effort: Effort) -> None:
        super().__init__(rules, best_score)
        self._tree, self._effort = new_record(Tree), effort
        self._think = think.bind(*self._memory, self._tree)

    def advise(self, board: Board, stop: Callable[[], bool] | None) -> list[Advice]:
        if undrawn_in(board):
            return [self._look_through_stock(board)]
        self._take_in(board)
        if self._think_afresh(_ADVISING._replace(expansions=0)) < 0:
            line, chance = self._finish()
            return [self._as_advice(board, real_moves(board, line), chance)] if line else []
        for _ in range(_ADVISING_ROUNDS):
            if stop and stop():
                break
            self._think(_ADVISING)
        chances = self._tree.chances[: self._tree.way_count].tolist()
        return [
            self._as_advice(board, real_moves(board, self._follow(way)), chance)
            for way, chance in enumerate(chances)
        ]

    def appraise(self, board: Board, last: Move, thorough: bool = False) -> tuple[float, float]:
        """``thorough`` changes nothing."""
        tree = self._tree
        self._take_in(board)
        # The tree is given this line as its only way. The first expansion replaces the chance.
        tree.positions[0] = _about_to_turn(self._position(), last)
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
            self._take_in(seen)
            way = self._think_afresh(_ADVISING._replace(expansions=4))
            chances.append(float(self._tree.chances[way]) if way >= 0 else self._finish()[1])
        return self._as_advice(board, draws_to(board, places[-1]), sum(chances) / len(chances))

    def _as_advice(self, board: Board, moves: list[Move], chance: float) -> Advice:
        later = board.copy()
        for move in moves:
            later.push(move)
        if not (later.unnamed() or later.unknown.intersection(later.stock)):  # the end of the game
            return Advice(moves, chance, float(sum(later.foundations.values())))
        return Advice(moves, *corrected(chance, unlimited_mean_home(chance, board), self.rules))

    def _choose_line(self) -> list[int]:
        way = self._think_afresh(self._effort)
        return self._follow(way) if way >= 0 else self._finish()[0]

    def _think_afresh(self, effort: Effort) -> int:
        self._tree.size = 0
        return self._think(effort)

    def _finish(self) -> tuple[list[int], float]:
        """The moves that end a game in which no way is left, and their chance."""
        if not unseen_cards(self._position()) and (line := self._follow(WIN)):
            return line, 1.0
        return self._follow(MOST_HOME) if self.setting.best_score else [], 0.0


def _about_to_turn(position: SeenPosition, move: Move) -> SeenPosition:
    """The position once ``move`` has taken a card off face-down ones."""
    assert move.card and move.source
    card = 1 << bit_index(move.card)
    if move.target == FOUNDATION:
        position = position._replace(home=position.home | card, face_up=position.face_up & ~card)
    piles = position.piles | (NO_CARD << (PILE_BITS * COLUMN_INDEX[move.source]))
    return position._replace(pinned=position.pinned & ~card, piles=piles)
