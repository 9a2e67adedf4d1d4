"""Whether the chances that ``advise`` gives come true.

Each deal gives one position: the expert's, after a number of turned cards that cycles from 0 to 11. The
chance of the first choice there is set against whether the expert went on to win.
"""

import bisect
import itertools
import math

import click
import numpy as np

import klondike
from klondike.players import Player, advise

EDGES = (0.1, 0.3, 0.5, 0.7, 0.9)
STAGES = 12
FACE_DOWN_AT_FIRST = 21


def forecast_and_outcome(player: Player, number: int) -> tuple[float, bool] | None:
    """``None`` if the game ended before its stage."""
    board = klondike.deal(number, player.rules)
    face_down = FACE_DOWN_AT_FIRST - number % STAGES
    position = board.copy() if face_down == FACE_DOWN_AT_FIRST else None
    for move in player.play(board):
        board.push(move)
        if position is None and sum(board.face_down) == face_down:
            position = board.copy()
    ranking = advise(position) if position else []
    return (ranking[0].chance, board.is_won()) if ranking else None


@click.command(help=__doc__)
@click.option("--draw", "draws", type=click.IntRange(1, 7), multiple=True, default=range(1, 8))
@click.option("--deals", default=100, show_default=True, help="For each draw.")
def main(draws: tuple[int, ...], deals: int) -> None:
    bands: list[list[tuple[float, bool]]] = [[] for _ in range(len(EDGES) + 1)]
    for draw in draws:
        player = Player("expert", klondike.Rules(draw=draw))
        for number in range(draw * 1_000_000, draw * 1_000_000 + deals):
            if pair := forecast_and_outcome(player, number):
                bands[bisect.bisect(EDGES, pair[0])].append(pair)
    click.echo("| Chance given | Positions | Mean chance, % | Won, % | Expected scatter (95%) |")
    limits = zip((0, *EDGES), (*EDGES, 1), strict=True)
    rows = [(f"{low:.0%} to {high:.0%}", band) for (low, high), band in zip(limits, bands, strict=True)]
    for label, band in [*rows, ("All", list(itertools.chain(*bands)))]:
        if band:
            chances, won = np.array(band).T
            scatter = 1.96 * math.sqrt((chances * (1 - chances)).sum()) / len(band)
            cells = [f"{100 * chances.mean():.1f}", f"{100 * won.mean():.1f}", f"± {100 * scatter:.1f}"]
            click.echo(f"| {label} | {len(band)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
