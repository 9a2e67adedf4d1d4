"""The position audit: does the plain search win any position that the full search calls lost?"""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from klondike.jit.records import Bytes, new_records
from klondike.model.limits import Limits
from klondike.model.rules import Rules
from klondike.model.verdict import LOST, VERDICTS, WON
from klondike.search import workspace
from klondike.search.kernels.audit import audit_deck
from klondike.search.kernels.records import ScoredMove
from klondike.search.tuning import tuning_for

_PLAIN_POSITIONS = 150
_DEALS_PER_BLOCK = 100
_MAX_MOVES = 1 << 16
_REMEMBERED = 4093


@dataclass
class Findings:
    checked: int = 0
    confirmed: int = 0  # the plain search proved these lost too; the rest outlasted its budget
    faults: int = 0
    faulty_deals: list[int] = field(default_factory=list)


def audit(
    rules: Rules,
    positions: int,
    decks: Callable[[Sequence[int]], Bytes],
    first_deal: int = 1,
    plain_rules: Rules | None = None,
) -> Findings:
    """Check at least this many positions. Successive deals are put to each rung, and to the real game.

    ``decks`` gives the decks of some deal numbers. More generous ``plain_rules`` make the search wrong on
    purpose, to show that the audit notices.
    """
    tuning = tuning_for(rules, "ladder")
    # A search without a move order strays into cycles, which a well ordered one seldom meets.
    unordered = dataclasses.replace(tuning, weights={}, rung_weights={})
    workspaces = [workspace.new_workspace(rules, Limits(), each) for each in (tuning, unordered)]
    subjects = [(work, top) for work in workspaces for top in range(len(work.levels))]
    plain = workspace.new_workspace(plain_rules or rules, Limits(), tuning_for(rules, "plain"))
    moves, seen = new_records(ScoredMove, _MAX_MOVES), np.zeros(_REMEMBERED, np.int64)
    findings = Findings()
    while findings.checked < positions:
        numbers = range(first_deal, first_deal + _DEALS_PER_BLOCK)
        for number, deck in zip(numbers, decks(numbers), strict=True):
            tally = np.zeros(len(VERDICTS), np.int64)
            audit_deck(*subjects[number % len(subjects)], plain, deck, _PLAIN_POSITIONS, moves, seen, tally)
            findings.checked += int(tally.sum())
            findings.confirmed += int(tally[LOST])
            findings.faults += int(tally[WON])
            findings.faulty_deals += [number] if tally[WON] else []
        first_deal = numbers.stop
    return findings
