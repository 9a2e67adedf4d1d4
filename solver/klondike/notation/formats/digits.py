"""The format of Klondike-Solver and MinimalKlondike: three digits a card, in the order of dealing."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.errors import UnreadableError
from klondike.model.board import Board
from klondike.model.cards import DECK, SUITS
from klondike.notation.found import Found
from klondike.notation.json_text import RESULT_KEYS, Located, other_keys
from klondike.notation.layout import PLACES, Layout, WrittenCard, require_fresh
from klondike.notation.text_files import Line, Lines
from klondike.text import quoted

LENGTH = 3 * len(DECK)
ALWAYS_IN_ROWS = "a deck of digits is always dealt in rows; leave out the layout"

_MASK = "???"
_DIGITS = {card: f"{card.rank:02}{SUITS.index(card.suit) + 1}" for card in DECK}
_NAMES = {digits: str(card) for card, digits in _DIGITS.items()}
_MIN_NUMBERS_PER_DECK = 26  # a line of so many is meant as cards
_MAX_DIGITS_PER_NUMBER = 20  # a line of more is a damaged deck, and not a deal number as a title
_MAX_SLIPS = 3
_WHOLE_DECK = re.compile(f"(?<![0-9?])[0-9?]{{{LENGTH}}}(?![0-9?])")
_MINIMAL_KLONDIKE_BOARD = "A B C D E"
_NOT_A_CODE = len(DECK)
_CODES = np.full(1000, _NOT_A_CODE, np.uint8)  # by a card's three digits
_CODES[[int(_DIGITS[card]) for card in DECK]] = range(len(DECK))


def starts(lines: Lines) -> bool:
    text = lines.text()
    if _WHOLE_DECK.search(text):
        # Above MinimalKlondike's board, the deck only names the deal.
        return not (text.startswith("Deal:") and lines.text(1) == _MINIMAL_KLONDIKE_BOARD)
    is_damaged = len(_damaged_deck_in(text)) > _MAX_DIGITS_PER_NUMBER
    return is_damaged or len(_numbers_in(text)) >= _MIN_NUMBERS_PER_DECK or bool(_parts_of_a_deck(lines))


def read(lines: Lines) -> Found:
    if deck := _WHOLE_DECK.search(lines.text()):
        line = lines.take()
        around = (line.text[: deck.start()], line.text[deck.end() :])
        notes = [Line(line.number, text) for part in around if (text := part.strip(' ,;:="'))]
        if any(re.search(f"[0-9]{{{LENGTH // 2}}}", note.text) for note in notes):
            raise UnreadableError(f"line {line.number}: there are several decks here; give each its own line")
        unlabelled = [note for note in notes if note.text.lower() not in ("deal", "deck")]
        return _found([Line(line.number, deck[0])], unlabelled)
    if parts := _parts_of_a_deck(lines):
        return _found([Line(lines.take().number, part) for part in parts], [])
    line = lines.take()
    if len(numbers := _numbers_in(line.text)) > 1:
        raise UnreadableError(
            f"line {line.number}: these are {len(numbers)} separate numbers, which programs turn into cards "
            "in different ways; list the cards by name, as in '8D QH 8S', and give --layout, or write three "
            "digits a card, a rank from 01 to 13 and a suit from 1 to 4, as in 082123084"
        )
    return _found([Line(line.number, _damaged_deck_in(line.text))], [])


def read_json(document: dict[Located, Any]) -> Found | None:
    """An object with a ``deck``, as ``klondike generate`` writes, whose ``moves`` are its solution."""
    deck = document.get(Located("deck"))
    if not isinstance(deck, Located):
        return None
    notes = other_keys(document, RESULT_KEYS if "difficulty" in document else {"deck"})
    return _found([Line(deck.line, "".join(deck.split()))], notes)


def write(board: Board) -> str:
    require_fresh(board, "digits")
    deck = [*(board.columns[column][row] for row, column in PLACES["rows"]), *reversed(board.stock)]
    return "".join(_DIGITS[card] for card in deck)


def decks_of(texts: list[str]) -> NDArray[np.uint8] | None:
    """A row of card codes for each text, if all are whole decks."""
    if texts and not is_bare_deck(texts[0]):  # the lines of a series are of one kind
        return None
    digits = np.frombuffer("".join(texts).encode(), np.uint8).reshape(-1, len(DECK), 3)
    hundreds, tens, ones = (digits[:, :, place].astype(np.int16) - ord("0") for place in range(3))
    codes = _CODES[100 * hundreds + 10 * tens + ones]
    card_sets = np.bitwise_or.reduce(1 << codes.astype(np.int64), axis=1)
    return codes if (card_sets == 2 ** len(DECK) - 1).all() else None


def layout_of(lines: list[Line]) -> Layout:
    """The deal of one deck, whose digits these lines hold."""
    text = "".join(line.text for line in lines)
    if len(text) % 3 or len(text) >= 2 * LENGTH or not text:
        lost_its_zero = len(text) == LENGTH - 1 and set(re.findall("...", f"0{text}")) == _NAMES.keys()
        raise UnreadableError(
            f"line {lines[0].number}: a deck has {LENGTH} digits, three a card, and this has {len(text)}"
            + "; it has lost its leading zero, as a number does in a spreadsheet" * lost_its_zero
        )
    line_numbers = [line.number for line in lines for _ in line.text]
    entries = [_entry(text[at : at + 3], line_numbers[at], at // 3 + 1) for at in range(0, len(text), 3)]
    return Layout.dealt(entries, "rows")


def is_bare_deck(text: str) -> bool:
    return len(text) == LENGTH and text.isascii() and text.encode().isdigit()  # bytes are much quicker


def _found(lines: list[Line], notes: list[Line]) -> Found:
    return Found(
        layout_of(lines), notes, draws_one="Klondike-Solver, KSolve and MinimalKlondike", is_digits=True
    )


def _numbers_in(text: str) -> list[str]:
    """The numbers of a line that has nothing else, but for a label."""
    numbers = re.findall(r"[^][\s,;\"']+", text.rpartition(":")[2])
    return numbers if re.fullmatch("[0-9?]+", "".join(numbers)) else []


def _damaged_deck_in(text: str) -> str:
    """The longest word of a line, if that is nearly all digits."""
    word = max(re.split(r"[\s,;:\"']", text), key=len)
    is_nearly_digits = sum(map(word.count, "0123456789?")) >= max(0.9 * len(word), LENGTH / 2)
    return word if is_nearly_digits or (word == text and word.isdecimal()) else ""


def _parts_of_a_deck(lines: Lines) -> list[str]:
    """The digits of each coming line, if together they spell one deck, but for a few slips.

    Other numbers are never joined: they may be deals, or ranks and suits in some program's order.
    """
    parts: list[str] = []
    cards: list[str] = []
    while len(cards) < len(DECK) and (numbers := _numbers_in(lines.text(len(parts)))):
        digits = "".join(parts + numbers)
        if len(digits) > LENGTH + 3 or any(len(number) < 3 for number in numbers[1:-1]):
            break
        parts.append("".join(numbers))
        cards = re.findall("...", digits)
        if len(cards) - cards.count(_MASK) - len(_NAMES.keys() & cards) > _MAX_SLIPS:
            return []
    return parts if len(cards) >= len(DECK) - _MAX_SLIPS else []


def _entry(digits: str, line: int, place: int) -> WrittenCard:
    if digits != _MASK and digits not in _NAMES:
        raise UnreadableError(
            f"line {line}: card {place}, {quoted(digits)}, is not a card; "
            "write a rank from 01 to 13 and a suit from 1 to 4"
        )
    return WrittenCard(_NAMES.get(digits), line)
