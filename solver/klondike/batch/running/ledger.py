"""Tracks a running batch: which deals are still to do, and which results have come back.

Results arrive in any order, and are stored as they arrive. They are *released* in the order of their
numbers, because the quick deals that finish first are not a fair sample.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.batch.results.records import (
    BLOCK_SIZE,
    MISSING,
    Offsets,
    Records,
    blank_records,
    by_block,
    count_leading,
    deal_numbers,
    is_decided,
    is_settled,
    merge,
)
from klondike.batch.results.store import Store
from klondike.batch.running.chunks import Chunk, Reply
from klondike.batch.running.job_settings import Job
from klondike.batch.running.selection import Selection
from klondike.model.verdict import WON


class Change(NamedTuple):
    deal: int
    old: str
    new: str


@dataclass
class Recheck:
    """Compares the stored deals that were solved again with their stored results."""

    deals: int = 0
    unconfirmed: int = 0  # settled before, and cut short by a limit this time
    other_nodes: int = 0  # the same verdict from another number of positions
    changes: list[Change] = field(default_factory=list)

    @property
    def contradictions(self) -> list[Change]:
        return [change for change in self.changes if change.old != "unknown"]


class _OpenBlock(NamedTuple):
    records: Records
    awaited: NDArray[np.bool_]


class Ledger:
    """Hands out chunks of work, takes in their results, and releases those in order.

    With a store, only unfinished blocks stay in memory; a finished one is loaded again when it is released.
    """

    def __init__(
        self, job: Job, selection: Selection, store: Store | None, redo_all: bool, resumed: int | None = None
    ) -> None:
        self.subject = job.subject
        self.reused = 0
        self.computed = 0
        self.recheck = Recheck()
        self._job = job
        self._store = store
        self._redo_all = redo_all
        self._unread = by_block(selection.numbers)
        self._unread_deals = len(selection)
        self._to_do: deque[Chunk] = deque()
        self._unreleased: deque[Chunk] = deque()
        self._open: dict[int, _OpenBlock] = {}
        self._unsaved: defaultdict[int, list[tuple[Offsets, Records]]] = defaultdict(list)
        self._run = self._method = 0
        self._methods_as_strong: list[int] = []
        self._verified_methods: list[int] = []
        if store:
            asked = range(selection.first, selection.last + 1) if selection.is_unbroken else None
            self._run, self._method = store.register(job.subject, job.method, asked, selection.own, resumed)
            self.subject = store.subjects[self._run]
            methods = store.methods().items()
            self._methods_as_strong = [
                key for key, method in methods if not job.method.may_decide_more_than(method)
            ]
            self._verified_methods = [key for key, method in methods if method.verified]

    @property
    def has_work(self) -> bool:
        """Whether ``take`` has anything left to look at."""
        return bool(self._to_do or self._unread_deals)

    @property
    def is_finished(self) -> bool:
        return not (self._unreleased or self._unread_deals)

    def take(self, size: int) -> Chunk | None:
        """Hand out up to ``size`` deals. It reads at most one block, so ``None`` need not be the end."""
        if not self._to_do and self._unread_deals:
            self._read_block()
        if not self._to_do:
            return None
        chunk = self._to_do.popleft()
        self._put_back(chunk.part(size))
        return chunk.part(0, size)

    def record(self, reply: Reply) -> None:
        """Take in a worker's results, and queue again the deals that it did not finish."""
        chunk, results = reply.chunk, reply.results
        count = len(results)
        # The deal at which the chunk was cut short may be a slow one, so it goes alone.
        self._put_back(chunk.part(count + 1))
        self._put_back(chunk.part(count, count + 1))
        if not count:
            return
        done = chunk.part(0, count)
        records, awaited = self._open[chunk.block]
        results["method"] = self._method
        if self._store:
            self._compare(done, records.take(done.offsets), results)
            merge(records, done.offsets, results)
            self._unsaved[chunk.block].append((done.offsets, results))
        else:
            records.put(done.offsets, results)
        awaited[done.offsets] = False
        self.computed += count

    def prepare_release(self) -> None:
        """Load the next block to be released, if it is not in memory. This may wait for the file."""
        if self._unreleased and (block := self._unreleased[0].block) not in self._open:
            self._open[block] = _OpenBlock(self._load(block), np.zeros(BLOCK_SIZE, np.bool_))

    def release(self) -> tuple[Chunk, Records] | None:
        """The next results in order, of one block at most, if there are any yet."""
        if not self._unreleased or self._unreleased[0].block not in self._open:
            return None
        chunk = self._unreleased[0]
        records, awaited = self._open[chunk.block]
        count = count_leading(~awaited[chunk.offsets])
        if count == len(chunk.offsets):
            self._unreleased.popleft()
            del self._open[chunk.block]
        else:
            self._unreleased[0] = chunk.part(count)
        return (chunk.part(0, count), records.take(chunk.offsets[:count])) if count else None

    def save(self, in_hand: Iterable[Reply] = ()) -> None:
        """Store what has been recorded, and the first results of chunks that are still ``in_hand``."""
        for reply in in_hand:
            if self._store and (count := len(reply.results)):
                reply.results["method"] = self._method
                self._unsaved[reply.chunk.block].append((reply.chunk.offsets[:count], reply.results))
        if self._store and self._unsaved:
            self._store.save(self._run, self._unsaved)
            saved, self._unsaved = self._unsaved, defaultdict(list)
            for block in saved:
                self._unload_if_finished(block)

    def _load(self, block: int) -> Records:
        return self._store.load(self._run, block) if self._store else blank_records()

    def _read_block(self) -> None:
        block, offsets = next(self._unread)
        records = self._load(block)
        to_do = offsets[self._needs_work(records.take(offsets))] if self._store else offsets
        awaited = np.zeros(BLOCK_SIZE, np.bool_)
        awaited[to_do] = True
        self._open[block] = _OpenBlock(records, awaited)
        self._unreleased.append(Chunk(block, offsets))
        self._unread_deals -= len(offsets)
        self.reused += len(offsets) - len(to_do)
        self._put_back(Chunk(block, to_do))
        self._unload_if_finished(block)

    def _needs_work(self, records: Records) -> NDArray[np.bool_]:
        verdicts, methods = records["verdict"], records["method"]
        needed = (verdicts == MISSING) | self._redo_all
        unsettled = ~is_settled(records)
        needed[unsettled] |= ~np.isin(methods[unsettled], self._methods_as_strong)
        needed |= unsettled & records["memory_refused"]
        if self._job.own_player:  # no sample can tell that it would run out of time again
            needed |= unsettled
        if self._job.method.verified:
            subject = self._job.subject
            has_moves = verdicts != MISSING if subject.player or subject.best_score else verdicts == WON
            needed |= has_moves & ~np.isin(methods, self._verified_methods)
        return needed

    def _put_back(self, chunk: Chunk) -> None:
        if len(chunk.offsets):
            self._to_do.appendleft(chunk)

    def _unload_if_finished(self, block: int) -> None:
        is_finished = block in self._open and not self._open[block].awaited.any()
        if is_finished and block != self._unreleased[0].block:
            del self._open[block]

    def _compare(self, chunk: Chunk, old: Records, new: Records) -> None:
        was_stored = old["verdict"] != MISSING
        agrees = old["verdict"] == new["verdict"]
        self.recheck.deals += int(was_stored.sum())
        self.recheck.unconfirmed += int((is_settled(old) & ~is_settled(new)).sum())
        self.recheck.other_nodes += int((agrees & is_decided(new) & (old["nodes"] != new["nodes"])).sum())
        changed = was_stored & ~agrees & is_decided(new)
        if not self._redo_all:  # deciding an unknown deal is then expected, and not reported
            changed &= is_decided(old)
        if self._job.subject.best_score:  # two results contradict if their ranges do not meet
            changed |= was_stored & ((new["home"] > old["home_bound"]) | (old["home"] > new["home_bound"]))
        numbers = deal_numbers(chunk.block, chunk.offsets[changed])
        for number, was, now in zip(numbers, old[changed], new[changed], strict=True):
            self.recheck.changes.append(self._change(number, was, now))

    def _change(self, deal: int, old: np.void, new: np.void) -> Change:
        if old["home"] > new["home_bound"] or new["home"] > old["home_bound"]:
            return Change(deal, f"{old['home']} home", f"{new['home']} home")
        names = self._job.subject.verdict_names
        return Change(deal, names[old["verdict"]], names[new["verdict"]])
