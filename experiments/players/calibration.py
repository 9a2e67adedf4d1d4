"""Whether the figures that ``advise`` gives come true.

Each deal gives one position: the expert's, once a share of the unseen cards, from none to half in turn, has
shown, unless the game has ended by then. The first choice is played there, and the expert plays on against
several shuffles of the unseen cards. The choice's figures are set against those games.
"""

import itertools
import math
import random
from typing import NamedTuple

import click
import numpy as np

import klondike
from klondike import Board
from klondike.players import Player, advise, calibration

CHANCE_EDGES = (0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 1)
HOME_EDGES = (0, 5, 10, 20, 35, 52)
EARLY, LATE = range(12), range(12, 19)  # the twenty-firsts of the unseen cards that have shown


class Trial(NamedTuple):
    chance: float
    mean_home: float
    loss_terms: tuple[float, ...]
    homes: np.ndarray  # of each game played on


def shuffled(seen: Board, shuffler: random.Random) -> Board:
    """A board on which the unknown cards of ``seen`` lie at random."""
    cards = sorted(seen.unknown)
    real = dict(zip(cards, shuffler.sample(cards, len(cards)), strict=True))
    *columns, stock, waste = (
        [real.get(card, card) for card in pile] for pile in (*seen.columns, seen.stock, seen.waste)
    )
    kept = {name: getattr(seen, name) for name in ("face_down", "foundations", "recycles", "rules")}
    return Board(columns=columns, stock=stock, waste=waste, **kept)


def trial_of(player: Player, number: int, stages: range, games: int, best_score: bool) -> Trial | None:
    board = klondike.deal(number, player.rules)
    unseen = len(board.view().unseen_cards())
    stage = unseen - stages[number % len(stages)] * unseen // 21
    moves = iter(player.play(board) if stage < unseen else [])
    while len(board.view().unseen_cards()) > stage:
        if not (move := next(moves, None)):
            return None
        board.push(move)
    seen = Board.from_view(board.view())
    ranking = advise(seen, best_score=best_score)
    if not ranking:
        return None
    best, terms = ranking[0], calibration.loss_terms(ranking[0].chance, seen)
    for move in best.moves:
        seen.push(move)
    shuffler = random.Random(number)
    homes = player.play_boards([shuffled(seen, shuffler) for _ in range(games)]).home
    return Trial(best.chance, best.mean_home, terms, homes)


def print_bands(title: str, given: np.ndarray, outcomes: np.ndarray, edges: np.ndarray) -> None:
    """``outcomes`` has each position's mean. The interval is that of the mean difference, at 95%."""
    click.echo(f"| {title} | Positions | Mean given | Came true | Interval |\n|---|---|---|---|---|")
    bands = np.digitize(given, edges[1:-1])
    rows = [
        (f"{low:g} to {high:g}", bands == band) for band, (low, high) in enumerate(itertools.pairwise(edges))
    ]
    for label, chosen in [*rows, ("All", bands >= 0)]:
        if (count := chosen.sum()) > 1:
            interval = 1.96 * np.std((outcomes - given)[chosen], ddof=1) / math.sqrt(count)
            means = f"{given[chosen].mean():.1f} | {outcomes[chosen].mean():.1f}"
            click.echo(f"| {label} | {count} | {means} | ± {interval:.1f} |")


def print_fit(trials: list[Trial]) -> None:
    """What to multiply the present factor on the odds by, and the factors of ``loss_terms``."""
    chances, won = np.array([(trial.chance, np.mean(trial.homes == 52)) for trial in trials]).T
    factors = np.geomspace(0.25, 4, 561)
    best = min(factors, key=lambda factor: abs(calibration.scale_odds(chances, factor).sum() - won.sum()))
    click.echo(f"Multiply the factor on the odds by {best:.2f}.")
    losses = [(*trial.loss_terms, home) for trial in trials for home in trial.homes if home < 52]
    *terms, homes = np.array(losses).T
    click.echo(f"Loss factors: {np.linalg.lstsq(np.transpose(terms), homes)[0].round(2).tolist()}")


@click.command(help=__doc__)
@click.option("--draw", "draws", type=click.IntRange(1, 7), multiple=True, default=range(1, 8))
@click.option("--passes", "limits", type=click.IntRange(1, 7), multiple=True, help="Without it, unlimited.")
@click.option("--best-score", is_flag=True, help="Advise and play for cards home.")
@click.option("--late", is_flag=True, help="Take the positions once more than half has shown.")
@click.option("--deals", default=50, show_default=True, help="For each set of rules.")
@click.option("--games", default=5, show_default=True, help="Played on from each position.")
@click.option("--first", default=1_000_000, show_default=True, help="The first deal.")
@click.option("--fit", is_flag=True, help="Also print the constants that would fit these deals.")
def main(
    draws: tuple[int, ...],
    limits: tuple[int, ...],
    best_score: bool,
    late: bool,
    deals: int,
    games: int,
    first: int,
    fit: bool,
) -> None:
    trials, numbers = [], itertools.count(first)
    for draw, passes in itertools.product(draws, limits or [None]):
        player = Player("expert", klondike.Rules(draw=draw, passes=passes), best_score or passes is None)
        found = (
            trial_of(player, next(numbers), LATE if late else EARLY, games, best_score) for _ in range(deals)
        )
        trials += [trial for trial in found if trial]
    if not trials:
        raise click.ClickException("no game lasted to its position; give more --deals")
    chances, mean_homes, _, homes = (np.array(column) for column in zip(*trials, strict=True))
    print_bands("Chance, %", 100 * chances, 100 * (homes == 52).mean(axis=1), 100 * np.array(CHANCE_EDGES))
    print_bands("Cards home", mean_homes, homes.mean(axis=1), np.array(HOME_EDGES))
    if fit:
        print_fit(trials)


if __name__ == "__main__":
    main()
