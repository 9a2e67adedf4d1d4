"""The Python face of the compiled search. numba is imported when a ``Solver`` is made, not before."""

import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.board import Board
from klondike.cards import DECK
from klondike.errors import KlondikeError
from klondike.limits import SEARCHES, Limits, Stop
from klondike.moves import Move
from klondike.rules import Rules
from klondike.search.tuning import Tuning, tuning_for
from klondike.verdict import UNDECIDED, VERDICTS, WON, Outcomes, Verdict

# Stored with every result. Raise it with any change to the positions that a search expands.
SEARCH_VERSION = 1

_POSITIONS_A_SLICE = 20_000  # a few milliseconds


class Decision(NamedTuple):
    """``moves`` win, and have been replayed on the rules model. ``limit`` names what cut the search short."""

    verdict: Verdict
    nodes: int
    seconds: float
    moves: list[Move]
    limit: str | None


class Solver:
    """Decides positions under one set of rules. It owns its tables: reuse it, from one thread at a time.

    ``stop`` is polled every few milliseconds. ``tuning`` replaces the one that ``search`` names.
    """

    def __init__(
        self, rules: Rules, limits: Limits | None = None, search: str = "ladder", tuning: Tuning | None = None
    ) -> None:
        if search not in SEARCHES:
            raise KlondikeError(f"search must be {' or '.join(SEARCHES)}, not {search!r}")
        from klondike.search import memory

        self.rules = rules
        self.limits = limits or Limits()
        self._work = memory.new_workspace(rules, self.limits, tuning or tuning_for(rules, search))
        self._limit: str | None = None
        self._run(np.empty((0, len(DECK)), np.uint8), None)  # so that compiling counts toward no limit

    def decide(self, board: Board, stop: Stop | None = None) -> Decision:
        """The verdict on any legal position."""
        from klondike.search import translation

        board = board.copy(self.rules)
        started = time.perf_counter()
        outcomes = self._run(translation.pack(board, self._work.progress[0])[np.newaxis], stop)
        if not len(outcomes.verdicts):
            return Decision(
                Verdict.UNKNOWN, int(self._work.progress[0].nodes), time.perf_counter() - started, [], "stop"
            )
        verdict = outcomes.verdicts[0]
        moves = translation.replay(board, self._winning_line()) if verdict == WON else []
        limit = self._limit if verdict == UNDECIDED else None
        return Decision(VERDICTS[verdict], int(outcomes.nodes[0]), float(outcomes.seconds[0]), moves, limit)

    def decide_decks(self, decks: NDArray[np.uint8], stop: Stop | None = None) -> Outcomes:
        """The verdicts on fresh deals, a row of card codes each; after a stop, on those finished."""
        decks = np.array(decks, np.uint8, order="C")
        if decks.shape[1:] != (len(DECK),) or (np.sort(decks, kind="stable") != np.arange(len(DECK))).any():
            raise KlondikeError("each deck must hold the card codes 0 to 51, once each")
        progress = self._work.progress[0]
        progress.start_home = progress.start_cursor = progress.start_recycles = 0
        return self._run(decks, stop)

    def _run(self, decks: NDArray[np.uint8], stop: Stop | None) -> Outcomes:
        from klondike.search import memory
        from klondike.search.kernels import entry

        count = len(decks)
        verdicts, nodes, seconds = np.zeros(count, np.int8), np.zeros(count, np.int64), np.zeros(count)
        progress = self._work.progress[0]
        progress.deal_index, progress.under_way = 0, False
        while True:
            if not progress.under_way:
                self._work = memory.at_rest(self._work)
            outcome = entry.decide_decks(self._work, decks, verdicts, nodes, seconds, _POSITIONS_A_SLICE)
            if outcome == entry.FINISHED or (stop and stop()):
                break
            self._limit = self._make_way(outcome, stop) if progress.under_way else None
            if self._limit == "stop":
                break
            if self._limit:
                index = progress.deal_index
                verdicts[index], nodes[index], seconds[index] = UNDECIDED, progress.nodes, self._elapsed()
                progress.deal_index, progress.under_way = index + 1, False
        done = progress.deal_index
        return Outcomes(verdicts[:done], nodes[:done], seconds[:done])

    def _make_way(self, outcome: int, stop: Stop | None) -> str | None:
        """Let the paused deal go on, or name the limit that ends it."""
        from klondike.search import memory
        from klondike.search.kernels.records import CROWDED, OVERFLOWED

        progress = self._work.progress[0]
        if progress.nodes >= progress.max_nodes and not progress.rebuilding and outcome != CROWDED:
            return "max_nodes"
        if outcome == OVERFLOWED or (outcome == CROWDED and progress.room >= progress.max_entries):
            return "memory"
        if outcome == CROWDED:
            larger = self._work
            try:
                for larger in memory.grow(self._work):  # noqa: B007
                    if self._is_late():
                        return "timeout"
                    if stop and stop():
                        return "stop"
            except MemoryError:
                return "memory"
            self._work = larger
        return "timeout" if self._is_late() else None

    def _elapsed(self) -> float:
        return (time.perf_counter_ns() - int(self._work.progress[0].started_at)) * 1e-9

    def _is_late(self) -> bool:
        return self.limits.timeout is not None and self._elapsed() > self.limits.timeout

    def _winning_line(self) -> list[tuple[int, int]]:
        from klondike.search.kernels import entry

        line = np.empty((0, 2), np.int64)
        while (rows := entry.trace_win(self._work, line)) > len(line):
            line = np.empty((rows, 2), np.int64)
        return [(move, home) for move, home in reversed(line.tolist())]
