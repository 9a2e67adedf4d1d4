"""The summaries of a results file's runs, and the comparison of each pair that shares deals."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from klondike.batch.reports.run_summary import RunSummary
from klondike.batch.results.intervals import joint_counts
from klondike.batch.results.records import BLOCK_SIZE, Records
from klondike.batch.results.store import Store
from klondike.batch.results.subject import Method
from klondike.batch.results.tally import HomeDifferences
from klondike.errors import KlondikeError


class Pair:
    """Two runs, compared on the deals that they share. ``joint`` is their ``joint_counts``."""

    def __init__(self, first: RunSummary, second: RunSummary) -> None:
        self.first, self.second = first, second
        self.joint = np.zeros((3, 3), np.int64)
        self.homes = HomeDifferences() if first.subject.best_score and second.subject.best_score else None
        # Own deals of the same number are the same deal only within a set that both runs were given.
        digests = {each.digest for each in second.deal_sets}
        common = [each.size for each in first.deal_sets if each.digest in digests]
        self._last_shared = max(common, default=0) if first.deal_sets else None

    def add(self, block: int, in_both: NDArray[np.bool_], first: Records, second: Records) -> None:
        if self._last_shared is not None:
            in_both = in_both & (np.arange(BLOCK_SIZE) <= self._last_shared - block * BLOCK_SIZE)
        self.joint += joint_counts(first["verdict"][in_both], second["verdict"][in_both])
        if self.homes:
            self.homes.add(first[in_both], second[in_both])


@dataclass
class Report:
    runs: list[RunSummary]
    pairs: list[Pair]
    methods: dict[int, Method]


def summarize(store: Store, picked: Collection[int] = ()) -> Report:
    """Of the runs ``picked``, or of all."""
    if absent := sorted(set(picked) - store.subjects.keys()):
        count = len(store.subjects)
        held = f"its runs are 1 to {count}" if count > 1 else "it has only run 1" if count else "it has none"
        raise KlondikeError(f"{store.path} has no run {absent[0]}; {held}")
    runs = {
        run: RunSummary(run, subject, store.ranges(run), store.deal_sets(run))
        for run, subject in store.subjects.items()
        if run in picked or not picked
    }
    runs_by_block = defaultdict(list)
    for run, summary in runs.items():
        for block in store.blocks(run):
            runs_by_block[summary.subject.numbering, block].append(run)

    pairs: dict[tuple[int, int], Pair] = {}
    for (_, block), sharing in sorted(runs_by_block.items()):
        records = {run: store.load(run, block) for run in sharing}
        counted = {run: runs[run].add(block, records[run]) for run in sharing}
        for first, second in combinations(sharing, 2):
            if (first, second) not in pairs:
                pairs[first, second] = Pair(runs[first], runs[second])
            pairs[first, second].add(block, counted[first] & counted[second], records[first], records[second])

    methods = store.methods()
    if any(summary.deals_by_method.keys() - methods.keys() for summary in runs.values()):
        raise store.damaged("one of its methods is lost")
    return Report(
        list(runs.values()), [pairs[key] for key in sorted(pairs) if pairs[key].joint.any()], methods
    )
