"""The ways in which the unseen cards may lie, and how many of them can be won."""

import functools
import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.analysis.budget import Budget
from klondike.model.board import Board
from klondike.model.cards import DECK, Card
from klondike.model.rates import Interval, rate_interval
from klondike.model.verdict import UNDECIDED, WON

Layouts = NDArray[np.uint8]  # a row of card codes each, for the places of ``sorted(board.unknown)``

MAX_UNSEEN_FOR_ALL = 7  # whose 5,040 layouts take a tenth of a second
_SAMPLE = 1_000
_FIRST_BATCH, _BATCH = 16, 64
# The positions for one layout, and for all of them.
_SAMPLING_NODES = 10_000, 250_000
_PROVING_NODES = 2_000_000, 50_000_000
_GLANCE_NODES = 250_000  # shared out among the layouts


class Share(NamedTuple):
    """Of the ``tried`` layouts, those that are ``won``, and the number that a limit left ``undecided``."""

    won: Layouts
    undecided: int
    tried: int
    is_of_all: bool

    @property
    def estimate(self) -> float:
        """Among the decided layouts, of which there must be one."""
        return len(self.won) / (self.tried - self.undecided)

    @property
    def interval(self) -> Interval:
        """Certain if all were tried, and else at 95%. An undecided layout counts against each end."""
        if self.is_of_all:
            return len(self.won) / self.tried, (len(self.won) + self.undecided) / self.tried
        return rate_interval(len(self.won), self.undecided, self.tried)

    @property
    def proves_loss(self) -> bool:
        return self.is_of_all and not len(self.won) and not self.undecided


def without_peeking(board: Board) -> Board:
    """A copy whose stand-ins lie in sorted order, so that they tell nothing. A lone one is deduced."""
    blind, stand_ins = board.copy(), iter(sorted(board.unknown))
    for pile in (*blind.columns, blind.stock, blind.waste):
        pile[:] = [next(stand_ins) if card in board.unknown else card for card in pile]
    if len(board.unknown) == 1:
        blind.unknown = frozenset()
    return blind


def laid_out(board: Board, layout: Layouts) -> Board:
    """A copy in which every card is known, and lies as one row of layouts has it."""
    known = board.copy()
    card_for: dict[Card, Card] = dict(
        zip(sorted(board.unknown), (DECK[code] for code in layout), strict=True)
    )
    for pile in (*known.columns, known.stock, known.waste):
        pile[:] = [card_for.get(card, card) for card in pile]
    known.unknown = frozenset()
    return known


def some_layouts(board: Board, count: int) -> Layouts:
    """So many at random, and the same each time; or all, in a random order, if there are no more."""
    codes = np.array(sorted(card.code for card in board.unknown), np.uint8)
    return codes[_orders(len(codes), count)]


def share_of(board: Board, budget: Budget, *, enough: float = math.inf) -> Share:
    """Solve every layout if they are few, else a sample, until ``enough`` are won. Hard ones shrink it."""
    are_few = len(board.unknown) <= MAX_UNSEEN_FOR_ALL
    layouts = some_layouts(board, math.factorial(len(board.unknown)) if are_few else _SAMPLE)
    each, together = _PROVING_NODES if are_few else _SAMPLING_NODES
    end, verdicts = budget.nodes + together, np.zeros(0, np.int8)
    while len(verdicts) < len(layouts) and budget.nodes < end and not budget.reached_limit():
        batch = layouts[len(verdicts) :][: _BATCH if len(verdicts) else _FIRST_BATCH]
        verdicts = np.append(verdicts, budget.decide_layouts(board, batch, each))
        if (verdicts == WON).sum() >= enough:
            break
    won, undecided = layouts[: len(verdicts)][verdicts == WON], int((verdicts == UNDECIDED).sum())
    return Share(won, undecided, len(verdicts), are_few and len(verdicts) == len(layouts))


def soon_won(board: Board, layouts: Layouts, budget: Budget) -> NDArray[np.bool_]:
    """For each layout, whether a brief search wins it. That compares positions, and proves no loss."""
    return budget.decide_layouts(board, layouts, _GLANCE_NODES // max(len(layouts), 1)) == WON


@functools.lru_cache(maxsize=64)
def _orders(size: int, count: int) -> NDArray[np.uint8]:
    chance = np.random.default_rng(size)
    if math.factorial(size) <= count:
        return chance.permutation(np.array(list(itertools.permutations(range(size))), np.uint8))
    return chance.permuted(np.tile(np.arange(size, dtype=np.uint8), (count, 1)), axis=1)
