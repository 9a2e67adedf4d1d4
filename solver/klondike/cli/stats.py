"""``klondike stats``."""

import json

import click

from klondike.cli.options import json_option
from klondike.game.archive import past_games
from klondike.game.statistics import Statistics, StatisticsFile
from klondike.game.statistics_text import games_lines, statistics_lines
from klondike.game.storage import home_folder


@click.command("stats")
@click.option("--games", is_flag=True, help="List the games whose moves are kept, the latest first.")
@json_option
def command(games: bool, as_json: bool) -> None:
    """Show your statistics and high scores."""
    if games:
        past = past_games(home_folder())
        listed = {"games": [game.record.to_json() | {"file": str(game.path)} for game in past]}
        click.echo(json.dumps(listed) if as_json else "\n".join(games_lines([game.record for game in past])))
        return
    statistics = Statistics(StatisticsFile(home_folder()).records())
    click.echo(json.dumps(statistics.to_json()) if as_json else "\n".join(statistics_lines(statistics)))
