"""Games of the network alone, with no lookahead, which give each position played its TD(lambda) target."""

from typing import NamedTuple

import numpy as np
from learning import Lessons

from klondike.jit.bits import count_bits
from klondike.jit.decorators import kernel, subroutine
from klondike.jit.records import Records
from klondike.players.expert.network import Layers
from klondike.players.expert.pass_limit import features as pass_limit_features
from klondike.players.expert.pass_limit.choices import DECK_SIZE, Choices, best_choice, list_choices
from klondike.players.expert.row_sums import Floats
from klondike.players.expert.ways import Walk, after_harvest, after_way
from klondike.players.kernels.dealer import Dealer, play_move, start_game, turn_up
from klondike.players.kernels.position import (
    DRAW,
    Setting,
    covering_cards,
)

MAX_DECISIONS = 45  # of a game: one for each unseen card; or 21, and as many of its rival
MAX_STEPS = 1_024  # of a walk that has found no way, or that looks for the finish
CHANCE, HOME = range(2)  # the columns of the targets


class Style(NamedTuple):
    breadth: int  # steps walked for a decision
    noise: float  # on each choice's value, so that close rivals get played too
    wild: float  # the share of choices made at random
    trace: float  # lambda


@kernel
def seed_choices(seed: int) -> None:
    np.random.seed(seed)


@kernel
def under_limit(
    deals: Records[Dealer],
    setting: Setting,
    walks: Records[Walk],
    choices: Choices,
    layers: Layers,
    weights: Floats,
    style: Style,
    lessons: Lessons,
    chosen: Floats,
) -> int:
    """Play for cards home. Fills in ``lessons`` and each deal's cards home, and returns how many lessons.

    ``chosen`` is room for the values of each position played, as the network had them, and for its harvest.
    """
    count, walk = 0, walks[0]
    for deal in deals:
        position, first = start_game(setting, deal), count
        while True:
            list_choices(
                position,
                setting,
                walk,
                walks[1],
                layers,
                weights,
                (style.breadth, MAX_STEPS),
                choices,
            )
            best = best_choice(choices, setting)
            if count > first:
                lessons.targets[count - 1, CHANCE] = choices.chances[best]
                lessons.targets[count - 1, HOME] = choices.homes[best]
            way = explore(choices.homes, choices.count, DECK_SIZE * style.noise, style.wild)
            if way == choices.way_count:
                deal.home_count = choices.homes[way]
                break
            position = after_way(setting, walk, way)
            harvested = after_harvest(position, setting, covering_cards(position)).home
            record(
                lessons,
                count,
                layers,
                pass_limit_features.list_features(position, setting, harvested, layers.features),
            )
            chosen[count, CHANCE], chosen[count, HOME] = choices.chances[way], choices.homes[way]
            chosen[count, -1] = count_bits(harvested)
            count += 1
            is_draw = walk.last_move[way] == DRAW
            position = play_move(position, setting, deal, DRAW) if is_draw else turn_up(position, deal)
        pass_back(lessons, chosen, first, count, style.trace)
        for place in range(first, count):
            sure = chosen[place, -1]
            lessons.targets[place, HOME] = (lessons.targets[place, HOME] - sure) / (DECK_SIZE - sure)
    return count


@subroutine
def record(lessons: Lessons, place: int, layers: Layers, feature_count: int) -> None:
    lessons.feature_counts[place] = feature_count
    for feature in range(feature_count):
        lessons.features[place, feature] = layers.features[feature]


@subroutine
def pass_back(lessons: Lessons, chosen: Floats, first: int, end: int, trace: float) -> None:
    """Only surprises are passed back, so that an exploring choice does not count against its past."""
    for place in range(end - 2, first - 1, -1):
        for column in range(lessons.targets.shape[1]):
            lessons.targets[place, column] += trace * (
                lessons.targets[place + 1, column] - chosen[place + 1, column]
            )


@subroutine
def explore(values: np.ndarray, count: int, noise: float, wild: float) -> int:
    """Mostly the best choice."""
    if np.random.random() < wild:
        return np.random.randint(count)
    best, highest = 0, -np.inf
    for choice in range(count):
        noisy = values[choice] + np.random.gumbel(0.0, noise)
        if noisy > highest:
            best, highest = choice, noisy
    return best
