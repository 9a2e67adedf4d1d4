"""Winnable deals, with their ratings and solutions."""

import hashlib
import itertools
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from klondike.analysis import difficulty
from klondike.analysis.budget import Budget
from klondike.analysis.shortening import shorten
from klondike.deals.numberings import DEFAULT_NUMBERING, NUMBERINGS
from klondike.model.board import Board
from klondike.model.limits import Limits, Stop
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.model.verdict import WON
from klondike.search import Solver

# Positions and not seconds, so that the same deals and moves come out on any machine.
_DECIDING = Limits(max_nodes=20_000)  # a deal that needs more is passed over
_DECIDING_WHERE_RARE = {"easy": Limits(max_nodes=100), "medium": Limits(max_nodes=200)}
_SHORTENING = Limits(max_nodes=5_000)
_MIN_BLOCK, _MAX_BLOCK = 32, 4096  # deals
_ODD_MULTIPLIER = np.uint32(0x9E3779B1)  # its product's high half depends on every bit
_NUMBERING = NUMBERINGS[DEFAULT_NUMBERING]


class RatedDeal(NamedTuple):
    """A deal that the solver has won."""

    board: Board
    rating: float
    level: str

    def solution(self) -> list[Move]:
        """Winning moves, briefly shortened, and replayed on the rules model."""
        moves = Budget(Limits()).decide(self.board).moves
        return shorten(self.board, moves, Budget(_SHORTENING)).moves


def seeded_numbers(seed: int) -> Iterator[int]:
    """Every deal number once, in an order that only ``seed`` decides.

    A Feistel network permutes the 32-bit numbers, so those already given need not be remembered.
    """
    keys = np.frombuffer(hashlib.sha256(str(seed).encode()).digest(), "<u4")
    for first in range(0, _NUMBERING.last + 1, _MAX_BLOCK):
        high, low = np.divmod(first + np.arange(_MAX_BLOCK, dtype=np.uint32), 1 << 16)
        for key in keys:
            high, low = low, high ^ (((low ^ key) * _ODD_MULTIPLIER) >> 16)
        yield from ((high << 16) | low).tolist()


def rated_deals(
    numbers: Iterable[int], rules: Rules, level: str | None = None, jobs: int = 1, stop: Stop | None = None
) -> Generator[RatedDeal, None, None]:
    """Those of the numbered deals that are quickly found winnable, and have the ``level``, in order.

    ``jobs`` threads search a block of numbers each, since the kernels release the GIL. They end when the
    generator is closed. If ``stop()`` comes true, the deals end early.
    """
    difficulty.rating_of(_NUMBERING.board(0, rules))  # refuses, or compiles, where Ctrl-C can reach it
    idle = [Solver(rules, _limits_for(rules, level)) for _ in range(jobs)]
    remaining, size = iter(numbers), _MIN_BLOCK
    searches: deque[tuple[Solver, Future[list[RatedDeal]]]] = deque()
    closed = threading.Event()

    def is_over() -> bool:
        return closed.is_set() or bool(stop and stop())

    with ThreadPoolExecutor(jobs) as threads:
        try:
            while not is_over():
                while idle and (block := list(itertools.islice(remaining, size))):
                    solver = idle.pop()
                    searches.append((solver, threads.submit(_sift, solver, block, level, is_over)))
                if not searches:
                    return
                solver, search = searches.popleft()
                found = search.result()
                idle.append(solver)
                # Shuffling a block takes milliseconds however small it is, so rare deals need large ones.
                size = size if found else min(2 * size, _MAX_BLOCK)
                yield from found
        finally:
            closed.set()


def _limits_for(rules: Rules, level: str | None) -> Limits:
    """Where a level's deals are rare, time goes on the others. Most easy and medium ones are won at once."""
    is_harsh = rules.passes is not None and rules.draw >= rules.passes + 2
    return _DECIDING_WHERE_RARE[level] if is_harsh and level in _DECIDING_WHERE_RARE else _DECIDING


def _sift(solver: Solver, numbers: list[int], level: str | None, stop: Stop) -> list[RatedDeal]:
    decks, found = _NUMBERING.decks(numbers), []
    for index in np.flatnonzero(solver.decide_decks(decks, stop).verdicts == WON):
        board = _NUMBERING.board_of(numbers[index], decks[index], solver.rules)
        rating = difficulty.rating_of(board)
        found.append(RatedDeal(board, rating, difficulty.level_at(rating, solver.rules)))
    return [deal for deal in found if level in (None, deal.level)]
