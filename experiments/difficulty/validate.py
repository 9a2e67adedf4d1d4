"""Whether the levels mean anything to a player that took no part in the rating.

The expert plays the first deals of each level once, from deal numbers on which nothing was fitted or chosen.
Prints a row of the table in experiments/README.md for each level.
"""

import itertools
import statistics

import click

from klondike import Rules
from klondike.analysis.difficulty import LEVELS
from klondike.analysis.generating import RatedDeal, rated_deals
from klondike.cli.options import RuleFlags, rule_options
from klondike.model.rates import rate_interval
from klondike.model.verdict import WON
from klondike.players import Player


def deals_by_level(rules: Rules, first: int, at_least: int) -> dict[str, list[RatedDeal]]:
    """All winnable deals from ``first`` on, until each level has ``at_least`` so many."""
    found: dict[str, list[RatedDeal]] = {level: [] for level in LEVELS}
    deals = rated_deals(itertools.count(first), rules)
    while min(map(len, found.values())) < at_least:
        deal = next(deals)
        found[deal.level].append(deal)
    return found


@click.command(help=__doc__)
@click.option("--deals", type=click.IntRange(1), default=150, show_default=True, help="For each level.")
@click.option("--first", default=310_000_000, show_default=True, help="The first deal.")
@rule_options
def main(deals: int, first: int, rule_flags: RuleFlags) -> None:
    rules = rule_flags.over()
    found, expert = deals_by_level(rules, first, deals), Player("expert", rules)
    click.echo(f"{rules}\n| Level | Share, % | Mean rating | Expert won | % | 95% interval |")
    for level, of_level in found.items():
        share, played = len(of_level) / sum(map(len, found.values())), of_level[:deals]
        rating = statistics.mean(deal.rating for deal in played)
        won = int((expert.play_boards([deal.board for deal in played]).verdicts == WON).sum())
        low, high = rate_interval(won, 0, deals)
        click.echo(
            f"| {level} | {100 * share:.0f} | {rating:.2f} | {won} of {deals} | {100 * won / deals:.0f} "
            f"| {100 * low:.0f} to {100 * high:.0f} |"
        )


if __name__ == "__main__":
    main()
