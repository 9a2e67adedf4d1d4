"""Solve Klondike deals and measure how many can be won.

The names in ``__all__`` are the public API. Everything in the submodules may change.
"""

from klondike.analysis import Interrupted, Result, check_certificate, solve
from klondike.batch.api import decks, open_runs, run_batch
from klondike.batch.reports.finished_run import Run, plot_runs
from klondike.deals import deal
from klondike.errors import IllegalMoveError, InvalidPositionError, KlondikeError, UnreadableError
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.model.verdict import Verdict
from klondike.model.view import View
from klondike.players import Advice, PlayerError, advise, play_game, player
from klondike.proof.certificate import NotProvedError
from klondike.version import __version__

__all__ = [
    "Advice",
    "Board",
    "Card",
    "IllegalMoveError",
    "Interrupted",
    "InvalidPositionError",
    "KlondikeError",
    "Move",
    "NotProvedError",
    "PlayerError",
    "Result",
    "Rules",
    "Run",
    "UnreadableError",
    "Verdict",
    "View",
    "__version__",
    "advise",
    "check_certificate",
    "deal",
    "decks",
    "open_runs",
    "play_game",
    "player",
    "plot_runs",
    "run_batch",
    "solve",
]
