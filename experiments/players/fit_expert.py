"""Fit one of the expert's value networks by self-play.

Each round plays new deals with the network alone, under the next of the given rules, and then learns once
from each position. experiments/players/README.md has the commands that made the shipped weights.
"""

import math
import time
from pathlib import Path

import click
import numpy as np
import paired_play
import self_play
from learning import Learner, new_lessons

import klondike
from klondike.jit.records import as_array, new_record, new_records
from klondike.players.expert.features import KIND_ROWS
from klondike.players.expert.network import BIAS, OUTPUT, ROW_COUNT, SECOND_LAYER
from klondike.players.expert.pass_limit import features as pass_limit_features
from klondike.players.expert.pass_limit.choices import DECK_SIZE, Choices
from klondike.players.expert.pass_limit.features import HOME_OUTPUT
from klondike.players.expert.row_sums import WIDTH, Floats
from klondike.players.expert.ways import Walk
from klondike.players.expert.weight_files import load_weights, new_weights, save_weights
from klondike.players.packing import deals_of_decks, new_setting

HOME_LOSS_WEIGHT = 3.0  # against 1 for the chance: the choices are made by it


def first_weights(start: Path | None, is_limited: bool, generator: np.random.Generator) -> Floats:
    """Random weights, or those of ``start``, which may lack the rows that a pass limit adds.

    Most features start at zero, so that those which never occur take no room in the file.
    """
    weights = new_weights(pass_limit_features.ROW_COUNT if is_limited else ROW_COUNT)
    given = load_weights(start) if start else weights[:ROW_COUNT]
    if not start:
        given[KIND_ROWS] = generator.normal(0, 0.03, given[KIND_ROWS].shape)
        given[SECOND_LAYER:BIAS] = generator.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
        given[OUTPUT] = generator.normal(0, WIDTH**-0.5, WIDTH)
    weights[: len(given)] = given
    if len(given) == ROW_COUNT < len(weights):
        weights[HOME_OUTPUT] = weights[OUTPUT]
    return weights


@click.command(help=__doc__)
@click.argument("output", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--draw", "draws", type=click.IntRange(1, 7), multiple=True, default=[3], help="May be repeated."
)
@click.option("--passes", "limits", type=click.IntRange(1, 7), multiple=True, help="May be repeated.")
@click.option("--games", type=click.IntRange(1), default=1_000_000, show_default=True)
@click.option("--first", type=click.IntRange(0), default=200_000_000, help="The first deal, and the seed.")
@click.option(
    "--rate", default=1e-3, show_default=True, help="The learning rate, which falls evenly to zero."
)
@click.option("--start", type=click.Path(exists=True, path_type=Path), help="Weights to go on from.")
@click.option("--breadth", type=click.IntRange(32, 1_024), default=128, help="Steps walked a decision.")
@click.option("--batch", "batch_size", type=click.IntRange(1), default=2_048, help="Positions in a step.")
@click.option("--noise", default=0.01, show_default=True, help="On each choice's value, for exploring.")
@click.option("--wild", default=0.02, show_default=True, help="The share of choices made at random.")
@click.option("--trace", default=0.6, show_default=True, help="Lambda.")
@click.option(
    "--round",
    "round_games",
    type=click.IntRange(1),
    default=2_000,
    show_default=True,
    help="Games in a round.",
)
def fit(
    output: Path,
    draws: tuple[int, ...],
    limits: tuple[int, ...],
    games: int,
    first: int,
    rate: float,
    start: Path | None,
    breadth: int,
    batch_size: int,
    noise: float,
    wild: float,
    trace: float,
    round_games: int,
) -> None:
    generator = np.random.default_rng(first)
    self_play.seed_choices(first)
    variants = [klondike.Rules(draw=draw, passes=passes) for passes in limits or [None] for draw in draws]
    outputs = {OUTPUT: 1.0, HOME_OUTPUT: HOME_LOSS_WEIGHT} if limits else {OUTPUT: 1.0}
    learner = Learner(first_weights(start, bool(limits), generator), outputs)
    play = self_play.under_limit if limits else paired_play.without_limit
    memory = (new_records(Walk, 2), new_record(Choices), learner.layers, learner.weights)
    lessons = new_lessons(self_play.MAX_DECISIONS * round_games, len(outputs))
    chosen = np.zeros((len(lessons.targets), len(outputs) + 1), np.float32)
    style = self_play.Style(breadth, noise, wild, trace)
    rounds = math.ceil(games / round_games)
    homes, errors = [], []
    for number in range(rounds):
        rules = variants[number % len(variants)]
        numbers = range(first + number * round_games, first + (number + 1) * round_games)
        deals = deals_of_decks(klondike.decks(numbers), rules.passes)
        count = play(deals, new_setting(rules, bool(limits)), *memory, style, lessons, chosen)
        homes.append(as_array(deals)["home_count"])
        # Positions of one game share most of their rows, so they are quicker to learn from in order.
        order = generator.permutation(count) if limits else np.flatnonzero(lessons.feature_counts[:count])
        batches = np.array_split(order, len(order) // batch_size + 1)
        errors += [learner.learn(lessons, batch, rate * (1 - number / rounds)) for batch in batches]
        if len(homes) == max(5, rounds // 25) or number == rounds - 1:
            click.echo(
                f"{(number + 1) * round_games:9,} games  won {np.mean(np.equal(homes, DECK_SIZE)):.2%}  "
                f"home {np.mean(homes):.2f}  error {np.mean(errors):.5f}  {time.process_time():.0f} s"
            )
            homes, errors = [], []
            save_weights(output, learner.weights)


if __name__ == "__main__":
    fit()
