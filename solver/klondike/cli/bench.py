"""``klondike bench``."""

import dataclasses
import json

import click

from klondike.analysis import bench
from klondike.cli import status
from klondike.cli.options import json_option
from klondike.search.solver import SEARCH_VERSION
from klondike.version import __version__

_ROW = "{:<14}{:>6}{:>9}{:>13}{:>11}{:>10}  {}"


@click.command()
@json_option
def command(as_json: bool) -> int:
    """Time the search on fixed deals, on one core, and check its verdicts."""
    measurements = bench.measure_all()
    wrong = sorted({deal for measurement in measurements for deal in measurement.wrong})
    signature, peak_memory = bench.signature(measurements), bench.peak_memory_mb()
    if as_json:
        summary = {
            "version": __version__,
            "search_version": SEARCH_VERSION,
            "rules": bench.RULES.to_json(),
            "sets": [dataclasses.asdict(measurement) for measurement in measurements],
            "peak_memory_mb": peak_memory,
            "signature": signature,
        }
        click.echo(json.dumps(summary))
    else:
        click.echo(f"Solvitaire deals; {bench.RULES}\n")
        click.echo(_ROW.format("Set", "Deals", "Deals/s", "Positions/s", "Median", "99th", "Slowest"))
        for measurement in measurements:
            click.echo(_row(measurement))
        click.echo(f"\nVerdicts     {f'WRONG on deals {wrong}' if wrong else 'all as expected'}")
        click.echo(f"Peak memory  {f'{peak_memory} MB' if peak_memory else 'not known on this system'}")
        click.echo(f"Signature    {signature}")
    return status.NOT_VERIFIED if wrong else status.ANSWERED


def _row(measurement: bench.Measurement) -> str:
    return _ROW.format(
        measurement.name,
        f"{measurement.deals:,}",
        f"{measurement.deals_per_second:,.0f}",
        f"{measurement.nodes_per_second:,.0f}",
        f"{1000 * measurement.median_seconds:.3f} ms",
        f"{1000 * measurement.percentile_99_seconds:.1f} ms",
        f"{1000 * measurement.slowest_seconds:.0f} ms (deal {measurement.slowest_deal})",
    )
