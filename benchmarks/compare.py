"""Time the search beside other solvers, on the same deals in one run. Fails if any two disagree.

The solvers take turns on blocks of deals, so that a noisy machine slows them alike. Times are CPU time.

Another solver is a command, in which {draw}, {passes} (0 for no limit) and {timeout} are filled in. It
reads a line a deal, "NUMBER 156-DIGITS", and prints a line a deal, "NUMBER VERDICT [POSITIONS [SECONDS]]",
where VERDICT is winnable, unwinnable or unknown. If it gives no seconds, its process's CPU time is shared
evenly over the block.
"""

import csv
import functools
import os
import shlex
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from tqdm import tqdm

import klondike
from klondike.cli.options import RuleFlags, rule_options
from klondike.model.cards import DECK, SUITS
from klondike.model.limits import Limits
from klondike.model.verdict import VERDICTS
from klondike.search.solver import Solver

DIGITS = [f"{card.rank:02}{SUITS.index(card.suit) + 1}" for card in DECK]  # by card code


class Row(NamedTuple):
    solver: str
    deal: int
    verdict: str
    nodes: int
    seconds: float


def run_ours(solver: Solver, name: str, numbers: range) -> list[Row]:
    decks = klondike.decks(numbers)
    started = time.process_time()
    verdicts, nodes, seconds, *_ = solver.decide_decks(decks)
    seconds *= (time.process_time() - started) / seconds.sum()  # the kernel's clock is the wall's
    return [
        Row(name, number, VERDICTS[verdict], int(count), float(spent))
        for number, verdict, count, spent in zip(numbers, verdicts, nodes, seconds, strict=True)
    ]


def run_other(command: list[str], name: str, numbers: range) -> list[Row]:
    digits = ("".join(DIGITS[code] for code in deck) for deck in klondike.decks(numbers).tolist())
    decks = "".join(f"{number} {deck}\n" for number, deck in zip(numbers, digits, strict=True))
    before = sum(os.times()[2:4])
    try:
        output = subprocess.run(command, input=decks, stdout=subprocess.PIPE, text=True, check=True).stdout
        defaults = ["0", str((sum(os.times()[2:4]) - before) / len(numbers))]
        rows = []
        for number, verdict, *extra in (line.split() for line in output.splitlines() if line.strip()):
            nodes, seconds = extra + defaults[len(extra) :]
            rows.append(Row(name, int(number), klondike.Verdict(verdict), int(nodes), float(seconds)))
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise click.ClickException(f"{name}: {error}") from None
    if [row.deal for row in rows] != list(numbers):
        raise click.ClickException(
            f"{name} did not give one line for each of deals {numbers[0]} to {numbers[-1]}"
        )
    return rows


def read_rows(path: Path | None) -> list[Row]:
    if path is None or not path.exists():
        return []
    lines = csv.reader(path.read_text().splitlines())
    return [
        Row(name, int(deal), verdict, int(nodes), float(spent)) for name, deal, verdict, nodes, spent in lines
    ]


def print_table(by_solver: dict[str, list[Row]]) -> None:
    ours = sum(row.seconds for row in by_solver["klondike"])
    click.echo("| Solver | Mean ms | Median ms | Slowest s | Mean positions | Cut off | Times our time |")
    click.echo("|---|--:|--:|--:|--:|--:|--:|")
    for name, rows in by_solver.items():
        seconds = np.array([row.seconds for row in rows])
        cut_off = sum(row.verdict == "unknown" for row in rows)
        click.echo(
            f"| {name} | {1000 * seconds.mean():.3f} | {1000 * np.median(seconds):.3f} | {seconds.max():.2f} "
            f"| {np.mean([row.nodes for row in rows]):,.0f} | {cut_off} | {seconds.sum() / ours:,.2f} |"
        )


def plot(by_solver: dict[str, list[Row]], title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    longest = max(row.seconds for rows in by_solver.values() for row in rows)
    for name, rows in by_solver.items():
        times = sorted(max(row.seconds, 1e-6) for row in rows if row.verdict != "unknown")
        shares = 100 * np.arange(1, len(times) + 1) / len(rows)
        axes.step([*times, longest], [*shares, shares[-1]], where="post", label=name)
    axes.set(
        xscale="log", xlabel="Seconds allowed a deal", ylabel="Deals decided, %", title=title, ylim=(0, 101)
    )
    axes.grid(alpha=0.3)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=130)


@click.command(help=__doc__)
@rule_options
@click.option("--deals", type=click.IntRange(1), default=1000, show_default=True, help="How many.")
@click.option("--first", type=click.IntRange(1), default=1, show_default=True, help="The first deal.")
@click.option("--block", type=click.IntRange(1), default=100, show_default=True, help="Deals in a turn.")
@click.option("--timeout", default=10.0, show_default=True, help="Seconds a deal, for every solver.")
@click.option("--plain/--no-plain", default=True, help="Whether to run --search plain.")
@click.option("--other", "others", type=(str, str), multiple=True, metavar="NAME COMMAND")
@click.option("--rows", "rows_file", type=Path, help="Keep each result here; the same command then resumes.")
@click.option("--plot", "plot_file", type=Path, help="Draw the share of deals decided against time.")
def main(
    rule_flags: RuleFlags,
    deals: int,
    first: int,
    block: int,
    timeout: float,
    plain: bool,
    others: list[tuple[str, str]],
    rows_file: Path | None,
    plot_file: Path | None,
) -> None:
    rules, limits = rule_flags.over(), Limits(timeout=timeout, memory=4096)
    runners: dict[str, Callable[[str, range], list[Row]]] = {
        "klondike": functools.partial(run_ours, Solver(rules, limits))
    }
    if plain:
        runners["klondike, plain"] = functools.partial(run_ours, Solver(rules, limits, "plain"))
    for name, command in others:
        filled = command.replace("{draw}", str(rules.draw)).replace("{timeout}", str(timeout))
        filled = filled.replace("{passes}", str(rules.passes or 0))
        runners[name] = functools.partial(run_other, shlex.split(filled))

    rows = read_rows(rows_file)
    asked = range(first, first + deals)
    for start in tqdm(
        range(max((row.deal + 1 for row in rows), default=first), asked.stop, block), disable=None
    ):
        numbers = range(start, min(start + block, asked.stop))
        new_rows = [row for name, run in runners.items() for row in run(name, numbers)]
        rows += new_rows
        if rows_file:
            with rows_file.open("a", newline="") as file:
                csv.writer(file).writerows(new_rows)

    by_solver, verdicts = defaultdict(list), defaultdict(set)
    for row in (row for row in rows if row.deal in asked):
        by_solver[row.solver].append(row)
        verdicts[row.deal].add(row.verdict)
    title = f"Deals {first:,} to {asked[-1]:,}: {rules}"
    click.echo(f"{title}\n")
    print_table(by_solver)
    if plot_file:
        plot(by_solver, title, plot_file)
    if disputed := [deal for deal, found in verdicts.items() if {"winnable", "unwinnable"} <= found]:
        sys.exit(f"The solvers disagree on deals {disputed}")


if __name__ == "__main__":
    main()
