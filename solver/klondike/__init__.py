"""Solve Klondike deals and measure how many can be won.

The names in ``__all__`` are the public API. Everything in the submodules may change.
"""

from klondike.analysis import Interrupted, Result, check_certificate, solve
from klondike.batch.api import decks, open_runs, run_batch
from klondike.batch.run import Run, plot_runs
from klondike.board import Board
from klondike.cards import Card
from klondike.deals import deal
from klondike.errors import IllegalMoveError, InvalidPositionError, KlondikeError, UnreadableError
from klondike.moves import Move
from klondike.players import Advice, PlayerError, advise, play_game, player
from klondike.proof.certificate import NotProvedError
from klondike.rules import Rules
from klondike.verdict import Verdict
from klondike.version import __version__
from klondike.view import View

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
