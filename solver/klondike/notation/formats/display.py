"""The ``board`` format: a deal for people to check, which also holds its rules and the passes used."""

from collections.abc import Iterable

from klondike.board import Board
from klondike.cards import Card
from klondike.errors import UnreadableError
from klondike.moves import COLUMNS
from klondike.notation.formats.card_lines import (
    bracketed,
    entries_in,
    foundation_entries,
    labelled_lines,
    whole_number_in,
)
from klondike.notation.formats.layout import Layout
from klondike.notation.text_files import Line
from klondike.quoting import printable

_DIRECTION = "drawn from the left"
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
    lines = [f"Deal: {printable(board.name)}", f"Rules: {board.rules}", ""]
    for name, column, hidden in zip(COLUMNS, board.columns, board.face_down, strict=True):
        cards = " ".join(card.center(4) for card in bracketed(column, hidden))
        lines.append(f"{name}: {cards or 'empty'}".rstrip())
    lines.append("")
    if tops := [Card(height, suit) for suit, height in board.foundations.items() if height]:
        lines.append(f"Foundations: {_spaced(tops)}")
    if board.waste:
        lines.append(f"Waste (top card last): {_spaced(board.waste)}")
    upcoming, size = board.stock[::-1], board.rules.draw
    draws = [upcoming[start : start + size] for start in range(0, len(upcoming), size)]
    gap = "  " if size > 1 else " "
    lines.append(f"Stock ({_DIRECTION}): {gap.join(map(_spaced, draws)) or 'empty'}")
    if draws:
        on_top = f", with {draws[0][-1]} on top" if len(draws[0]) > 1 else ""
        lines.append(f"Next draw: {_spaced(draws[0])}{on_top}")
    if board.recycles:
        lines.append(f"Recycles: {board.recycles}")
    return "\n".join(lines)


def _require_direction(line: Line) -> None:
    """Refuse a stock that does not say its direction: the piles format lists it the other way round."""
    if _DIRECTION not in line.text.lower():
        raise UnreadableError(
            f"line {line.number}: say which way the stock is drawn, as in 'Stock ({_DIRECTION}): AD 9S'"
        )


def _spaced(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))
