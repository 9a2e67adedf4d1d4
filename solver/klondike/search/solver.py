"""The Python face of the compiled search. numba is imported when a ``Solver`` is made, not before."""

import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.board import Board
from klondike.cards import DECK
from klondike.errors import KlondikeError
from klondike.limits import SEARCHES, Limits, Stop
from klondike.moves import Move
from klondike.rules import Rules
from klondike.search.tuning import Tuning, tuning_for
from klondike.supported_rules import SupportedRules
from klondike.verdict import UNDECIDED, VERDICTS, WON, Outcomes, Verdict

# Stored with every result. Raise it with any change to the positions that a search expands.
SEARCH_VERSION = 1

SUPPORTED_RULES = SupportedRules(
    "the solver",
    {
        "draw": range(1, 8),
        "passes": (None, *range(1, 8)),
        "worry_back": (True, False),
        "build": ("alternate",),
        "spaces": ("kings",),
    },
)


class Decision(NamedTuple):
    """``moves`` win, and have been replayed on the rules model. ``limit`` names what cut the search short."""

    verdict: Verdict
    nodes: int
    seconds: float
    moves: list[Move]
    limit: str | None


class Solver:
    """Decides positions under one set of rules. It owns its tables: reuse it, from one thread at a time.

    ``stop`` is polled every few milliseconds. ``tuning`` replaces the one that ``search`` names.
    """

    def __init__(
        self, rules: Rules, limits: Limits | None = None, search: str = "ladder", tuning: Tuning | None = None
    ) -> None:
        if search not in SEARCHES:
            raise KlondikeError(f"search must be {' or '.join(SEARCHES)}, not {search!r}")
        SUPPORTED_RULES.require(rules)
        from klondike.search.driver import Driver  # imports numba

        self.rules = rules
        self.limits = limits or Limits()
        self._driver = Driver(rules, self.limits, tuning or tuning_for(rules, search))
        self._driver.run(np.empty((0, len(DECK)), np.uint8), None)  # so that compiling counts toward no limit

    def decide(self, board: Board, stop: Stop | None = None) -> Decision:
        """The verdict on any legal position."""
        board = board.copy(self.rules)
        started = time.perf_counter()
        outcomes = self._driver.run_board(board, stop)
        if not len(outcomes.verdicts):
            return Decision(
                Verdict.UNKNOWN,
                int(self._driver.work.progress[0].nodes),
                time.perf_counter() - started,
                [],
                "stop",
            )
        verdict = outcomes.verdicts[0]
        moves = self._driver.winning_moves(board) if verdict == WON else []
        limit = self._driver.limit if verdict == UNDECIDED else None
        return Decision(VERDICTS[verdict], int(outcomes.nodes[0]), float(outcomes.seconds[0]), moves, limit)

    def decide_decks(self, decks: NDArray[np.uint8], stop: Stop | None = None) -> Outcomes:
        """The verdicts on fresh deals, a row of card codes each; after a stop, on those finished."""
        decks = np.array(decks, np.uint8, order="C")
        if decks.shape[1:] != (len(DECK),) or (np.sort(decks, kind="stable") != np.arange(len(DECK))).any():
            raise KlondikeError("each deck must hold the card codes 0 to 51, once each")
        progress = self._driver.work.progress[0]
        progress.start_home = progress.start_cursor = progress.start_recycles = 0
        return self._driver.run(decks, stop)
