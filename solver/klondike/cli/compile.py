"""``klondike compile``."""

import tempfile

import click

from klondike.analysis.compiling import compile_all
from klondike.jit.cache import cache_root
from klondike.processes import available_cores


@click.command("compile")
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Processes.  [default: one a core]")
def command(jobs: int | None) -> None:
    """Compile every engine now, so that no later run waits.

    The code is kept in KLONDIKE_CACHE, or else in your cache folder. It is for this kind of processor,
    unless NUMBA_CPU_NAME is generic, both now and in those runs.
    """
    root = cache_root()
    root.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=root).close()  # refuses at once a folder that cannot be written
    for engine in compile_all(jobs or available_cores()):
        click.echo(f"Ready: {engine}.")
    click.echo(f"The compiled code is in {root}.")
