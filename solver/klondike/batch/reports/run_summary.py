"""The summary of one run, made a block at a time."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.batch.results.records import BLOCK_SIZE, MISSING, Offsets, Records, count_leading, deal_numbers
from klondike.batch.results.subject import DealSet, Subject
from klondike.batch.results.tally import Tally
from klondike.model.verdict import UNDECIDED

HARDEST_KEPT = 10
EFFORT_STEPS = np.unique(np.logspace(0, 15, 151).astype(np.int64))  # in positions
_CHECKPOINT_GROWTH = 1.05


class HardDeal(NamedTuple):
    nodes: int
    deal: int
    verdict: str
    seconds: float


class RunSummary:
    """One run. Its rate leaves out the deals that finished beyond a gap in a range that was cut short."""

    def __init__(self, run: int, subject: Subject, asked: list[range], deal_sets: list[DealSet]) -> None:
        self.run = run
        self.subject = subject
        self.deal_sets = deal_sets
        self.deal_set = deal_sets[-1] if deal_sets else None  # the longest
        self.tally = Tally()
        self.left_out = 0
        self.ranges: list[list[int]] = []  # the first and last deal of each unbroken stretch
        self.hardest: list[HardDeal] = []
        self.unknown_deals: list[int] = []
        self.deals_by_method: Counter[int] = Counter()
        self.checkpoints: list[Tally] = []  # the tally as it grew
        self.effort = np.zeros(len(EFFORT_STEPS), np.int64)  # deals from each step up to the next
        self._unbroken_to = {deals: deals.start for deals in asked}
        self._next_checkpoint = 1

    def add(self, block: int, records: Records) -> NDArray[np.bool_]:
        """Take in the run's next block, and return a mask of the deals that count toward its rate."""
        stored = records["verdict"] != MISSING
        counts = self._unbiased_part(block, stored)
        self.left_out += int((stored & ~counts).sum())
        if counts.any():
            offsets = np.flatnonzero(counts)
            records = records.take(offsets)
            self._add_to_tally(records)
            self._add_ranges(block, offsets)
            self._add_effort(block, offsets, records)
            self.unknown_deals += deal_numbers(block, offsets[records["verdict"] == UNDECIDED])
            methods, deals = np.unique(records["method"], return_counts=True)
            self.deals_by_method.update(dict(zip(methods.tolist(), deals.tolist(), strict=True)))
        return counts

    def _unbiased_part(self, block: int, stored: NDArray[np.bool_]) -> NDArray[np.bool_]:
        base = block * BLOCK_SIZE
        in_a_range, before_a_gap = np.zeros((2, BLOCK_SIZE), np.bool_)
        for deals, reached in self._unbroken_to.items():
            start, end = max(deals.start - base, 0), min(deals.stop - base, BLOCK_SIZE)
            if start < end:
                in_a_range[start:end] = True
                if reached == base + start:
                    length = count_leading(stored[start:end])
                    before_a_gap[start : start + length] = True
                    self._unbroken_to[deals] += length
        return stored & (before_a_gap | ~in_a_range)

    def _add_to_tally(self, records: Records) -> None:
        while len(records):
            room = self._next_checkpoint - self.tally.deals
            self.tally.add(records[:room])
            records = records[room:]
            if self.tally.deals == self._next_checkpoint:
                self.checkpoints.append(replace(self.tally))
                self._next_checkpoint = int(self._next_checkpoint * _CHECKPOINT_GROWTH) + 1

    def _add_ranges(self, block: int, offsets: Offsets) -> None:
        for stretch in np.split(offsets, np.flatnonzero(np.diff(offsets) > 1) + 1):
            first, last = deal_numbers(block, stretch[[0, -1]])
            if self.ranges and self.ranges[-1][1] + 1 == first:
                self.ranges[-1][1] = last
            else:
                self.ranges.append([first, last])

    def _add_effort(self, block: int, offsets: Offsets, records: Records) -> None:
        nodes = records["nodes"]
        steps = np.searchsorted(EFFORT_STEPS, nodes[nodes > 0], side="right") - 1
        self.effort += np.bincount(steps, minlength=len(EFFORT_STEPS))
        top = np.argsort(-nodes, kind="stable")[:HARDEST_KEPT]
        names = self.subject.verdict_names
        for deal, record in zip(deal_numbers(block, offsets[top]), records[top].tolist(), strict=True):
            verdict, positions, seconds, *_ = record
            self.hardest.append(HardDeal(positions, deal, names[verdict], seconds))
        self.hardest = sorted(self.hardest, key=lambda hard: -hard.nodes)[:HARDEST_KEPT]
