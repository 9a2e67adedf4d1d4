"""Fit the expert's value network by self-play, with TD(lambda) targets and Adam.

Each round plays new deals with the network alone, no lookahead, and then learns from the positions of the
last few rounds. docs/internals/players.md has the commands that made the weights in the package.
"""

import time
from pathlib import Path

import click
import numba
import numpy as np

from klondike.compiled.records import Records, Words, new_record
from klondike.compiled.stock import STOCK_SIZE, stride_of
from klondike.deals.numberings import DEFAULT_NUMBERING, numbering_named
from klondike.players.expert.features import FEATURE_COUNT, list_features
from klondike.players.expert.network import (
    BIAS,
    OUTPUT,
    ROW_COUNT,
    SECOND_LAYER,
    Layers,
    estimate,
    new_layers,
)
from klondike.players.expert.row_sums import WIDTH, Floats, sum_rows
from klondike.players.expert.ways import MAX_WAYS, Walk, after_way, find_ways, find_win
from klondike.players.expert.weight_files import load_weights, new_weights, save_weights
from klondike.players.kernels.dealer import Deal, turn_up
from klondike.players.kernels.position import (
    POSITION_WORDS,
    Setting,
    load_position,
    set_order,
    store_position,
    unseen_cards,
)
from klondike.players.packing import deals_of_decks

GAMES_PER_ROUND = 2_000
MAX_DECISIONS = 21
KEPT_POSITIONS = 1_000_000
LESSONS_PER_POSITION = 2
BATCH = 2_048
TRACE = 0.6  # lambda
TEMPERATURE = 0.01  # of the noise on each way's chance, which makes close rivals get played too
WILD_CHOICES = 0.02
WEIGHT_DECAY = 0.03
MAX_STEPS = 1_024  # of a walk that has found no way, or that looks for the win

# A row of ``positions`` is a position, the order of its stock, and the draw.
DRAW = POSITION_WORDS + STOCK_SIZE

compiled = numba.njit(error_model="numpy", _nrt=False)


@compiled
def seed_choices(seed: int) -> None:
    np.random.seed(seed)


@compiled
def self_play(
    deals: Records[Deal],
    setting: Setting,
    walk: Walk,
    layers: Layers,
    weights: Floats,
    breadth: int,
    chances: np.ndarray,
    positions: Words,
    targets: Floats,
    chosen: Floats,
) -> tuple[int, int]:
    """Record every position chosen and its target. Returns their number, and the number of games won."""
    count = wins = 0
    for deal in deals:
        position, first = load_position(deal.start), count
        set_order(setting, deal.order)
        while unseen_cards(position):
            ways = find_ways(position, setting, walk, breadth, MAX_STEPS)
            if not ways:
                break
            best = 0.0
            for way in range(ways):
                feature_count = list_features(after_way(setting, walk, way), setting, layers.features)
                chances[way] = estimate(weights, layers, feature_count)
                best = max(best, chances[way])
            if count > first:
                targets[count - 1] = best
            way = explore(chances, ways)
            position = after_way(setting, walk, way)
            store_position(positions[count], position)
            for place in range(STOCK_SIZE):
                positions[count, POSITION_WORDS + place] = setting.order[place]
            positions[count, DRAW], chosen[count] = setting.draw, chances[way]
            count += 1
            position = turn_up(position, deal)
        won = not unseen_cards(position) and find_win(position, setting, walk, MAX_STEPS) >= 0
        wins += won
        if count > first:
            targets[count - 1] = won
        # Only surprises are passed back, so that an exploring choice does not count against its past.
        for place in range(count - 2, first - 1, -1):
            targets[place] += TRACE * (targets[place + 1] - chosen[place + 1])
    return count, wins


@compiled
def explore(chances: np.ndarray, ways: int) -> int:
    if np.random.random() < WILD_CHOICES:
        return np.random.randint(ways)
    best, highest = 0, -np.inf
    for way in range(ways):
        noisy = chances[way] + np.random.gumbel(0.0, TEMPERATURE)
        if noisy > highest:
            best, highest = way, noisy
    return best


@compiled
def add_gradients(
    weights: Floats,
    layers: Layers,
    setting: Setting,
    positions: Words,
    targets: Floats,
    gradients: Floats,
    work: tuple,
) -> float:
    """Back-propagate the cross-entropy of a batch. Returns its squared error."""
    transposed, units, second_errors, first_errors = work
    squared_error = 0.0
    for place in range(len(positions)):
        row = positions[place]
        setting.draw, setting.stride = row[DRAW], stride_of(row[DRAW])
        set_order(setting, row[POSITION_WORDS:DRAW])
        feature_count = list_features(load_position(row), setting, layers.features)
        error = np.float32(estimate(weights, layers, feature_count) - targets[place])
        squared_error += error * error
        for unit in range(WIDTH):
            gradients[OUTPUT, unit] += error * max(layers.second[unit], np.float32(0))
            second_errors[unit] = error * weights[OUTPUT, unit] * np.float32(layers.second[unit] > 0)
        sum_rows(transposed, units, second_errors, WIDTH, first_errors)
        active_count = 1
        for unit in range(WIDTH):
            first_errors[unit] *= np.float32(layers.first[unit] > 0)
            active_count += layers.first[unit] > 0
        add_to_rows(gradients, layers.active, layers.activations, active_count, second_errors)
        add_to_rows(gradients, layers.features, layers.ones, feature_count, first_errors)
    return squared_error


@compiled
def add_to_rows(gradients: Floats, rows: Words, factors: Floats, count: int, vector: Floats) -> None:
    for place in range(count):
        row, factor = gradients[rows[place]], factors[place]
        for unit in range(len(vector)):
            row[unit] += factor * vector[unit]


