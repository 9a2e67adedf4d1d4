"""Winnable deals, with their ratings and solutions."""

import hashlib
import itertools
import secrets
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from klondike.analysis import difficulty
from klondike.analysis.budget import Budget
from klondike.analysis.shortening import shorten
from klondike.deals.numberings import DEFAULT_NUMBERING, NUMBERINGS
from klondike.errors import KlondikeError, require_whole_number
from klondike.model.board import Board
from klondike.model.board_checks import as_rules
from klondike.model.limits import Limits, Stop
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.model.verdict import WON
from klondike.notation.formats import write_deal
from klondike.processes import available_cores
from klondike.search import Solver
from klondike.text import quoted
from klondike.version import __version__

MAX_COUNT = 1_000_000
MAX_SEED = 2**64 - 1
MAX_JOBS = 64
_MAX_DEFAULT_JOBS = 4  # more threads would mostly wait for the GIL
_FRESH_SEEDS = 10**9  # short enough to copy

# Positions and not seconds, so that the same deals and moves come out on any machine.
_DECIDING = Limits(max_nodes=20_000)  # a deal that needs more is passed over
_DECIDING_WHERE_RARE = {"easy": Limits(max_nodes=100), "medium": Limits(max_nodes=200)}
_SHORTENING = Limits(max_nodes=5_000)
_MIN_BLOCK, _MAX_BLOCK = 32, 4096  # deals
_ODD_MULTIPLIER = np.uint32(0x9E3779B1)  # its product's high half depends on every bit
_NUMBERING = NUMBERINGS[DEFAULT_NUMBERING]


@dataclass(frozen=True)
class RatedDeal:
    """A deal that the solver has won."""

    board: Board
    rating: float
    level: str

    @cached_property
    def moves(self) -> list[Move]:
        """Winning moves, briefly shortened, and replayed on the rules model."""
        board = self.board.root()  # the caller may have started to play
        return shorten(board, Budget(Limits()).decide(board).moves, Budget(_SHORTENING)).moves

    def to_json(self) -> dict[str, Any]:
        """A line of ``klondike generate``."""
        return {
            "deal": self.board.name,
            "deck": write_deal(self.board.root(), "digits"),
            "rules": self.board.rules.to_json(),
            **difficulty.Rating(self.rating, self.level).to_json(),
            "moves": [move.to_json() for move in self.moves],
            "version": __version__,
        }


def generate(
    count: int,
    rules: Rules | None = None,
    difficulty: str | None = None,
    seed: int | None = None,
    *,
    jobs: int | None = None,
) -> list[RatedDeal]:
    """So many winnable deals, each with its ``board``, ``rating``, ``level`` and winning ``moves``.

    ``difficulty`` is a level, or ``None`` for any. The same ``seed`` gives the same deals, with any ``jobs``.
    """
    return list(generated_deals(count, rules, difficulty, seed, jobs))


def generated_deals(
    count: int,
    rules: Rules | None = None,
    level: str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    stop: Stop | None = None,
) -> Generator[RatedDeal, None, None]:
    """``generate``, a deal at a time. If ``stop()`` comes true, the deals end early."""
    count = require_whole_number("count", count, 1, MAX_COUNT)
    seed = fresh_seed() if seed is None else require_whole_number("seed", seed, 0, MAX_SEED)
    jobs = min(available_cores(), _MAX_DEFAULT_JOBS) if jobs is None else jobs
    jobs = require_whole_number("jobs", jobs, 1, MAX_JOBS)
    if level not in (None, *difficulty.LEVELS):
        levels = ", ".join(difficulty.LEVELS)
        raise KlondikeError(f"difficulty must be one of {levels}, not {quoted(str(level))}")
    rules = as_rules(rules, Rules())
    with closing(rated_deals(seeded_numbers(seed), rules, level, jobs, stop)) as deals:
        for found in range(count):
            deal = next(deals, None)
            if stop and stop():
                return
            if deal is None:
                raise KlondikeError(f"only {found:,} of all the numbered deals suit ({rules})")
            yield deal


def fresh_seed() -> int:
    return secrets.randbelow(_FRESH_SEEDS)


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
    decks, rules = _NUMBERING.decks(numbers), solver.rules

    @cache
    def rated(index: int) -> RatedDeal:
        board = _NUMBERING.board_of(numbers[index], decks[index], rules)
        rating = difficulty.rating_of(board)
        return RatedDeal(board, rating, difficulty.level_at(rating, rules))

    def with_level(indexes: Iterable[int]) -> list[int]:
        return [index for index in indexes if not stop() and level in (None, rated(index).level)]

    # The cheaper test goes first. Under a pass limit a full search costs more than a rating.
    rates_first = level and rules.passes and solver.limits == _DECIDING
    tried = with_level(range(len(numbers))) if rates_first else list(range(len(numbers)))
    won = np.flatnonzero(solver.decide_decks(decks[tried], stop).verdicts == WON)
    return [rated(index) for index in with_level(tried[place] for place in won)]
