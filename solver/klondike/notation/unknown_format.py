"""When no format fits: what was seen, and the nearest thing that is read."""

import json
import re
from collections.abc import Sequence
from typing import Any

from klondike.errors import UnreadableError
from klondike.model.cards import CARD_PATTERN, DECK, with_short_names
from klondike.notation.layout import FRESH_HEIGHTS
from klondike.notation.text_files import Line
from klondike.text import quoted

_CARD = re.compile(rf"(?<![A-Z0-9])(?:{CARD_PATTERN})++(?![A-Z0-9])|\?\??|##|🂠", re.IGNORECASE)
_BOARD = (
    "label a line for each pile, deepest card first, as in 't1: 8D', 't2: <QH> 3D' or 't2: ?? 3D', "
    "and say which way the stock runs, as in 'Stock (drawn from the left): AD 9S 2C'"
)
_JSON = (
    '{"tableau piles": [["8D"], ["Qh", "3D"], ...], "stock": ["3S", ..., "AD"]}, with the deepest card of '
    "a column first, a lower-case suit for a face-down card, and the stock drawn from its end"
)
_LIST = "list the 52 cards alone, as in '8D QH 8S', and give --layout rows or --layout columns"
_NUMBERS = "a number such as pysol:24, or a table with deals under the heading 'deal' or 'deck'"
_MIN_CARDS_IN_A_STOCK = 8  # more than a fresh column has


def refusal(lines: Sequence[Line]) -> UnreadableError:
    """The error for a text in which no format starts."""
    if not lines:
        return UnreadableError("there is no deal in it: it is empty, or has only comments")
    rows = [(line, size) for line in lines if (size := _count_cards(line.text))]
    sizes = [size for _, size in rows]
    cards, numbers = sum(sizes), sum(len(re.findall("[0-9]+", line.text)) for line in lines)
    stock = next((line for line, size in rows if size >= _MIN_CARDS_IN_A_STOCK), None)
    runs = [sizes[start : start + 7] for start in range(len(sizes))]
    advice = _BOARD
    if FRESH_HEIGHTS in runs or FRESH_HEIGHTS[::-1] in runs:
        start = runs.index(FRESH_HEIGHTS if FRESH_HEIGHTS in runs else FRESH_HEIGHTS[::-1])
        shape = "without labels that are read" if sizes[start] == 1 else "that may run down the page"
        seen = f"seven columns {shape} (lines {rows[start][0].number} to {rows[start + 6][0].number})"
        seen += f", and a stock (line {stock.number})" if stock else ""
        if stock and stock.text.lower().startswith("waste"):
            advice += (
                "; a 'waste' that has the undrawn cards too, as OpenSpiel's does, may be in another order"
            )
    elif abs(cards - len(DECK)) <= 2 and len(set(sizes)) <= 3:
        seen, advice = f"a list of {cards} cards{_other_text(lines[lines.index(rows[0][0]) :])}", _LIST
    elif cards >= _MIN_CARDS_IN_A_STOCK:
        seen = f"{cards} cards from line {rows[0][0].number} on, but no labelled column"
    elif numbers >= len(DECK):
        seen, advice = f"{numbers} numbers, which programs turn into cards in different ways", _LIST
    elif numbers > 1 and not any(re.search("[a-zA-Z]", line.text) for line in lines):
        seen, advice = f"{numbers} numbers", f"if they are deals, give each its own line, or give {_NUMBERS}"
    else:
        seen, advice = "no board, deck or deal's number", f"give {_NUMBERS}, or {_BOARD}"
    return UnreadableError(f"this is not a deal in a known format: it has {seen}; {advice}")


def json_refusal(document: Any, line: int) -> UnreadableError:
    """The error for JSON that no format claims."""
    text = json.dumps(document, ensure_ascii=False)
    cards = _count_cards(text)
    seen, advice = f"{cards or 'no'} cards by name", f"write {_JSON}"
    if _has_seven_columns(document):
        seen = "seven columns under another name, and programs differ on which way their stock is drawn"
    elif cards == len(DECK):
        seen, advice = "a whole deck", f"{_LIST}, or {advice}"
    elif re.search("[0-9]{156}", text):
        seen, advice = "a deck of digits", 'give each deck its own line, or write {"deck": "082123..."}'
    return UnreadableError(f'line {line}: the JSON has no "tableau piles": it has {seen}; {advice}')


def _other_text(lines: Sequence[Line]) -> str:
    for line in lines:
        if word := re.search(r"\w+|<", _CARD.sub(" ", with_short_names(line.text))):
            return f", with {quoted(word[0])} on line {line.number}"
    return ""


def _count_cards(text: str) -> int:
    words = _CARD.findall(with_short_names(text))
    return sum(len(re.findall(CARD_PATTERN, word, re.IGNORECASE)) or 1 for word in words)


def _has_seven_columns(value: Any) -> bool:
    items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    is_tableau = len(items) == len(FRESH_HEIGHTS) and all(isinstance(item, list) for item in items)
    return is_tableau or any(map(_has_seven_columns, items))
