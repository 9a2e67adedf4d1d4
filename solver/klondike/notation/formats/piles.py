"""The format of sigoden/klondike: a labelled line for each pile that has cards."""

from collections.abc import Iterable

from klondike.board import Board
from klondike.cards import SUITS, Card
from klondike.errors import UnreadableError
from klondike.notation.formats.card_lines import entries_in, foundation_entries, labelled_lines
from klondike.notation.formats.layout import Entry, Layout
from klondike.notation.text_files import Line

TABLEAUS = [f"tableau{number}" for number in range(1, 8)]
FOUNDATIONS = [f"foundation{number}" for number in range(1, 5)]

_SYMBOLS = str.maketrans("CDHS", "♣♦♥♠")


def read(lines: list[Line]) -> Layout:
    layout = Layout()
    found = labelled_lines(lines, ["stock", "waste", *TABLEAUS, *FOUNDATIONS])
    for label, line in found.items():
        if label == "stock":
            layout.stock = entries_in(line)
        elif label == "waste":
            layout.waste = entries_in(line)
        elif label in TABLEAUS:
            layout.columns[TABLEAUS.index(label)] = _column_in(line)
            layout.marks_face_down |= "|" in line.text
        else:
            layout.foundations += foundation_entries(line)
    return layout


def write(board: Board) -> str:
    piles = {"Stock": _joined(board.stock), "Waste": _joined(board.waste)}
    for number, suit in enumerate(SUITS, 1):
        if height := board.foundations[suit]:
            piles[f"Foundation{number}"] = _joined([Card(height, suit)])
    for index, (column, hidden) in enumerate(zip(board.columns, board.face_down, strict=True)):
        if column:
            piles[f"Tableau{index + 1}"] = f"{_joined(column[:hidden])}|{_joined(column[hidden:])}"
    piles["DrawCount"] = str(board.rules.draw)
    return "\n".join(f"{label}: {cards}" for label, cards in piles.items() if cards)


def _column_in(line: Line) -> list[Entry]:
    hidden, _, shown = line.text.rpartition("|")
    if "|" in hidden:
        raise UnreadableError(f"line {line.number}: a column has one bar, before its face-up cards")
    face_down = [entry._replace(is_face_down=True) for entry in entries_in(Line(line.number, hidden))]
    return face_down + entries_in(Line(line.number, shown))


def _joined(cards: Iterable[Card]) -> str:
    return "".join(map(str, cards)).translate(_SYMBOLS)
