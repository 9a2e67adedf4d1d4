"""A game that ``klondike play`` saved: its deal, with the moves played."""

from typing import Any

from klondike.errors import UnreadableError
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.rules import Rules
from klondike.model.typed_moves import parse_move
from klondike.notation.deal_format import Format, Found
from klondike.notation.json_text import Located, as_lines, rules_as_lines
from klondike.notation.notes import is_heading
from klondike.notation.text_files import MAX_LINES, prefixing_errors
from klondike.text import printable

VERSION = 2  # which differs from 1 only in the rules that it may hold


def read_json(document: dict[Located, Any]) -> Found | None:
    if not {"version", "start", "rules", "moves"} <= document.keys():
        return None
    keys = {str(key): key for key in document}
    version, start, rules, moves = (document[keys[name]] for name in ("version", "start", "rules", "moves"))
    with prefixing_errors(f"line {keys['start'].line}"):
        if version not in range(1, VERSION + 1):
            raise UnreadableError(
                f"this is not a saved game of format 1 to {VERSION}; a later klondike may read it"
            )
        board = start_from_json(start, Rules.from_json(rules))
    board.name = printable(str(document.get(Located("deal"), board.name))[:100])
    if (
        not isinstance(moves, list)
        or len(moves) > MAX_LINES
        or not all(isinstance(move, str) for move in moves)
    ):
        raise UnreadableError(
            f'line {keys["moves"].line}: "moves" must be a list of at most {MAX_LINES:,} moves'
        )
    for number, move in enumerate(moves, 1):
        with prefixing_errors(f"line {move.line}: move {number}"):
            board.push(parse_move(move, board))
    # The game's other keys are its clock, its score and the moves taken back.
    others = [
        line
        for key, value in document.items()
        if key not in ("rules", "start", "deal")
        for line in as_lines(key, value)
    ]
    return Found(board, [*rules_as_lines(keys["rules"], board.rules.to_json()), *filter(is_heading, others)])


def start_from_json(start: Any, rules: Rules) -> Board:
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


FORMAT = Format(name="saved game", read_json=read_json)
