"""The formats of deals. Each module here has a ``FORMAT``, and is found without being listed."""

import importlib
import pkgutil
from collections.abc import Iterable
from typing import Any

from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.notation.deal_format import Format, Found
from klondike.notation.json_text import Located
from klondike.notation.text_files import Lines
from klondike.notation.unknown_format import json_refusal
from klondike.text import quoted

ALL_FORMATS: tuple[Format, ...] = tuple(
    importlib.import_module(f"{__name__}.{module.name}").FORMAT for module in pkgutil.iter_modules(__path__)
)
WRITERS = {deal_format.name: deal_format for deal_format in ALL_FORMATS if deal_format.write}
FORMATS = tuple(sorted(WRITERS))  # the names of those that can be written


def format_at(lines: Lines, more_formats: Iterable[Format] = ()) -> Format | None:
    """The format of the deal that starts at the next line, if one does."""
    return next((candidate for candidate in (*more_formats, *ALL_FORMATS) if candidate.starts(lines)), None)


def read_json(document: Any, line: int) -> tuple[Found, int, Format]:
    """The deal in a JSON value that starts at ``line``, the line of its first key, and its format."""
    if not isinstance(document, dict):
        raise json_refusal(document, line)
    first_key: Located | None = next(iter(document), None)
    line = first_key.line if first_key is not None else line
    for candidate in ALL_FORMATS:
        if candidate.read_json and (found := candidate.read_json(document)):
            return found, line, candidate
    raise json_refusal(document, line)


def write_deal(board: Board, format: str = "board") -> str:
    """``board`` as text that reads back as the same position, without a final newline."""
    if format not in WRITERS:
        raise KlondikeError(f"no format is called {quoted(format)}; choose from {', '.join(FORMATS)}")
    writer = WRITERS[format]
    if board.recycles and board.rules.passes is not None and "passes" not in writer.rules_written:
        raise KlondikeError(f"the {format} format cannot hold the passes that have been used; use board")
    if format != "board":
        board.require_known(f"the {format} format")
    assert writer.write
    return writer.write(board)
