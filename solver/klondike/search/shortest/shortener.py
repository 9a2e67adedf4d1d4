"""The Python face of the search for short solutions."""

from collections.abc import Iterator, Sequence

import numpy as np

from klondike.board import Board
from klondike.cards import DECK
from klondike.errors import KlondikeError
from klondike.moves import Move, solution_length
from klondike.search.shortest.kernels.bound import HOPELESS
from klondike.search.shortest.kernels.frontier import (
    MAX_NODES,
    NO_NODE,
    NODE,
    PROGRESS,
    STAGES,
    Array,
    index_nodes,
)
from klondike.search.shortest.kernels.position import POSITION, Record
from klondike.search.shortest.kernels.search import MAX_CHILDREN, expand, replay, seed
from klondike.search.shortest.translation import corridor_of, moves_of, new_record, records_of, steps_of

_FIRST_INDEX_SIZE = 1 << 14
_INDEX_LOAD = 0.75
_CLEARED_AT_A_TIME = 1 << 20
_INDEXED_AT_A_TIME = 50_000
_NO_STEP = -1


def load_kernels(won: Board) -> None:
    """Compile the kernels or read them from the cache, by using each on a game that is ``won``."""
    shortener = Shortener(won, [], memory=1)
    shortener.search(1, sweeping=True)
    index_nodes(shortener._nodes, shortener._index, 0, 0)


class Shortener:
    """Looks for ever shorter solutions of ``board``, starting from the winning ``moves``.

    Its tables take at most ``memory`` megabytes. ``search`` does a little of the work at a time.
    With a ``leeway``, it keeps close to ``moves``: no card leaves the piles or the stock more than so many
    turns before it does there. Then ``lower_bound`` holds only for such solutions.
    """

    def __init__(self, board: Board, moves: Sequence[Move], memory: int, leeway: int | None = None) -> None:
        self._board = board
        self._deal, self._start = records_of(board)
        self._positions = np.zeros(2, POSITION).view(np.recarray)
        self._first_steps, length = self._without_needless(steps_of(moves))

        self._nodes, self._largest_index = _reserve(memory << 20)
        self._index = np.zeros(_FIRST_INDEX_SIZE, np.int64)
        self._growth: Iterator[bool] = iter(())
        self._queues = np.zeros((STAGES, length + 1), np.int32)
        self._progress = new_record(PROGRESS)
        self._progress.node_count = NO_NODE + 1
        self._progress.best_length = self._progress.least_estimate[:] = length
        self._progress.corridor = corridor_of(board, self._first_steps.tolist(), leeway or STAGES)
        self._proven_bound = 0
        seeds = self._first_steps[: self._node_limit // 2]
        seed(*self._tables, self._fresh_position(), seeds)

    @property
    def lower_bound(self) -> int:
        """No solution is shorter than this."""
        least_queued = min(self._progress.least_estimate.min(), self._progress.best_length)
        self._proven_bound = max(self._proven_bound, int(least_queued))
        return self._proven_bound

    @property
    def is_proven(self) -> bool:
        return bool(self.lower_bound >= self._progress.best_length)

    @property
    def is_full(self) -> bool:
        return self._needs_room and (
            len(self._index) == self._largest_index or self._node_limit == len(self._nodes)
        )

    def search(self, budget: int, *, sweeping: bool) -> int:
        """Expand up to ``budget`` positions, or do a part of growing the index. Return how many.

        Sweeping finds short solutions soon. Not sweeping raises the lower bound.
        """
        if self._needs_room and not self.is_full:
            self._growth = self._grow_index()
        if next(self._growth, False):
            return 0
        return expand(*self._tables, self._positions, self._node_limit, budget, sweeping)

    def best_moves(self) -> list[Move]:
        """The shortest solution so far, replayed on the rules model."""
        steps = self._first_steps.tolist()
        if number := self._progress.best_node:
            steps.clear()
            while (node := self._nodes[number]).parent != NO_NODE:
                steps.insert(0, int(node.step))
                number = node.parent
        taken, length = self._without_needless(steps)
        moves = moves_of(self._board, taken.tolist())
        assert solution_length(moves) == length, "the search and the rules model count differently"
        return moves

    @property
    def _tables(self) -> tuple[Record, Record, Array, Array, Array]:
        return self._deal, self._progress, self._nodes, self._index, self._queues

    @property
    def _node_limit(self) -> int:
        return min(len(self._nodes), int(_INDEX_LOAD * len(self._index)))

    @property
    def _needs_room(self) -> bool:
        return bool(self._progress.node_count + MAX_CHILDREN > self._node_limit)

    def _grow_index(self) -> Iterator[bool]:
        """In parts, since even touching a large new array for the first time takes a while."""
        index = self._index = np.empty(min(4 * len(self._index), self._largest_index), np.int64)
        for start in range(0, len(index), _CLEARED_AT_A_TIME):
            index[start : start + _CLEARED_AT_A_TIME] = 0
            yield True
        count = int(self._progress.node_count)
        for start in range(NO_NODE + 1, count, _INDEXED_AT_A_TIME):
            index_nodes(self._nodes, index, start, min(start + _INDEXED_AT_A_TIME, count))
            yield True

    def _fresh_position(self) -> Record:
        self._positions[0] = self._start
        return self._positions[0]

    def _replay(self, steps: Array, left_out: int) -> tuple[Array, int]:
        taken = np.empty(2 * len(steps) + len(DECK), np.int64)
        count, length = replay(self._deal, self._fresh_position(), steps, left_out, taken)
        return taken[:count], length

    def _without_needless(self, winning_steps: list[int]) -> tuple[Array, int]:
        """Leave out steps, and all that depends on them, for as long as that gives a shorter win."""
        steps, length = self._replay(np.array(winning_steps, np.int64), _NO_STEP)
        if length == HOPELESS:
            raise KlondikeError("these moves do not win the game")
        place = tried = 0
        while tried < len(steps):
            fewer, shorter = self._replay(steps, place % len(steps))
            if shorter < length:
                steps, length, tried = fewer, shorter, 0
            else:
                place, tried = (place + 1) % len(steps), tried + 1
        return steps, length


def _reserve(size: int) -> tuple[Array, int]:
    """Share ``size`` bytes between the nodes and the largest index. Untouched pages cost nothing."""
    size = min(size, MAX_NODES * NODE.itemsize)
    while True:
        index_size = 1 << (size // 3 // 8).bit_length() - 1
        try:
            return np.empty((size - 8 * index_size) // NODE.itemsize, NODE).view(np.recarray), index_size
        except MemoryError:
            size //= 2
