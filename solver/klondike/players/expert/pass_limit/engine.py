"""The Python side of the expert under a pass limit: its memory, its settings, and its advice."""

import math
from collections.abc import Callable

from klondike.bitboards.card_sets import bit_index
from klondike.jit.records import new_record, new_records
from klondike.model.board import Board
from klondike.model.moves import FOUNDATION, Move
from klondike.model.rules import Rules
from klondike.players.advice import Advice
from klondike.players.calibration import corrected
from klondike.players.expert.adviser import Adviser
from klondike.players.expert.lines import MOST_HOME
from klondike.players.expert.pass_limit.choices import DECK_SIZE, Choices
from klondike.players.expert.pass_limit.lookahead import (
    Deliberation,
    RolloutEffort,
    think,
)
from klondike.players.expert.ways import INNER, MAX_STEPS, OUTER
from klondike.players.kernels.dealer import Dealer
from klondike.players.kernels.position import DRAW, TO_HOME
from klondike.players.packing import real_moves

_PLAYING = RolloutEffort(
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
_MIN_ROLLOUTS = 256
_THOROUGH_ROLLOUTS = 512
_THOROUGH_DEPTH = 32  # decisions: to the end of most games


class PassLimitExpert(Adviser):
    def __init__(self, rules: Rules, best_score: bool) -> None:
        super().__init__(rules, best_score)
        self._decision, self._choices = new_record(Deliberation), new_records(Choices, INNER + 1)
        self._think = think.bind(*self._memory, self._decision, self._choices, new_record(Dealer))

    def advise(self, board: Board, stop: Callable[[], bool] | None) -> list[Advice]:
        self._take_in(board)
        self._decision.is_listed, choices = False, self._choices[OUTER]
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
            if moves := real_moves(board, self._follow_choice(choice)):
                advice.append(Advice(moves, chance, home))
        return advice

    def appraise(self, board: Board, last: Move, thorough: bool = False) -> tuple[float, float]:
        """All lines from one position meet the same imagined deals.

        Short rollouts keep much of the network's error. ``thorough`` ones play on, at six times the cost.
        """
        decision, choices, walk = self._decision, self._choices[OUTER], self._walks[OUTER]
        self._take_in(board)
        walk.positions[0], walk.last_step[0], walk.last_move[0] = self._root, 0, _kernel_move(last)
        choices.way_count = choices.count = decision.is_rival[0] = 1
        choices.chances[0] = choices.homes[0] = 0.0
        decision.is_listed, decision.rollouts, decision.work = True, 0, 0
        unseen = len(board.unknown)
        depth = _THOROUGH_DEPTH if thorough else _ADVISING.depth
        effort = _ADVISING._replace(depth=depth, prior=0.0)
        rounds = math.ceil((_THOROUGH_ROLLOUTS if thorough else _MIN_ROLLOUTS) / unseen)
        for _ in range(unseen * rounds):  # a rollout a call
            self._think(effort._replace(work=int(decision.work) + 1))
        return corrected(float(choices.chances[0]), float(choices.homes[0]), self.rules)

    def _choose_line(self) -> list[int]:
        self._decision.is_listed = False
        return self._follow_choice(self._think(_PLAYING))

    def _follow_choice(self, choice: int) -> list[int]:
        return self._follow(choice if choice < self._choices[OUTER].way_count else MOST_HOME)


def _kernel_move(move: Move) -> int:
    return bit_index(move.card) | (TO_HOME * (move.target == FOUNDATION)) if move.card else DRAW
