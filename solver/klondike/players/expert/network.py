"""The value network: from a position's features to the chance of winning.

Its weights are one array of rows of ``WIDTH`` numbers: a row for each feature, a row for each unit of the
first layer, the second layer's bias, and the output's weights. Both layers are rectified.
"""

import math
from typing import Annotated

import numpy as np

from klondike.jit.decorators import inlined, subroutine
from klondike.jit.records import Record, Words, new_record
from klondike.players.expert.features import FEATURE_COUNT, MAX_FEATURES
from klondike.players.expert.row_sums import WIDTH, Floats, sum_rows

SECOND_LAYER = FEATURE_COUNT
BIAS = SECOND_LAYER + WIDTH
OUTPUT = BIAS + 1
ROW_COUNT = OUTPUT + 1


class Layers(Record):
    """The network's input, and what the last estimate left behind, which fitting reads."""

    features: Annotated[Words, MAX_FEATURES]
    ones: Annotated[Floats, MAX_FEATURES]
    first: Annotated[Floats, WIDTH]  # the first layer's sums
    active: Annotated[Words, WIDTH + 2]  # the rows of the bias and of the positive ones among those sums
    activations: Annotated[Floats, WIDTH + 2]  # the factor of each of those rows
    second: Annotated[Floats, WIDTH]  # the second layer's sums


def new_layers() -> Layers:
    layers = new_record(Layers)
    layers.ones[:] = 1
    return layers


@subroutine
def estimate(weights: Floats, layers: Layers, feature_count: int) -> float:
    """The chance of winning, given the first ``feature_count`` of ``layers.features``."""
    sum_rows(weights, layers.features, layers.ones, feature_count, layers.first)
    layers.active[0], layers.activations[0] = BIAS, 1
    count = 1
    for unit in range(WIDTH):
        layers.active[count], layers.activations[count] = SECOND_LAYER + unit, layers.first[unit]
        count += layers.first[unit] > 0
    sum_rows(weights, layers.active, layers.activations, count, layers.second)
    return output(weights, layers, OUTPUT)


@inlined
def output(weights: Floats, layers: Layers, row: int) -> float:
    """The number from 0 to 1 that the output weights in ``row`` make of the last estimate's second layer."""
    log_odds = np.float32(0)
    for unit in range(WIDTH):
        log_odds += max(layers.second[unit], np.float32(0)) * weights[row, unit]
    return 1 / (1 + exponential(-np.float64(log_odds)))


@inlined
def spread_of(chance: float) -> float:
    """The standard deviation of a game's outcome, kept above zero."""
    return math.sqrt(max(chance * (1 - chance), 0.0) + 1e-4)


@inlined
def exponential(power: float) -> float:
    """Close to ``exp``, whose last digit differs between maths libraries, as (1 + x / 1024) ** 1024."""
    result = 1 + min(max(power, -30.0), 30.0) / 1024
    for _ in range(10):
        result *= result
    return result
