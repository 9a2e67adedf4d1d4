"""Runs the kernel in slices, and between slices keeps time, grows its arrays and sees Ctrl-C."""

import time
from collections.abc import Callable, Collection
from typing import cast

import numpy as np

from klondike.bitboards.card_sets import ALL_CARDS, set_of
from klondike.jit.records import Bytes, Records, Words, as_array, dtype_of, new_records
from klondike.model.board import Board
from klondike.model.cards import CODES, Card
from klondike.model.limits import Limits, Stop
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.model.verdict import LIMITS, UNDECIDED, WON, Outcomes
from klondike.search import backward, translation, workspace
from klondike.search.kernels import deal_loop
from klondike.search.kernels.codes import FINISHED, PAUSED, STACK_FULL, Code
from klondike.search.kernels.records import Answer, Start
from klondike.search.tuning import NEVER, Tuning, can_search_backward

_NO_STARTS = new_records(Start, 0)
_FIRST_WIDTH = 20  # of the backward search


class Driver:
    """Owns one workspace. Making one compiles the kernel, or loads it, which counts toward no limit."""

    def __init__(self, rules: Rules, limits: Limits, tuning: Tuning) -> None:
        self.limits, self._first_turn = limits, tuning.backward_after
        self._slice_positions = min(tuning.slice_positions, self._first_turn)  # so that no deal passes it
        self.work = workspace.new_workspace(rules, limits, tuning)
        self._bound = self.work, deal_loop.decide_decks.bind(self.work)
        self._won_sweep: backward.Sweep | None = None  # if that is what won the latest deal
        self.run_decks(np.empty((0, 52), np.uint8), None)
        if self._first_turn != NEVER:
            if not can_search_backward(rules):
                raise ValueError(f"the backward search is not argued for {rules}")
            backward.load_kernel(self.work)

    def set_limits(self, limits: Limits) -> None:
        """Of time and positions. The memory stays as it was."""
        self.limits, self.work.state[0].max_nodes = limits, limits.max_nodes or NEVER

    def rest(self) -> None:
        """Give back the memory that a hard deal took."""
        self.work, self._won_sweep = workspace.at_rest(self.work), None
        self._kernel()  # lets go of the old arrays

    def run_decks(self, decks: Bytes, stop: Stop | None, *, maximises: bool = False) -> Outcomes:
        """Search fresh deals. After a stop, only those finished are returned."""
        state = self.work.state[0]
        state.start_home = state.start_cursor = 0
        self._ask(maximises)
        self._run(decks, stop)
        return self._outcomes(state.deal_index)

    def run_layouts(self, board: Board, layouts: Bytes, stop: Stop | None) -> Outcomes:
        """Search ``board`` with each row of card codes in place of its sorted stand-ins."""
        state = self.work.state[0]
        deck = translation.pack(board, state)
        decks = np.tile(deck, (len(layouts), 1))
        decks[:, [deck.tobytes().index(CODES[card]) for card in sorted(board.unknown)]] = layouts
        self._ask()
        self._run(decks, stop)
        return self._outcomes(state.deal_index)

    def run_starts(
        self, decks: Bytes, starts: Words, stop: Stop | None, *, maximises: bool = False
    ) -> Outcomes:
        """Search positions, each a row with the fields of ``Start``. A stop leaves the rest undecided."""
        state = self.work.state[0]
        self._ask(maximises)
        self._run(decks, stop, cast(Records[Start], starts.view(dtype_of(Start))[:, 0]))
        as_array(self._answers)["verdict"][state.deal_index :] = UNDECIDED
        return self._outcomes(len(starts))

    def run_moves(self, board: Board, moves: list[Move], stop: Stop | None) -> list[int]:
        """The verdict code after each of ``moves``. ``board`` comes first: if it is lost, they all are."""
        deck = translation.pack(board, self.work.state[0])
        outcomes = self.run_starts(deck[np.newaxis], translation.starts_after(board, moves), stop)
        return outcomes.verdicts[1:].tolist()

    def run_board(
        self,
        board: Board,
        stop: Stop | None,
        *,
        maximises: bool = False,
        cards: Collection[Card] = (),
        aside: frozenset[Card] = frozenset(),
    ) -> tuple[Answer, str | None]:
        """Search for a win, or for a way to get one of ``cards`` off its pile. Name what cut that short."""
        state = self.work.state[0]
        self._ask(maximises, set_of(cards), set_of(aside))
        self._run(translation.pack(board, state, aside)[np.newaxis], stop)
        answer = self._answers[0]
        if not state.deal_index:
            answer.seconds = self._elapsed()
        return answer, LIMITS[answer.limit] if state.deal_index else "stop"

    def line_found(self, board: Board) -> translation.FoundLine:
        """The line that the last search found from ``board``, which must not change afterwards."""
        if self._won_sweep:
            return translation.FoundLine(board, as_array(self._won_sweep.line()).tobytes(), ALL_CARDS)
        state = self.work.state[0]
        steps = as_array(self.work.line)[: state.line_length].tobytes()
        return translation.FoundLine(board, steps, int(state.line_home))

    def _ask(self, maximises: bool = False, goal_cards: int = 0, aside: int = 0) -> None:
        state = self.work.state[0]
        state.maximises, state.goal_cards, self.work.deal[0].aside = maximises, goal_cards, aside

    def _outcomes(self, count: int) -> Outcomes:
        done = as_array(self._answers)[:count]
        names = ("verdict", "limit", "home", "home_bound")[: 4 if self.work.state[0].maximises else 2]
        verdicts, limits, *scores = [done[name].astype(np.int8) for name in names]
        return Outcomes(verdicts, done["nodes"].copy(), done["seconds"].copy(), limits, *scores)

    def _run(self, decks: Bytes, stop: Stop | None, starts: Records[Start] = _NO_STARTS) -> None:
        self._answers = new_records(Answer, len(starts) or len(decks))
        state = self.work.state[0]
        state.deal_index, state.under_way, state.keeps_table = 0, False, False
        self._won_sweep = None
        seeks_win = not (state.maximises or state.goal_cards or self.work.deal[0].aside)
        turns = turns_of_deal = turn_at = -1  # the backward search's
        while True:
            if not (state.under_way or state.keeps_table) and state.deal_index < len(self._answers):
                self.work = workspace.at_rest(self.work)
            budget = self._slice_positions
            if state.under_way:
                budget = min(budget, turn_at - int(state.nodes))
            outcome = self._kernel()(decks, starts, self._answers, budget)
            if outcome == FINISHED or (stop and stop()):
                return
            if not state.under_way:
                continue
            if turns_of_deal != state.deal_index:
                turns, turns_of_deal, self._won_sweep = 0, state.deal_index, None
                turn_at = self._first_turn if seeks_win else NEVER
            limit = self._grow_or_name_limit(outcome, stop)
            if not limit and state.nodes == turn_at:
                # Neither search is the quicker on every deal, so they take ever longer turns.
                limit = self._sweep_back(_FIRST_WIDTH * 3**turns, stop)
                turns += 1
                turn_at = int(state.nodes) + self._first_turn * 2**turns
            if limit == "stop":
                return
            answer = self._answers[state.deal_index]
            if limit or (seeks_win and answer.verdict != UNDECIDED):
                answer.seconds, answer.limit = self._elapsed(), LIMITS.index(limit)
                state.deal_index, state.under_way = state.deal_index + 1, False

    def _sweep_back(self, width: int, stop: Stop | None) -> str | None:
        """Search the paused deal backward. Name any limit that ends the deal."""
        state = self.work.state[0]
        spare = (
            (self.limits.memory << 20) - workspace.table_bytes(self.work) - workspace.stack_bytes(self.work)
        )
        answer, sweep = self._answers[state.deal_index], backward.Sweep(self.work, width)
        try:
            for _ in sweep.run(spare):
                answer.nodes = state.nodes
                if limit := self._interruption(stop):
                    return limit
        except MemoryError:
            return "system_memory"
        answer.verdict, self._won_sweep = sweep.verdict, sweep if sweep.verdict == WON else None
        return None

    def _kernel(self) -> Callable[..., Code]:
        """Bound to the workspace, which makes a call quicker."""
        if self._bound[0] is not self.work:
            self._bound = self.work, deal_loop.decide_decks.bind(self.work)
        return self._bound[1]

    def _grow_or_name_limit(self, outcome: Code, stop: Stop | None) -> str | None:
        """Let the paused deal go on, or name the limit that ends it."""
        limit = None
        try:
            if outcome != PAUSED:
                limit = self._grow_stacks() if outcome == STACK_FULL else self._grow_table(stop)
        except MemoryError:
            return "system_memory"
        return limit or ("timeout" if self._is_late() else None)

    def _grow_stacks(self) -> str | None:
        if 2 * workspace.stack_bytes(self.work) + workspace.table_bytes(self.work) > self.limits.memory << 20:
            return "memory"
        self.work = workspace.with_larger_stacks(self.work)
        return None

    def _grow_table(self, stop: Stop | None) -> str | None:
        state = self.work.state[0]
        if state.room >= state.max_entries:
            return "memory"
        larger = self.work
        for larger in workspace.grow_table(self.work):  # noqa: B007
            if limit := self._interruption(stop):
                return limit
        self.work = larger
        return None

    def _interruption(self, stop: Stop | None) -> str | None:
        return "timeout" if self._is_late() else "stop" if stop and stop() else None

    def _elapsed(self) -> float:
        return (time.perf_counter_ns() - int(self.work.state[0].started_at)) * 1e-9

    def _is_late(self) -> bool:
        return self.limits.timeout is not None and self._elapsed() > self.limits.timeout
