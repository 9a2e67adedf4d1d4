"""The choices in one position under a pass limit, each with its chance of winning and its mean cards home."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from klondike.jit.bits import count_bits
from klondike.jit.decorators import inlined, subroutine
from klondike.jit.records import Record
from klondike.players.expert.network import Layers, estimate, output
from klondike.players.expert.pass_limit.features import HOME_OUTPUT, list_features
from klondike.players.expert.row_sums import Floats
from klondike.players.expert.ways import (
    MAX_LIMITED_WAYS,
    Walk,
    after_harvest,
    after_way,
    find_finish,
    find_ways,
    home_bound,
)
from klondike.players.kernels.position import (
    SeenPosition,
    Setting,
    covering_cards,
    load_position,
    unseen_cards,
)

MAX_CHOICES = MAX_LIMITED_WAYS + 1
DECK_SIZE = 52
_TIE_BREAK = 1e-3  # the part that cards home play in the merit of a choice, when the goal is a win


class Choices(Record):
    """The ways of a walk, in its order, and after them perhaps the finish that shows no more cards."""

    way_count: int
    count: int
    chances: Annotated[NDArray[np.float64], MAX_CHOICES]
    homes: Annotated[NDArray[np.float64], MAX_CHOICES]


@subroutine
def list_choices(
    position: SeenPosition,
    setting: Setting,
    walk: Walk,
    spare_walk: Walk,
    layers: Layers,
    weights: Floats,
    limits: tuple[int, int],
    choices: Choices,
) -> None:
    """Fill in at least one choice. ``limits`` are the ``breadth`` and ``max_steps`` of ``find_ways``.

    The network's second output is a share of the cards that a harvest would leave, which the player can
    always fall back on.
    """
    breadth, max_steps = limits
    ways = find_ways(position, setting, walk, breadth, max_steps) if unseen_cards(position) else 0
    most = 0.0
    for way in range(ways):
        end = after_way(setting, walk, way)
        harvested = after_harvest(end, setting, covering_cards(end)).home
        choices.chances[way] = estimate(
            weights, layers, list_features(end, setting, harvested, layers.features)
        )
        sure = count_bits(harvested)
        choices.homes[way] = sure + (DECK_SIZE - sure) * output(weights, layers, HOME_OUTPUT)
        most = max(most, choices.homes[way])
    choices.way_count = choices.count = ways
    covers = covering_cards(position)
    if not ways or (setting.best_score and not setting.undrawn and home_bound(position, covers) > most):
        last = load_position(
            spare_walk.positions[find_finish(position, setting, spare_walk, max_steps, False)]
        )
        home = count_bits(after_harvest(last, setting, covers).home)
        choices.chances[ways], choices.homes[ways] = 1.0 if home == DECK_SIZE else 0.0, home
        choices.count += 1


@inlined
def merit_of(choices: Choices, setting: Setting, choice: int) -> float:
    """How well a choice serves the goal, from 0 to about 1."""
    share = choices.homes[choice] / DECK_SIZE
    return share if setting.best_score else choices.chances[choice] + _TIE_BREAK * share


@inlined
def best_choice(choices: Choices, setting: Setting) -> int:
    best = 0
    for choice in range(1, choices.count):
        if merit_of(choices, setting, choice) > merit_of(choices, setting, best):
            best = choice
    return best
