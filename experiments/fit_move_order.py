"""Fit the weights that order the search's moves, and write them to the package's ``weights.json``.

An evolution strategy: try the weights with a random change added and subtracted, on the same deals, and
step toward the side that expanded fewer positions. It counts positions, not time, so a run is repeatable.
The deals lie far from every range that we report on.

A run fits one FAMILY of rules, the real game and its rungs together. It starts from the stored weights, and
replaces them only if it does better on held-out deals.
"""

import dataclasses
import json
import typing

import click
import numpy as np
from tqdm import tqdm

import klondike
from klondike import Rules
from klondike.model.limits import Limits
from klondike.search import Solver
from klondike.search.kernels.records import Weights
from klondike.search.tuning import WEIGHTS_FILE, family_of, tuning_for

FEATURES = list(typing.get_type_hints(Weights))
FIRST_DEAL = 300_000_000
TRIALS_PER_STEP = 10
HELD_OUT_TRIALS = 100
SPREAD = 25.0


class Fit(typing.NamedTuple):
    rules: Rules
    max_nodes: int
    deals_per_trial: int


FITS = {
    family_of(fit.rules): fit
    for fit in (
        Fit(Rules(draw=1), 1000, 100),
        Fit(Rules(draw=3), 2000, 60),
        Fit(Rules(draw=6), 5000, 30),
        Fit(Rules(draw=3, passes=3), 6000, 8),
        Fit(Rules(draw=1, passes=2), 4000, 12),
        Fit(Rules(draw=1, passes=1), 15_000, 3),
    )
}


def named(weights: np.ndarray) -> dict[str, dict[str, int]]:
    """``weights`` has a row for the real game and one for the rungs."""
    real, rung = (dict(zip(FEATURES, map(round, row), strict=True)) for row in weights)
    return {"real": real, "rung": rung}


def effort(fit: Fit, weights: np.ndarray, decks: np.ndarray) -> float:
    """The root keeps one hard deal from deciding a trial; the offset, the easy ones."""
    real, rung = named(weights).values()
    tuning = dataclasses.replace(tuning_for(fit.rules, "ladder"), weights=real, rung_weights=rung)
    solver = Solver(fit.rules, Limits(max_nodes=fit.max_nodes), tuning=tuning)
    return float(np.sqrt(solver.decide_decks(decks).nodes + 30).mean())


def decks_of_trials(fit: Fit, first: int, count: int) -> np.ndarray:
    start = FIRST_DEAL + first * fit.deals_per_trial
    return klondike.decks(range(start, start + count * fit.deals_per_trial))


@click.command(help=__doc__)
@click.argument("family", type=click.Choice(list(FITS)))
@click.option("--steps", default=200, show_default=True)
@click.option("--rate", default=4.0, show_default=True, help="The size of the first steps.")
def main(family: str, steps: int, rate: float) -> None:
    fit = FITS[family]
    stored = json.loads(WEIGHTS_FILE.read_text())[family]
    weights = np.array([[stored[part].get(name, 0) for name in FEATURES] for part in ("real", "rung")], float)
    held_out = decks_of_trials(fit, 0, HELD_OUT_TRIALS)
    before = effort(fit, weights, held_out)
    rng = np.random.default_rng(0)
    momentum = np.zeros_like(weights)
    for step in tqdm(range(steps), disable=None):
        changes = rng.normal(size=(TRIALS_PER_STEP, *weights.shape))
        decks = decks_of_trials(fit, HELD_OUT_TRIALS + step * TRIALS_PER_STEP, TRIALS_PER_STEP)
        gains = [
            effort(fit, weights - SPREAD * change, trial) - effort(fit, weights + SPREAD * change, trial)
            for change, trial in zip(changes, np.split(decks, TRIALS_PER_STEP), strict=True)
        ]
        momentum = 0.7 * momentum + 0.3 * np.tensordot(gains, changes, 1) / (np.linalg.norm(gains) or 1)
        weights += rate * (1 - step / steps) * momentum
    after = effort(fit, weights, held_out)
    click.echo(f"{family}: effort on held-out deals {before:.2f} before, {after:.2f} after")
    if after < before:
        updated = json.loads(WEIGHTS_FILE.read_text()) | {family: named(weights)}
        WEIGHTS_FILE.write_text(json.dumps(updated, indent=1) + "\n")


if __name__ == "__main__":
    main()
