"""Making one layer of nodes from the one before, on one thread or several."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from klondike.jit.records import Words, dtype_of, new_record, new_records
from klondike.shortest.kernels.expansion import CHILD, STACK_SIZE, Expansion, expand
from klondike.shortest.kernels.merging import merge
from klondike.shortest.kernels.position import Arrangement, LayerNode, Puzzle
from klondike.shortest.kernels.ranking import TRAIT_COUNTS, KnownLine, penalise_crowds
from klondike.shortest.kernels.stock_bound import StockCosts

Layer = NDArray[Any]  # of ``LayerNode``
Part = TypeVar("Part")

MAX_CHILDREN = 2**15 - 1  # of one node. Where many cards can come back, there are thousands
_NODE = dtype_of(LayerNode)
# Alone, a round's children stay in the processor's cache. Threads wait for each other, so theirs are longer.
_CHILDREN_PER_ROUND, _CHILDREN_PER_SHARED_ROUND = 1 << 14, 1 << 16
_MIN_NODES_PER_THREAD = 1000
_WIDE_SLACK = 36  # moves


def best_first(layer: Layer, slack: int) -> Words:
    """The places of the nodes, in the order in which to keep them. It is the same on every machine."""
    traits, wholes = np.zeros(TRAIT_COUNTS, np.int64), np.zeros(2 << len(layer).bit_length(), np.int64)
    penalise_crowds(layer, layer["rank"].argsort(kind="stable"), traits, wholes, min(slack, _WIDE_SLACK))
    return layer["rank"].argsort(kind="stable")


class Expander:
    """One thread's memory for expanding nodes."""

    def __init__(self, puzzle: Puzzle, known: KnownLine, room: int) -> None:
        self.task = new_record(Expansion)
        self.children: Layer = np.empty(room + MAX_CHILDREN, _NODE)
        self._stack = new_records(Arrangement, STACK_SIZE)
        self.expand = expand.bind(
            puzzle, new_record(StockCosts), known, self.task, self._stack, self.children
        )

    def first_layer(self, start: Arrangement) -> Layer:
        self._stack[CHILD] = start
        self.expand(self.children[:0], 0, 0)
        return self.children[: self.task.child_count].copy()

    @property
    def last_steps(self) -> list[int]:
        return list(self.task.steps[: self.task.step_count].tolist())


class Shard:
    """The nodes of a new layer whose hashes lie in one of ``count`` ranges, and their table."""

    def __init__(self, number: int, count: int, expected: int) -> None:
        self._share, self._expected = (number, count), expected
        self._room: Layer = np.empty(0, _NODE)
        self._table = np.empty(0, np.int64)
        self._size = 0

    @property
    def nodes(self) -> Layer:
        return self._room[: self._size]

    @property
    def peak_bytes(self) -> int:
        """Its nodes count twice, since they are copied when it grows and when shards are joined."""
        return 2 * self._size * _NODE.itemsize + self._table.nbytes

    def add(self, children: Layer, count: int) -> None:
        if self._size + count > len(self._room):
            known, capacity = self.nodes, max(2 * self._size, self._expected) + count
            self._room = np.empty(capacity, _NODE)
            self._table = np.zeros(1 << (capacity * 4 // 3).bit_length(), np.int64)
            self._size = self._size and self._merge(0, known, self._size)
        if count:
            self._size = self._merge(self._size, children, count)

    def _merge(self, size: int, children: Any, count: int) -> int:
        return merge(*self._share, self._table, self._room, size, children, count)


class Crew:
    """Expanders that share the work of a layer. The kernels release the GIL."""

    def __init__(self, puzzle: Puzzle, known: KnownLine, threads: int) -> None:
        room = _CHILDREN_PER_ROUND if threads == 1 else _CHILDREN_PER_SHARED_ROUND
        self.expanders = [Expander(puzzle, known, room) for _ in range(threads)]
        self._pool = ThreadPoolExecutor(threads)  # which starts none until it has work
        self._shards: list[Shard] = []

    @property
    def peak_bytes(self) -> int:
        return sum(shard.peak_bytes for shard in self._shards)

    def ask(self, **fields: int) -> None:
        """Set these fields of every ``Expansion``."""
        for expander in self.expanders:
            for name, value in fields.items():
                expander.task[name] = value  # type: ignore[index]

    def expand(self, layer: Layer) -> Iterator[int]:
        """Expand ``layer`` a round at a time, and yield the number of nodes in each."""
        count = max(1, min(len(self.expanders), len(layer) // _MIN_NODES_PER_THREAD))
        self._shards = [Shard(number, count, 3 * len(layer) // (2 * count)) for number in range(count)]
        ends = pairwise(len(layer) * number // count for number in range(count + 1))
        left = {expander: range(*end) for expander, end in zip(self.expanders, ends, strict=False)}

        def advance(expander: Expander) -> int:
            places = left[expander]
            return expander.expand(layer, places.start, places.stop) - places.start

        def collect(shard: Shard) -> None:
            for expander in left:
                shard.add(expander.children, int(expander.task.child_count))

        while left:
            counts = self._each(advance, list(left))
            self._each(collect, self._shards)
            yield sum(counts)
            rests = [(expander, left[expander][done:]) for expander, done in zip(left, counts, strict=True)]
            left = {expander: rest for expander, rest in rests if rest}

    def take_layer(self) -> Layer:
        """The children that ``expand`` has found, each position once."""
        parts, self._shards = [shard.nodes for shard in self._shards], []
        if len(parts) == 1:
            return parts[0]
        return np.concatenate([part.view(np.int64) for part in parts]).view(_NODE)  # quicker than by fields

    def _each(self, work: Callable[[Part], Any], parts: list[Part]) -> list[Any]:
        """This thread takes the first part."""
        others = [self._pool.submit(work, part) for part in parts[1:]]
        return [work(parts[0]), *(other.result() for other in others)]
