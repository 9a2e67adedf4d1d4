"""The value network: the chance of winning from a view in which a card is about to be turned up.

Its weights are one table of rows of ``WIDTH`` numbers: a row for each feature, a row for each unit of the
first layer, the second layer's bias, and the output's weights. Both layers are rectified.
"""

from typing import NamedTuple

import numpy as np

from klondike.compiled.decorators import inlined, subroutine
from klondike.players.kernels.features import FEATURE_COUNT, list_features
from klondike.players.kernels.row_sums import WIDTH, Floats, sum_rows
from klondike.players.kernels.view import Game, View, Words

SECOND_LAYER = FEATURE_COUNT
BIAS = SECOND_LAYER + WIDTH
OUTPUT = BIAS + 1
ROW_COUNT = OUTPUT + 1


class Network(NamedTuple):
    """The weights, and what the last estimate left behind, which fitting reads."""

    weights: Floats
    features: Words
    ones: Floats
    first: Floats  # the first layer's sums
    active: Words  # the second layer's rows for the positive ones of those
    activations: Floats
    second: Floats


@subroutine
def estimate(view: View, game: Game, network: Network) -> float:
    return estimate_from_features(network, list_features(view, game, network.features))


@inlined
def estimate_from_features(network: Network, feature_count: int) -> float:
    weights = network.weights
    sum_rows(weights, network.features, network.ones, feature_count, network.first)
    network.active[0], network.activations[0] = BIAS, 1
    count = 1
    for unit in range(WIDTH):
        network.active[count], network.activations[count] = SECOND_LAYER + unit, network.first[unit]
        count += network.first[unit] > 0
    sum_rows(weights, network.active, network.activations, count, network.second)
    log_odds = np.float32(0)
    for unit in range(WIDTH):
        log_odds += max(network.second[unit], np.float32(0)) * weights[OUTPUT, unit]
    return 1 / (1 + exponential(-np.float64(log_odds)))


@inlined
def exponential(power: float) -> float:
    """Close to ``exp``, whose last digit differs between maths libraries, as (1 + x / 1024) ** 1024."""
    result = 1 + min(max(power, -30.0), 30.0) / 1024
    for _ in range(10):
        result *= result
    return result
