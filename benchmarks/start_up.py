"""Time a new user's first `klondike solve`, with an empty cache, and then a second. Needs an idle machine.

Each PROGRAM is an installed `klondike` command, such as an earlier release's. They take turns. Times are
the medians of wall time, to the line with the verdict and to the end.
"""

import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict

import click


def time_solve(program: str, deal: str, cache: str) -> tuple[float, float]:
    started = time.perf_counter()
    environment = os.environ | {"KLONDIKE_CACHE": cache}
    with subprocess.Popen(
        [program, "solve", deal],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=environment,
    ) as process:
        assert process.stdout
        verdicts = [time.perf_counter() - started for line in process.stdout if line.startswith("Verdict:")]
    if process.returncode or not verdicts:
        raise click.ClickException(f"{program} solve {deal} failed")
    return verdicts[0], time.perf_counter() - started


@click.command(help=__doc__)
@click.argument("programs", nargs=-1, required=True, metavar="PROGRAM...")
@click.option("--deal", default="2", show_default=True, help="Deal 2 is winnable, and 22 is not.")
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True)
def main(programs: list[str], deal: str, rounds: int) -> None:
    times = defaultdict(list)
    for _ in range(rounds):
        for program in programs:
            with tempfile.TemporaryDirectory() as cache:
                times[program].append(time_solve(program, deal, cache) + time_solve(program, deal, cache))
    click.echo("| Program | First verdict, s | First answer, s | Second verdict, s | Second answer, s |")
    click.echo("|---|--:|--:|--:|--:|")
    for program, rows in times.items():
        medians = (f"{statistics.median(column):.1f}" for column in zip(*rows, strict=True))
        click.echo(f"| {program} | {' | '.join(medians)} |")


if __name__ == "__main__":
    main()
