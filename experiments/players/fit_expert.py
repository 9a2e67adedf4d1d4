"""Fit the expert's value network by self-play, with TD(lambda) targets and Adam.

Each round plays new deals with the network alone, no lookahead, and then learns from the positions of the
last few rounds. docs/players.md has the commands that made the weights in the package.
"""

import time
from pathlib import Path

import click
import numba
import numpy as np

from klondike.deals.numberings import DEFAULT_NUMBERING, numbering_named
from klondike.players.kernels.features import FEATURE_COUNT, list_features
from klondike.players.kernels.games import Deals, turn_up
from klondike.players.kernels.lookahead import Effort, Mind, best_of, plant
from klondike.players.kernels.network import BIAS, OUTPUT, SECOND_LAYER, Network, estimate_from_features
from klondike.players.kernels.row_sums import WIDTH, Floats, sum_rows
from klondike.players.kernels.view import (
    STOCK_SIZE,
    VIEW_WORDS,
    Words,
    load_view,
    new_game,
    store_view,
    unseen,
)
from klondike.players.kernels.ways import find_ways, find_win, view_after_way
from klondike.players.minds import load_weights, new_mind, new_table, save_weights
from klondike.players.packing import deals_of_decks

GAMES_A_ROUND = 2_000
MOST_DECISIONS = 21
KEPT_POSITIONS = 1_000_000
LESSONS_A_POSITION = 2
BATCH = 2_048
TRACE = 0.6  # lambda
TEMPERATURE = 0.01  # of the noise on each way's chance, which makes close rivals get played too
WILD_CHOICES = 0.02
WEIGHT_DECAY = 0.03
MOST_STEPS = 1_024  # of a walk that has found no way, or that looks for the win

# A position is a row: a view, the order of its stock, and the draw.
DRAW = VIEW_WORDS + STOCK_SIZE

compiled = numba.njit(error_model="numpy", _nrt=False)


@compiled
def seed_choices(seed: int) -> None:
    np.random.seed(seed)


@compiled
def self_play(
    deals: Deals, draw: int, mind: Mind, earlier: Words, positions: Words, targets: Floats, chosen: Floats
) -> tuple[int, int]:
    """Record every position chosen and its target. Returns their number, and the number of games won."""
    count = wins = 0
    chances, effort = mind.tree.chances, mind.effort
    for deal in range(len(deals.views)):
        view, first = load_view(deals.views, deal), count
        game = new_game(draw, np.bool_(True), deals.orders[deal], earlier)
        while unseen(view):
            ways = find_ways(view, game, mind.walk, effort.breadth, effort.inner_steps)
            if not ways:
                break
            plant(game, mind, ways)
            if count > first:
                targets[count - 1] = chances[best_of(mind.tree, 0, ways)]
            way = explore(chances, ways)
            view = view_after_way(game, mind.walk, way)
            store_view(positions, count, view)
            for place in range(STOCK_SIZE):
                positions[count, VIEW_WORDS + place] = game.order[place]
            positions[count, DRAW], chosen[count] = draw, chances[way]
            count += 1
            view = turn_up(view, deals.face_down[deal])
        won = not unseen(view) and find_win(view, game, mind.walk, effort.inner_steps) >= 0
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
    network: Network, positions: Words, targets: Floats, earlier: Words, gradients: Floats, work: tuple
) -> float:
    """Back-propagate the cross-entropy of a batch. Returns its squared error."""
    transposed, units, second_errors, first_errors = work
    squared_error = 0.0
    for place in range(len(positions)):
        game = new_game(positions[place, DRAW], np.bool_(True), positions[place, VIEW_WORDS:DRAW], earlier)
        feature_count = list_features(load_view(positions, place), game, network.features)
        error = np.float32(estimate_from_features(network, feature_count) - targets[place])
        squared_error += error * error
        for unit in range(WIDTH):
            gradients[OUTPUT, unit] += error * max(network.second[unit], np.float32(0))
            second_errors[unit] = error * network.weights[OUTPUT, unit] * np.float32(network.second[unit] > 0)
        sum_rows(transposed, units, second_errors, WIDTH, first_errors)
        active_count = 1
        for unit in range(WIDTH):
            first_errors[unit] *= np.float32(network.first[unit] > 0)
            active_count += network.first[unit] > 0
        add_to_rows(gradients, network.active, network.activations, active_count, second_errors)
        add_to_rows(gradients, network.features, network.ones, feature_count, first_errors)
    return squared_error


