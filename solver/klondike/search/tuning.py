"""How the search spends its effort under each set of rules. No verdict depends on any of it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from klondike.rules import Rules

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
NEVER = 2**62


class Rung(NamedTuple):
    """An easier game. Each rung must be at least as easy as those after it."""

    ordered: int  # how many of the dealt stock cards keep their order
    loose_rank: int  # reserve cards up to this rank are loose
    start_after: int  # positions of the real game
    counts_passes: bool = False


@dataclass(frozen=True, kw_only=True)
class Tuning:
    weights: dict[str, int]
    rung_weights: dict[str, int]
    rungs: tuple[Rung, ...] = ()
    dead_ends_a_dive: int = NEVER
    closure: bool = False
    knobs: tuple[int, ...] = (0, 63, 63, 0)


def tuning_for(rules: Rules, search: str) -> Tuning:
    weights = json.loads(WEIGHTS_FILE.read_text())
    real = weights["passes" if rules.passes else "reserve" if rules.draw == 1 else "stock"]
    if search == "plain":
        return Tuning(weights=real, rung_weights={})
    rungs = (Rung(0, 13, 200), Rung(3, 7, 800), Rung(3, 0, 3200), Rung(12, 0, 12800))
    if rules.draw == 1:
        rungs = (Rung(0, 13, 200), Rung(0, 7, 800), Rung(0, 0, 3200))
    return Tuning(
        weights=real, rung_weights=weights["reserve"], rungs=rungs, dead_ends_a_dive=3, closure=True
    )
