"""Short lines that end as an unseen card shows. They can be played whatever the unseen cards are."""

import contextlib
import itertools
from collections.abc import Iterable

from klondike.analysis.budget import Budget
from klondike.errors import IllegalMoveError
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import DRAW, FOUNDATION, Move
from klondike.model.replay import try_home, try_tableau
from klondike.model.verdict import Verdict
from klondike.search import Decision

_NODES_PER_PILE = 2_000


def can_show_a_card(board: Board, budget: Budget) -> Decision:
    """A verdict of "unwinnable" proves that no line shows an unseen card."""
    if board.unnamed() or not board.unknown.isdisjoint(board.stock):
        draws = until_a_card_shows(board, itertools.repeat(DRAW))
        return Decision(Verdict.WINNABLE, 0, 0.0, draws, None)
    return budget.can_uncover(board, _covering_cards(board))


def ways_to_show_a_card(board: Board, known: list[Move], budget: Budget) -> list[list[Move]]:
    """The ``known`` way, and one for each pile if it is soon found; trimmed, the shortest first."""
    if not known:
        return [known]
    found = [budget.can_uncover(board, [card], _NODES_PER_PILE).moves for card in _covering_cards(board)]
    lines = dict.fromkeys(tuple(line) for line in (known, *found) if line)
    trimmed = dict.fromkeys(tuple(_trimmed(board, list(line), budget)) for line in lines)
    return sorted(map(list, trimmed), key=len)


def until_a_card_shows(board: Board, moves: Iterable[Move]) -> list[Move]:
    game = board.without_history()
    for move in moves:
        if game.unnamed():
            break
        game.push(move)
    return game.history


def _covering_cards(board: Board) -> list[Card]:
    """The known cards that lie directly on an unseen one."""
    pairs = (pair for column in board.columns for pair in itertools.pairwise(column))
    return [upper for lower, upper in pairs if lower in board.unknown and upper not in board.unknown]


def _trimmed(board: Board, moves: list[Move], budget: Budget) -> list[Move]:
    """Try the line without each card move in turn, from the last, and without all that it made possible."""
    game, kept = board.without_history().followed_by(moves), len(moves)
    while kept and not budget.is_late():
        left_out = kept = kept - 1
        while kept and not moves[kept - 1].card:  # the draws before a move go with it
            kept -= 1
        for _ in game.history[kept:]:
            game.pop()
        if follow_to_a_card(game, moves[left_out + 1 :]) and len(game.history) <= len(moves):
            moves = game.history
    return moves


def follow_to_a_card(game: Board, moves: list[Move]) -> bool:
    """Play those of the card moves that can be played, until an unseen card shows. Say whether one does."""
    for move in moves:
        if move.card:
            with contextlib.suppress(IllegalMoveError):  # the card is covered, or a draw has shown one
                (try_home if move.target == FOUNDATION else try_tableau)(game, move.card)
            if game.unnamed():
                return True
    return False
