"""Moves in JSON: a list of them, or a result of ``solve``."""

import re
from collections.abc import Iterator
from typing import Any

from klondike.errors import UnreadableError
from klondike.model.typed_moves import JSON_KEYS, Instruction, instruction_in, parse_instruction
from klondike.notation.json_text import RESULT_KEYS, Located, key_name, other_keys
from klondike.notation.steps import Step, typed_step
from klondike.notation.text_files import Line, prefixing_errors
from klondike.text import quoted


def games_in_json(document: Any) -> list[Any]:
    """The items of a list of results, or else the one value."""
    items = document if isinstance(document, list) else []
    is_of_results = any(isinstance(item, dict) and item.keys() & {"moves", "verdict"} for item in items)
    return items if is_of_results else [document]


def steps_in_json(document: Any, other_lines: list[Line]) -> Iterator[Step]:
    """The steps of a list of moves, or of an object with ``moves``. Its other keys go to ``other_lines``."""
    items = document
    if isinstance(document, dict):
        if "moves" not in document and "verdict" not in document:
            raise UnreadableError('the JSON has no "moves"')
        items = [] if document.get("moves") is None else document["moves"]
        is_result = "verdict" in document or "deck" in document
        empty = {key for key, value in document.items() if value is None}
        other_lines += other_keys(document, empty | (RESULT_KEYS if is_result else {"moves"}))
    if not isinstance(items, list):
        raise UnreadableError('"moves" must be a list')
    for number, item in enumerate(items, 1):
        with prefixing_errors(f"move {number}"):
            instruction = parse_instruction(item) if isinstance(item, Located) else _from_object(item)
        if isinstance(item, dict):
            other_lines += other_keys(item, [*JSON_KEYS, *filter(_is_count, item)])
        yield typed_step(instruction, number)


def _is_count(key: str) -> bool:
    return bool(re.fullmatch("n|repeat|.*(?:count|draws|cards|times)", key_name(key)))


def _from_object(item: Any) -> Instruction:
    if not isinstance(item, dict):
        raise UnreadableError(f'{quoted(str(item))} is not a move; write as in {{"move": "draw"}}')
    for key, value in item.items():
        if _is_count(key) and value not in (1, None):
            raise UnreadableError(
                f"line {key.line}: {quoted(key)} could count cards or draws; list each move, "
                f'or write "draw 2 times"'
            )
    return instruction_in({key: item.get(key) for key in JSON_KEYS})
