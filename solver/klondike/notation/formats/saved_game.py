"""A game that ``klondike play`` saved: its deal, with the moves played."""

from typing import Any

from klondike.errors import UnreadableError
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.rules import Rules
from klondike.notation.found import Found
from klondike.notation.json_text import other_keys
from klondike.notation.text_files import MAX_LINES, prefixing_errors
from klondike.text import printable

VERSION = 2  # which differs from 1 only in the rules that it may hold
_KEYS = ("version", "start", "rules", "moves")
_KEYS_OF_THE_PLAYER = ("id", "scoring", "undone", "seconds", "marks", "started", "settled", "daily")


def read_json(document: dict[Any, Any]) -> Found | None:
    if not document.keys() >= set(_KEYS):
        return None
    with prefixing_errors(f"line {next(iter(document)).line}"):
        if document["version"] not in range(1, VERSION + 1):
            raise UnreadableError(
                f"this is not a saved game of format 1 to {VERSION}; a later klondike may read it"
            )
        if isinstance(document["moves"], list) and len(document["moves"]) > MAX_LINES:
            raise UnreadableError(f"there are more than {MAX_LINES:,} moves, far more than a game takes")
        board = board_from_json(document)
    known = {*_KEYS, *_KEYS_OF_THE_PLAYER, "deal"} - {"rules"}
    return Found(board, other_keys(document | {"rules": board.rules.to_json()}, known))


def board_from_json(content: dict[str, Any]) -> Board:
    """The position of a saved game, with its moves as the history."""
    board = _start_from_json(content.get("start"), Rules.from_json(content.get("rules")))
    board.name = printable(str(content.get("deal", board.name)))
    moves = content.get("moves")
    if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
        raise UnreadableError('the saved game is damaged: its "moves" are not a list of moves')
    for number, move in enumerate(moves, 1):
        with prefixing_errors(f"move {number}"):
            board.push(board.parse_move(move))
    return board


def _start_from_json(start: Any, rules: Rules) -> Board:
    """The position before the first move."""

    def cards(names: str) -> list[Card]:
        return [Card.parse(name) for name in names.split()]

    try:
        if not all(
            type(count) is int
            for count in [*start["face_down"], *start["foundations"].values(), start["recycles"]]
        ):
            raise TypeError
        return Board(
            columns=map(cards, start["columns"]),
            face_down=start["face_down"],
            stock=cards(start["stock"]),
            waste=cards(start["waste"]),
            foundations={str(suit): height for suit, height in start["foundations"].items()},
            recycles=start["recycles"],
            rules=rules,
        )
    except (AttributeError, KeyError, TypeError):
        raise UnreadableError('the saved game is damaged: its "start" is not a position') from None
