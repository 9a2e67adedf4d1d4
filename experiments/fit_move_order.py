"""Fit the weights that order the search's moves, and write them to the package's ``weights.json``.

An evolution strategy: try the weights with a random change added and subtracted, on the same winnable
deals, and step toward the side that expanded fewer positions. It counts positions, not time, so a run
is repeatable. The deals lie far from every range that we report on.

    python experiments/fit_move_order.py stock      # games with an ordered stock, fitted at draw 3
    python experiments/fit_move_order.py reserve    # draw 1 and the easier games
    python experiments/fit_move_order.py passes     # games with a pass limit
"""

import dataclasses
import json

import click
import numpy as np
from tqdm import tqdm

from klondike import Rules
from klondike.deals.solvitaire import decks
from klondike.search.kernels.ordering import FEATURES
from klondike.search.limits import Limits
from klondike.search.solver import Solver
from klondike.search.tuning import WEIGHTS_FILE, tuning_for
from klondike.search.verdict import WON

FIRST_DEAL = 300_000_000
POOL_SIZE = 20_000
DEALS_A_TRIAL = 100
TRIALS_A_STEP = 10
NODE_CAP = 1000
SPREAD = 12.0
FITTED_UNDER = {"stock": Rules(draw=3), "reserve": Rules(draw=1), "passes": Rules(draw=3, passes=3)}


def named(weights: np.ndarray) -> dict[str, int]:
    return {feature: round(weight) for feature, weight in zip(FEATURES, weights, strict=True)}


def effort(solver: Solver, deals: np.ndarray) -> float:
    """The logarithm keeps one hard deal from deciding a trial; the offset, the easy ones."""
    return float(np.log(solver.decide_decks(deals).nodes + 100).mean())


def solver_with(rules: Rules, weights: np.ndarray) -> Solver:
    tuning = dataclasses.replace(tuning_for(rules, "ladder"), weights=named(weights), rungs=())
    return Solver(rules, Limits(max_nodes=NODE_CAP), tuning=tuning)


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(list(FITTED_UNDER)))
@click.option("--steps", default=200, show_default=True)
@click.option("--rate", default=3.0, show_default=True, help="The size of the first steps.")
def main(name: str, steps: int, rate: float) -> None:
    rules = FITTED_UNDER[name]
    pool = decks(range(FIRST_DEAL, FIRST_DEAL + POOL_SIZE))
    pool = pool[Solver(rules, Limits(max_nodes=3 * NODE_CAP)).decide_decks(pool).verdicts == WON]
    held_out, pool = pool[:3000], pool[3000:]
    weights = np.array([tuning_for(rules, "ladder").weights.get(feature, 0) for feature in FEATURES], float)
    before = effort(solver_with(rules, weights), held_out)
    rng = np.random.default_rng(0)
    momentum = np.zeros_like(weights)
    for step in tqdm(range(steps), disable=None):
        gains, changes = [], rng.normal(size=(TRIALS_A_STEP, len(weights)))
        for change in changes * SPREAD:
            deals = rng.choice(pool, DEALS_A_TRIAL)
            less, more = (effort(solver_with(rules, weights + sign * change), deals) for sign in (-1, 1))
            gains.append(less - more)
        momentum = 0.7 * momentum + 0.3 * (gains @ changes) / np.linalg.norm(gains)
        weights += rate * (1 - step / steps) * momentum
    after = effort(solver_with(rules, weights), held_out)
    click.echo(f"effort on held-out deals: {before:.3f} before, {after:.3f} after")
    stored = json.loads(WEIGHTS_FILE.read_text()) | {name: named(weights)}
    WEIGHTS_FILE.write_text(json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    main()
