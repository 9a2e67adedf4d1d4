"""Solvitaire's printed board: piles run down under headings, with tabs between, and top cards last."""

import re

from klondike.errors import UnreadableError
from klondike.model.moves import COLUMNS
from klondike.notation.card_lines import (
    check_pile_size,
    columns_of,
    entry_of,
    from_the_right,
    has_only_cards,
    require_whole,
)
from klondike.notation.found import Found
from klondike.notation.layout import FRESH_HEIGHTS, Layout, WrittenCard
from klondike.notation.text_files import Line, Lines, line_error, without_comment

_HEADING = re.compile(r"-{2,} ?(foundations|tableau piles|stock \| waste) ?-{2,}", re.IGNORECASE)
_EMPTY = "[]"


def starts(lines: Lines) -> bool:
    return bool(_HEADING.fullmatch(lines.text()))


def read(lines: Lines) -> Found:
    sections: dict[str, list[Line]] = {}
    while (heading := _HEADING.fullmatch(lines.text())) and heading[1].lower() not in sections:
        lines.take()
        sections[heading[1].lower()] = lines.take_while(_is_row)
    if "stock | waste" not in sections and (line := lines.peek()):
        raise line_error(line, "is not a row of cards, nor the next heading")
    layout = Layout(may_be_mirrored=True)
    layout.tops = [entry for row in _rows(sections.get("foundations", [])) for entry in row if entry]
    layout.stock, layout.waste = columns_of(_rows(sections.get("stock | waste", [])), 2)
    layout.columns = columns_of(_tableau_rows(sections.get("tableau piles", [])), len(COLUMNS))
    require_whole(layout, lines)
    return Found(layout)


def _is_row(text: str) -> bool:
    return not text.startswith("--") and has_only_cards(text.replace(_EMPTY, " "))


def _tableau_rows(lines: list[Line]) -> list[list[WrittenCard | None]]:
    """The rows of the columns. A fresh deal's are put back in line if they lost their first tabs."""
    rows = _rows(lines)
    is_flush_left = [len(row) for row in rows] == FRESH_HEIGHTS[::-1] and all(map(all, rows))
    if not is_flush_left:
        return rows
    if not any(entry and entry.is_face_down for row in rows for entry in row):
        raise UnreadableError(
            f"line {lines[1].number}: the longest column could be on the left, or the rows could have lost "
            "their first tabs; put those back, or write the suits of face-down cards in lower case"
        )
    return rows if rows[0][0] and rows[0][0].is_face_down else from_the_right(rows)


def _rows(lines: list[Line]) -> list[list[WrittenCard | None]]:
    """The cells of each line. Tabs may have become spaces, so a card goes by the nearest in the first row."""
    for line in lines:
        check_pile_size(len(line.text.split()), line.number)
    words = [list(re.finditer(r"\S+", without_comment(line.raw).expandtabs())) for line in lines]
    rows = []
    for line, row in zip(lines, words, strict=True):
        cells: dict[int, WrittenCard] = {}
        for word in row:
            pile = min(range(len(words[0])), key=lambda index: abs(words[0][index].start() - word.start()))
            if pile in cells:
                raise UnreadableError(
                    f"line {line.number}: the cards are not in line with the piles above them"
                )
            if word[0] != _EMPTY:
                cells[pile] = entry_of(word[0], line.number, is_face_down=word[0][-1].islower())
        rows.append([cells.get(pile) for pile in range(max(cells, default=-1) + 1)])
    return rows
