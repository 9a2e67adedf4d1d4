"""``klondike stats``."""

import json
import logging

import click

from klondike.cli.options import json_option


@click.command("stats")
@json_option
def command(as_json: bool) -> None:
    """Show your statistics and high scores."""
    from klondike.game.statistics import Ledger, Tally
    from klondike.game.storage import home_folder
    from klondike.game.wording import statistics_lines

    notices = logging.getLogger("klondike")
    tally = Tally(Ledger(home_folder(), lambda notice: notices.warning("klondike: %s", notice)).records())
    click.echo(json.dumps(tally.to_json()) if as_json else "\n".join(statistics_lines(tally)))
