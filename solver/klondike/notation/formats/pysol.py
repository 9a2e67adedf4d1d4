"""The format of PySolFC and ``pysol_cards``: a ``Talon:`` line, then a line a column."""

from klondike.board import Board
from klondike.errors import UnreadableError
from klondike.moves import COLUMNS
from klondike.notation.formats.card_lines import bracketed, entries_in, split_label, starts_with_card
from klondike.notation.formats.layout import Layout
from klondike.notation.text_files import Line


def read(lines: list[Line]) -> Layout:
    start = next(index for index, line in enumerate(lines) if split_label(line)[0] == "talon")
    stock = split_label(lines[start])[1]
    end = start + 1 + len(COLUMNS)
    layout = Layout(
        stock=entries_in(stock)[::-1], columns=[entries_in(line) for line in lines[start + 1 : end]]
    )
    if len(layout.columns) < len(COLUMNS):
        raise UnreadableError(
            f"line {stock.number}: 7 lines of columns must follow the stock, not {len(layout.columns)}"
            f"; missing: {layout.missing_cards()}"
        )
    for line in lines[end:]:
        if starts_with_card(line.text) or split_label(line)[0] == "talon":
            raise UnreadableError(
                f"line {line.number}: more cards follow the 7 columns; "
                "the stock takes one line, and a file holds one deal"
            )
    return layout


def write(board: Board) -> str:
    stock = " ".join(map(str, reversed(board.stock)))
    columns = (" ".join(bracketed(*pile)) for pile in zip(board.columns, board.face_down, strict=True))
    return "\n".join([f"Talon: {stock}", *columns])
