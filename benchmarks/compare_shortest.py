"""Time `solve --shortest` beside another solver, on the same winnable deals in one run. Needs POSIX.

The other solver is a COMMAND, in which {draw} is filled in, and {file} with a deal in PySol's format. It
must use one thread, and print "Minimal solution in N moves", as KSolve does. Times are CPU time. The run
fails if two proven lengths differ.
"""

import itertools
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


class Proof(NamedTuple):
    length: int | None  # None if it was cut off
    seconds: float


def run_ours(board: klondike.Board, cut_off: int) -> Proof:
    started = time.process_time()
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, cut_off)
    try:
        result = klondike.solve(board, shortest=True)
    except klondike.Interrupted as interrupted:
        result = interrupted.result
    signal.setitimer(signal.ITIMER_PROF, 0)
    return Proof(result.length if result.shortest else None, time.process_time() - started)


def run_other(command: str, board: klondike.Board, cut_off: int) -> Proof:
    before = sum(os.times()[2:4])
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(write_deal(board, "pysol").strip() + "\n")
        file.flush()
        output = subprocess.run(
            shlex.split(command.format(draw=board.rules.draw, file=file.name)),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (cut_off, cut_off)),
            stdout=subprocess.PIPE,
            text=True,
        ).stdout
    proven = re.search(r"Minimal solution in (\d+) moves", output)
    return Proof(int(proven[1]) if proven else None, sum(os.times()[2:4]) - before)


@click.command(help=__doc__)
@click.argument("command")
@click.option("--draw", default=3, show_default=True)
@click.option("--deals", default=24, show_default=True, help="How many winnable deals, from deal 1.")
@click.option("--cut-off", default=60, show_default=True, help="CPU seconds a deal, for each solver.")
def main(command: str, draw: int, deals: int, cut_off: int) -> None:
    boards = (klondike.deal(number, klondike.Rules(draw=draw)) for number in itertools.count(1))
    pairs = []
    for board in itertools.islice((board for board in boards if klondike.solve(board).moves), deals):
        pairs.append((run_ours(board, cut_off), run_other(command, board, cut_off)))
        click.echo(
            f"{board.name:>16} " + "".join(f"{p.length or '-':>6} {p.seconds:6.2f} s" for p in pairs[-1])
        )

    both = [pair for pair in pairs if all(proof.length for proof in pair)]
    click.echo(f"\n| Solver | Proven | Seconds in all | Seconds on the {len(both)} that both proved |")
    click.echo("|---|--:|--:|--:|")
    for side, name in enumerate(["klondike", "other"]):
        proven = sum(bool(pair[side].length) for pair in pairs)
        in_all, on_both = (sum(pair[side].seconds for pair in group) for group in (pairs, both))
        click.echo(f"| {name} | {proven} of {deals} | {in_all:.1f} | {on_both:.1f} |")
    if any(ours.length != theirs.length for ours, theirs in both):
        sys.exit("The lengths differ.")


if __name__ == "__main__":
    main()
