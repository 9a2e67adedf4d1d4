"""The three proofs that a game is lost for every layout of its unseen cards."""

import math
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from klondike.analysis.budget import Budget
from klondike.analysis.unseen.layouts import Share, share_of
from klondike.analysis.unseen.showing import can_show_a_card
from klondike.model.board import Board
from klondike.model.verdict import Verdict
from klondike.search import Decision

# The easier game is asked briefly first, and at length only once no layout seems to be won.
_BRIEF_NODES, _LONG_NODES = 20_000, 5_000_000


class Loss(Enum):
    NO_CARD_SHOWS = "No card that is still unseen can ever be turned up, however the game is played."
    BLOCKED = (
        "The known cards block the game. It would be lost even if every unseen card lay face up "
        "beside the table, free to be built on or sent home."
    )
    EVERY_LAYOUT = "Every way in which the unseen cards may lie was solved, and none can be won."


class Prospects(NamedTuple):
    """The proof of a ``loss``, or else the ``share``. ``showing`` has moves that show a card."""

    loss: Loss | None
    showing: Decision
    share: Share | None = None


def prospects_of(board: Board, budget: Budget, *, enough: float = math.inf) -> Prospects:
    """No more layouts are tried once ``enough`` are won."""
    showing = can_show_a_card(board, budget)
    if showing.verdict == Verdict.UNWINNABLE:
        return Prospects(Loss.NO_CARD_SHOWS, showing)
    # Without its unseen cards a stock would fall into other draws. Draw 1 reaches all that any of them does.
    easier = (
        board if board.unknown.isdisjoint(board.stock_order()) else board.copy(replace(board.rules, draw=1))
    )
    aside = budget.decide_with_unseen_aside(easier, _BRIEF_NODES).verdict
    if aside == Verdict.UNWINNABLE:
        return Prospects(Loss.BLOCKED, showing)
    share = share_of(board, budget, enough=enough)
    if share.proves_loss:
        return Prospects(Loss.EVERY_LAYOUT, showing)
    if aside == Verdict.UNKNOWN and not len(share.won):
        aside = budget.decide_with_unseen_aside(easier, _LONG_NODES).verdict
    return Prospects(Loss.BLOCKED if aside == Verdict.UNWINNABLE else None, showing, share)
