"""What the coach tells the user to play next."""

import functools
import time
from typing import NamedTuple

from klondike.analysis.unseen.advising import advise_knowing
from klondike.analysis.unseen.showing import until_a_card_shows
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.moves import DRAW, Move
from klondike.model.rules import Rules
from klondike.notation.move_text import steps_of
from klondike.players import advise
from klondike.text import counted

_MAX_SECONDS = 1.5  # after which the best choice so far is given


class Back(NamedTuple):
    """So many moves taken back. A draw and a recycle count as one each, as they do for an app's undo."""

    moves: int

    def __str__(self) -> str:
        return f"back {self.moves}"


class Plan(NamedTuple):
    """Moves up to the next unseen card or the end, and a ``remark`` on their worth, or why there are none.

    First the user takes ``back`` so many moves, or all of them at once if the plan ``restarts``.
    """

    moves: list[Move]
    remark: str = ""
    back: int = 0
    restarts: bool = False

    @property
    def steps(self) -> list[list[Move] | list[Back]]:
        """As they are numbered."""
        return [[Back(self.back)], *steps_of(self.moves)] if self.back else [*steps_of(self.moves)]

    def start_on(self, board: Board) -> Board:
        return board.after(len(board.history) - self.back)

    def played_on(self, board: Board) -> Board:
        return self.start_on(board).followed_by(self.moves)


LOOK_AT_THE_STOCK = Plan([DRAW])


def is_turning_through_the_stock(board: Board, can_undo: bool) -> bool:
    """With unlimited passes or undo a look at the stock is free, so it comes before any advice."""
    return (can_undo or board.rules.passes is None) and not board.unknown.isdisjoint(board.stock)


def plan_without_undo(board: Board, best_score: bool) -> Plan:
    """The first choice of ``advise``. Assumes that every card in view has been named."""
    _load_the_expert(board.rules)
    deadline = time.monotonic() + _MAX_SECONDS
    ranking = advise_knowing(board, best_score, lambda: time.monotonic() > deadline)
    if not ranking:
        why = "The known cards leave no way to win" if ranking.is_lost else "No way forward was found"
        return Plan([], f"{why}. The game ends with {counted(len(board.home_cards()), 'card')} home.")
    best = ranking[0]
    moves = until_a_card_shows(board, best.moves)
    if board.followed_by(moves).is_won():
        return Plan(moves, "this wins")
    if best_score:
        return Plan(moves, f"{best.mean_home:.1f} cards home on average")
    return Plan(moves, f"about {min(max(best.chance, 0.01), 0.99):.0%} to win")


@functools.cache
def _load_the_expert(rules: Rules) -> None:
    """Compile or load its kernels, which must not count toward the time for thinking."""
    advise(Board.from_deck(DECK, rules), stop=lambda: True)
