"""What the coach tells the user to play next."""

import functools
import time
from typing import NamedTuple

from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.moves import DRAW, Move
from klondike.model.rules import Rules
from klondike.players import advise

_MAX_SECONDS = 1.5  # after which the best choice so far is given


class Plan(NamedTuple):
    """Moves up to the next unseen card, or to the end, and what they are worth in words. It may be empty."""

    moves: list[Move]
    worth: str = ""


def is_turning_through_the_stock(board: Board) -> bool:
    """With unlimited passes a look at the stock is free, so it comes before any advice."""
    return board.rules.passes is None and not board.unknown.isdisjoint(board.stock)


def plan_for(board: Board, best_score: bool) -> Plan:
    """The expert's first choice. Assumes that every card in view has been named."""
    if is_turning_through_the_stock(board):
        return Plan([DRAW])
    _load_the_expert(board.rules)
    deadline = time.monotonic() + _MAX_SECONDS
    ranking = advise(board, best_score=best_score, stop=lambda: time.monotonic() > deadline)
    if not ranking:
        return Plan([])
    best = ranking[0]
    end = board.copy()
    for move in best.moves:
        end.push(move)
    if end.is_won():
        return Plan(best.moves, "this wins")
    if best_score:
        return Plan(best.moves, f"{best.mean_home:.1f} cards home on average")
    return Plan(best.moves, f"about {min(max(best.chance, 0.01), 0.99):.0%} to win")


@functools.cache
def _load_the_expert(rules: Rules) -> None:
    """Compile or load its kernels, which must not count toward the time for thinking."""
    advise(Board.from_deck(DECK, rules), stop=lambda: True)
