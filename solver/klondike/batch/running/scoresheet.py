"""The finished games of the chunk that an own player has in hand, and the clock of its present game.

The player may never return, so these are kept in memory that the batch can read without its help.
"""

import math
import time
from multiprocessing.sharedctypes import RawArray, RawValue

import numpy as np

from klondike.batch.results.records import BLOCK_SIZE, RECORD, Records


class Scoresheet:
    """Written by one worker. Its clock is stopped while numba compiles."""

    def __init__(self) -> None:
        self._records = RawArray("B", BLOCK_SIZE * RECORD.itemsize)
        self._count = RawValue("q", 0)
        self._deadline = RawValue("d", math.inf)  # time.monotonic is one clock for all processes
        self._seconds_left: list[float] = []  # at each of the nested calls of the compiler

    def clear(self) -> None:
        self._count.value, self._deadline.value = 0, math.inf

    def start_clock(self, seconds: float | None) -> None:
        self._deadline.value = math.inf if seconds is None else time.monotonic() + seconds

    def is_overdue(self, at: float) -> bool:
        return at > self._deadline.value

    def add(self, result: Records) -> None:
        """End the present game. In this order, the sheet is true wherever the worker is killed."""
        self._deadline.value = math.inf
        start = self._count.value * RECORD.itemsize
        memoryview(self._records).cast("B")[start : start + RECORD.itemsize] = result.tobytes()
        self._count.value += 1

    def results(self) -> Records:
        return np.frombuffer(self._records, RECORD)[: self._count.value].copy()

    def stop_clock(self) -> None:
        self._seconds_left.append(self._deadline.value - time.monotonic())
        self.start_clock(None)

    def restart_clock(self) -> None:
        self.start_clock(self._seconds_left.pop())
