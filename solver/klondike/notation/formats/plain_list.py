"""A plain list of 52 cards. Programs deal one in rows or in columns, so the user says which."""

import re

from klondike.errors import UnreadableError
from klondike.model.cards import DECK
from klondike.notation.card_lines import cards_of, check_pile_size, entry_of
from klondike.notation.found import Found
from klondike.notation.layout import FRESH_HEIGHTS, Dealing, Layout
from klondike.notation.text_files import Lines

_MAX_SLIPS = 12  # cards missing or doubled; a run of moves such as "7H 8S" has more
_OPENING = re.compile(r"[\[(]|(?:rank|value)\W+suit|suit\W+(?:rank|value)", re.IGNORECASE)
_LABEL = re.compile("^(?:deck|cards|deal) ?[:=]", re.IGNORECASE)


def starts(lines: Lines, layout: Dealing | None) -> bool:
    rows = _rows_ahead(lines)
    sizes = [len(row) for row in rows if row]
    # A line for each pile is a board, unless the lines are in the order of dealing.
    in_order = sizes[:7] == (FRESH_HEIGHTS[::-1] if layout == "rows" else FRESH_HEIGHTS)
    is_a_board = any(sizes[at : at + 3] in ([5, 6, 7], [3, 2, 1]) for at in range(len(sizes)))
    return bool(rows) and (not is_a_board or (in_order and layout is not None))


def read(lines: Lines, layout: Dealing | None) -> Found:
    return Found(take(lines, layout))


def take(lines: Lines, layout: Dealing | None) -> Layout:
    rows = [(row, lines.take().number) for row in _rows_ahead(lines)]
    while not _rows_ahead(lines) and (lines.text() in ("]", ")") or len(cards_of(lines.text())) == 1):
        rows.append((cards_of(lines.text()), lines.take().number))
    deck = [entry_of(name, number) for row, number in rows for name in row]
    check_pile_size(len(deck), rows[0][1])
    if layout is None:
        raise UnreadableError(
            f"line {rows[0][1]}: this is a plain list of {len(deck)} cards; say how it is dealt: "
            "--layout rows (across the columns) or --layout columns (a column at a time); in Python, layout="
        )
    return Layout.dealt(deck, layout)


def _rows_ahead(lines: Lines) -> list[list[str]]:
    """The cards of each coming line, up to a whole deck, if they are enough to be meant as one."""
    rows: list[list[str]] = [[]] if _OPENING.fullmatch(lines.text()) else []
    names: list[str] = []
    while len(names) < len(DECK):
        text = _LABEL.sub("", lines.text(len(rows)))
        # A spreadsheet may have the rank and the suit in two cells.
        if "<" in text or not (row := cards_of(text) or cards_of(re.sub('[",; ]+', "", text))):
            break
        rows.append(row)
        names += row
        seen = [name for name in names[: len(DECK)] if name[0] not in "?#🂠"]
        if len(seen) - len(set(seen)) > _MAX_SLIPS:
            return []
    return rows if len(names) >= len(DECK) - _MAX_SLIPS else []
