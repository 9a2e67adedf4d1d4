"""``klondike deal``: show a deal, or convert it."""

import logging

import click

from klondike.cli.deal_argument import DEAL_HELP, after_option, deal_argument, load_masked_board
from klondike.cli.options import RuleFlags, rule_options
from klondike.model.rules import Rules
from klondike.notation.formats import FORMATS, WRITERS, write_deal


@click.command("deal", epilog=DEAL_HELP)
@deal_argument
@click.option(
    "--format",
    "format_name",
    type=click.Choice(FORMATS, case_sensitive=False),
    default="board",
    show_default=True,
    help="board is for people; the rest are other programs' files.",
)
@after_option
@rule_options
def command(deal_text: str, format_name: str, after: str | None, rule_flags: RuleFlags) -> None:
    """Show a deal, or convert it to another program's format."""
    board = load_masked_board(deal_text, rule_flags, after)
    text = write_deal(board, format_name)
    written = {name: getattr(board.rules, name) for name in WRITERS[format_name].rules_written}
    if Rules(**written) != board.rules:
        logging.getLogger("klondike").info(
            "The %s format does not hold these rules (%s): give them as flags with the file.",
            format_name,
            board.rules,
        )
    # Bytes, since suit symbols must reach a file as UTF-8 whatever the locale.
    click.echo(text.encode() if format_name == "piles" else text)
