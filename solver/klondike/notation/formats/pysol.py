"""The format of PySolFC and ``pysol_cards``: a ``Talon:`` line, then a line a column.

Klondike-Solver adds the foundations and the waste for a game in progress. KSolve's ``naloT:`` lists each
column from its face-up card.
"""

import re

from klondike.errors import UnreadableError
from klondike.model.board import STOCK_SIZE, Board
from klondike.model.moves import COLUMNS
from klondike.notation.card_lines import (
    cards_of,
    entries_in,
    label_pattern,
    lists_top_first,
    split_label,
    tops_in,
)
from klondike.notation.found import Found, drawing_one
from klondike.notation.layout import Layout, require_fresh
from klondike.notation.text_files import Line, Lines

_LABEL = label_pattern("foundations|talon|nalot|nolat")  # KSolve's manual and its sample differ on the last
_WASTE_AND_STOCK = re.compile("([^=]*)==>([^=]*)<==")


def starts(lines: Lines) -> bool:
    for ahead in range(2):
        labelled = (line := lines.peek(ahead)) and split_label(line, _LABEL)
        if not labelled or labelled.label != "foundations":
            return bool(labelled)
    return False


def read(lines: Lines) -> Found:
    layout = Layout(columns=[])
    notes: list[Line] = []
    stock = split_label(lines.take(), _LABEL)
    assert stock
    if has_foundations := stock.label == "foundations":
        layout.tops = tops_in(stock.cards)
        stock = split_label(lines.take(), _LABEL)
        assert stock
    number = stock.cards.number
    parts = _WASTE_AND_STOCK.fullmatch(stock.cards.text)
    waste_text, stock_text = parts.groups() if parts else ("", stock.cards.text)
    step = 1 if lists_top_first(stock, notes, is_stock=True) is False else -1
    layout.waste = entries_in(Line(number, waste_text))[::step]
    layout.stock = entries_in(Line(number, stock_text))[::step]
    while len(layout.columns) < len(COLUMNS) and lines.peek() and not starts(lines):
        column = entries_in(lines.take())
        layout.columns.append(column if stock.label == "talon" else column[::-1])
    if len(layout.columns) < len(COLUMNS):
        raise UnreadableError(
            f"line {number}: 7 lines of columns must follow the stock, not {len(layout.columns)}"
            f"; missing: {layout.missing_cards()}"
        )
    if cards_of(lines.text()):
        raise UnreadableError(
            f"line {lines.take().number}: more cards follow the 7 columns; the stock takes one line"
        )
    if has_foundations and not parts and 0 < len(layout.stock) < STOCK_SIZE:
        raise UnreadableError(
            f"line {number}: these cards could be the stock, or the waste and then the stock; "
            "put the stock between ==> and <=="
        )
    if stock.label == "talon" and not parts:  # we write this too, so it stays at our rules
        return Found(layout, notes, draws_one="PySolFC, Klondike-Solver and KSolve")
    return Found(layout, notes, drawing_one)


def write(board: Board) -> str:
    require_fresh(board, "pysol")
    columns = (
        " ".join([*(f"<{card}>" for card in column[:-1]), str(column[-1])]) for column in board.columns
    )
    return "\n".join([f"Talon: {' '.join(map(str, reversed(board.stock)))}", *columns])
