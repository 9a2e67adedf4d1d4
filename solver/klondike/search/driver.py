"""Runs the kernels in slices, and between slices keeps time, grows the table and sees Ctrl-C."""

import time

import numpy as np
from numpy.typing import NDArray

from klondike.board import Board
from klondike.limits import Limits, Stop
from klondike.moves import Move
from klondike.rules import Rules
from klondike.search import translation, workspace
from klondike.search.kernels import entry
from klondike.search.kernels.records import CROWDED, OVERFLOWED
from klondike.search.tuning import Tuning
from klondike.verdict import UNDECIDED, Outcomes

_POSITIONS_PER_SLICE = 20_000  # a few milliseconds


class Driver:
    """Owns one workspace. ``limit`` names what cut the last deal short."""

    def __init__(self, rules: Rules, limits: Limits, tuning: Tuning) -> None:
        self.limits = limits
        self.limit: str | None = None
        self.work = workspace.new_workspace(rules, limits, tuning)

    def run_board(self, board: Board, stop: Stop | None) -> Outcomes:
        return self.run(translation.pack(board, self.work.progress[0])[np.newaxis], stop)

    def winning_moves(self, board: Board) -> list[Move]:
        return translation.replay(board, self.winning_line())

    def run(self, decks: NDArray[np.uint8], stop: Stop | None) -> Outcomes:

        count = len(decks)
        verdicts, nodes, seconds = np.zeros(count, np.int8), np.zeros(count, np.int64), np.zeros(count)
        progress = self.work.progress[0]
        progress.deal_index, progress.under_way = 0, False
        while True:
            if not progress.under_way:
                self.work = workspace.at_rest(self.work)
            outcome = entry.decide_decks(self.work, decks, verdicts, nodes, seconds, _POSITIONS_PER_SLICE)
            if outcome == entry.FINISHED or (stop and stop()):
                break
            self.limit = self._make_way(outcome, stop) if progress.under_way else None
            if self.limit == "stop":
                break
            if self.limit:
                index = progress.deal_index
                verdicts[index], nodes[index], seconds[index] = UNDECIDED, progress.nodes, self._elapsed()
                progress.deal_index, progress.under_way = index + 1, False
        done = progress.deal_index
        return Outcomes(verdicts[:done], nodes[:done], seconds[:done])

    def _make_way(self, outcome: int, stop: Stop | None) -> str | None:
        """Let the paused deal go on, or name the limit that ends it."""

        progress = self.work.progress[0]
        if progress.nodes >= progress.max_nodes and not progress.rebuilding and outcome != CROWDED:
            return "max_nodes"
        if outcome == OVERFLOWED or (outcome == CROWDED and progress.room >= progress.max_entries):
            return "memory"
        if outcome == CROWDED:
            larger = self.work
            try:
                for larger in workspace.grow(self.work):  # noqa: B007
                    if self._is_late():
                        return "timeout"
                    if stop and stop():
                        return "stop"
            except MemoryError:
                return "memory"
            self.work = larger
        return "timeout" if self._is_late() else None

    def _elapsed(self) -> float:
        return (time.perf_counter_ns() - int(self.work.progress[0].started_at)) * 1e-9

    def _is_late(self) -> bool:
        return self.limits.timeout is not None and self._elapsed() > self.limits.timeout

    def winning_line(self) -> list[tuple[int, int]]:

        line = np.empty((0, 2), np.int64)
        while (rows := entry.trace_win(self.work, line)) > len(line):
            line = np.empty((rows, 2), np.int64)
        return [(move, home) for move, home in reversed(line.tolist())]
