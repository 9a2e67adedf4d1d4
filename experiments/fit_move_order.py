"""Fit the weights that order the search's moves, and write them to the package's ``weights.json``.

An evolution strategy: try the weights with a random change added and subtracted, on the same winnable
deals, and step toward the side that expanded fewer positions. It counts positions, not time, so a run
is repeatable. The deals lie far from every range that we report on.

NAME is stock (the real game, fitted at draw 3), rung (the easier games), reserve (draw 1), or passes or
passes_draw_1 (under a pass limit). A run starts from the weights that are there.
"""

import dataclasses
import json

import click
import numpy as np
from tqdm import tqdm

from klondike import Rules
from klondike.deals.solvitaire import decks
from klondike.limits import Limits
from klondike.search.kernels.move_order import FEATURES
from klondike.search.solver import Solver
from klondike.search.tuning import WEIGHTS_FILE, tuning_for
from klondike.verdict import WON

FIRST_DEAL = 300_000_000
POOL_SIZE = 30_000
HELD_OUT = 1000
DEALS_PER_TRIAL = 30
TRIALS_PER_STEP = 10
SPREAD = 20.0
# The rules, the field of ``Tuning`` that the weights fill, and the positions after which a deal is dropped.
FITS = {
    "stock": (Rules(draw=3), "weights", 1000),
    "rung": (Rules(draw=3), "rung_weights", 2000),
    "reserve": (Rules(draw=1), "weights", 1000),
    "passes": (Rules(draw=3, passes=3), "weights", 2000),
    "passes_draw_1": (Rules(draw=1, passes=2), "weights", 2000),
}


def named(weights: np.ndarray) -> dict[str, int]:
    return {feature: round(weight) for feature, weight in zip(FEATURES, weights, strict=True)}


def effort(solver: Solver, deals: np.ndarray) -> float:
    """The logarithm keeps one hard deal from deciding a trial; the offset, the easy ones."""
    return float(np.log(solver.decide_decks(deals).nodes + 100).mean())


def solver_with(name: str, weights: np.ndarray) -> Solver:
    rules, field, node_cap = FITS[name]
    tuning = dataclasses.replace(tuning_for(rules, "ladder"), **{field: named(weights)})
    return Solver(rules, Limits(max_nodes=node_cap), tuning=tuning)


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(FITS)))
@click.option("--steps", default=200, show_default=True)
@click.option("--rate", default=3.0, show_default=True, help="The size of the first steps.")
def main(name: str, steps: int, rate: float) -> None:
    rules, _, node_cap = FITS[name]
    pool = decks(range(FIRST_DEAL, FIRST_DEAL + (POOL_SIZE // 5 if rules.passes else POOL_SIZE)))
    first_try = Solver(rules, Limits(max_nodes=2 * node_cap)).decide_decks(pool)
    least = tuning_for(rules, "ladder").rungs[0].start_after if name == "rung" else 0
    held_out, pool = np.split(pool[(first_try.verdicts == WON) & (first_try.nodes > least)], [HELD_OUT])
    stored = json.loads(WEIGHTS_FILE.read_text())
    weights = np.array([stored[name].get(feature, 0) for feature in FEATURES], float)
    before = effort(solver_with(name, weights), held_out)
    rng = np.random.default_rng(0)
    momentum = np.zeros_like(weights)
    for step in tqdm(range(steps), disable=None):
        gains, changes = [], rng.normal(size=(TRIALS_PER_STEP, len(weights)))
        for change in changes * SPREAD:
            deals = rng.choice(pool, DEALS_PER_TRIAL)
            less, more = (effort(solver_with(name, weights + sign * change), deals) for sign in (-1, 1))
            gains.append(less - more)
        momentum = 0.7 * momentum + 0.3 * (gains @ changes) / np.linalg.norm(gains)
        weights += rate * (1 - step / steps) * momentum
    after = effort(solver_with(name, weights), held_out)
    click.echo(f"effort on held-out deals: {before:.3f} before, {after:.3f} after")
    WEIGHTS_FILE.write_text(json.dumps(stored | {name: named(weights)}, indent=1) + "\n")


if __name__ == "__main__":
    main()
