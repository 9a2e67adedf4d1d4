"""The backward search: from the won game toward the start, a layer of stages for each card put back."""

from collections import deque
from collections.abc import Iterator
from typing import cast

import numpy as np

from klondike.bitboards.card_sets import ALL_CARDS, KINGS, predecessors
from klondike.jit.records import Records, as_array, dtype_of, new_records
from klondike.model.verdict import LOST, UNDECIDED, WON
from klondike.search.kernels.make_move import card_of, play, settle
from klondike.search.kernels.move_generator import MAX_MOVES, list_plain_moves, list_supplied_moves
from klondike.search.kernels.position import Position, load
from klondike.search.kernels.records import Cards, Level, LineStep, Play, ScoredMove, Stage, Workspace
from klondike.search.kernels.stages import ANY_CURSOR, step_back
from klondike.search.kernels.stock import reachable_cards

_ROOM = 4  # a layer is gathered in so many times its width, and then cut down
_SLICE = 4096  # stages between two looks at the limits: a few milliseconds

Steps = list[tuple[Play, Cards]]


def load_kernel(work: Workspace) -> None:
    step_back(work, new_records(Stage, 0), new_records(Stage, 0), 0, np.zeros(1, np.int32))


class Sweep:
    """One search back to ``work.start``. A layer cut down to ``width`` may still win, but proves no loss."""

    def __init__(self, work: Workspace, width: int) -> None:
        self._work, self._width = work, width
        self._start = Position._make(map(int, load(work.start[0])))
        self._layers = [np.array([(ALL_CARDS, KINGS, ANY_CURSOR, 0)], dtype_of(Stage))]
        self.verdict = UNDECIDED

    def run(self, spare_bytes: int) -> Iterator[None]:
        """Yield after each slice. Give up at the limit on positions, as which stages count, or on memory."""
        state, room, is_whole = self._work.state[0], _ROOM * self._width, True
        spare_bytes -= 3 * room * dtype_of(Stage).itemsize  # to gather a layer, to index it and to cut it
        if spare_bytes < 0:
            return
        step, gathered = step_back.bind(self._work), new_records(Stage, room)
        while len(later := self._layers[-1]) and later["free"][0] != _free_cards(self._start):
            count, buckets = 0, np.zeros(2 << room.bit_length(), np.int32)
            for first in range(0, len(later), _SLICE):
                stages, allowed = later[first : first + _SLICE], state.max_nodes - state.nodes
                count = step(stages[:allowed], gathered, count, buckets)
                state.nodes += min(len(stages), allowed)
                yield
                if allowed < len(stages):
                    return
            layer = as_array(gathered)[:count]
            if count > self._width:
                distances, is_whole = layer["distance"], False
                layer = layer[distances < np.partition(distances, self._width)[self._width]]
            self._layers.append(layer.copy())
            spare_bytes -= layer.nbytes
            if spare_bytes < 0:
                return
        is_won = self._holds(len(self._layers) - 1, self._start)
        self.verdict = WON if is_won else LOST if is_whole else UNDECIDED

    def line(self) -> Records[LineStep]:
        """After a win: the real game's moves that lead from each layer to the one before."""
        state = self._work.state[0]
        # No card may be forced from its pile or the stock, since that could leave the layers.
        real = cast(Level, as_array(self._work.levels)[[state.real_level]][0])
        real.may_be_safe, real.forces_last_card = 0, False
        position = settle(self._work.deal[0], real, self._start)
        steps, moves = [(0, position.home)], new_records(ScoredMove, MAX_MOVES)
        for index in reversed(range(len(self._layers) - 1)):
            position, more = self._way_into(index, real, position, moves)
            steps += more
        return cast(Records[LineStep], np.array(steps, dtype_of(LineStep)))

    def _way_into(
        self, index: int, real: Level, position: Position, moves: Records[ScoredMove]
    ) -> tuple[Position, Steps]:
        """The fewest moves of free cards, and then one of another card, that lead into a layer."""
        deal, free = self._work.deal[0], _free_cards(position)
        later = self._layers[index]["free"]
        may_move = int(np.bitwise_or.reduce(later[later & free == free]))
        pending: deque[tuple[Position, Steps]] = deque([(position, [])])
        seen = {position}
        while True:
            position, steps = pending.popleft()
            reachable = reachable_cards(deal, real, position)
            end, _ = list_plain_moves(deal, real, position, reachable, moves, 0)
            end = list_supplied_moves(deal, real, position, reachable, moves, end)
            for move in as_array(moves)["move"][:end].tolist():
                if not (may_move >> card_of(move)) & 1:
                    continue
                child = settle(deal, real, play(deal, real, position, move))
                way = child, [*steps, (move, child.home)]
                if self._holds(index, child):
                    return way
                if _free_cards(child) == free and child not in seen:
                    seen.add(child)
                    pending.append(way)

    def _holds(self, index: int, position: Position) -> bool:
        layer, tops = self._layers[index], position.home & ~predecessors(position.home)
        stages = layer[layer["free"] == _free_cards(position)]
        return bool(((stages["fixed"] & ~tops == 0) & (stages["cursors"] >> position.cursor) & 1).any())


def _free_cards(position: Position) -> Cards:
    return position.home | (position.face_up & ~position.pinned)