@compiled
def add_to_rows(table: Floats, rows: Words, factors: Floats, count: int, vector: Floats) -> None:
    for place in range(count):
        row, factor = table[rows[place]], factors[place]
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
        effort = Effort(
            breadth, inner_breadth=0, inner_steps=MOST_STEPS, growths=0, least_urgency=0.0, doubt=0.0
        )
        self.mind = new_mind(weights, effort)
        self.generator = generator
        self.gradients, self.means, self.squares = new_table(), new_table(), new_table()
        self.steps = self.seen = 0
        self.positions = np.zeros((KEPT_POSITIONS, DRAW + 1), np.int64)
        self.targets = np.zeros(KEPT_POSITIONS, np.float32)
        self.earlier = np.zeros(64, np.int64)

    def play(self, deals: Deals, draw: int) -> tuple[int, int]:
        room = MOST_DECISIONS * len(deals.views)
        positions = np.zeros((room, DRAW + 1), np.int64)
        targets, chosen = np.zeros((2, room), np.float32)
        count, wins = self_play(deals, draw, self.mind, self.earlier, positions, targets, chosen)
        places = (self.seen + np.arange(count)) % KEPT_POSITIONS
        self.positions[places], self.targets[places] = positions[:count], targets[:count]
        self.seen += count
        return count, wins

    def learn(self, rate: float) -> float:
        """One step on a random batch. Returns its mean squared error."""
        network = self.mind.network
        # Early targets go stale fast, so the window of positions opens gradually.
        window = min(self.seen, KEPT_POSITIONS, 50_000 + self.seen // 8)
        batch = (self.seen - 1 - self.generator.integers(window, size=BATCH)) % KEPT_POSITIONS
        transposed = np.ascontiguousarray(network.weights[SECOND_LAYER:BIAS].T)
        work = (transposed, np.arange(WIDTH), np.zeros(WIDTH, np.float32), np.zeros(WIDTH, np.float32))
        error = add_gradients(
            network, self.positions[batch], self.targets[batch], self.earlier, self.gradients, work
        )
        self.steps += 1
        tables = (network.weights, self.gradients, self.means, self.squares)
        adam_step(*(table.ravel() for table in tables), rate * min(1, self.steps / 500))
        return error / BATCH


def first_weights(generator: np.random.Generator) -> Floats:
    weights = new_table()
    weights[:FEATURE_COUNT] = generator.normal(0, 0.01, (FEATURE_COUNT, WIDTH))
    weights[SECOND_LAYER:BIAS] = generator.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
    weights[OUTPUT] = generator.normal(0, WIDTH**-0.5, WIDTH)
    return weights


@click.command(help=__doc__)
@click.argument("output", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--draw", "draws", type=click.IntRange(1, 7), multiple=True, default=[3], help="May be repeated."
)
@click.option("--games", type=click.IntRange(GAMES_A_ROUND), default=1_000_000, show_default=True)
@click.option("--first", type=click.IntRange(0), default=200_000_000, help="The first deal, and the seed.")
@click.option(
    "--rate", default=1e-3, show_default=True, help="The learning rate, which falls evenly to zero."
)
@click.option("--start", type=click.Path(exists=True, path_type=Path), help="Weights to go on from.")
@click.option(
    "--breadth", type=click.IntRange(2, MOST_STEPS), default=48, help="Positions walked a decision."
)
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
    rounds = games // GAMES_A_ROUND
    wins, errors = [], []
    for number in range(rounds):
        numbers = range(first + number * GAMES_A_ROUND, first + (number + 1) * GAMES_A_ROUND)
        deals = deals_of_decks(numbering_named(DEFAULT_NUMBERING).decks(numbers))
        count, won = learner.play(deals, draws[number % len(draws)])
        wins.append(won / GAMES_A_ROUND)
        for _ in range(LESSONS_A_POSITION * count // BATCH + 1):
            errors.append(learner.learn(rate * (1 - number / rounds)))
        if len(wins) == max(5, rounds // 25) or number == rounds - 1:
            played, seconds = (number + 1) * GAMES_A_ROUND, time.process_time()
            click.echo(
                f"{played:9,} games  won {np.mean(wins):.2%}  error {np.mean(errors):.5f}  {seconds:.0f} s"
            )
            wins, errors = [], []
            save_weights(output, learner.mind.network.weights)


if __name__ == "__main__":
    fit()
