"""``klondike advise``: rank the next moves without looking at an unseen card."""

import json

import click

from klondike.analysis.unseen.advising import advise
from klondike.cli.deal_argument import DEAL_HELP, after_option, deal_argument, load_masked_board
from klondike.cli.options import RuleFlags, json_option, rule_options
from klondike.text import printable


@click.command("advise", epilog=DEAL_HELP)
@deal_argument
@after_option
@click.option("--best-score", is_flag=True, help="Aim at the most cards home, as in Vegas, and not at a win.")
@rule_options
@json_option
def command(
    deal_text: str, after: str | None, best_score: bool, rule_flags: RuleFlags, as_json: bool
) -> None:
    """Rank the next moves by their chance of winning, without looking at an unseen card.

    Each choice runs up to the next card that shows; ask again once you have seen it. A file may give
    unseen cards as ?? or ##; its other cards then count as known, face down or not.
    With unlimited passes the stock counts as seen, since one pass shows it.
    """
    board = load_masked_board(deal_text, rule_flags, after)
    ranking = advise(board, best_score=best_score)
    if as_json:
        click.echo(json.dumps(ranking.to_json(), indent=2))
    else:
        heading = [f"Deal: {printable(board.name)}", f"Rules: {board.rules}"]
        click.echo("\n".join([*heading, *ranking.lines("--json lists")]))
