"""Time `solve --shortest` beside another solver, on the same winnable deals in one run. Needs Linux.

The other solver is a COMMAND, in which {draw} is filled in, and {file} with a deal in PySol's format. It
must use {threads} threads, and print "Minimal solution in N moves", as KSolve does. Times are CPU time
with one thread, and else time on the clock. The run fails if two proven lengths differ.
"""

import itertools
import operator
import os
import re
import resource
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

import click

import klondike
from klondike.notation.formats import write_deal
from klondike.processes import available_cores


class Proof(NamedTuple):
    length: int | None  # None if it was cut off
    cpu_seconds: float
    clock_seconds: float


def run_ours(board: klondike.Board, cut_off: int) -> Proof:
    started, on_clock = time.process_time(), time.perf_counter()
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, cut_off)
    try:
        result = klondike.solve(board, shortest=True)
    except klondike.Interrupted as interrupted:
        result = interrupted.result
    signal.setitimer(signal.ITIMER_PROF, 0)
    length = result.length if result.shortest else None
    return Proof(length, time.process_time() - started, time.perf_counter() - on_clock)


def run_other(command: str, board: klondike.Board, cut_off: int) -> Proof:
    before, on_clock = sum(os.times()[2:4]), time.perf_counter()
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(write_deal(board, "pysol").strip() + "\n")
        file.flush()
        output = subprocess.run(
            shlex.split(command.format(draw=board.rules.draw, file=file.name, threads=available_cores())),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (cut_off, cut_off)),
            stdout=subprocess.PIPE,
            text=True,
        ).stdout
    proven = re.search(r"Minimal solution in (\d+) moves", output)
    length = int(proven[1]) if proven else None
    return Proof(length, sum(os.times()[2:4]) - before, time.perf_counter() - on_clock)


@click.command(help=__doc__)
@click.argument("command")
@click.option("--draw", default=3, show_default=True)
@click.option("--deals", default=24, show_default=True, help="How many winnable deals, from deal 1.")
@click.option("--cut-off", default=60, show_default=True, help="CPU seconds a deal, for each solver.")
@click.option("--threads", default=1, show_default=True, type=click.IntRange(1, available_cores()))
def main(command: str, draw: int, deals: int, cut_off: int, threads: int) -> None:
    os.sched_setaffinity(
        0, sorted(os.sched_getaffinity(0))[:threads]
    )  # --shortest uses each core that it may
    seconds = operator.attrgetter("cpu_seconds" if threads == 1 else "clock_seconds")
    boards = (klondike.deal(number, klondike.Rules(draw=draw)) for number in itertools.count(1))
    pairs = []
    for board in itertools.islice((board for board in boards if klondike.solve(board).moves), deals):
        pairs.append((run_ours(board, cut_off), run_other(command, board, cut_off)))
        click.echo(
            f"{board.name:>16} " + "".join(f"{p.length or '-':>6} {seconds(p):6.2f} s" for p in pairs[-1])
        )

    both = [pair for pair in pairs if all(proof.length for proof in pair)]
    click.echo(f"\n| Solver | Proven | Seconds in all | Seconds on the {len(both)} that both proved |")
    click.echo("|---|--:|--:|--:|")
    for side, name in enumerate(["klondike", "other"]):
        proven = sum(bool(pair[side].length) for pair in pairs)
        in_all, on_both = (sum(seconds(pair[side]) for pair in group) for group in (pairs, both))
        click.echo(f"| {name} | {proven} of {deals} | {in_all:.2f} | {on_both:.2f} |")
    if any(ours.length != theirs.length for ours, theirs in both):
        sys.exit("The lengths differ.")


if __name__ == "__main__":
    main()
