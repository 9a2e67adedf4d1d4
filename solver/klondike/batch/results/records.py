"""The record that is kept of each deal's result.

Deal ``n`` has place ``n % BLOCK_SIZE`` (its offset) in block ``n // BLOCK_SIZE``. A deal has one place,
so it cannot be counted twice, and only block numbers need fit in 64 bits.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from klondike.model.verdict import LOST, WON

# These three are part of the file format.
BLOCK_SIZE = 8192
MISSING = 3  # the verdict code of a deal that has no result
RECORD = np.dtype(
    [
        ("verdict", "i1"),
        ("nodes", "<i8"),
        ("seconds", "<f4"),
        ("method", "<u4"),
        # Format 1 lacks these. A new field goes last, and its zero must suit every older record.
        ("memory_refused", "?"),  # the system refused memory, so the same limits may do better another time
        ("home", "i1"),  # with best_score, the most cards that were brought home
        ("home_bound", "i1"),  # and the most that can be
    ]
)

Records = NDArray[np.void]
Offsets = NDArray[np.intp]

_ALL_OFFSETS = np.arange(BLOCK_SIZE)


def blank_records(count: int = BLOCK_SIZE) -> Records:
    records = np.zeros(count, RECORD)
    records["verdict"] = MISSING
    return records


def deal_numbers(block: int, offsets: Offsets) -> list[int]:
    """The deal numbers at these offsets, as Python integers, since they may exceed 64 bits."""
    base = block * BLOCK_SIZE
    return (offsets.astype(np.int64 if abs(base) < 2**62 else object) + base).tolist()


def by_block(deals: Sequence[int]) -> Iterator[tuple[int, Offsets]]:
    """The places of these rising deal numbers."""
    start = 0
    while start < len(deals):
        block = deals[start] // BLOCK_SIZE
        base = block * BLOCK_SIZE
        end = bisect_left(deals, base + BLOCK_SIZE, start, min(start + BLOCK_SIZE, len(deals)))
        part = deals[start:end]
        if isinstance(part, range):
            yield block, _ALL_OFFSETS[part[0] - base : part[-1] - base + 1 : part.step]
        else:
            yield block, np.array([number - base for number in part], np.intp)
        start = end


def rising_order(deals: Sequence[int]) -> slice | list[int]:
    """An index that sorts the records of these deals by their numbers."""
    if isinstance(deals, range):
        return slice(None, None, 1 if deals.step > 0 else -1)
    return sorted(range(len(deals)), key=deals.__getitem__)


def is_decided(records: Records) -> NDArray[np.bool_]:
    return (records["verdict"] == WON) | (records["verdict"] == LOST)


def is_settled(records: Records) -> NDArray[np.bool_]:
    """Whether no higher limit could add anything: there is a verdict, and any best score is proven."""
    return is_decided(records) & (records["home"] == records["home_bound"])


def merge(block: Records, offsets: Offsets, results: Records) -> None:
    """Put new results in their places. Each replaces the old one, unless a verdict or a proof would go."""
    old = block.take(offsets)
    stands = (is_decided(results) >= is_decided(old)) & (is_settled(results) >= is_settled(old))
    block.put(offsets[stands], results.compress(stands))


def count_leading(mask: NDArray[np.bool_]) -> int:
    """How many are true before the first that is false."""
    return len(mask) if mask.all() else int(mask.argmin())
