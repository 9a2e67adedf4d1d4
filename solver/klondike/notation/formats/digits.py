"""The format of Klondike-Solver and MinimalKlondike: three digits a card, in the order of dealing."""

import re

from klondike.board import TABLEAU_SIZE, Board
from klondike.cards import DECK, SUITS
from klondike.errors import UnreadableError
from klondike.notation.formats.layout import Entry, Layout
from klondike.notation.text_files import Line
from klondike.quoting import quoted

_LENGTH = 3 * len(DECK)
_MASK = "???"
_DIGITS = {card: f"{card.rank:02}{SUITS.index(card.suit) + 1}" for card in DECK}
_CARDS = {digits: card for card, digits in _DIGITS.items()}
_PLACES = [(row, column) for row in range(7) for column in range(row, 7)]
_MIN_DIGITS_PER_DECK = 30  # more digits than a title has


def deck_lines(lines: list[Line]) -> list[Line]:
    """The lines that hold a deck, without their separators; none if the text is not of this format."""
    found = []
    for number, text in lines:
        packed = re.sub(r"[\s,;\"']", "", text)
        if re.fullmatch("[0-9?]+", packed):
            found.append(Line(number, packed))
        elif sum(map(packed.count, "0123456789")) >= max(_MIN_DIGITS_PER_DECK, 0.7 * len(packed)):
            found.append(Line(number, packed.rpartition(":")[2]))
    if len(found) > 1 and len(found[0].text) < _MIN_DIGITS_PER_DECK and _length(found[1:]) == _LENGTH:
        del found[0]  # a title that is a number
    return found if _length(found) >= _MIN_DIGITS_PER_DECK else []


def read(lines: list[Line]) -> Layout:
    lines = deck_lines(lines)
    length = _length(lines)
    wrong_length = f"line {lines[0].number}: a deck has {_LENGTH} digits, three a card, and this has {length}"
    if length % 3 or length >= 2 * _LENGTH:
        raise UnreadableError(wrong_length)
    text = "".join(line.text for line in lines)
    line_numbers = [line.number for line in lines for _ in line.text]
    entries = [_entry(text[at : at + 3], line_numbers[at], at // 3 + 1) for at in range(0, length, 3)]
    layout = Layout(stock=entries[TABLEAU_SIZE:][::-1])
    for (row, column), entry in zip(_PLACES, entries, strict=False):
        layout.columns[column].append(entry._replace(is_face_down=row < column or entry.card is None))
    return layout


def write(board: Board) -> str:
    deck = [*(board.columns[column][row] for row, column in _PLACES), *reversed(board.stock)]
    return "".join(_DIGITS[card] for card in deck)


def _length(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _entry(digits: str, line: int, place: int) -> Entry:
    if digits != _MASK and digits not in _CARDS:
        raise UnreadableError(
            f"line {line}: card {place}, {quoted(digits)}, is not a card; "
            "write a rank from 01 to 13 and a suit from 1 to 4"
        )
    return Entry(_CARDS.get(digits), line)