@compiled
def adam_step(weights: Floats, gradients: Floats, means: Floats, squares: Floats, rate: float) -> None:
    """Takes flat arrays, and clears ``gradients``. The small constants also keep denormals away."""
    step, keep = np.float32(rate), np.float32(1 - rate * WEIGHT_DECAY)
    for place in range(len(weights)):
        gradient = gradients[place] + np.float32(1e-15)
        means[place] += np.float32(0.1) * (gradient - means[place])
        squares[place] += np.float32(0.002) * (gradient * gradient + np.float32(1e-4) - squares[place])
        weights[place] = keep * weights[place] - step * means[place] / np.sqrt(squares[place])
        gradients[place] = 0


class Learner:
    """The weights, the optimiser's state, and the positions of the last rounds."""

    def __init__(self, weights: Floats, breadth: int, generator: np.random.Generator) -> None:
        self.weights, self.breadth = weights, breadth
        self.setting, self.walk, self.layers = new_record(Setting), new_record(Walk), new_layers()
        self.setting.worry_back = True
        self.generator = generator
        self.gradients, self.means, self.squares = (new_weights(ROW_COUNT) for _ in range(3))
        self.steps = self.seen = 0
        self.positions = np.zeros((KEPT_POSITIONS, DRAW + 1), np.int64)
        self.targets = np.zeros(KEPT_POSITIONS, np.float32)

    def play(self, deals: Records[Deal], draw: int) -> tuple[int, int]:
        room = MAX_DECISIONS * len(deals)
        positions = np.zeros((room, DRAW + 1), np.int64)
        targets, chosen = np.zeros((2, room), np.float32)
        self.setting.draw, self.setting.stride = draw, stride_of(draw)
        player = (self.setting, self.walk, self.layers, self.weights, self.breadth, np.zeros(MAX_WAYS))
        count, wins = self_play(deals, *player, positions, targets, chosen)
        places = (self.seen + np.arange(count)) % KEPT_POSITIONS
        self.positions[places], self.targets[places] = positions[:count], targets[:count]
        self.seen += count
        return count, wins

    def learn(self, rate: float) -> float:
        """One step on a random batch. Returns its mean squared error."""
        # Early targets go stale fast, so the window of positions opens gradually.
        window = min(self.seen, KEPT_POSITIONS, 50_000 + self.seen // 8)
        batch = (self.seen - 1 - self.generator.integers(window, size=BATCH)) % KEPT_POSITIONS
        transposed = np.ascontiguousarray(self.weights[SECOND_LAYER:BIAS].T)
        work = (transposed, np.arange(WIDTH), np.zeros(WIDTH, np.float32), np.zeros(WIDTH, np.float32))
        error = add_gradients(
            self.weights,
            self.layers,
            self.setting,
            self.positions[batch],
            self.targets[batch],
            self.gradients,
            work,
        )
        self.steps += 1
        arrays = (self.weights, self.gradients, self.means, self.squares)
        adam_step(*(array.ravel() for array in arrays), rate * min(1, self.steps / 500))
        return error / BATCH


def first_weights(generator: np.random.Generator) -> Floats:
    weights = new_weights(ROW_COUNT)
    weights[:FEATURE_COUNT] = generator.normal(0, 0.01, (FEATURE_COUNT, WIDTH))
    weights[SECOND_LAYER:BIAS] = generator.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
    weights[OUTPUT] = generator.normal(0, WIDTH**-0.5, WIDTH)
    return weights


@click.command(help=__doc__)
@click.argument("output", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--draw", "draws", type=click.IntRange(1, 7), multiple=True, default=[3], help="May be repeated."
)
@click.option("--games", type=click.IntRange(GAMES_PER_ROUND), default=1_000_000, show_default=True)
@click.option("--first", type=click.IntRange(0), default=200_000_000, help="The first deal, and the seed.")
@click.option(
    "--rate", default=1e-3, show_default=True, help="The learning rate, which falls evenly to zero."
)
@click.option("--start", type=click.Path(exists=True, path_type=Path), help="Weights to go on from.")
@click.option("--breadth", type=click.IntRange(2, MAX_STEPS), default=48, help="Positions walked a decision.")
def fit(
    output: Path,
    draws: tuple[int, ...],
    games: int,
    first: int,
    rate: float,
    start: Path | None,
    breadth: int,
) -> None:
    generator = np.random.default_rng(first)
    seed_choices(first)
    learner = Learner(load_weights(start) if start else first_weights(generator), breadth, generator)
    rounds = games // GAMES_PER_ROUND
    wins, errors = [], []
    for number in range(rounds):
        numbers = range(first + number * GAMES_PER_ROUND, first + (number + 1) * GAMES_PER_ROUND)
        deals = deals_of_decks(numbering_named(DEFAULT_NUMBERING).decks(numbers))
        count, won = learner.play(deals, draws[number % len(draws)])
        wins.append(won / GAMES_PER_ROUND)
        for _ in range(LESSONS_PER_POSITION * count // BATCH + 1):
            errors.append(learner.learn(rate * (1 - number / rounds)))
        if len(wins) == max(5, rounds // 25) or number == rounds - 1:
            played, seconds = (number + 1) * GAMES_PER_ROUND, time.process_time()
            click.echo(
                f"{played:9,} games  won {np.mean(wins):.2%}  error {np.mean(errors):.5f}  {seconds:.0f} s"
            )
            wins, errors = [], []
            save_weights(output, learner.weights)


if __name__ == "__main__":
    fit()
