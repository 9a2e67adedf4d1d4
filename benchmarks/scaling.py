"""Time and memory of ``klondike batch`` as a whole process, by number of deals and of workers.

Arguments after "--" go to the command, such as "-- --draw 1". It needs a Unix system.
"""

import json
import os
import subprocess
import sys
import time

import click


def run_batch(arguments: list[str]) -> tuple[dict[str, float], float, float, int]:
    """Its summary, its wall and CPU seconds, and the peak MB of its largest process."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "klondike", "batch", "--json", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        summary = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    peak = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return summary, time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak


@click.command(help=__doc__)
@click.option("--deals", "sizes", type=int, multiple=True, default=(10**4, 10**5, 10**6), show_default=True)
@click.option("--jobs", "worker_counts", type=int, multiple=True, default=(1, 2), show_default=True)
@click.argument("flags", nargs=-1)
def main(sizes: tuple[int, ...], worker_counts: tuple[int, ...], flags: tuple[str, ...]) -> None:
    run_batch(["--deals", "1", *flags])  # compiles
    click.echo("| Deals | Workers | Seconds | CPU seconds | Positions | Peak MB |\n|--:|--:|--:|--:|--:|--:|")
    for deals in sizes:
        for jobs in worker_counts:
            summary, wall, cpu, peak = run_batch(["--deals", str(deals), "--jobs", str(jobs), *flags])
            click.echo(f"| {deals:,} | {jobs} | {wall:.1f} | {cpu:.1f} | {summary['nodes']:,} | {peak} |")


if __name__ == "__main__":
    main()
