"""Files of moves: typed one a line, or a result of ``solve`` in text or JSON."""

import difflib
import logging
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from klondike.board import Board
from klondike.cards import Card
from klondike.deals.formats.card_lines import CARD_PATTERN, split_label
from klondike.deals.json_text import Located, find_json, parse_json
from klondike.deals.move_text import LONGEST_MOVE, PILE_NAMES, STEP_NUMBER, Instruction, parse_instruction
from klondike.deals.rule_text import rules_from_json, rules_from_text
from klondike.deals.text_files import (
    Line,
    Source,
    lines_of,
    naming_errors,
    plain,
    prefixing_errors,
    printable,
    quoted,
    read_text,
)
from klondike.errors import UnreadableError
from klondike.moves import DRAW, RECYCLE, Move
from klondike.rules import Rules

_MOST_TITLE_LINES = 20
_PART_OF_A_MOVE = re.compile(rf"(?<!\w)(?:{CARD_PATTERN}|t[0-9]|foundation)(?!\w)", re.IGNORECASE)


class Step(NamedTuple):
    """``place`` tells a reader which step of the file this is."""

    instruction: Instruction
    place: str


@dataclass
class MoveFile:
    """``rules`` and ``deal`` are those that a result states."""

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
    is_result = {"deal", "rules", "t1"} <= {split_label(line)[0] for line in lines}
    titles: list[tuple[Line, UnreadableError]] = []
    for line in lines:
        label, rest = split_label(line)
        with prefixing_errors(f"line {line.number}"):
            if label == "rules":
                moves.rules = rules_from_text(rest.text)
            elif label == "deal":
                moves.deal = printable(rest.text[:LONGEST_MOVE])
            else:
                try:
                    instruction = parse_instruction(line.text)
                except UnreadableError as error:
                    if is_result and not _is_meant_as_step(line.text, bool(moves.steps)):
                        continue
                    if moves.steps or len(titles) == _MOST_TITLE_LINES or not _is_title(line.text):
                        raise
                    titles.append((line, error))
                else:
                    moves.steps.append(_step(instruction, len(moves.steps) + 1, line.number))
    for line, fault in titles:
        if not moves.steps:
            raise UnreadableError(f"line {line.number}: {fault}")
        logging.getLogger("klondike").info("Line %d, %s, is read as a title.", line.number, quoted(line.text))
    return moves


def _is_meant_as_step(text: str, follows_a_step: bool) -> bool:
    """In a result, prose stands around the moves; a damaged step must not pass for it."""
    return bool(STEP_NUMBER.match(text) and re.match("[0-9]+[.):]", text)) or (
        follows_a_step and len(text.split()) <= 3 and not _is_title(text)
    )


def _is_title(text: str) -> bool:
    """A mistyped first move must not pass for a title, or the rest would be played on another position."""
    words = text.lower().split()
    if not any(letter.isalnum() for letter in text):
        return True
    if _PART_OF_A_MOVE.search(text) or (text[0].isdigit() and not re.match("[0-9]{4}", text)):
        return False
    if len(words) <= 3 and difflib.get_close_matches(words[0][:20], ["draw", "recycle"], cutoff=0.7):
        return False
    return len(words) > 1 or words[0].rstrip(":") in ("moves", "move", "solution")


def _from_json(document: Any) -> MoveFile:
    moves = MoveFile()
    items = document
    if isinstance(document, dict):
        if "moves" not in document and "verdict" not in document:
            raise UnreadableError('the JSON has no "moves"')
        items = [] if document.get("moves") is None else document["moves"]
        if document.get("rules") is not None:
            moves.rules = rules_from_json(document["rules"])
        if isinstance(document.get("deal"), str):
            moves.deal = printable(document["deal"][:LONGEST_MOVE])
    if not isinstance(items, list):
        raise UnreadableError('"moves" must be a list')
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
    move, onto, times = instruction
    words = f"{move.card} {onto}" if onto else f"draw {times} times" if times > 1 else str(move)
    return Step(instruction, f"move {number} ({words})" + ("" if line is None else f" on line {line}"))
