"""Self-play with unlimited passes. Beside each game runs a *rival*, which lately took another way.

The rival meets the same cards, so luck moves both alike. The gap between them is therefore learned with far
less noise than either chance, and it is gaps that decide a choice.
"""

import numpy as np
from learning import Lessons
from self_play import CHANCE, Style, explore, record

from klondike.jit.bits import count_bits, lowest_index
from klondike.jit.decorators import kernel, subroutine
from klondike.jit.records import Records
from klondike.players.expert.features import list_features
from klondike.players.expert.network import Layers, estimate
from klondike.players.expert.pass_limit.choices import DECK_SIZE, Choices
from klondike.players.expert.row_sums import Floats
from klondike.players.expert.ways import Walk, after_way, find_finish, find_ways
from klondike.players.kernels.dealer import Dealer, start_game, turn_up
from klondike.players.kernels.position import (
    SeenPosition,
    Setting,
    after_turning,
    turning_column,
    unseen_cards,
)

MAX_STEPS = 4_096  # of a walk that has found no way, or that looks for the finish
DECIDED = 0.01  # a game this near to a win or a loss teaches little
STOP_WHEN_DECIDED = 0.25  # the chance of stopping it, at each decision. It counts as won or lost
RIVAL_DECISIONS = 3  # that a rival lasts
RIVAL_NOISE = 0.04  # on the chances from which one is picked
MAX_GAP = 0.3  # between the game's chance and a rival's
GAP_WEIGHT = 5.0  # against 1 for the game's own chance
GAP_TRACE = 0.85  # lambda
AGE = -1  # the column of ``chosen`` with the decisions that a rival has made for itself


@kernel
def without_limit(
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
    """As ``self_play.under_limit``. Lessons come in pairs, and a missing rival has no features."""
    count, walk, chances = 0, walks[0], choices.chances
    for deal in deals:
        position, first = start_game(setting, deal), count
        best, ways = value_ways(position, setting, walk, layers, weights, style.breadth, chances)
        rival, rival_chance, age = position, 0.0, 0
        while ways and not (min(best, 1 - best) < DECIDED and np.random.random() < STOP_WHEN_DECIDED):
            # 1. Choose a way, and a new rival unless the old one has more to teach.
            way = explore(chances, ways, style.noise, style.wild)
            end, chance = after_way(setting, walk, way), chances[way]
            if not 0 < age < RIVAL_DECISIONS or is_alike(rival, end) or abs(rival_chance - chance) > MAX_GAP:
                chances[way] = -1
                way = explore(chances, ways, RIVAL_NOISE, 0.0)
                rival, rival_chance, age = after_way(setting, walk, way), chances[way], 0
            record(lessons, count, layers, list_features(end, setting, layers.features))
            chosen[count, CHANCE], chosen[count + 1, CHANCE] = chance, rival_chance
            lessons.feature_counts[count + 1], chosen[count + 1, AGE] = 0, age

            # 2. Show both the next card. They have the same unseen cards, so it is fair to each.
            position = turn_up(end, deal)
            if abs(rival_chance - chance) <= MAX_GAP:
                record(lessons, count + 1, layers, list_features(rival, setting, layers.features))
                card = lowest_index(position.face_up ^ end.face_up)
                rival = after_turning(rival, turning_column(rival), card)
                rival_chance, ways = value_ways(rival, setting, walk, layers, weights, style.breadth, chances)
                lessons.targets[count + 1, CHANCE], age = rival_chance, age + 1 if ways else 0
                if ways:
                    rival = after_way(setting, walk, explore(chances, ways, 0.0, 0.0))
            best, ways = value_ways(position, setting, walk, layers, weights, style.breadth, chances)
            lessons.targets[count, CHANCE] = best
            count += 2
        deal.home_count = DECK_SIZE if best > 0.5 else count_bits(position.home)
        pass_back(lessons, chosen, first, count, style.trace)
    return count


@subroutine
def value_ways(
    position: SeenPosition,
    setting: Setting,
    walk: Walk,
    layers: Layers,
    weights: Floats,
    breadth: int,
    chances: np.ndarray,
) -> tuple[float, int]:
    """Fill in the ``chances`` of the ways. Returns the position's own chance, and their number."""
    if not unseen_cards(position):
        return 1.0 if find_finish(position, setting, walk, MAX_STEPS, True) >= 0 else 0.0, 0
    best, ways = 0.0, find_ways(position, setting, walk, breadth, MAX_STEPS)
    for way in range(ways):
        feature_count = list_features(after_way(setting, walk, way), setting, layers.features)
        chances[way] = estimate(weights, layers, feature_count)
        best = max(best, chances[way])
    return best, ways


@subroutine
def is_alike(one: SeenPosition, other: SeenPosition) -> bool:
    return one.home == other.home and one.stock == other.stock and one.piles == other.piles


@subroutine
def pass_back(lessons: Lessons, chosen: Floats, first: int, end: int, trace: float) -> None:
    """Turn the chances one card on into targets, in which a surprise in the gap counts several times."""
    targets, surprise, gap_surprise = lessons.targets, 0.0, 0.0
    for played in range(end - 2, first - 1, -2):
        rival = played + 1
        latest = targets[played, CHANCE] - chosen[played, CHANCE]
        surprise = latest + trace * surprise
        if lessons.feature_counts[rival]:
            gap_surprise += targets[rival, CHANCE] - chosen[rival, CHANCE] - latest
        targets[played, CHANCE] = chosen[played, CHANCE] + surprise - GAP_WEIGHT * gap_surprise
        targets[rival, CHANCE] = chosen[rival, CHANCE] + GAP_WEIGHT * gap_surprise
        gap_surprise *= GAP_TRACE if chosen[rival, AGE] else 0.0
