"""How short are the default solutions, and what do they cost?

Each is compared with the best known: the result of a far wider beam, and then of one near the best line.
Those are slow, and --hardest keeps them to the deals whose solutions are furthest above the lower bound.
"""

import time
from statistics import mean

import click

import klondike
from klondike.analysis.budget import Budget
from klondike.model.limits import Limits
from klondike.shortest import new_shortener

LEAST_WIDTH = 6000
PULL, PULLED_SHARE = 5, 8


def best_known(board: klondike.Board, result: klondike.Result, effort: int) -> int:
    shortener = new_shortener(board, result.moves)
    width = max(LEAST_WIDTH, effort * result.extra_nodes // shortener.max_layers)
    shortener.search(Budget(Limits()), width=width)
    shortener.search(Budget(Limits()), width=width // PULLED_SHARE, pull=PULL)
    return shortener.length


@click.command(help=__doc__)
@click.option("--rules", default="draw 3", show_default=True)
@click.option("--first", default=90_000_001, show_default=True, help="The first deal.")
@click.option("--deals", default=100, show_default=True)
@click.option("--hardest", type=int, help="Compare only so many.")
@click.option("--effort", default=6, show_default=True, help="Times the positions of the default.")
def main(rules: str, first: int, deals: int, hardest: int | None, effort: int) -> None:
    boards = [klondike.deal(number, klondike.Rules.parse(rules)) for number in range(first, first + deals)]
    next((board for board in boards if klondike.solve(board).moves), None)  # compiles
    wins, times = [], []
    for board in boards:
        started = time.process_time()
        if (result := klondike.solve(board)).moves:
            times.append(time.process_time() - started)
            wins.append((board, result, result.length or 0, result.lower_bound or 0))
    positions, proven = mean(win[1].extra_nodes for win in wins), sum(win[1].shortest for win in wins)
    click.echo(f"{len(wins)} wins in a mean of {mean(win[2] for win in wins):.1f} moves; {proven} proven.")
    click.echo(f"{positions:,.0f} positions and {mean(times):.3f} s of CPU each, at most {max(times):.2f} s.")

    excesses = []
    for board, result, length, bound in sorted(wins, key=lambda win: win[3] - win[2])[:hardest]:
        best = best_known(board, result, effort)
        excesses.append(length / best - 1)
        click.echo(f"{board.name:>22} {length:>4}, best {best:>4}, bound {bound:>4}")
    if excesses:
        click.echo(f"Over the best known: {mean(excesses):.2%} on average, and {max(excesses):.1%} at most.")


if __name__ == "__main__":
    main()
