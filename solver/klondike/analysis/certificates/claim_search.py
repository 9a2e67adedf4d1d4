"""Runs the compiled search for claims, within a budget. Nothing here needs to be trusted."""

import functools
import math
from typing import NamedTuple

import numpy as np

from klondike.analysis.budget import Budget
from klondike.analysis.certificates.kernels import records
from klondike.analysis.certificates.kernels.depth_first import find_claims
from klondike.analysis.certificates.kernels.records import (
    ClaimEntry,
    ClaimFrame,
    ClaimSets,
    ClaimStore,
    ClaimWork,
)
from klondike.jit.records import as_array, new_record, new_records
from klondike.model.board import STOCK_SIZE, Board
from klondike.model.cards import DECK, KING
from klondike.model.limits import Limits
from klondike.model.rules import Rules
from klondike.proof.certificate import NumberedClaim
from klondike.proof.claims import HIGHER, LOWER, Claim, Premise, each, set_of

_SLICE = 500  # positions between two looks at the clock
_FIRST_ROOM = 512
_WIN_SLOTS = 4_093
_FLOATING_RUNGS = [set_of(card for card in DECK if card.rank <= rank) for rank in (KING, 8)]


class EasierGame(NamedTuple):
    ordered: int  # the prefix of the stock that keeps its order; the rest is in reserve
    counts_passes: bool = False
    floats: int = 0  # the cards that float as soon as they could go home, safe or not


class ProofOutline(NamedTuple):
    """A proof, as far as judging its length needs it. The last three are sets of cards."""

    rung: int
    claims: int
    kept: int  # do not float in some claim
    movers: int
    stepping: int  # have a step in some claim


class ClaimSearch:
    """Proves positions that follow from one start lost. What it learns from one serves for the next.

    When it has found no proof, ``limit`` names what stopped it, if anything did.
    """

    def __init__(self, start: Premise, budget: Budget, ladder: list[EasierGame] | None = None) -> None:
        self.limit: str | None = None
        self._budget, self._nodes = budget, 0
        self._work = _new_work(start, ladder or _ladder_for(start))
        self.rungs = range(self._work.last_level + 1)
        self._frames = new_records(ClaimFrame, records.MAX_DEPTH)
        store = ClaimStore(
            entries=new_records(ClaimEntry, _FIRST_ROOM),
            sieve=np.zeros(4 * _FIRST_ROOM, np.int64),
            wins=np.zeros(_WIN_SLOTS, np.int64),
            proof=np.empty(_FIRST_ROOM, np.int64),
            hints=np.empty(2 * records.STEP_ROOM, np.int64),
        )
        self._use(store)
        with budget.clock_stopped():  # with no rung to ask, this only loads or compiles the kernel
            self._find_claims(_packed(start.claim), 0, 0, 0)

    def prove(
        self, position: Claim, at_most: float = math.inf, rungs: range | None = None
    ) -> ProofOutline | None:
        """Look for claims that cover ``position``, in ``at_most`` so many positions, and in these rungs."""
        budget, question, rungs = self._budget, _packed(position), rungs or self.rungs
        first, end = rungs.start, self._nodes + at_most
        self.limit = budget.reached_limit()
        while not self.limit:
            pause_at = int(min(end, self._nodes + min(_SLICE, budget.nodes_left)))
            outcome, nodes, *outline = self._find_claims(question, first, rungs.stop, pause_at)
            budget.nodes += nodes - self._nodes
            first, self._nodes = records.GO_ON, nodes
            if outcome == records.FINISHED:
                return proof if (proof := ProofOutline(*outline)).claims else None
            if outcome == records.PAUSED:
                self.limit = "max_nodes" if nodes >= end else budget.reached_limit()
            else:
                self.limit = self._grow() if outcome == records.STORE_FULL else "checker"
        return None

    def lines(self) -> list[NumberedClaim]:
        """The proof that was just found. Its first claim covers the position."""
        work, store = self._work, self._store
        rows = as_array(store.entries)["sets"][store.proof[: work.proof_size]].tolist()
        hints = iter(store.hints[: work.hint_count].tolist())
        return [
            NumberedClaim(number, _claim_of(row), list(iter(hints.__next__, 0)))
            for number, row in enumerate(rows, 1)
        ]

    def _use(self, store: ClaimStore) -> None:
        self._store, self._find_claims = store, find_claims.bind(self._work, self._frames, store)

    def _grow(self) -> str | None:
        """Double what is full, or name the limit that forbids it."""
        store = self._store
        is_searching = self._work.entry_count + 2 >= len(store.entries)
        names = ("entries", "sieve", "proof") if is_searching else ("hints",)
        if 3 * sum(np.asarray(part).nbytes for part in store) > self._budget.limits.memory << 20:
            return "memory"
        try:
            self._use(store._replace(**{name: _doubled(getattr(store, name)) for name in names}))
        except MemoryError:
            return "system_memory"
        return None


