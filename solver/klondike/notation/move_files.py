"""Files of moves: typed one a line, or a result of ``solve`` in text or JSON."""

import difflib
import logging
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from klondike.board import Board
from klondike.cards import Card
from klondike.errors import UnreadableError
from klondike.moves import DRAW, RECYCLE, Move
from klondike.notation.formats.card_lines import split_label
from klondike.notation.json_text import Located, find_json, parse_json
from klondike.notation.text_files import (
    MAX_LINES,
    Line,
    Source,
    lines_of,
    naming_errors,
    prefixing_errors,
    read_text,
)
from klondike.quoting import plain, printable, quoted
from klondike.rules import Rules
from klondike.typed_moves import CARD_PATTERN, MAX_MOVE_LENGTH, PILE_NAMES, Instruction, parse_instruction

_MAX_TITLE_LINES = 20
_HEADINGS = ("moves", "solution")
_VERDICT = re.compile("winnable|unknown", re.IGNORECASE)
# Cards count only in upper case or at the start, since "as" is a word too.
_PART_OF_A_MOVE = re.compile(
    rf"(?<!\w)(?:{CARD_PATTERN}|(?i:^{CARD_PATTERN}|t[0-9]|"
    r"foundation|of (?:clubs|diamonds|hearts|spades)))(?!\w)"
)


class Step(NamedTuple):
    """One instruction of a file. ``place`` names it in messages."""

    instruction: Instruction
    place: str


@dataclass
class MoveFile:
    """The moves of a file, with the ``rules`` and the ``deal`` that it states, if any."""

    steps: list[Step] = field(default_factory=list)
    rules: Rules | None = None
    deal: str | None = None

    def play(self, board: Board, stand_ins: frozenset[Card] = frozenset()) -> None:
        """Push the moves. The first illegal one is named in an ``IllegalMoveError``.

        No move may turn up one of ``stand_ins``: the real card is unknown, and a guess would be another deal.
        """
        for instruction, place in self.steps:
            with prefixing_errors(f"{place} is illegal"):
                for _ in range(instruction.times):
                    board.push(instruction.move_on(board))
            if stand_ins and any(column[-1] in stand_ins for column in board.columns if column):
                raise UnreadableError(f"{place} turns up a card given as ??; write that card into the deal")


def load_moves(source: Source) -> MoveFile:
    with naming_errors(source):
        return read_moves(read_text(source))


def read_moves(text: str) -> MoveFile:
    text = plain(text)
    start = find_json(text)
    return _from_lines(lines_of(text)) if start is None else _from_json(parse_json(text, start))


def _from_lines(lines: list[Line]) -> MoveFile:
    moves = MoveFile()
    body = []
    for line in lines:
        label, rest = split_label(line)
        if label == "rules":
            with prefixing_errors(f"line {line.number}"):
                moves.rules = Rules.parse(rest.text)
        elif label == "deal":
            moves.deal = printable(rest.text[:MAX_MOVE_LENGTH])
        else:
            body.append(line)
    shows_board = moves.rules and any(split_label(line)[0] == "t1" for line in body)
    for number, line in enumerate(_steps_of_result(body) if shows_board else _below_titles(body), 1):
        with prefixing_errors(f"line {line.number}"):
            moves.steps.append(_step(parse_instruction(line.text), number, line.number))
    return moves


def _steps_of_result(lines: list[Line]) -> list[Line]:
    """Pick the moves out of a result, which has a board and prose around them."""
    steps = [line for line in lines if re.match(r"[0-9]+[.):](?![0-9])", line.text) or _is_move(line.text)]
    if not steps and not any(_VERDICT.search(line.text) for line in lines):
        raise UnreadableError("this is a deal, not moves")
    return steps


def _below_titles(lines: list[Line]) -> list[Line]:
    """Drop the titles above the first move. Text without any move is kept, so that it is refused."""
    for start, line in enumerate(lines[: _MAX_TITLE_LINES + 1]):
        if _is_move(line.text) or not _is_title(line.text):
            for number, text in lines[:start]:
                logging.getLogger("klondike").info("Line %d, %s, is read as a title.", number, quoted(text))
            return lines[start:]
    return lines


def _is_move(text: str) -> bool:
    try:
        parse_instruction(text)
    except UnreadableError:
        return False
    return True


def _is_title(text: str) -> bool:
    """Whether a line is plainly prose. A mistyped first move must not pass for a title."""
    words = text.lower().split()
    if not any(letter.isalnum() for letter in text) or words[0].rstrip(":") in _HEADINGS:
        return True
    if _PART_OF_A_MOVE.search(text) or re.match("[0-9]{1,3}(?![0-9])", text):
        return False
    if len(words) <= 3 and difflib.get_close_matches(words[0][:20], ["draw", "recycle"], cutoff=0.7):
        return False
    return len(words) > 1 and max(map(len, words)) > 2


def _from_json(document: Any) -> MoveFile:
    moves = MoveFile()
    items = document
    if isinstance(document, dict):
        if "moves" not in document and "verdict" not in document:
            raise UnreadableError('the JSON has no "moves"')
        items = [] if document.get("moves") is None else document["moves"]
        if document.get("rules") is not None:
            moves.rules = Rules.from_json(document["rules"])
        if isinstance(document.get("deal"), str):
            moves.deal = printable(document["deal"][:MAX_MOVE_LENGTH])
    if not isinstance(items, list):
        raise UnreadableError('"moves" must be a list')
    if len(items) > MAX_LINES:
        raise UnreadableError(f"there are more than {MAX_LINES:,} moves, far more than a game takes")
    for number, item in enumerate(items, 1):
        with prefixing_errors(f"move {number}"):
            instruction = parse_instruction(item) if isinstance(item, Located) else _from_object(item)
        moves.steps.append(_step(instruction, number))
    return moves


def _from_object(item: Any) -> Instruction:
    """The inverse of ``Move.to_json``."""
    if not isinstance(item, dict):
        raise UnreadableError(f'{quoted(str(item))} is not a move; write as in {{"move": "draw"}}')
    kind, card, source, target = (
        "" if item.get(key) is None else str(item[key]).strip().lower()
        for key in ("move", "card", "from", "to")
    )
    if kind in ("draw", "recycle"):
        return Instruction(DRAW if kind == "draw" else RECYCLE)
    if kind != "card":
        raise UnreadableError(f'"move" must be draw, recycle or card, not {quoted(kind)}')
    for key, pile in (("from", source or "waste"), ("to", target)):
        if pile not in PILE_NAMES:
            raise UnreadableError(f'"{key}" must be waste, foundation or t1 to t7, not {quoted(pile)}')
    return Instruction(Move("card", Card.parse(card.upper()), PILE_NAMES.get(source), PILE_NAMES[target]))


def _step(instruction: Instruction, number: int, line: int | None = None) -> Step:
    return Step(instruction, f"move {number} ({instruction})" + ("" if line is None else f" on line {line}"))
