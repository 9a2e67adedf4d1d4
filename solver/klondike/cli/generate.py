"""``klondike generate``: winnable deals of a chosen difficulty."""

import json
import logging
import secrets
from contextlib import closing

import click

from klondike.analysis.difficulty import LEVELS, SUPPORTED_RULES
from klondike.analysis.generating import RatedDeal, rated_deals, seeded_numbers
from klondike.cli.options import RuleFlags, rule_options
from klondike.errors import KlondikeError, require_whole_number
from klondike.notation.formats import write_deal
from klondike.processes import available_cores
from klondike.version import __version__

MAX_COUNT = 1_000_000
MAX_SEED = 2**64 - 1
MAX_JOBS = 64
_MAX_DEFAULT_JOBS = 4  # more threads would mostly wait for the GIL
_FRESH_SEEDS = 10**9  # short enough to copy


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
@click.option("--json", is_flag=True, hidden=True, expose_value=False)  # the output is JSON in any case
def command(count: int, level: str | None, seed: int | None, jobs: int | None, rule_flags: RuleFlags) -> None:
    """Write winnable deals as JSON lines, each with its difficulty and a solution.

    The rating is a model's: the share of its games that a simple player wins, who cannot see the face-down
    cards.
    """
    rules = rule_flags.over()
    SUPPORTED_RULES.require(rules)
    require_whole_number("--count", count, 1, MAX_COUNT)
    jobs = min(available_cores(), _MAX_DEFAULT_JOBS) if jobs is None else jobs
    require_whole_number("--jobs", jobs, 1, MAX_JOBS)
    if seed is None:
        seed = secrets.randbelow(_FRESH_SEEDS)
        logging.getLogger("klondike").info("To get these deals again, add --seed %d.", seed)
    require_whole_number("--seed", seed, 0, MAX_SEED)
    with closing(rated_deals(seeded_numbers(seed), rules, level, jobs)) as deals:
        for written in range(count):
            if (deal := next(deals, None)) is None:
                raise KlondikeError(f"only {written:,} of all the numbered deals suit ({rules})")
            click.echo(json.dumps(_as_json(deal)))


def _as_json(deal: RatedDeal) -> dict[str, object]:
    return {
        "deal": deal.board.name,
        "deck": write_deal(deal.board, "digits"),
        "rules": deal.board.rules.to_json(),
        "difficulty": deal.level,
        "rating": deal.rating,
        "moves": [move.to_json() for move in deal.solution()],
        "version": __version__,
    }
