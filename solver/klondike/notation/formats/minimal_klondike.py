"""MinimalKlondike's printed board: columns run down under the letters F to L, and + marks a face-up card.

Above them are the top cards of the waste (A) and the foundations (B to E). Below them is the stock, and
then the rest of the waste from its top, marked with +.
"""

import itertools
import re

from klondike.errors import UnreadableError
from klondike.model.cards import RANK_PATTERN, SUIT_SIGNS
from klondike.model.moves import COLUMNS
from klondike.notation.card_lines import check_pile_size, columns_of, entry_of, from_the_right, require_whole
from klondike.notation.found import Found, drawing_one
from klondike.notation.layout import FRESH_HEIGHTS, Layout, WrittenCard
from klondike.notation.text_files import Line, Lines

_TOP_LETTERS, _COLUMN_LETTERS = "A B C D E", "F G H I J K L"
_CELL = re.compile(r"(\+?)((?:10|[^\s+])[^\s+])")
_ROW = re.compile(rf"(?:(?:^| ?\+| )(?:{RANK_PATTERN}[CDHS{SUIT_SIGNS}]|\?\?))+", re.IGNORECASE)


def starts(lines: Lines) -> bool:
    return lines.text().upper() in (_TOP_LETTERS, _COLUMN_LETTERS)


def read(lines: Lines) -> Found:
    layout = Layout(marks_face_down=True)
    top_of_waste: list[WrittenCard] = []
    header = lines.take()
    if header.text.upper() == _TOP_LETTERS:
        for line in lines.take_while(_ROW.fullmatch):
            waste, *tops = _cells_under(header, line)
            top_of_waste += filter(None, [waste])
            layout.tops += filter(None, tops)
        if lines.text().upper() != _COLUMN_LETTERS:
            raise UnreadableError(
                f"line {lines.last_taken + 1}: the letters {_COLUMN_LETTERS} must come here"
            )
        header = lines.take()
    rows = lines.take_while(_ROW.fullmatch)
    depth = _depth_of_columns(header, rows)
    cells = [_cells(line) for line in rows[:depth]]
    is_fresh = [len(row) for row in cells] == FRESH_HEIGHTS[::-1] and not any(
        row[0].is_face_down for row in cells
    )
    aligned = from_the_right(cells) if is_fresh else [_cells_under(header, line) for line in rows[:depth]]
    layout.columns = columns_of(aligned, len(COLUMNS))
    rest = [entry for line in rows[depth:] for entry in _cells(line)][::-1]
    layout.stock = [entry for entry in rest if entry.is_face_down]
    layout.waste = [entry for entry in rest if not entry.is_face_down] + top_of_waste
    require_whole(layout, lines)
    return Found(layout, rules=drawing_one)


def _depth_of_columns(header: Line, rows: list[Line]) -> int:
    """How many rows are the columns': those before the blank line, or before the stock if that was lost."""
    numbers = [header.number, *(row.number for row in rows)]
    gaps = [later - earlier for earlier, later in itertools.pairwise(numbers)]
    spacing = min(gaps) if len(gaps) > 2 else 1  # pasted text is sometimes double-spaced
    if max(gaps, default=0) > spacing:
        return next(depth for depth, gap in enumerate(gaps) if gap > spacing)
    # Every column ends in a face-up card, so a row without one, after a row with nothing face down, is stock.
    for depth, (above, row) in enumerate(itertools.pairwise(rows), 1):
        if "+" not in row.text and not any(entry.is_face_down for entry in _cells(above)):
            return depth
    return len(rows)


def _cells(line: Line) -> list[WrittenCard]:
    check_pile_size(len(line.text) // len("+AH"), line.number)
    return [entry_of(name, line.number, is_face_down=not plus) for plus, name in _CELL.findall(line.text)]


def _cells_under(header: Line, line: Line) -> list[WrittenCard | None]:
    """The card under each letter of the header. A card's suit stands right below its letter."""
    places = [letter.end() for letter in re.finditer("[A-L]", header.raw.upper())][: len(header.text.split())]
    cells: list[WrittenCard | None] = [None] * len(places)
    for cell, entry in zip(_CELL.finditer(line.raw), _cells(line), strict=False):
        if cell.end() not in places:
            raise UnreadableError(
                f"line {line.number}: {entry} is not under one of the letters of line {header.number}; "
                "the printout needs its spaces as they were"
            )
        cells[places.index(cell.end())] = entry
    return cells
