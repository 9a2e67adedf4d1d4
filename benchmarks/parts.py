"""What each part of the search is worth: its cost with that part alone switched off."""

import dataclasses
import sys
import time

import click
import numpy as np

import klondike
from klondike.cli.options import RuleFlags, rule_options
from klondike.model.limits import Limits
from klondike.model.verdict import UNDECIDED
from klondike.search.solver import Solver
from klondike.search.tuning import NEVER, Tuning, tuning_for

DEALS_PER_BLOCK = 250


def variants(whole: Tuning) -> dict[str, Tuning]:
    changes: dict[str, dict[str, object]] = {
        "nothing": {},
        "safe cards": {"safe_cards": False},
        "reversible moves": {"reversible_moves": False},
        "the last stock card": {"last_card": False},
        "backjumping and blame": {"backjumping": False},
        "covering": {"covering": False},
        "comparing cursors": {"cursors": False},
        "undecided twins": {"twins": False},
        "the closure before searching": {"closure": False},
        "knots": {"knots": False},
        "waiting before a knot or a rung": {"patience": 0},
        "restarts": {"restart_interval": NEVER},
        "move order": {"weights": {}, "rung_weights": {}},
    }
    for level, rung in enumerate(whole.rungs):
        name = f"rung {level} ({rung.ordered} ordered)"
        changes[name] = {"rungs": whole.rungs[:level] + whole.rungs[level + 1 :]}
    changes["every rung"] = {"rungs": ()}
    return {name: dataclasses.replace(whole, **change) for name, change in changes.items()}


@click.command(help=__doc__)
@rule_options
@click.option(
    "--deals", type=click.IntRange(1), default=10_000, show_default=True, help="How many, from deal 1."
)
@click.option("--max-nodes", default=500_000, show_default=True, help="Where a deal is cut off.")
def main(rule_flags: RuleFlags, deals: int, max_nodes: int) -> None:
    rules = rule_flags.over()
    solvers = {
        name: Solver(rules, Limits(max_nodes=max_nodes), tuning=tuning)
        for name, tuning in variants(tuning_for(rules, "ladder")).items()
    }
    totals = {name: np.zeros(3) for name in solvers}
    for first in range(1, deals + 1, DEALS_PER_BLOCK):  # in turns, so that noise falls on all alike
        decks = klondike.decks(range(first, min(first + DEALS_PER_BLOCK, deals + 1)))
        known = np.full(len(decks), UNDECIDED)
        for name, solver in solvers.items():
            started = time.process_time()
            verdicts, nodes, *_ = solver.decide_decks(decks)
            totals[name] += time.process_time() - started, nodes.sum(), (verdicts == UNDECIDED).sum()
            if ((verdicts != known) & (verdicts != UNDECIDED) & (known != UNDECIDED)).any():
                sys.exit(f"Without {name}, a verdict changed in the block from deal {first}")
            known = np.minimum(known, verdicts)
    click.echo(f"Deals 1 to {deals:,}: {rules}\n")
    click.echo("| Switched off | Mean positions | Time, relative | Cut off |\n|---|--:|--:|--:|")
    for name, (seconds, nodes, cut_off) in totals.items():
        click.echo(
            f"| {name} | {nodes / deals:,.0f} | {seconds / totals['nothing'][0]:.2f} | {cut_off:.0f} |"
        )


if __name__ == "__main__":
    main()
