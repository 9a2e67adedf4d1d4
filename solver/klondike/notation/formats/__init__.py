"""The formats of deals.

A format of lines has ``starts``, which only looks ahead, and ``read``, which takes its lines. One of JSON has
``read_json``, which returns ``None`` for another format's object.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.model.rules import Rules
from klondike.notation.formats import (
    board_json,
    digits,
    klondike_solver,
    kpat,
    labelled,
    minimal_klondike,
    plain_list,
    pysol,
    saved_game,
    simulator,
    solvitaire_board,
    solvitaire_json,
)
from klondike.notation.found import Found
from klondike.notation.layout import Dealing
from klondike.notation.text_files import Lines
from klondike.notation.unknown_format import json_refusal
from klondike.text import quoted


class Writer(NamedTuple):
    write: Callable[[Board], str]
    rules_written: tuple[str, ...] = ()  # the fields of ``Rules`` that it keeps


WRITERS = {
    "board": Writer(str, tuple(Rules().to_json())),
    "digits": Writer(digits.write),
    "json": Writer(solvitaire_json.write),
    "piles": Writer(labelled.write_piles, ("draw",)),
    "pysol": Writer(pysol.write),
}
FORMATS = tuple(WRITERS)
_OF_LINES = (labelled, digits, klondike_solver, kpat, minimal_klondike, pysol, simulator, solvitaire_board)
_OF_JSON = (board_json.read_json, solvitaire_json.read_json, digits.read_json, saved_game.read_json)


def reader_at(lines: Lines, layout: Dealing | None) -> Callable[[Lines], Found] | None:
    """The reader of the deal that starts at the next line, if one does."""
    if plain_list.starts(lines, layout):
        return functools.partial(plain_list.read, layout=layout)
    return next((module.read for module in _OF_LINES if module.starts(lines)), None)


def read_json(document: Any, line: int) -> tuple[Found, int]:
    """The deal in a JSON value that starts at ``line``, and the line of its first key."""
    if isinstance(document, dict) and document:
        line = next(iter(document)).line
        for read in _OF_JSON:
            if found := read(document):
                return found, line
    raise json_refusal(document, line)


def write_deal(board: Board, format: str = "board") -> str:
    """``board`` as text that reads back as the same position, without a final newline."""
    if format not in WRITERS:
        raise KlondikeError(f"no format is called {quoted(format)}; choose from {', '.join(FORMATS)}")
    if format != "board":
        if board.recycles and board.rules.passes is not None:
            raise KlondikeError(f"the {format} format cannot hold the passes that have been used; use board")
        board.require_known(f"the {format} format")
    return WRITERS[format].write(board)
