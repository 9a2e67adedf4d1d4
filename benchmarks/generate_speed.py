"""Deals a CPU second of ``klondike generate``, for each level, once its kernels are loaded."""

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
@click.option("--count", default=20, show_default=True, help="Deals of each level.")
@click.argument("rule_flags", nargs=-1)
def main(count: int, rule_flags: tuple[str, ...]) -> None:
    click.echo(f"start-up and first deal: {cpu_seconds([*rule_flags]):.1f} s")
    for level in LEVELS:
        seconds = cpu_seconds([*rule_flags, "--count", str(count), "--difficulty", level])
        click.echo(f"{level}: {count / seconds:.1f} deals a second")


if __name__ == "__main__":
    main()
