"""The saved games of ``klondike play``."""

import datetime
import itertools
from contextlib import suppress
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from filelock import Timeout

from klondike.game.game import Clock, Game, Mark
from klondike.game.scoring import Scoring
from klondike.model.cards import Card
from klondike.notation.formats.saved_game import VERSION, board_from_json
from klondike.storage.documents import Document, checked, require_amounts
from klondike.storage.save_files import SaveFile, claim_first, latest_first


class _StoredPlay(TypedDict):
    """What a saved game holds beside its cards and moves."""

    id: str
    deal: str
    scoring: Scoring
    undone: list[str]
    seconds: float
    marks: set[Mark]
    started: bool
    settled: bool
    daily: NotRequired[datetime.date]


def free_save_file(folder: Path, *, empty: bool = False) -> SaveFile[Game]:
    """The first save file that no running game holds, and if it must be ``empty``, no waiting game either."""
    for number in itertools.count(1):
        path = folder / f"game-{number}.json"
        if not (empty and path.exists()):
            with suppress(Timeout):
                return SaveFile(_document_at(path))
    raise AssertionError("unreachable")


def latest_game(folder: Path) -> tuple[SaveFile[Game], Game]:
    """The game saved last, of those that are not being played."""
    return claim_first(_saved_games(folder))


def claim_game(folder: Path, game: Game) -> tuple[SaveFile[Game], Game]:
    """A past ``game`` with its save file, or with a new one if it has been given up."""
    if document := _save_file_of(folder, game):
        return claim_first([document])
    return free_save_file(folder, empty=True), game


def as_last_saved(folder: Path, game: Game) -> Game:
    """While a past ``game`` is running, or if it was killed, its save file has more of its moves."""
    document = _save_file_of(folder, game)
    return (document and document.read_without_lock()) or game


def latest_game_without_lock(folder: Path) -> Game | None:
    """The game saved last, from a folder in which nothing can be locked or written."""
    games = (document.read_without_lock() for document in _saved_games(folder))
    return next(filter(None, games), None)


def read_game(path: Path) -> Game | None:
    return _document_at(path).read_without_lock()


def write_game(path: Path, game: Game) -> None:
    """Nothing else may be writing to ``path``."""
    _document_at(path).write(_game_to_json(game))


def _saved_games(folder: Path) -> list[Document[Game]]:
    return [_document_at(path) for path in latest_first(folder.glob("game-*.json"))]


def _save_file_of(folder: Path, game: Game) -> Document[Game] | None:
    for document in _saved_games(folder):
        if (saved := document.read_without_lock()) and saved.id == game.id:
            return document
    return None


def _document_at(path: Path) -> Document[Game]:
    return Document(path, "saved game", VERSION, _game_from_json)


def _game_to_json(game: Game) -> dict[str, Any]:
    start = game.start
    return {
        "id": game.id,
        "deal": start.name,
        "rules": start.rules.to_stored_json(),
        "scoring": game.scoring,
        "start": {
            "columns": [_names(column) for column in start.columns],
            "face_down": start.face_down,
            "stock": _names(start.stock),
            "waste": _names(start.waste),
            "foundations": start.foundations,
            "recycles": start.recycles,
        },
        "moves": [str(move) for move in game.board.history],
        "undone": [str(move) for move in reversed(game.undone)],
        "seconds": round(game.clock.seconds, 3),
        "marks": sorted(game.marks),
        "started": game.started,
        "settled": game.was_won,
    } | ({"daily": game.daily.isoformat()} if game.daily else {})


def _game_from_json(content: dict[str, Any]) -> Game:
    stored, board = checked(content, _StoredPlay), board_from_json(content)
    require_amounts(seconds=stored["seconds"])
    game = Game(board.root(), stored["scoring"], stored.get("daily"))
    for move in board.history:
        game.play(move)
    for text in stored["undone"]:
        game.play(game.board.parse_move(text))
    for _ in stored["undone"]:
        game.undo()
    game.id, game.clock, game.marks = stored["id"], Clock(stored["seconds"]), stored["marks"]
    game.started, game.was_won = stored["started"], stored["settled"]
    return game


def _names(cards: list[Card]) -> str:
    return " ".join(map(str, cards))
