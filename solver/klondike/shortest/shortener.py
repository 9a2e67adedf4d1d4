"""The Python face of the search for short solutions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from klondike.bitboards.card_sets import set_of
from klondike.jit.records import new_record
from klondike.model.board import Board
from klondike.model.cards import KING, SUITS
from klondike.model.limits import Limits
from klondike.model.moves import COLUMNS, FOUNDATION, Move, solution_length
from klondike.shortest.kernels.bound import HOPELESS
from klondike.shortest.kernels.ranking import RANKS_PER_MOVE, KnownLine
from klondike.shortest.layers import MAX_CHILDREN, Crew, Layer, best_first
from klondike.shortest.translation import describe_line, play_steps, records_of

_TIDYING_WIDTH, _TIDYING_PULL = 16, 40.0
_MAX_PREPARATIONS, _MAX_PREPARATIONS_IN_BEAM = 1 << 20, 32  # for one node


class Allowance(Protocol):
    """What a search may spend. It adds the positions that it expands to ``nodes``."""

    limits: Limits
    nodes: int

    @property
    def nodes_left(self) -> int: ...

    def reached_limit(self) -> str | None: ...


@dataclass
class _Unlimited:
    limits: Limits = field(default_factory=Limits)
    nodes: int = 0
    nodes_left: int = 1 << 62

    def reached_limit(self) -> None:
        return None


class _Links(NamedTuple):
    """All that is kept of a past layer: for each node, its parent and which child of it it is."""

    parents: NDArray[np.int32]
    siblings: NDArray[np.int16]
    limit: int  # under which the children were counted


class Shortener:
    """Looks for ever shorter ``moves`` that bring home the cards that the given ones do.

    ``moves`` have been replayed on the rules model. No such line is shorter than ``lower_bound``.
    """

    def __init__(self, board: Board, moves: Sequence[Move], threads: int = 1) -> None:
        self._board = board.without_history()
        end = self._board.followed_by(moves)
        self.moves, self.wins = end.history, end.is_won()
        self._goal = end.foundations
        puzzle, start = records_of(board, set_of(end.home_cards()))
        self._known = new_record(KnownLine)
        self._crew = Crew(puzzle, self._known, threads)
        self._crew.ask(limit=HOPELESS)
        self._first_layer = self._crew.expanders[0].first_layer(start)
        self._first_steps = self._crew.expanders[0].last_steps
        self.lower_bound = int(self._first_layer["estimate"][0])
        self.max_layers = int(start.piled).bit_count() + int(start.stock).bit_count() + 1

    @property
    def length(self) -> int:
        return solution_length(self.moves)

    @property
    def is_proven(self) -> bool:
        return self.lower_bound >= self.length

    def tidy(self) -> None:
        """Search very near the line, which is too brief to need a limit."""
        self.search(_Unlimited(), width=_TIDYING_WIDTH, pull=_TIDYING_PULL, below=self.length + 1)

    def search(
        self, allowance: Allowance, *, width: int | None = None, pull: float = 0, below: int | None = None
    ) -> str | None:
        """Look for a line shorter than ``below``, or than ``moves``. Name the limit that cut this short.

        With a ``width``, only so many positions of each layer are kept. A ``pull`` then favours those near
        ``moves``, by so many moves for each card that is out of turn. Without one the search is complete.
        """
        limit = min(self.length if below is None else below, HOPELESS)
        self._known.pull = round(pull * RANKS_PER_MOVE)
        if pull:
            describe_line(self._board, self.moves, self._known)
        preparations = _MAX_PREPARATIONS_IN_BEAM if width else _MAX_PREPARATIONS
        self._crew.ask(is_ranked=bool(width), max_preparations=preparations, least_dropped=limit)
        try:
            return self._search_layers(allowance, width, limit)
        except MemoryError:
            return "system_memory"

    def _search_layers(self, allowance: Allowance, width: int | None, limit: int) -> str | None:
        layer, least_dropped, room = self._first_layer, limit, allowance.limits.memory << 20
        trail: list[_Links] = []
        while len(layer):
            if len(finished := np.flatnonzero(layer["estimate"] == layer["length"])):
                best = finished[layer["length"][finished].argmin()]
                limit = int(layer["length"][best])
                self._adopt(self._steps_to(layer[best], trail), limit)
                layer = layer[layer["estimate"] < limit]
            if width and len(layer) > width:
                order = best_first(layer, limit - self.lower_bound)
                least_dropped = min(least_dropped, int(layer["estimate"][order[width:]].min()))
                layer = layer.take(order[:width])
            if len(layer) > allowance.nodes_left:
                return "max_nodes"
            trail.append(_Links(layer["parent"].copy(), layer["sibling"].copy(), limit))
            room -= trail[-1].parents.nbytes + trail[-1].siblings.nbytes
            self._crew.ask(limit=limit, advances=len(trail), max_children=MAX_CHILDREN)
            for expanded in self._crew.expand(layer):
                allowance.nodes += expanded
                if layer.nbytes + self._crew.peak_bytes > room:
                    return "memory"
                if reached := allowance.reached_limit():
                    return reached
            layer = self._crew.take_layer()
        crowded_out = min(int(expander.task.least_dropped) for expander in self._crew.expanders)
        self.lower_bound = max(self.lower_bound, min(limit, least_dropped, crowded_out))
        return "memory" if not width and self.lower_bound < limit else None

    def _steps_to(self, node: Layer, trail: list[_Links]) -> list[int]:
        """Expand each ancestor of ``node`` again, as far as the child that leads to it."""
        turns, parent, sibling = [], int(node["parent"]), int(node["sibling"])
        for parents, siblings, limit in reversed(trail):
            turns.append((sibling, limit))
            parent, sibling = int(parents[parent]), int(siblings[parent])
        expander, layer, steps = self._crew.expanders[0], self._first_layer, list(self._first_steps)
        task, least_dropped = expander.task, expander.task.least_dropped
        for sibling, task.limit in reversed(turns):
            task.max_children = sibling + 1
            expander.expand(layer, 0, 1)
            steps += expander.last_steps
            layer = expander.children[sibling : sibling + 1].copy()
        task.least_dropped = least_dropped
        return steps

    def _adopt(self, steps: list[int], length: int) -> None:
        end = self._board.copy()
        play_steps(end, steps)
        if end.foundations != self._goal or solution_length(end.history) != length:
            raise RuntimeError("the search and the rules model disagree about a line")
        self.moves = end.history


def load_kernels() -> None:
    """Run each of them, on a game that is all but won."""
    empty = len(COLUMNS)
    home = dict.fromkeys(SUITS, KING) | {"S": KING - 1}
    board = Board(columns=[[]] * empty, face_down=[0] * empty, waste=["KS"], foundations=home)
    shortener = Shortener(board, [board.move_of("KS", FOUNDATION)])
    best_first(shortener._first_layer, 0)
    shortener.tidy()
