"""Winnable deals, with their ratings and solutions."""

import itertools
import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from klondike.analysis import difficulty
from klondike.analysis.budget import Budget
from klondike.analysis.shortening import shorten
from klondike.board import Board
from klondike.deals.numberings import DEFAULT_NUMBERING, NUMBERINGS
from klondike.limits import Limits
from klondike.moves import Move
from klondike.rules import Rules
from klondike.search import Solver
from klondike.verdict import WON

# Positions and not seconds, so that the same deals and moves come out on any machine.
_DECIDING = Limits(max_nodes=20_000)  # a deal that needs more is passed over
_SHORTENING = Limits(max_nodes=5_000)
_DEALS_PER_BLOCK = 32
_NUMBERING = NUMBERINGS[DEFAULT_NUMBERING]


class RatedDeal(NamedTuple):
    """A deal that the solver has won."""

    board: Board
    rating: float
    level: str

    def solution(self) -> list[Move]:
        """Winning moves, briefly shortened, and replayed on the rules model."""
        moves = Budget(Limits()).decide(self.board).moves
        return shorten(self.board, moves, Budget(_SHORTENING)).moves


def seeded_numbers(seed: int) -> Iterator[int]:
    """Deal numbers in an order that only ``seed`` decides, with none twice."""
    chance, given = random.Random(seed), set[int]()
    while True:
        # Of Python's random functions, only this one is promised to stay the same.
        number = int(chance.random() * (_NUMBERING.last + 1))
        if number not in given:
            given.add(number)
            yield number


def rated_deals(numbers: Iterable[int], rules: Rules) -> Iterator[RatedDeal]:
    """Those of the numbered deals that are quickly found winnable, in order."""
    difficulty.SUPPORTED_RULES.require(rules)
    solver, remaining = Solver(rules, _DECIDING), iter(numbers)
    while block := list(itertools.islice(remaining, _DEALS_PER_BLOCK)):
        verdicts = solver.decide_decks(_NUMBERING.decks(block)).verdicts
        for index in np.flatnonzero(verdicts == WON):
            board = _NUMBERING.board(block[index], rules)
            rating = difficulty.rating_of(board)
            yield RatedDeal(board, rating, difficulty.level_at(rating, rules))
