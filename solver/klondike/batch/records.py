"""The record that is kept of each deal's result, and totals over many records.

Deal ``n`` has place ``n % BLOCK_SIZE`` (its offset) in block ``n // BLOCK_SIZE``. A deal has one place,
so it cannot be counted twice, and only block numbers need fit in 64 bits.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from klondike.batch.intervals import Interval, rate_interval
from klondike.verdict import LOST, UNDECIDED, WON

# These three are part of the file format.
BLOCK_SIZE = 8192
MISSING = 3  # the verdict code of a deal that has no result
RECORD = np.dtype([("verdict", "i1"), ("nodes", "<i8"), ("seconds", "<f4"), ("method", "<u4")])

Records = NDArray[np.void]
Offsets = NDArray[np.intp]


def blank_records(count: int = BLOCK_SIZE) -> Records:
    records = np.zeros(count, RECORD)
    records["verdict"] = MISSING
    return records


def deal_numbers(block: int, offsets: Offsets) -> list[int]:
    """The deal numbers at these offsets, as Python integers, since they may exceed 64 bits."""
    return (offsets.astype(object) + block * BLOCK_SIZE).tolist()


def is_decided(records: Records) -> NDArray[np.bool_]:
    return (records["verdict"] == WON) | (records["verdict"] == LOST)


def merge(block: Records, offsets: Offsets, results: Records) -> None:
    """Put new results in their places. Each replaces the old one, but "unknown" never replaces a verdict."""
    stands = is_decided(results) | ~is_decided(block.take(offsets))
    block.put(offsets[stands], results.compress(stands))


def count_leading(mask: NDArray[np.bool_]) -> int:
    """How many are true before the first that is false."""
    return len(mask) if mask.all() else int(mask.argmin())


@dataclass
class Tally:
    """Totals over some deals. ``seconds`` adds up the time spent on each."""

    won: int = 0
    lost: int = 0
    unknown: int = 0
    nodes: int = 0
    seconds: float = 0.0

    def add(self, records: Records) -> None:
        counts = np.bincount(records["verdict"], minlength=MISSING).tolist()
        self.won += counts[WON]
        self.lost += counts[LOST]
        self.unknown += counts[UNDECIDED]
        self.nodes += int(records["nodes"].sum())
        self.seconds += float(records["seconds"].sum(dtype=np.float64))

    @property
    def deals(self) -> int:
        return self.won + self.lost + self.unknown

    @property
    def rate(self) -> float:
        return self.won / self.deals

    @property
    def interval(self) -> Interval:
        return rate_interval(self.won, self.unknown, self.deals)