def by_the_draws(start: Premise, budget: Budget) -> ClaimSearch | None:
    """A search in one game, where the whole stock keeps its order, unless that order cannot matter.

    The ladder proves what it can without the order, which at times takes far more claims than with it.
    """
    if start.rules.draw == 1 and start.rules.passes is None:
        return None
    return ClaimSearch(start, budget, [EasierGame(start.claim.stock, True, _FLOATING_RUNGS[-1])])


def load() -> None:
    """Compile the kernel, unless the cache has it."""
    ClaimSearch(Premise(Board.from_deck(DECK)), Budget(Limits()))


def _doubled(array: np.ndarray) -> np.ndarray:
    return np.concatenate([array, np.zeros_like(array)])


def _packed(claim: Claim) -> ClaimSets:
    return ClaimSets._make([*claim[:-1], min(claim.recycles, records.UNLIMITED)])


def _claim_of(row: list[int]) -> Claim:
    return Claim._make([*row[:-1], math.inf if row[-1] == records.UNLIMITED else row[-1]])


def _new_work(start: Premise, ladder: list[EasierGame]) -> ClaimWork:
    work, rules = new_record(ClaimWork), start.rules
    work.draw, work.worry_back, work.kings_jam = rules.draw, rules.worry_back, rules.spaces == "none"
    work.supplies_home, work.fillers, work.feet = start.supplies_home, start.fillers, start.feet
    work.parents, work.children, work.kind, work.lower, work.higher, work.safe_after = _tables(rules)
    work.start_stock = start.claim.stock

    order = [card.bit_length() - 1 for card in start.order]
    work.stock_size, work.order[: len(order)], work.place[order] = len(order), order, range(len(order))
    pile_of, above = [0] * len(DECK), [0] * len(DECK)
    for pile in (*start.piles, start.order):
        whole = rest = sum(pile)
        for card in pile:
            rest ^= card
            pile_of[card.bit_length() - 1], above[card.bit_length() - 1] = whole, rest
    work.pile, work.above = pile_of, above  # type: ignore[assignment]

    work.last_level = len(ladder) - 1
    for field, values in zip(
        (work.ordered, work.counts_passes, work.floats), zip(*ladder, strict=True), strict=True
    ):
        field[: len(ladder)] = values
    return work


@functools.lru_cache(maxsize=16)
def _tables(rules: Rules) -> np.ndarray:
    start, cards = Premise(Board.from_deck(DECK, rules)), sorted(LOWER)

    def safe_after(card: int) -> int:
        family = [
            other for child in each(start.children[card]) for other in (child, *each(start.children[child]))
        ]
        return functools.reduce(int.__or__, (LOWER[other] for other in family), 0)

    tables = start.parents, start.children, start.kind, LOWER, HIGHER
    return np.array([*([table[card] for card in cards] for table in tables), [*map(safe_after, cards)]])


def _ladder_for(start: Premise) -> list[EasierGame]:
    """The last rung is as hard as the real game. At draw 1, the stock's order matters only under a limit."""
    is_draw_1, has_limit = start.rules.draw == 1, start.rules.passes is not None
    if is_draw_1 and start.rules.passes == 1:  # blame alone finds which stock cards need their order
        return [EasierGame(start.claim.stock, counts_passes=True)]
    easy, hard = ((0,), (STOCK_SIZE,)) if is_draw_1 else ((0, 3), (9, 15, STOCK_SIZE))
    counts = easy if is_draw_1 and not has_limit else easy + hard
    # The floating rungs spare a proof the many ways to worry low cards back.
    floating = [EasierGame(0, floats=cards) for cards in _FLOATING_RUNGS]
    return floating + [EasierGame(sum(start.order[:count]), has_limit and count in hard) for count in counts]
