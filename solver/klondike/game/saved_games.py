"""Games on disk. Each running game locks a file of its own, so two at once never overwrite each other."""

import itertools
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import Timeout

from klondike.cards import Card
from klondike.errors import KlondikeError
from klondike.game.game import Clock, Game, Mark
from klondike.game.scoring import Scoring
from klondike.game.storage import Document, amount_field, field, format_for, list_field
from klondike.notation.formats.saved_game import VERSION, start_from_json
from klondike.rules import Rules
from klondike.typed_moves import parse_move


class SaveFile:
    """A file for one saved game, held until ``release``. Raises ``Timeout`` if another game holds it."""

    def __init__(self, path: Path) -> None:
        self._document = _document_at(path)
        self._lock = self._document.lock()

    def load(self) -> Game | None:
        return self._document.read()

    def save(self, game: Game) -> None:
        write_game(self._document.path, game)

    def clear(self) -> None:
        self._document.delete()

    def release(self) -> None:
        self._lock.release()


def free_save_file(folder: Path) -> SaveFile:
    """The first save file that no running game holds."""
    for number in itertools.count(1):
        with suppress(Timeout):
            return SaveFile(folder / f"game-{number}.json")
    raise AssertionError("unreachable")


def latest_game(folder: Path) -> tuple[SaveFile, Game]:
    """The game saved last, of those that are not being played."""
    saved = _latest_first(folder)
    for path in saved:
        try:
            save_file = SaveFile(path)
        except Timeout:
            continue
        game = None
        try:
            game = save_file.load()
        finally:
            if game is None:
                save_file.release()
        if game is not None:
            return save_file, game
    raise KlondikeError("the saved game is open elsewhere" if saved else "there is no saved game to resume")


def latest_game_without_lock(folder: Path) -> Game | None:
    """The game saved last, from a folder in which nothing can be locked or written."""
    games = (read_game(path) for path in _latest_first(folder))
    return next(filter(None, games), None)


def read_game(path: Path) -> Game | None:
    return _document_at(path).read_without_lock()


def write_game(path: Path, game: Game) -> None:
    """Nothing else may be writing to ``path``."""
    _document_at(path).write(_game_to_json(game), format_for([game.start.rules]))


def _latest_first(folder: Path) -> list[Path]:
    saved = {}
    for path in folder.glob("game-*.json"):
        with suppress(FileNotFoundError):  # it has just been won
            saved[path] = path.stat().st_mtime_ns
    return sorted(saved, key=saved.__getitem__, reverse=True)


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
    }


def _game_from_json(content: dict[str, Any]) -> Game:
    start = start_from_json(field(content, "start", dict), Rules.from_json(field(content, "rules", dict)))
    start.name = field(content, "deal", str)
    game = Game(start, Scoring(field(content, "scoring", str)))
    undone = list_field(content, "undone", str)
    for text in list_field(content, "moves", str) + undone:
        game.play(parse_move(text, game.board))
    for _ in undone:
        game.undo()
    game.id = field(content, "id", str)
    game.clock = Clock(amount_field(content, "seconds", int, float))
    game.marks = set(map(Mark, list_field(content, "marks", str)))
    game.started = field(content, "started", bool)
    game.was_won = field(content, "settled", bool)
    return game


def _names(cards: list[Card]) -> str:
    return " ".join(map(str, cards))
