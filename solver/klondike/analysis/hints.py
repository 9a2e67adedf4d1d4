"""``klondike.hint`` and ``klondike.move_verdicts``.

A *step* is a move that cannot be taken back: a card leaves its pile or the stock, or goes home for good. A
game has only so many. Between two of them, hints cannot go round in a circle, though none remembers the last:

- A hint is the *walk* from its position, if that reaches a step without coming back on itself. A walk solves
  each position afresh, and plays the first move of that short solution. So after its first move, the walk
  from there is the rest of it.
- Any other hint is a *nearest way* to a step that keeps the win. After its first move, either there is a
  walk, or the nearest way has fewer plays, or its first play is the same and takes fewer moves.
"""

from collections import deque
from collections.abc import Callable, Hashable

from klondike import shortest
from klondike.analysis.budget import Budget
from klondike.analysis.shortening import shorten
from klondike.errors import LimitError
from klondike.model.board import Board, require_board
from klondike.model.cards import Card
from klondike.model.limits import DEFAULT_MEMORY_MB, Limits
from klondike.model.moves import COLUMNS, Move
from klondike.model.replay import cards_in_reach, try_home, try_tableau
from klondike.model.verdict import Verdict

Play = Callable[[Board, Card], bool]  # moves a card if it can, after the draws or the shift that it needs

# Positions and not seconds, so that a position always gets the same solution.
_SHORTENING = Limits(max_nodes=5_000)


def hint(
    board: Board,
    *,
    timeout: float | None = None,
    max_nodes: int | None = None,
    memory: int = DEFAULT_MEMORY_MB,
) -> list[Move]:
    """Moves that keep the win, up to the next one that cannot be taken back. It sees the face-down cards.

    Following hints wins, whether all of each is played or only its first move. The list is empty if the game
    is won, or cannot be. If a limit leaves that open, ``LimitError`` is raised.

    >>> import klondike
    >>> board = klondike.deal(2)
    >>> while moves := klondike.hint(board):
    ...     board.push(moves[0])
    >>> board.is_won()
    True
    """
    require_board(board, "hint")
    return find_hint(board, Budget(Limits(timeout=timeout, max_nodes=max_nodes, memory=memory)))


def move_verdicts(
    board: Board,
    *,
    timeout: float | None = None,
    max_nodes: int | None = None,
    memory: int = DEFAULT_MEMORY_MB,
) -> dict[Move, Verdict]:
    """Whether the game can be won after each legal move. ``timeout`` is for all, ``max_nodes`` for each."""
    require_board(board, "move_verdicts")
    board.require_known("move_verdicts")
    return Budget(Limits(timeout=timeout, max_nodes=max_nodes, memory=memory)).decide_moves(board)


def find_hint(board: Board, budget: Budget) -> list[Move]:
    board.require_known("a hint")
    board = board.without_history()
    if not (line := _winning_line(board, budget)):
        return []
    # Under other rules a short solution takes too long to be found for every move.
    is_walked = not shortest.SUPPORTED_RULES.unsupported(board.rules)
    return (_walk(board, line, budget) if is_walked else None) or nearest_way(board, budget)


def nearest_way(board: Board, budget: Budget) -> list[Move]:
    """From a winnable ``board`` to a step that keeps the win, with the fewest plays before it.

    Between steps, only the heights of the foundations matter: runs are shifted as each play needs.
    """
    steps_left, in_reach = _steps_left(board), cards_in_reach(board)
    waiting, seen = deque([board.without_history()]), {tuple(board.foundations.values())}
    while True:
        if limit := budget.reached_limit():
            raise LimitError(limit)
        here = waiting.popleft()
        for play, card in _plays(here, in_reach):
            if not play(after := here.copy(), card):
                continue
            if _steps_left(after) < steps_left or after.is_won():
                if after.is_won() or _winning_line(after, budget):
                    return after.history
            elif (heights := tuple(after.foundations.values())) not in seen:
                seen.add(heights)
                waiting.append(after)


def _walk(board: Board, line: list[Move], budget: Budget) -> list[Move] | None:
    with budget.clock_stopped():
        shortest.load()
    steps_left, board = _steps_left(board), board.copy()
    seen: set[Hashable] = set()
    while board.key() not in seen:
        seen.add(board.key())
        here = board.without_history()
        if safe := _safe_card(here):
            try_home(board, safe)
        elif len(legal := board.legal_moves()) == 1:
            board.push(legal[0])
        else:
            board.push(shorten(here, line or _winning_line(here, budget), Budget(_SHORTENING)).moves[0])
        if board.is_won() or _steps_left(board) < steps_left:
            return board.history
        line = []
    return None


def _winning_line(board: Board, budget: Budget) -> list[Move]:
    decision = budget.decide(board)
    if decision.limit:
        raise LimitError(decision.limit)
    return decision.moves


def _plays(board: Board, in_reach: list[Card]) -> list[tuple[Play, Card]]:
    """The plays to try, in an order that no shift of a run changes."""
    if safe := _safe_card(board):
        return [(try_home, safe)]
    pinned = sorted(card for index in range(len(COLUMNS)) for card in board.pile(index)[-1:])
    tops = [Card(height, suit) for suit, height in board.foundations.items() if height > _safe_rank(board)]
    next_for_home = [card for card in board.face_up_cards() if card.rank == board.foundations[card.suit] + 1]
    return [
        *((try_home, card) for card in sorted(next_for_home)),
        *((try_tableau, card) for card in pinned + (tops if board.rules.worry_back else [])),
        *((play, card) for card in in_reach for play in (try_home, try_tableau)),
    ]


def _safe_card(board: Board) -> Card | None:
    """The lowest card that can go home from the tableau, if no win needs to put that off."""
    ends = (card for column in board.columns for card in column[-1:])
    homeward = [card for card in ends if card.rank == board.foundations[card.suit] + 1 <= _safe_rank(board)]
    return min(homeward, key=lambda card: (card.rank, card.suit), default=None)


def _safe_rank(board: Board) -> int:
    """Cards up to this rank are safe under every building rule; see docs/internals/search.md."""
    return min(board.foundations.values()) + 2


def _steps_left(board: Board) -> int:
    """This falls with each step, and no move raises it."""
    home_for_good = 0 if board.rules.worry_back else sum(board.foundations.values())
    in_piles = sum(len(board.pile(index)) for index in range(len(COLUMNS)))
    return in_piles + len(board.stock) + len(board.waste) - home_for_good
