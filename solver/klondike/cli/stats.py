"""``klondike stats``."""

import json
import logging

import click

from klondike.cli.options import json_option
from klondike.game.statistics import Statistics, StatisticsFile
from klondike.game.storage import home_folder
from klondike.game.wording import statistics_lines


@click.command("stats")
@json_option
def command(as_json: bool) -> None:
    """Show your statistics and high scores."""
    notices = logging.getLogger("klondike")
    statistics = Statistics(
        StatisticsFile(home_folder(), lambda notice: notices.warning("klondike: %s", notice)).records()
    )
    click.echo(json.dumps(statistics.to_json()) if as_json else "\n".join(statistics_lines(statistics)))
