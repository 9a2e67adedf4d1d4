"""The Python side of the expert under a pass limit: its memory, its settings, and its advice."""

import math
from collections.abc import Callable

import numpy as np

from klondike.jit.records import Records, new_record, new_records
from klondike.model.board import Board
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.players.advice import Advice
from klondike.players.calibration import corrected
from klondike.players.engine import Adviser
from klondike.players.expert.games import MAX_MOVES
from klondike.players.expert.network import new_layers
from klondike.players.expert.pass_limit.choices import DECK_SIZE, Choices
from klondike.players.expert.pass_limit.games import play_games
from klondike.players.expert.pass_limit.lookahead import (
    INNER,
    OUTER,
    SPARE,
    Decision,
    Effort,
    follow_choice,
    think,
)
from klondike.players.expert.ways import MAX_STEPS, Walk
from klondike.players.expert.weight_files import shipped_weights
from klondike.players.kernels.dealer import Deal
from klondike.players.names import network_for
from klondike.players.packing import real_moves

_PLAYING = Effort(
    breadth=2048,
    max_steps=MAX_STEPS,
    inner_breadth=256,
    inner_steps=512,
    depth=2,
    work=24_000,
    rivals=4,
    margin=0.08,
    patience=16.0,
    prior=8.0,
    only_to_choose=True,
)
_ADVISING = _PLAYING._replace(depth=3, work=0, rivals=16, margin=math.inf, only_to_choose=False)
_ADVISING_WORK_PER_WAY = 200_000
_MAX_ADVISING_WORK = 1_600_000
_WORK_BETWEEN_STOPS = 50_000


class PassLimitExpert(Adviser):
    def __init__(self, rules: Rules, best_score: bool) -> None:
        super().__init__(rules, best_score)
        self._decision, self._choices = new_record(Decision), new_records(Choices, INNER + 1)
        self._memory = (self._decision, self.setting, new_records(Walk, SPARE + 1), self._choices)
        self._scratch = (new_record(Deal), new_layers(), shipped_weights(network_for(rules)))
        self._effort = _PLAYING
        self._moves = np.empty(MAX_MOVES, np.int64)

    def play_deals(self, deals: Records[Deal]) -> list[int]:
        count = play_games(deals, *self._memory, *self._scratch, self._effort, self._moves)
        return self._moves[:count].tolist()

    def decide(self, board: Board) -> list[Move]:
        self._start(board)
        return self._moves_of(board, self._think(self._effort))

    def advise(self, board: Board, stop: Callable[[], bool] | None) -> list[Advice]:
        self._start(board)
        choices = self._choices[OUTER]
        self._think(_ADVISING)
        enough = min(_ADVISING_WORK_PER_WAY * choices.way_count, _MAX_ADVISING_WORK)
        for work in range(_WORK_BETWEEN_STOPS, enough + 1, _WORK_BETWEEN_STOPS):
            if stop and stop():
                break
            self._think(_ADVISING._replace(work=work))
        advice = []
        for choice in range(choices.count):
            chance, home = float(choices.chances[choice]), float(choices.homes[choice])
            if choice < choices.way_count:
                chance, home = corrected(chance, home, self.rules)
            elif home < DECK_SIZE and not self.setting.best_score:
                continue  # giving up is no advice for a win
            if moves := self._moves_of(board, choice):
                advice.append(Advice(moves, chance, home))
        return advice

    def _start(self, board: Board) -> None:
        self._decision.root[:], self._decision.is_listed = self.take_in(board), False

    def _think(self, effort: Effort) -> int:
        return think(*self._memory, *self._scratch, effort)

    def _moves_of(self, board: Board, choice: int) -> list[Move]:
        count = follow_choice(*self._memory, self._effort, choice)
        return real_moves(board, self._decision.line[:count].tolist())
