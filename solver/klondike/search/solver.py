"""The Python face of the compiled search. Its kernels are imported when a ``Solver`` is made, not before."""

import contextlib
import functools
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.model.cards import DECK, Card
from klondike.model.limits import SEARCHES, Limits, Stop
from klondike.model.moves import Move
from klondike.model.rules import Rules, SupportedRules
from klondike.model.verdict import VERDICTS, WON, Outcomes, Verdict
from klondike.search.tuning import Tuning, tuning_for

# Stored with every result. Raise it with any change to the positions that a search expands.
SEARCH_VERSION = 5

SUPPORTED_RULES = SupportedRules(
    "the solver",
    {
        "draw": range(1, 25),
        "passes": (None, *range(1, 8)),
        "worry_back": (True, False),
        "build": ("alternate", "any-suit", "same-suit"),
        "spaces": ("kings", "any", "none"),
    },
)


class Decision(NamedTuple):
    """``moves`` win, and are replayed on the rules model first. ``limit`` names what cut the search short.

    From ``most_home``, ``moves`` bring ``home`` cards home, and no line brings more than ``home_bound``.
    """

    verdict: Verdict
    nodes: int
    seconds: float
    line: Iterable[Move]  # replayed when it is first read
    limit: str | None
    home: int | None = None
    home_bound: int | None = None

    @property
    def moves(self) -> list[Move]:
        return list(self.line)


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
        from klondike.search.driver import Driver

        self.rules = rules
        self.limits = limits or Limits()
        self._driver = Driver(rules, self.limits, tuning or tuning_for(rules, search))

    @classmethod
    @contextlib.contextmanager
    def borrowed(cls, rules: Rules, limits: Limits, search: str = "ladder") -> Iterator["Solver"]:
        """An idle solver, or else a new one, which costs more than most deals do.

        If the block raises an error, the solver is not used again.
        """
        idle = _idle_solvers(rules, limits.memory, search)
        try:
            solver = idle.pop()  # atomic, so no two threads get the same one
        except IndexError:
            solver = cls(rules, limits, search)
        solver.limits = limits
        solver._driver.set_limits(limits)
        yield solver
        with contextlib.suppress(MemoryError):
            solver._driver.rest()
            idle.append(solver)

    def decide(self, board: Board, stop: Stop | None = None) -> Decision:
        """The verdict on any legal position. A win is replayed at once."""
        decision = self.decide_unreplayed(board, stop)
        return decision._replace(line=decision.moves)

    def decide_unreplayed(self, board: Board, stop: Stop | None = None) -> Decision:
        """The same, but a win is replayed only if its moves are read."""
        return self._search(board, stop)

    def most_home(self, board: Board, stop: Stop | None = None) -> Decision:
        """The verdict, and the most cards that can go home. That is proven if no limit is named."""
        return self._search(board, stop, maximises=True)

    def can_move(self, board: Board, card: Card, stop: Stop | None = None) -> Decision:
        """Whether a card of a pile can ever leave it. "Unwinnable" proves that it cannot. No moves are given.

        A card at the foot of a column, that could enter an empty one, counts as leaving once it is turned up.
        """
        board = board.copy(self.rules)
        if not any(card in board.pile(index) for index in range(len(board.columns))):
            raise KlondikeError(f"{card} is in no pile")
        return self._search(board, stop, cards=[card])._replace(line=())

    def can_uncover(self, board: Board, cards: Collection[Card], stop: Stop | None = None) -> Decision:
        """Whether any of ``cards``, which lie directly on unseen ones, can leave its pile.

        The moves end as the first unseen card shows. It may be another, or one of the stock.
        """
        from klondike.search.translation import until_unseen_shows

        decision = self._search(board, stop, cards=cards)
        moves = until_unseen_shows(board.copy(self.rules), decision.line)
        return decision._replace(line=list(moves)) if decision.verdict == Verdict.WINNABLE else decision

    def decide_with_unseen_aside(self, board: Board, stop: Stop | None = None) -> Decision:
        """The verdict on an easier game, in which the unseen cards are laid out face up beside the table.

        "Unwinnable" holds for every layout of them. A win says nothing, and has no moves.
        """
        if self.rules.draw > 1 and not board.unknown.isdisjoint(board.stock_order()):
            raise KlondikeError("taking cards out of the stock makes the game easier only at draw 1")
        return self._search(board, stop, aside=board.unknown)._replace(line=())

    def decide_layouts(self, board: Board, layouts: NDArray[np.uint8], stop: Stop | None = None) -> Outcomes:
        """The verdict with each row of card codes in place of ``sorted(board.unknown)``."""
        if (np.sort(layouts) != sorted(card.code for card in board.unknown)).any():
            raise KlondikeError("each layout must hold the codes of the unseen cards, once each")
        return self._driver.run_layouts(board.copy(self.rules), layouts, stop)

    def decide_decks(
        self, decks: NDArray[np.uint8], stop: Stop | None = None, *, best_score: bool = False
    ) -> Outcomes:
        """The verdicts on fresh deals, a row of card codes each; after a stop, on those finished."""
        decks = np.array(decks, np.uint8, order="C")
        if decks.shape[1:] != (len(DECK),) or (np.sort(decks, kind="stable") != np.arange(len(DECK))).any():
            raise KlondikeError("each deck must hold the card codes 0 to 51, once each")
        return self._driver.run_decks(decks, stop, maximises=best_score)

    def decide_positions(
        self,
        decks: NDArray[np.uint8],
        starts: NDArray[np.int64],
        stop: Stop | None = None,
        *,
        best_score: bool = False,
    ) -> Outcomes:
        """The verdicts on games in progress, in one compiled call. The limits are for each.

        A row of ``starts`` has the fields of ``kernels.records.Start``. Play must be able to reach it.
        For verdicts, neighbouring rows from one deck share a table. A stop leaves the rest unknown.
        """
        decks, starts = np.array(decks, np.uint8, order="C"), np.array(starts, np.int64, order="C")
        if best_score and len(starts):  # each has goals of its own, so it gets its own deck and no parent
            decks = decks[starts[:, 0]]
            starts[:, 0], starts[:, 1] = np.arange(len(starts)), 0
        return self._driver.run_starts(
            decks if len(starts) else decks[:0], starts, stop, maximises=best_score
        )

    def decide_moves(self, board: Board, stop: Stop | None = None) -> dict[Move, Verdict]:
        """The verdict after each legal move. The limits are for each."""
        board = board.copy(self.rules)
        moves = board.legal_moves()
        codes = self._driver.run_moves(board, moves, stop)
        return {move: VERDICTS[code] for move, code in zip(moves, codes, strict=True)}

    def _search(
        self,
        board: Board,
        stop: Stop | None,
        *,
        maximises: bool = False,
        cards: Collection[Card] = (),
        aside: frozenset[Card] = frozenset(),
    ) -> Decision:
        board = board.copy(self.rules)
        answer, limit = self._driver.run_board(board, stop, maximises=maximises, cards=cards, aside=aside)
        line = self._driver.line_found(board) if maximises or answer.verdict == WON else ()
        scores = (int(answer.home), int(answer.home_bound)) if maximises else ()
        return Decision(
            VERDICTS[answer.verdict], int(answer.nodes), float(answer.seconds), line, limit, *scores
        )


@functools.lru_cache(maxsize=8)
def _idle_solvers(rules: Rules, memory: int, search: str) -> list[Solver]:
    return []
