"""Whether a game is over: no sequence of moves can turn up a card or get more cards home.

That does not depend on the face-down cards, so to say it gives none of them away.
"""

from collections.abc import Callable

from klondike.game.shortcuts import stock_move
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.limits import Limits
from klondike.model.moves import FOUNDATION, WASTE
from klondike.model.verdict import Verdict
from klondike.search import Solver

_LIMITS = Limits(max_nodes=100_000, memory=512)  # past these, the game is not called over


def has_plain_way_on(board: Board) -> bool:
    """Whether a look through the stock shows that the game goes on. It mostly does, without the solver."""
    return _walk_gets_on(board, plays_waste=False) or _walk_gets_on(board, plays_waste=True)


def is_dead_end(board: Board, stop: Callable[[], bool] | None = None) -> bool:
    """Whether the game is proven over. This loads the solver, so the game runs it in the background."""
    solver = Solver(board.rules, _LIMITS)
    if any(solver.can_move(board, card, stop).verdict is not Verdict.UNWINNABLE for card in _covers(board)):
        return False
    best = solver.most_home(board, stop)
    return best.verdict is Verdict.UNWINNABLE and best.home_bound == len(board.home_cards())


def _walk_gets_on(board: Board, plays_waste: bool) -> bool:
    """Draw, and perhaps play each waste card that fits, until a card can go home or turn another up."""
    board, covers, seen = board.without_history(), _covers(board), set()
    while (key := board.key()) not in seen:
        seen.add(key)
        moves = board.legal_moves()
        if any(move.target == FOUNDATION or move.card in covers for move in moves):
            return True
        from_waste = (move for move in moves if plays_waste and move.source == WASTE)
        if (move := next(from_waste, stock_move(board))) in moves:
            board.push(move)
    return False


def _covers(board: Board) -> list[Card]:
    """The cards that lie directly on a face-down card: moving one turns a card up."""
    return [column[hidden] for column, hidden in zip(board.columns, board.face_down, strict=True) if hidden]
