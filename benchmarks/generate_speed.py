"""Deals a second of ``klondike generate``, by level, with its kernels loaded. It takes the rule flags."""

import contextlib
import io
import time

import click

from klondike.analysis.difficulty import LEVELS
from klondike.cli.main import run


def cpu_seconds(arguments: list[str]) -> float:
    started = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        status = run(["generate", "--seed", "1", *arguments])
    if status:
        raise SystemExit(status)
    return time.process_time() - started


@click.command(help=__doc__, context_settings={"ignore_unknown_options": True})
@click.option("--count", default=40, show_default=True, help="Deals of each level.")
@click.option("--jobs", default=1, show_default=True, help="Workers.")
@click.argument("rule_flags", nargs=-1)
def main(count: int, jobs: int, rule_flags: tuple[str, ...]) -> None:
    flags = [*rule_flags, "--jobs", str(jobs)]
    click.echo(f"start-up and first deal: {cpu_seconds(flags):.1f} s")
    for level in LEVELS:
        started = time.monotonic()
        cpu = cpu_seconds([*flags, "--count", str(count), "--difficulty", level])
        wall = time.monotonic() - started
        click.echo(f"{level}: {count / cpu:.1f} deals a CPU second, {count / wall:.1f} a second by the clock")


if __name__ == "__main__":
    main()
