"""How the search spends its effort under each set of rules. No verdict depends on any of it."""

import dataclasses
import functools
import json
from pathlib import Path
from typing import NamedTuple

from klondike.model.rules import Rules

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
NEVER = 2**62
_MAX_ORDERED = 18  # with more, a rung costs as much as the real game


class Rung(NamedTuple):
    """An easier game. Each rung must be at least as easy as those after it."""

    ordered: int  # how many of the dealt stock cards keep their order
    start_after: int  # positions of the real game
    counts_passes: bool = False


class FillerRung(NamedTuple):
    """An easier game beside the ladder, in which the high cards keep their order wherever they were dealt."""

    gate_rank: int  # the lowest of the high ranks
    ordered: int  # how many of the first stock cards keep their order too


@dataclasses.dataclass(frozen=True, kw_only=True)
class Tuning:
    """The defaults are those of the plain search. Parts are switched off to measure what each is worth."""

    weights: dict[str, int]
    rung_weights: dict[str, int]
    looks_ahead: bool = True
    rungs: tuple[Rung, ...] = ()
    # Most positions are closed sooner than a knot or a rung's win is found, so each gets this many first.
    patience: int = 6
    # Unless this is 0, each rung first asks a copy of itself in which the cards up to this rank float.
    floating_rank: int = 0
    filler_rung: FillerRung | None = None
    backward_after: int = NEVER  # positions before the backward search's first turn
    restart_interval: int = NEVER
    closure: bool = False
    knots: bool = False
    covering: bool = False
    backjumping: bool = False
    last_card: bool = False
    safe_cards: bool = True
    reversible_moves: bool = True
    cursors: bool = True
    twins: bool = True
    slice_positions: int = 20_000  # between two returns to Python: a few milliseconds
    first_frames: int = 1 << 10  # the stacks double when they are full


def tuning_for(rules: Rules, search: str) -> Tuning:
    family = family_of(rules)
    weights = _fitted_weights()[family]
    # With few cards in reach, the position after a move says too little to pay for its scoring.
    plain = Tuning(weights=weights["real"], rung_weights=weights["rung"], looks_ahead=family != "large_draw")
    if search == "plain":
        return plain
    full = dataclasses.replace(
        plain,
        rungs=_ladder(rules),
        restart_interval=250 if rules.passes else 100,
        closure=True,
        knots=True,
        covering=True,
        backjumping=True,
        last_card=True,
    )
    if rules.spaces != "none":
        return full
    # Most losses lie in the slots of the high cards.
    fillers = FillerRung(gate_rank=9, ordered=3) if rules.draw > 1 and len(full.rungs) > 1 else None
    # The others often lie in the last few cards, which a search from the won game meets first.
    # From draw 8 up, the forward search is small enough.
    backward = 2000 if can_search_backward(rules) and rules.draw <= 7 else NEVER
    return dataclasses.replace(
        full, floating_rank=6, filler_rung=fillers, backward_after=backward, patience=2
    )


def can_search_backward(rules: Rules) -> bool:
    return rules.draw > 1 and rules == Rules(draw=rules.draw, build="any-suit", spaces="none")


def family_of(rules: Rules) -> str:
    """The name of the weights that serve these rules."""
    if rules.passes == 1:
        return "one_pass"
    if rules.passes:
        return "passes_draw_1" if rules.draw == 1 else "passes"
    return "draw_1" if rules.draw == 1 else "small_draw" if rules.draw <= 4 else "large_draw"


@functools.cache
def _fitted_weights() -> dict[str, dict[str, dict[str, int]]]:
    return json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def _ladder(rules: Rules) -> tuple[Rung, ...]:
    """A rung's ordered cards are whole draws, since it has its last one always in reach."""
    draw = rules.draw
    if rules.passes == 1:
        return ()  # every take keeps the order, so backjumping does a rung's work
    if draw == 1:
        return (Rung(0, 100), Rung(12, 3000, True)) if rules.passes else (Rung(0, 60),)
    counts = rules.passes is not None
    if draw > 7:  # the real game is small, and one draw is as much order as pays
        return (Rung(draw, 300),) if draw <= _MAX_ORDERED else ()
    sizes = {2: (2, 8, 14), 3: (3, 9, 15), 4: (4, 8, 16)}.get(draw, (draw, 2 * draw, 3 * draw))
    rungs = map(Rung, sizes, (400, 3000, 15_000) if counts else (50, 400, 3000), (False, counts, counts))
    return tuple(rung for rung in rungs if rung.ordered <= _MAX_ORDERED)
