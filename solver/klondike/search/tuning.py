"""How the search spends its effort under each set of rules. No verdict depends on any of it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from klondike.cards import KING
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
    """The defaults are those of the plain search."""

    weights: dict[str, int]
    rung_weights: dict[str, int]
    rungs: tuple[Rung, ...] = ()
    dead_ends_per_dive: int = NEVER
    closure: bool = False
    # The dominances. They are switched off only to measure what each is worth.
    safe_cards: bool = True
    reversible_moves: bool = True
    cursors: bool = True
    twins: bool = True


def tuning_for(rules: Rules, search: str) -> Tuning:
    weights = json.loads(WEIGHTS_FILE.read_text())
    if rules.draw == 1:
        real = weights["passes_draw_1" if rules.passes else "reserve"]
    else:
        real = weights["passes" if rules.passes else "stock"]
    if search == "plain":
        return Tuning(weights=real, rung_weights={})
    return Tuning(
        weights=real, rung_weights=weights["rung"], rungs=_ladder(rules), dead_ends_per_dive=1, closure=True
    )


def _ladder(rules: Rules) -> tuple[Rung, ...]:
    """The larger the draw, the smaller the real game, and the later an easier one pays."""
    draw = rules.draw
    if rules.passes == 1:
        return tuple(
            Rung(ordered, KING, start, True) for ordered, start in ((6, 500), (12, 2000), (18, 8000))
        )
    if rules.passes and draw == 1:
        return Rung(0, KING, 200), Rung(0, 0, 1000), Rung(12, 0, 10_000, True)
    if rules.passes:
        return Rung(draw, KING, 500), Rung(12, KING, 5000, True), Rung(12, 0, 50_000, True)
    if draw == 1:
        return Rung(0, KING, 150), Rung(0, 0, 1000)
    if draw <= 3:
        return Rung(0, KING, 300), Rung(draw, 0, 800), Rung(9, 0, 5000)
    if draw <= 5:
        return Rung(draw, KING, 500), Rung(draw, 0, 2000), Rung(2 * draw, 0, 8000)
    return Rung(draw, KING, 1500), Rung(2 * draw, KING, 6000), Rung(2 * draw, 0, 50_000)
