"""Totals over many deals' records."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from klondike.batch.results.intervals import decimals_for, mean_interval
from klondike.batch.results.records import MISSING, Records, is_settled
from klondike.model.cards import DECK
from klondike.model.rates import Interval, rate_interval
from klondike.model.verdict import LOST, UNDECIDED, WON

HOME_COUNTS = np.arange(len(DECK) + 1)
_DIFFERENCES = np.arange(-len(DECK), len(DECK) + 1)


@dataclass
class Tally:
    """Totals over some deals. ``seconds`` adds up the time spent on each."""

    won: int = 0
    lost: int = 0
    unknown: int = 0
    nodes: int = 0
    seconds: float = 0.0
    unsettled: int = 0  # unknown, or with a best score that is not proven
    memory_refused: int = 0
    deals_by_home: NDArray[np.int64] = field(default_factory=lambda: np.zeros_like(HOME_COUNTS))
    deals_by_home_bound: NDArray[np.int64] = field(default_factory=lambda: np.zeros_like(HOME_COUNTS))

    def add(self, records: Records) -> None:
        counts = np.bincount(records["verdict"], minlength=MISSING).tolist()
        self.won += counts[WON]
        self.lost += counts[LOST]
        self.unknown += counts[UNDECIDED]
        self.nodes += int(records["nodes"].sum())
        self.seconds += float(records["seconds"].sum(dtype=np.float64))
        self.unsettled += len(records) - int(np.count_nonzero(is_settled(records)))
        self.memory_refused += int(np.count_nonzero(records["memory_refused"]))
        # New arrays, since a copy of a tally shares the old ones.
        self.deals_by_home = self.deals_by_home + _histogram(records["home"], HOME_COUNTS)
        self.deals_by_home_bound = self.deals_by_home_bound + _histogram(records["home_bound"], HOME_COUNTS)

    @property
    def deals(self) -> int:
        return self.won + self.lost + self.unknown

    @property
    def rate(self) -> float:
        return self.won / self.deals

    @property
    def interval(self) -> Interval:
        return rate_interval(self.won, self.unknown, self.deals)

    @property
    def mean_home(self) -> float:
        return int(self.deals_by_home @ HOME_COUNTS) / self.deals

    @property
    def mean_home_interval(self) -> Interval:
        return mean_interval(HOME_COUNTS, self.deals_by_home, self.deals_by_home_bound)

    def estimate(self, best_score: bool = False) -> str:
        """The win rate or else the mean score, in words.

        >>> Tally(won=8131, lost=1869).estimate()
        '81.31% (95% interval 80.53% to 82.06%)'
        """
        if best_score:
            low, high = self.mean_home_interval
            return f"{self.mean_home:.2f} cards home (95% interval {low:.2f} to {high:.2f})"
        low, high = self.interval
        digits = decimals_for(self.interval)
        return f"{self.rate:.{digits}%} (95% interval {low:.{digits}%} to {high:.{digits}%})"


class HomeDifferences:
    """By how many cards home one run beats another, deal by deal: as found, at the least and at the most."""

    def __init__(self) -> None:
        self._found, self._least, self._most = np.zeros((3, len(_DIFFERENCES)), np.int64)

    def add(self, first: Records, second: Records) -> None:
        self._found += _histogram(first["home"] - second["home"], _DIFFERENCES)
        self._least += _histogram(first["home"] - second["home_bound"], _DIFFERENCES)
        self._most += _histogram(first["home_bound"] - second["home"], _DIFFERENCES)

    @property
    def mean(self) -> float:
        return int(self._found @ _DIFFERENCES) / int(self._found.sum())

    @property
    def interval(self) -> Interval:
        return mean_interval(_DIFFERENCES, self._least, self._most)


def _histogram(values: NDArray[np.int8], possible: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.bincount(values - int(possible[0]), minlength=len(possible))
