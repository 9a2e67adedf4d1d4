"""How short are the default solutions, and what do they cost?

Each is compared with the best known: the result of far wider searches from it, and then of a try at a proof.
Those are slow, so --hardest keeps them to the deals whose solutions are furthest above the lower bound.
"""

import time
from statistics import mean

import click

import klondike
from klondike.analysis.budget import Budget
from klondike.analysis.shortening import Shortened, prove_shortest
from klondike.model.limits import Limits
from klondike.model.moves import solution_length
from klondike.shortest import new_shortener

WIDE_SEARCHES = {20: 1000, 6: 2000, 2: 3000, 0: 6000}  # the width, by the pull
PROOF_NODES = 1_000_000


def best_known(board: klondike.Board, result: klondike.Result) -> Shortened:
    shortener = new_shortener(board, result.moves)
    for pull, width in WIDE_SEARCHES.items():
        shortener.search(Budget(Limits()), width=width, pull=pull)
    known = Shortened(shortener.moves, shortener.lower_bound)
    return prove_shortest(board, known, Budget(Limits(max_nodes=PROOF_NODES)))


@click.command(help=__doc__)
@click.option("--rules", default="draw 3", show_default=True)
@click.option("--first", default=90_000_001, show_default=True, help="The first deal.")
@click.option("--deals", default=100, show_default=True)
@click.option("--hardest", type=int, help="Compare only so many.")
def main(rules: str, first: int, deals: int, hardest: int | None) -> None:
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
    for board, result, length, _ in sorted(wins, key=lambda win: win[3] - win[2])[:hardest]:
        moves, bound, _ = best_known(board, result)
        excesses.append(length / solution_length(moves) - 1)
        click.echo(f"{board.name:>22} {length:>4}, best {solution_length(moves):>4}, bound {bound:>4}")
    if excesses:
        click.echo(f"Over the best known: {mean(excesses):.1%} on average, and {max(excesses):.1%} at most.")


if __name__ == "__main__":
    main()
