"""One set of limits, shared by all the searches behind one answer."""

import contextlib
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.limits import Limits
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.model.verdict import UNDECIDED, Verdict
from klondike.search import Decision, Solver

_UNLIMITED_NODES = 10**18


class Budget:
    """Counts the positions and the seconds spent since it was made. Compiling does not count."""

    def __init__(self, limits: Limits, search: str = "ladder") -> None:
        self.limits = limits
        self.nodes = 0
        self.search = search
        self._has_asked = False  # the first question is tried however short the time
        self._started = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    @property
    def nodes_left(self) -> int:
        return max(0, (self.limits.max_nodes or _UNLIMITED_NODES) - self.nodes)

    def reached_limit(self) -> str | None:
        if self.is_late():
            return "timeout"
        return None if self.nodes_left else "max_nodes"

    def is_late(self) -> bool:
        return self.limits.timeout is not None and self.seconds >= self.limits.timeout

    @contextlib.contextmanager
    def clock_stopped(self) -> Iterator[None]:
        stopped = time.perf_counter()
        yield
        self._started += time.perf_counter() - stopped

    def decide(self, board: Board, at_most: int = _UNLIMITED_NODES) -> Decision:
        """Decide ``board`` under its own rules, with what is left and ``at_most`` so many positions."""
        return self._ask(board.rules, at_most, lambda solver: solver.decide_unreplayed(board, self.is_late))

    def most_home(self, board: Board) -> Decision:
        return self._ask(board.rules, _UNLIMITED_NODES, lambda solver: solver.most_home(board, self.is_late))

    def can_move(self, board: Board, card: Card, at_most: int) -> Decision:
        return self._ask(board.rules, at_most, lambda solver: solver.can_move(board, card, self.is_late))

    def decide_moves(self, board: Board) -> dict[Move, Verdict]:
        """The verdict after each legal move. Each may take ``max_nodes`` positions."""
        with self._solver(board.rules, replace(self.limits, timeout=None)) as solver:
            return solver.decide_moves(board, self.is_late)

    def can_uncover(self, board: Board, cards: Collection[Card], at_most: int = _UNLIMITED_NODES) -> Decision:
        return self._ask(board.rules, at_most, lambda solver: solver.can_uncover(board, cards, self.is_late))

    def decide_with_unseen_aside(self, board: Board, at_most: int) -> Decision:
        return self._ask(
            board.rules, at_most, lambda solver: solver.decide_with_unseen_aside(board, self.is_late)
        )

    def decide_layouts(self, board: Board, layouts: NDArray[np.uint8], at_most: int) -> NDArray[np.int8]:
        """A verdict code for each layout, which gets an equal part of the positions left, or ``at_most``."""
        verdicts = np.full(len(layouts), UNDECIDED, np.int8)
        if len(layouts) and (each := min(at_most, self.nodes_left // len(layouts))) and not self.is_late():
            with self._solver(board.rules, Limits(max_nodes=each, memory=self.limits.memory)) as solver:
                outcomes = solver.decide_layouts(board, layouts, self.is_late)
            self.nodes += int(outcomes.nodes.sum())
            verdicts[: len(outcomes.verdicts)] = outcomes.verdicts
        return verdicts

    def _ask(self, rules: Rules, at_most: int, question: Callable[[Solver], Decision]) -> Decision:
        if self._has_asked and (limit := self.reached_limit()):
            return Decision(Verdict.UNKNOWN, 0, 0.0, [], limit)
        self._has_asked = True
        limits = Limits(max_nodes=min(at_most, self.nodes_left), memory=self.limits.memory)
        with self._solver(rules, limits) as solver:
            decision = question(solver)
        self.nodes += decision.nodes
        return decision._replace(limit="timeout") if decision.limit == "stop" else decision

    @contextlib.contextmanager
    def _solver(self, rules: Rules, limits: Limits) -> Iterator[Solver]:
        asked = time.perf_counter()
        with Solver.borrowed(rules, limits, self.search) as solver:
            self._started += time.perf_counter() - asked  # it may have had to compile
            yield solver
