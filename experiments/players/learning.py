"""Supervised learning for the expert's networks: back-propagation and Adam."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.jit.decorators import emitted, kernel
from klondike.jit.records import Words
from klondike.players.expert.features import MAX_FEATURES
from klondike.players.expert.network import BIAS, SECOND_LAYER, Layers, estimate, new_layers, output
from klondike.players.expert.row_sums import FLOAT_BYTES, WIDTH, Floats, row_and_factor, row_pointer, sum_rows
from klondike.players.expert.weight_files import new_weights

WEIGHT_DECAY = 0.03
WARM_UP_STEPS = 500


class Lessons(NamedTuple):
    """A row for each position: its features, how many they are, and a target for each output."""

    features: NDArray[np.uint16]
    feature_counts: Words
    targets: Floats


def new_lessons(count: int, outputs: int) -> Lessons:
    features = np.zeros((count, MAX_FEATURES), np.uint16)
    return Lessons(features, np.zeros(count, np.int64), np.zeros((count, outputs), np.float32))


class Learner:
    """The weights and the optimiser's state. ``outputs`` weighs each output row."""

    def __init__(self, weights: Floats, outputs: dict[int, float]) -> None:
        self.weights, self.layers, self.steps = weights, new_layers(), 0
        self.outputs = np.array(list(outputs)), np.array(list(outputs.values()), np.float32)
        self.gradients, self.means, self.squares = (new_weights(len(weights)) for _ in range(3))

    def learn(self, lessons: Lessons, batch: Words, rate: float) -> float:
        """One step on the lessons at ``batch``. Returns the mean squared error of the last output."""
        transposed = np.ascontiguousarray(self.weights[SECOND_LAYER:BIAS].T)
        work = (transposed, np.arange(WIDTH), np.zeros(WIDTH, np.float32), np.zeros(WIDTH, np.float32))
        error = add_gradients(self.weights, self.layers, lessons, batch, *self.outputs, self.gradients, work)
        self.steps += 1
        arrays = (self.weights, self.gradients, self.means, self.squares)
        adam_step(*(array.ravel() for array in arrays), rate * min(1, self.steps / WARM_UP_STEPS))
        return error / len(batch)


@kernel
def add_gradients(
    weights: Floats,
    layers: Layers,
    lessons: Lessons,
    batch: Words,
    outputs: Words,
    factors: Floats,
    gradients: Floats,
    work: tuple,
) -> float:
    """Back-propagate the outputs' cross-entropy. Returns the last one's squared error."""
    transposed, units, second_errors, first_errors = work
    squared_error = 0.0
    for place in batch:
        feature_count = lessons.feature_counts[place]
        for feature in range(feature_count):
            layers.features[feature] = lessons.features[place, feature]
        estimate(weights, layers, feature_count)
        for unit in range(WIDTH):
            second_errors[unit] = 0
        for index, row in enumerate(outputs):
            miss = output(weights, layers, row) - lessons.targets[place, index]
            error = np.float32(miss) * factors[index]
            for unit in range(WIDTH):
                gradients[row, unit] += error * max(layers.second[unit], np.float32(0))
                second_errors[unit] += error * weights[row, unit] * np.float32(layers.second[unit] > 0)
        squared_error += miss * miss
        sum_rows(transposed, units, second_errors, WIDTH, first_errors)
        active_count = 1
        for unit in range(WIDTH):
            first_errors[unit] *= np.float32(layers.first[unit] > 0)
            active_count += layers.first[unit] > 0
        add_to_rows(gradients, layers.features, layers.ones, feature_count, first_errors)
        add_to_rows(gradients, layers.active, layers.activations, active_count, second_errors)
    return squared_error


def _emit(builder: Any, gradients: Any, rows: Any, factors: Any, count: Any, vector: Any) -> None:
    from klondike.jit.compiler import for_range

    addend = builder.load(row_pointer(builder, vector), align=FLOAT_BYTES)
    with for_range(builder, count) as loop:
        row, factor = row_and_factor(builder, gradients, rows, factors, loop.index)
        total = builder.fadd(builder.load(row, align=FLOAT_BYTES), builder.fmul(addend, factor))
        builder.store(total, row, align=FLOAT_BYTES)


@emitted(_emit)
def add_to_rows(gradients: Floats, rows: Words, factors: Floats, count: int, vector: Floats) -> None:
    """The reverse of ``sum_rows``."""
    for place in range(count):
        gradients[rows[place]] += factors[place] * vector


@kernel
def adam_step(weights: Floats, gradients: Floats, means: Floats, squares: Floats, rate: float) -> None:
    """Takes flat arrays, and clears ``gradients``. The small constants also keep denormals away."""
    step, keep = np.float32(rate), np.float32(1 - rate * WEIGHT_DECAY)
    for place in range(len(weights)):
        gradient = gradients[place] + np.float32(1e-15)
        means[place] += np.float32(0.1) * (gradient - means[place])
        squares[place] += np.float32(0.002) * (gradient * gradient + np.float32(1e-4) - squares[place])
        weights[place] = keep * weights[place] - step * means[place] / np.sqrt(squares[place])
        gradients[place] = 0
