"""How short are the solutions, and what do they cost? Run on the deals of tests/reference/shortest.csv.

python benchmarks/solution_lengths.py             the default shortening
python benchmarks/solution_lengths.py --shortest  proven shortest solutions
"""

import csv
import time
from pathlib import Path

import click

import klondike

REFERENCE = Path(__file__).parent.parent / "tests" / "reference" / "shortest.csv"


@click.command(help=__doc__)
@click.option("--shortest", is_flag=True, help="Prove each solution shortest.")
def main(shortest: bool) -> None:
    with REFERENCE.open(newline="") as file:
        references = {int(row["deal"]): int(row["moves"]) for row in csv.DictReader(file)}
    klondike.solve(klondike.deal(1), max_nodes=1)  # compiles

    click.echo(f"{'deal':>5} {'reference':>9} {'length':>7} {'bound':>6} {'positions':>11} {'CPU s':>7}")
    results, times = [], []
    for number, reference in references.items():
        started = time.process_time()
        result = klondike.solve(klondike.deal(number), shortest=shortest)
        times.append(time.process_time() - started)
        results.append(result)
        click.echo(
            f"{number:>5} {reference:>9} {result.length:>7} {result.lower_bound:>6} "
            f"{result.nodes + result.extra_nodes:>11,} {times[-1]:>7.2f}"
        )

    count, total = len(results), sum(result.length or 0 for result in results)
    positions = sum(result.nodes + result.extra_nodes for result in results)
    click.echo(f"Mean length {total / count:.1f}; the reference's is {sum(references.values()) / count:.1f}.")
    click.echo(f"Proven shortest: {sum(result.shortest for result in results)} of {count}.")
    click.echo(
        f"CPU: {sum(times):.1f} s in all, {sum(times) / count:.3f} s a deal, at most {max(times):.2f} s."
    )
    click.echo(f"Positions: {positions:,} in all.")


if __name__ == "__main__":
    main()
