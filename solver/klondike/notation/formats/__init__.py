"""Deal files: recognises a format from the content, reads it, and writes it."""

import dataclasses

from klondike.board import Board
from klondike.errors import KlondikeError, UnreadableError
from klondike.moves import COLUMNS
from klondike.notation.formats import digits, display, piles, pysol, solvitaire_json
from klondike.notation.formats.card_lines import split_label, stated_rules
from klondike.notation.formats.layout import Layout, Reading, has_fresh_sizes, is_fresh
from klondike.notation.json_text import find_json, parse_json
from klondike.notation.text_files import Line, lines_of
from klondike.quoting import plain, quoted

_WRITERS = {
    "board": display.write,
    "pysol": pysol.write,
    "json": solvitaire_json.write,
    "digits": digits.write,
    "piles": piles.write,
}
FORMATS = tuple(_WRITERS)


def read_deal(text: str) -> Board:
    """The position in ``text``, under the rules that it states."""
    return reading_of(text, "custom", masked=False).board


def reading_of(text: str, name: str, *, masked: bool) -> Reading:
    """Read a deal from text. ``masked`` allows ``??`` for the face-down cards of the columns."""
    return _layout_in(plain(text)).reading(name, masked=masked)


def write_deal(board: Board, format: str = "board") -> str:
    """``board`` as text that reads back as the same position, without a final newline."""
    if format not in _WRITERS:
        raise KlondikeError(f"no format is called {quoted(format)}; choose from {', '.join(FORMATS)}")
    if format != "board" and board.recycles and board.rules.passes is not None:
        raise KlondikeError(f"the {format} format cannot hold the passes that have been used; use board")
    if format in ("pysol", "digits") and not is_fresh(board):
        raise KlondikeError(f"the {format} format cannot hold a game in progress; use json, piles or board")
    if format == "json" and has_fresh_sizes(board) and not any(board.face_down):
        raise KlondikeError(
            "the json format cannot hold this position, which would read as a fresh deal; use piles or board"
        )
    return _WRITERS[format](board)


def _layout_in(text: str) -> Layout:
    if (start := find_json(text)) is not None:
        return solvitaire_json.read(parse_json(text, start))
    lines = lines_of(text)
    if not lines:
        raise UnreadableError("there is no deal in it: it is empty, or has only comments")
    return dataclasses.replace(_layout_in_lines(lines), rules=stated_rules(lines))


def _layout_in_lines(lines: list[Line]) -> Layout:
    labels = {split_label(line)[0] for line in lines}
    if "talon" in labels:
        return pysol.read(lines)
    if labels.intersection(piles.TABLEAUS + piles.FOUNDATIONS):
        return piles.read(lines)
    if labels.intersection([*COLUMNS, "foundations"]):
        return display.read(lines)
    if digits.deck_lines(lines):
        return digits.read(lines)
    raise UnreadableError(
        "this is not a deal in a known format: expected a 'Talon:' line (pysol), \"tableau piles\" (json), "
        "156 digits (digits), 'Tableau1:' lines (piles) or 't1:' lines (board)"
    )
