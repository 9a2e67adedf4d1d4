"""``klondike generate``: winnable deals of a chosen difficulty."""

import json
import logging
import sys
from contextlib import closing

import click

from klondike.analysis.difficulty import LEVELS, SUPPORTED_RULES
from klondike.analysis.generating import MAX_COUNT, MAX_JOBS, MAX_SEED, RatedDeal, fresh_seed, generated_deals
from klondike.cli.options import RuleFlags, rule_options
from klondike.errors import require_whole_number


@click.command("generate")
@click.option("--count", type=int, default=1, show_default=True, metavar="N", help="How many deals.")
@click.option(
    "--difficulty",
    "level",
    type=click.Choice(LEVELS, case_sensitive=False),
    help="Only deals of this level.  [default: any]",
)
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same deals.  [default: random]")
@click.option("--jobs", type=int, metavar="J", help="How many workers.  [default: one a core, up to 4]")
@rule_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON lines on a terminal too.")
def command(
    count: int, level: str | None, seed: int | None, jobs: int | None, rule_flags: RuleFlags, as_json: bool
) -> None:
    """List winnable deals with their difficulty; into a pipe or a file, as JSON lines with solutions.

    The rating is a model's: the share of its games that a simple player wins, who cannot see the face-down
    cards.
    """
    rules = rule_flags.over()
    SUPPORTED_RULES.require(rules)
    require_whole_number("--count", count, 1, MAX_COUNT)
    if jobs is not None:
        require_whole_number("--jobs", jobs, 1, MAX_JOBS)
    if seed is None:
        seed = fresh_seed()
        logging.getLogger("klondike").info("To get these deals again, add --seed %d.", seed)
    require_whole_number("--seed", seed, 0, MAX_SEED)
    as_json = as_json or not (sys.stdout and sys.stdout.isatty())
    with closing(generated_deals(count, rules, level, seed, jobs)) as deals:
        for deal in deals:
            click.echo(json.dumps(deal.to_json()) if as_json else _in_a_line(deal))


def _in_a_line(deal: RatedDeal) -> str:
    number = deal.board.name.partition(":")[2]
    return f"Deal {number:<10}  {deal.level:<6}  rating {deal.rating:.2f}"
