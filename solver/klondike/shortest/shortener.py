"""The Python face of the search for short solutions."""

from collections.abc import Iterator, Sequence

import numpy as np

from klondike.errors import KlondikeError
from klondike.jit.records import Records, Words, dtype_of, new_record, new_records
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.moves import Move, solution_length
from klondike.shortest.kernels.best_first import MAX_CHILDREN, add_line, expand, follow_line
from klondike.shortest.kernels.bound import HOPELESS
from klondike.shortest.kernels.frontier import (
    MAX_NODES,
    NO_NODE,
    STAGES,
    FrontierState,
    Node,
    Queues,
    rehash,
)
from klondike.shortest.kernels.position import FixedPart, PricedPosition
from klondike.shortest.translation import corridor_of, moves_of, records_of, steps_of

_FIRST_TABLE_SIZE = 1 << 14
_MAX_TABLE_LOAD = 0.75
_CELLS_CLEARED_PER_TURN = 1 << 20
_NODES_REHASHED_PER_TURN = 50_000
_NONE_LEFT_OUT = -1
_NODE_BYTES = dtype_of(Node).itemsize
_CELL_BYTES = 8
_MIN_BYTES = 1 << 20


class Shortener:
    """Looks for ever shorter solutions of ``board``, starting from the winning ``moves``.

    Its nodes and its table take at most ``memory`` megabytes. ``search`` does a little of the work at a time.
    With a ``leeway``, it keeps close to ``moves``: no card leaves the piles or the stock more than so many
    turns before it does there. Then ``lower_bound`` holds only for such solutions.
    """

    def __init__(self, board: Board, moves: Sequence[Move], memory: int, leeway: int | None = None) -> None:
        self._board = board
        self._deal, self._start = records_of(board)
        self._positions = new_records(PricedPosition, 2)
        self._first_steps, length = self._without_needless(steps_of(moves))

        self._was_refused_memory = False
        self._nodes, self._max_table_size = self._allocate(memory << 20)
        self._table = np.zeros(_FIRST_TABLE_SIZE, np.int64)
        self._growth: Iterator[bool] = iter(())
        self._queues = np.zeros((STAGES, length + 1), np.int32)
        self._progress = new_record(FrontierState)
        self._progress.node_count = NO_NODE + 1
        self._progress.best_length = self._progress.least_estimate[:] = length
        self._progress.corridor[:] = corridor_of(board, self._first_steps.tolist(), leeway or STAGES)
        self._proven_bound = 0
        add_line(*self._frontier, self._fresh_position(), self._first_steps[: self._node_limit // 2])
        # With the two calls that do nothing, every kernel is loaded before a caller starts its clock.
        expand(*self._frontier, self._positions, self._node_limit, 0, True)
        rehash(self._nodes, self._table, 0, 0)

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
            len(self._table) == self._max_table_size or self._node_limit == len(self._nodes)
        )

    @property
    def memory_limit(self) -> str:
        """The name of the limit that makes it full."""
        return "system_memory" if self._was_refused_memory else "memory"

    def search(self, budget: int, *, sweeping: bool) -> int:
        """Expand up to ``budget`` positions, or do a part of growing the table. Return how many.

        Sweeping finds short solutions soon. Not sweeping raises the lower bound.
        """
        if self._needs_room and not self.is_full:
            self._growth = self._grow_table()
        if next(self._growth, False):
            return 0
        return expand(*self._frontier, self._positions, self._node_limit, budget, sweeping)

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
    def _frontier(self) -> tuple[FixedPart, FrontierState, Records[Node], Words, Queues]:
        return self._deal, self._progress, self._nodes, self._table, self._queues

    @property
    def _node_limit(self) -> int:
        return min(len(self._nodes), int(_MAX_TABLE_LOAD * len(self._table)))

    @property
    def _needs_room(self) -> bool:
        return bool(self._progress.node_count + MAX_CHILDREN > self._node_limit)

    def _allocate(self, size: int) -> tuple[Records[Node], int]:
        """Share ``size`` bytes, or fewer if the system refuses: the nodes, and the table's most cells."""
        size = min(size, MAX_NODES * _NODE_BYTES)
        while True:
            cells = 1 << ((size // 3 // _CELL_BYTES).bit_length() - 1)
            try:
                return new_records(Node, (size - _CELL_BYTES * cells) // _NODE_BYTES), cells
            except MemoryError:
                if size < 2 * _MIN_BYTES:
                    raise
                self._was_refused_memory, size = True, size // 2

    def _grow_table(self) -> Iterator[bool]:
        """Make the table larger, a part at a time, since even touching a large new array takes a while."""
        try:
            table = self._table = np.empty(min(4 * len(self._table), self._max_table_size), np.int64)
        except MemoryError:
            self._was_refused_memory, self._max_table_size = True, len(self._table)
            return
        for start in range(0, len(table), _CELLS_CLEARED_PER_TURN):
            table[start : start + _CELLS_CLEARED_PER_TURN] = 0
            yield True
        count = int(self._progress.node_count)
        for start in range(NO_NODE + 1, count, _NODES_REHASHED_PER_TURN):
            rehash(self._nodes, table, start, min(start + _NODES_REHASHED_PER_TURN, count))
            yield True

    def _fresh_position(self) -> PricedPosition:
        self._positions[0] = self._start
        return self._positions[0]

    def _follow(self, steps: Words, left_out: int) -> tuple[Words, int]:
        taken = np.empty(2 * len(steps) + len(DECK), np.int64)
        count, length = follow_line(self._deal, self._fresh_position(), steps, left_out, taken)
        return taken[:count], length

    def _without_needless(self, winning_steps: list[int]) -> tuple[Words, int]:
        """Leave out steps, and all that depends on them, for as long as that gives a shorter win."""
        steps, length = self._follow(np.array(winning_steps, np.int64), _NONE_LEFT_OUT)
        if length == HOPELESS:
            raise KlondikeError("these moves do not win the game")
        index = tried = 0
        while tried < len(steps):
            fewer, shorter = self._follow(steps, index % len(steps))
            if shorter < length:
                steps, length, tried = fewer, shorter, 0
            else:
                index, tried = (index + 1) % len(steps), tried + 1
        return steps, length
