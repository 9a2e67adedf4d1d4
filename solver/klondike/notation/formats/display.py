"""The ``board`` format: a deal for people to check, which also holds its rules and the passes used."""

from klondike.board import Board
from klondike.board_display import STOCK_DIRECTION
from klondike.errors import UnreadableError
from klondike.moves import COLUMNS
from klondike.notation.formats.card_lines import (
    entries_in,
    foundation_entries,
    labelled_lines,
    whole_number_in,
)
from klondike.notation.formats.layout import Layout
from klondike.notation.text_files import Line

_LABELS = (*COLUMNS, "foundations", "waste", "stock", "recycles")


def read(lines: list[Line]) -> Layout:
    layout = Layout(marks_face_down=True)
    for label, line in labelled_lines(lines, _LABELS).items():
        if label in COLUMNS:
            layout.columns[COLUMNS.index(label)] = entries_in(line)
        elif label == "stock":
            layout.stock = entries_in(line)[::-1]
            if layout.stock:
                _require_direction(next(whole for whole in lines if whole.number == line.number))
        elif label == "waste":
            layout.waste = entries_in(line)
        elif label == "foundations":
            layout.foundations = foundation_entries(line)
        else:
            layout.recycles = whole_number_in(line, "the number of recycles")
    return layout


def write(board: Board) -> str:
    return str(board)


def _require_direction(line: Line) -> None:
    """Refuse a stock that does not say its direction: the piles format lists it the other way round."""
    if STOCK_DIRECTION not in line.text.lower():
        raise UnreadableError(
            f"line {line.number}: say which way the stock is drawn, as in 'Stock ({STOCK_DIRECTION}): AD 9S'"
        )
