"""The moves of each game in the statistics, kept for reviewing it later."""

import re
from pathlib import Path
from typing import NamedTuple

from klondike.errors import KlondikeError
from klondike.game.game import Game
from klondike.game.saved_games import as_last_saved, read_game, write_game
from klondike.game.statistics import GameRecord, StatisticsFile

_FOLDER = "games"
_ID = re.compile("[0-9a-f]{32}")  # an id comes from a file, and must not name a path of its own


class PastGame(NamedTuple):
    """``path`` is a saved game, so any command takes it as a DEAL."""

    record: GameRecord
    path: Path

    def load(self) -> Game:
        if (game := read_game(self.path)) is None:
            raise KlondikeError(f"{self.path} has been deleted")
        return game


def keep_moves(folder: Path, game: Game) -> None:
    """Store ``game`` as it stands, in place of any earlier state of it."""
    if path := _path_of(folder, game.id):
        path.parent.mkdir(exist_ok=True)
        write_game(path, game)


def past_games(folder: Path) -> list[PastGame]:
    """The games whose moves were kept, the latest first."""
    records = StatisticsFile(folder).records()
    paths = ((record, _path_of(folder, record.id)) for record in reversed(records))
    return [PastGame(record, path) for record, path in paths if path and path.exists()]


def past_game(folder: Path, number: int) -> Game:
    """The game that has this number in the list."""
    past = past_games(folder)
    if number > len(past):
        raise KlondikeError(f"there is no game {number}: klondike stats --games has {len(past) or 'none'}")
    return as_last_saved(folder, past[number - 1].load())


def _path_of(folder: Path, game_id: str) -> Path | None:
    return folder / _FOLDER / f"{game_id}.json" if _ID.fullmatch(game_id) else None
