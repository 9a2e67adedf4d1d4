"""One set of limits, shared by all the searches behind one answer."""

import time

from klondike.board import Board
from klondike.limits import Limits
from klondike.search import Decision, Solver
from klondike.verdict import Verdict

_UNLIMITED_NODES = 10**18


class Budget:
    """Counts the positions and the seconds spent since it was made."""

    def __init__(self, limits: Limits, search: str = "ladder") -> None:
        self.limits = limits
        self.nodes = 0
        self._search = search
        self._started = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    @property
    def nodes_left(self) -> int:
        return max(0, (self.limits.max_nodes or _UNLIMITED_NODES) - self.nodes)

    def reached_limit(self) -> str | None:
        if self._is_late():
            return "timeout"
        return None if self.nodes_left else "max_nodes"

    def decide(self, board: Board, at_most: int = _UNLIMITED_NODES) -> Decision:
        """Decide ``board`` under its own rules, with what is left and ``at_most`` so many positions."""
        if limit := self.reached_limit():
            return Decision(Verdict.UNKNOWN, 0, 0.0, [], limit)
        limits = Limits(max_nodes=min(at_most, self.nodes_left), memory=self.limits.memory)
        decision = Solver(board.rules, limits, self._search).decide(board, stop=self._is_late)
        self.nodes += decision.nodes
        return decision

    def _is_late(self) -> bool:
        return self.limits.timeout is not None and self.seconds >= self.limits.timeout
