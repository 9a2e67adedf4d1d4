"""``klondike stats``."""

import json

import click

from klondike.cli.options import json_option
from klondike.game.archive import past_games
from klondike.game.statistics import Statistics, StatisticsFile
from klondike.game.statistics_text import games_lines, statistics_lines
from klondike.storage.documents import home_folder


@click.command("stats")
@click.option("--games", is_flag=True, help="List the games whose moves are kept, the latest first.")
@json_option
def command(games: bool, as_json: bool) -> None:
    """Show your statistics and high scores."""
    if games:
        _list_games(as_json)
        return
    statistics = Statistics(StatisticsFile(home_folder()).records())
    click.echo(json.dumps(statistics.to_json()) if as_json else "\n".join(statistics_lines(statistics)))


def _list_games(as_json: bool) -> None:
    from klondike.coach import saving  # which the statistics alone have no need to wait for

    past, coached = past_games(home_folder()), list(saving.kept_games(home_folder()))
    if as_json:
        listed = {"games": [game.record.to_json() | {"file": str(game.path)} for game in past]}
        click.echo(json.dumps(listed | {"coached": [game.to_json() for game in coached]}))
        return
    sections = [games_lines([game.record for game in past])] if past or not coached else []
    if coached:
        sections.append(["With the coach (review --coach --game N):", *saving.games_lines(coached)])
    click.echo("\n\n".join(map("\n".join, sections)))
