"""Judges one line of a game from what the player could see before it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from klondike.analysis.budget import Budget
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.limits import Limits
from klondike.model.moves import COLUMN_INDEX, DRAW, Move
from klondike.model.rules import Rules
from klondike.model.vegas import vegas_score
from klondike.model.verdict import Verdict
from klondike.players import advise
from klondike.players.built_in import new_adviser

MIN_COST = 0.05  # of a mistake. Advice calls two or three points a toss-up
MIN_VEGAS_COST = 5.0  # dollars: a card
_EXACT_NODES = 200_000


class Judgement(NamedTuple):
    """The worth of a position and of the line played from it, and a better line if that was a mistake."""

    before: float
    after: float
    better: list[Move] | None = None


class Judge:
    """Its methods take a board from ``as_seen``, which has stand-ins for the unseen cards."""

    def __init__(self, rules: Rules, best_score: bool, stop: Callable[[], bool] | None) -> None:
        self._expert = new_adviser(rules, best_score, is_brisk=True)
        self._best_score, self._stop = best_score, stop
        self._min_cost = MIN_VEGAS_COST if best_score else MIN_COST

    def judge(self, board: Board, played: list[Move]) -> Judgement:
        if has_unseen_free_stock(board):  # advice would only say to look through the stock
            worth = self.worth(board)
            return Judgement(worth, worth)
        after, exact = self._worth_of_line(board, played), self._exact_worth(board)
        if exact is not None and exact - after < self._min_cost:
            return Judgement(max(exact, after), after)
        ranking = advise(board, best_score=self._best_score, stop=self._stop)
        if not ranking or ranking[0].moves[: len(played)] == played:
            return Judgement(after if exact is None else exact, after)
        better = ranking[0].moves
        advised = self._worth_of_line(board, better)
        if advised - after >= self._min_cost and board.rules.passes is not None:
            advised, after = (self._worth_of_line(board, line, thorough=True) for line in (better, played))
        before = max(advised, after) if exact is None else exact
        return Judgement(before, after, better if advised - after >= self._min_cost else None)

    def worth(self, board: Board, thorough: bool = False) -> float:
        """Of a position, with the expert playing on."""
        if (exact := self._exact_worth(board)) is not None:
            return exact
        if has_unseen_free_stock(board):
            look = advise(board, best_score=self._best_score)[0]
            return self._in_units(look.chance, look.mean_home)
        line = self._expert.decide(board)
        if line and shows_a_card(before_last := board.followed_by(line[:-1]), line[-1]):
            return self._in_units(*self._expert.appraise(before_last, line[-1], thorough))
        return self._worth_of_ending(len(board.followed_by(line).home_cards()))

    def _worth_of_line(self, board: Board, line: list[Move], thorough: bool = False) -> float:
        if not line or not shows_a_card(before_last := board.followed_by(line[:-1]), line[-1]):
            return self.worth(board.followed_by(line), thorough)
        if (exact := self._exact_worth(before_last, line[-1:])) is not None:
            return exact
        return self._in_units(*self._expert.appraise(before_last, line[-1], thorough))

    def _exact_worth(self, board: Board, line: Sequence[Move] = ()) -> float | None:
        """The solver's word on the end of ``line``, if nothing is left to chance and it answers quickly."""
        if len(board.unknown) > 1:
            return None
        known = board.copy()
        known.unknown = frozenset()  # a lone unseen card can only be its stand-in
        known = known.followed_by(line)
        if known.is_won():
            return self._worth_of_ending(len(DECK))
        budget = Budget(Limits(max_nodes=_EXACT_NODES))
        if self._best_score:
            most = budget.most_home(known)
            is_proven = most.home is not None and most.home == most.home_bound
            return self._worth_of_ending(most.home or 0) if is_proven else None
        verdict = budget.decide(known).verdict
        return None if verdict == Verdict.UNKNOWN else float(verdict == Verdict.WINNABLE)

    def _worth_of_ending(self, home: int) -> float:
        return self._in_units(float(home == len(DECK)), float(home))

    def _in_units(self, chance: float, mean_home: float) -> float:
        return vegas_score(mean_home) if self._best_score else chance


def as_seen(board: Board) -> Board:
    """The position with nothing in it that depends on an unseen card."""
    return Board.from_view(board.without_history().view())


def shows_a_card(board: Board, move: Move) -> bool:
    """Whether the legal ``move`` brings an unseen card into view. With unlimited passes no draw does."""
    if move == DRAW:
        is_unseen = not board.recycles or not board.unknown.isdisjoint(board.stock)
        return board.rules.passes is not None and is_unseen
    column = COLUMN_INDEX.get(move.source or "")
    return column is not None and board.face_down[column] > 0 and board.face_up(column)[0] == move.card


def has_unseen_free_stock(board: Board) -> bool:
    """Whether passes are unlimited, and yet some of the stock was never looked at."""
    return board.rules.passes is None and not board.unknown.isdisjoint(board.stock)
