"""The position audit: does the plain search win any position that an easier game calls lost?"""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from klondike.deals.solvitaire import decks
from klondike.limits import Limits
from klondike.rules import Rules
from klondike.search import workspace
from klondike.search.kernels.audit import audit_deck
from klondike.search.tuning import tuning_for
from klondike.verdict import LOST, VERDICTS, WON

_PLAIN_POSITIONS = 150
_DEALS_PER_BLOCK = 200


@dataclass
class Findings:
    checked: int = 0
    confirmed: int = 0  # the plain search proved these lost too; the rest outlasted its budget
    faults: int = 0
    faulty_deals: list[int] = field(default_factory=list)


def audit(rules: Rules, positions: int, first_deal: int = 1, plain_rules: Rules | None = None) -> Findings:
    """Check at least this many positions. Successive deals are put to successive heights of the ladder.

    More generous ``plain_rules`` make the ladder wrong on purpose, to show that the audit notices.
    """
    tuning = tuning_for(rules, "ladder")
    unordered: dict[str, Any] = {"weights": {}, "rung_weights": {}}
    tunings = [
        # Unordered rungs stray into cycles, which well ordered ones seldom meet.
        dataclasses.replace(tuning, rungs=tuning.rungs[: top + 1], **weights)
        for top in range(len(tuning.rungs))
        for weights in ({}, unordered)
    ]
    ladders = [workspace.new_workspace(rules, Limits(), each) for each in tunings]
    plain = workspace.new_workspace(plain_rules or rules, Limits(), tuning_for(rules, "plain"))
    findings = Findings()
    while findings.checked < positions:
        numbers = range(first_deal, first_deal + _DEALS_PER_BLOCK)
        for number, deck in zip(numbers, decks(numbers), strict=True):
            tally = np.zeros(len(VERDICTS), np.int64)
            audit_deck(ladders[number % len(ladders)], plain, deck, _PLAIN_POSITIONS, tally)
            findings.checked += int(tally.sum())
            findings.confirmed += int(tally[LOST])
            findings.faults += int(tally[WON])
            findings.faulty_deals += [number] if tally[WON] else []
        first_deal = numbers.stop
    return findings
