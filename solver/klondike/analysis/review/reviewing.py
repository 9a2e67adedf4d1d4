"""Goes through a game a line at a time, and adds what hindsight says."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from klondike.analysis.blunder import find_blunder
from klondike.analysis.budget import Budget
from klondike.analysis.review.findings import GameFindings, Hindsight, Stretch
from klondike.analysis.review.judge import Judge, as_seen, shows_a_card
from klondike.analysis.review.text import review_lines
from klondike.model.board import Board, require_board
from klondike.model.cards import Card
from klondike.model.limits import Limits
from klondike.model.moves import COLUMN_INDEX, DRAW, Move
from klondike.model.verdict import Verdict
from klondike.players import check_player
from klondike.text import preformatted

_HINDSIGHT_NODES = 5_000_000


class Review(GameFindings):
    """The findings, which a notebook shows in words."""

    def _repr_html_(self) -> str:
        return preformatted(review_lines(self))


class _Stretch(NamedTuple):
    """A line that has yet to be judged, with the position before it as the player saw it."""

    number: int
    seen: Board
    played: list[Move]
    shown: list[Card]


def review(
    board: Board,
    *,
    best_score: bool = False,
    stop: Callable[[], bool] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Tell the mistakes from the luck in the history of ``board``, which may have unknown cards.

    The measure is the chance of winning or, with ``best_score``, the mean Vegas score. ``progress`` is told
    the lines judged and their total. If ``stop()`` comes true, the lines judged so far are returned.
    """
    require_board(board, "review")
    check_player("expert", board.rules)
    judge = Judge(board.rules, best_score, stop)
    hindsight = _hindsight(board)
    # Once every card is seen, the move that lost is no longer hindsight, and is judged by itself.
    losing = hindsight.blunder.number if hindsight.blunder and not best_score else None
    stretches = _stretches(board, losing)
    lines: list[Stretch] = []
    for number, seen, played, shown in stretches:
        if progress:
            progress(len(lines), len(stretches))
        before, after, better = judge.judge(seen, played)
        if stop and stop():  # which may have cut this line's advice short
            return Review(board.copy(), best_score, _with_luck(lines, before), before, hindsight)
        lines.append(Stretch(number, played, shown, before, after, better=better))
    end = (
        lines[-1].after if lines and (board.unnamed() or not lines[-1].shown) else judge.worth(as_seen(board))
    )
    found = Review(board.copy(), best_score, _with_luck(lines, end), end, hindsight)
    return replace(found, after_better_line=_after_better_line(found))


def _stretches(game: Board, losing: int | None) -> list[_Stretch]:
    board, history = game.root(), game.history
    look = _opening_look(board, history)
    stretches: list[_Stretch] = []
    is_open = False
    for number, move in enumerate(history, 1):
        stands_alone = number == losing and not as_seen(board).unknown
        if stands_alone or not is_open:
            stretches.append(_Stretch(number, as_seen(board), [], []))
        shows, in_waste = shows_a_card(board, move), len(board.waste)
        board.push(move)
        stretches[-1].played.append(move)
        if shows:
            cards = board.columns[COLUMN_INDEX[move.source]][-1:] if move.source else board.waste[in_waste:]
            stretches[-1].shown.extend(card for card in cards if card not in board.unknown)
        is_open = not (shows or stands_alone)
        if number == look:  # its choice is judged from where the look ended
            stretches[-1] = stretches[-1]._replace(number=number + 1, seen=as_seen(board), played=[])
    return [stretch for stretch in stretches if stretch.played]


def _opening_look(root: Board, history: list[Move]) -> int:
    """The draws with which a game that was joined in the middle of a pass began, to see the stock.

    Advice asks for them, although they may put a card of that pass out of reach.
    """
    if not root.unknown or root.rules.passes is not None or not root.waste or root.unnamed():
        return 0
    draws = math.ceil(len(root.stock) / root.rules.draw)
    return draws if history[:draws] == [DRAW] * draws and len(history) > draws else 0


def _with_luck(lines: list[Stretch], end: float) -> list[Stretch]:
    following = [*(line.before for line in lines[1:]), end]
    return [line._replace(luck=worth - line.after) for line, worth in zip(lines, following, strict=False)]


def _hindsight(board: Board) -> Hindsight:
    if board.is_won():
        return Hindsight(Verdict.WINNABLE, Verdict.WINNABLE)
    if board.unknown:
        return Hindsight()
    budget = Budget(Limits(max_nodes=_HINDSIGHT_NODES))
    at_end = budget.decide(board, _HINDSIGHT_NODES // 2).verdict
    if at_end == Verdict.WINNABLE or not board.history:
        return Hindsight(at_end, at_end)
    if at_end == Verdict.UNKNOWN:
        return Hindsight(budget.decide(board.root()).verdict, at_end)
    at_start, blunder = find_blunder(board, budget)
    return Hindsight(at_start, at_end, blunder)


def _after_better_line(found: Review) -> Verdict:
    blunder = found.hindsight.blunder
    if not blunder or not (line := found.line_with(blunder.number)) or not line.better:
        return Verdict.UNKNOWN
    end = found.board.after(line.number - 1).followed_by(line.better)
    return Budget(Limits(max_nodes=_HINDSIGHT_NODES // 5)).decide(end).verdict
