"""The search's speed on fixed sets of deals whose verdicts are known."""

import sys
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from klondike.deals.solvitaire import decks
from klondike.model.rules import Rules
from klondike.model.verdict import LOST, WON
from klondike.search.solver import Solver

RULES = Rules(draw=3)


@dataclass(frozen=True)
class Measurement:
    """One set's figures. ``wrong`` lists the deals whose verdict was not the expected one."""

    name: str
    deals: int
    wrong: list[int]
    nodes: int
    seconds: float
    deals_per_second: float
    nodes_per_second: float
    median_seconds: float
    percentile_99_seconds: float
    slowest_seconds: float
    slowest_deal: int


def measure_all() -> list[Measurement]:
    sets = tomllib.loads(Path(__file__).with_name("bench_deals.toml").read_text())
    solver = Solver(RULES)
    return [
        _measure(solver, "typical", range(1, sets["typical_count"] + 1), sets["typical_lost"]),
        _measure(solver, "hard winnable", sets["hard_winnable"], []),
        _measure(solver, "hard lost", sets["hard_lost"], sets["hard_lost"]),
    ]


def signature(measurements: list[Measurement]) -> int:
    """The same on every machine. A change meant only for speed must leave it alone."""
    return sum(measurement.nodes for measurement in measurements)


def peak_memory_mb() -> int | None:
    """Of the whole process."""
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def _measure(solver: Solver, name: str, numbers: Sequence[int], lost: list[int]) -> Measurement:
    verdicts, nodes, seconds, *_ = solver.decide_decks(decks(numbers))
    expected = np.where(np.isin(numbers, lost), LOST, WON)
    return Measurement(
        name=name,
        deals=len(numbers),
        wrong=np.array(numbers)[verdicts != expected].tolist(),
        nodes=int(nodes.sum()),
        seconds=float(seconds.sum()),
        deals_per_second=float(1 / seconds.mean()),
        nodes_per_second=float(nodes.sum() / seconds.sum()),
        median_seconds=float(np.median(seconds)),
        percentile_99_seconds=float(np.percentile(seconds, 99)),
        slowest_seconds=float(seconds.max()),
        slowest_deal=numbers[int(seconds.argmax())],
    )
