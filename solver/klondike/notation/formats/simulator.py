"""Klondike3-Simulator's printed board: a line a pile, top card last, with dots around a face-down card."""

import re

from klondike.errors import UnreadableError
from klondike.model.moves import COLUMNS
from klondike.notation.card_lines import check_pile_size, entry_of, require_whole
from klondike.notation.found import Found
from klondike.notation.layout import Layout, WrittenCard
from klondike.notation.text_files import Line, Lines

_HEADING = re.compile("={2,} ?(goal|board|stack) ?={2,}", re.IGNORECASE)
_DOTS = "•·*.\ufffd"  # as a terminal with another encoding shows them, too


def starts(lines: Lines) -> bool:
    rows_follow = any(lines.text(ahead).startswith("|") for ahead in range(1, 4))
    return bool(_HEADING.fullmatch(lines.text())) and rows_follow


def read(lines: Lines) -> Found:
    layout = Layout(marks_face_down=True)
    seen = set()
    while (heading := _HEADING.fullmatch(lines.text())) and (section := heading[1].lower()) not in seen:
        seen.add(section)
        start = lines.take().number
        rows = lines.take_while(lambda text: text.startswith("|"))
        following = lines.peek()
        if section == "board":
            layout.columns = _columns(rows, start, following.number if following else None)
        for entries in map(_entries, rows if section != "board" else []):
            if section == "goal":
                layout.foundations += entries
            else:
                layout.stock += [entry for entry in entries if entry.is_face_down]
                layout.waste += [entry for entry in entries if not entry.is_face_down]
        lines.take_while(lambda text: not text.strip("="))
    require_whole(layout, lines)
    return Found(layout)


def _columns(rows: list[Line], start: int, end: int | None) -> list[list[WrittenCard]]:
    """An empty column is a blank line, so rows are placed by their line numbers."""
    if len(rows) >= len(COLUMNS):
        return [_entries(row) for row in rows]
    if end != start + len(COLUMNS) + 1:
        raise UnreadableError(
            f"line {start}: 7 lines must follow, one a column, with a blank line for an empty column"
        )
    by_number = {row.number: _entries(row) for row in rows}
    return [by_number.get(number, []) for number in range(start + 1, end)]


def _entries(line: Line) -> list[WrittenCard]:
    cells = [cell.strip() for cell in line.text.split("|") if cell.strip()]
    check_pile_size(len(cells), line.number)
    return [entry_of(cell.strip(_DOTS + " "), line.number, is_face_down=cell[0] in _DOTS) for cell in cells]
