"""The JSON of Solvitaire and lonelybot, in which a lower-case suit is a face-down card."""

import json
import re
from typing import Any

from klondike.board import Board
from klondike.cards import Card
from klondike.errors import UnreadableError
from klondike.notation.formats.card_lines import MASKS, check_pile_size, not_a_card
from klondike.notation.formats.layout import Entry, Layout
from klondike.notation.json_text import Located
from klondike.quoting import plain, quoted
from klondike.rules import Rules
from klondike.typed_moves import CARD_PATTERN

_CARD = re.compile(CARD_PATTERN, re.IGNORECASE | re.ASCII)


def read(document: Any) -> Layout:
    if not isinstance(document, dict):
        raise UnreadableError('a deal in JSON is an object with "tableau piles" and "stock", not a list')
    layout = Layout()
    seen = set()
    for key, value in document.items():
        name = re.sub(r"[\s_-]", "", key.lower())
        if name in seen:
            raise UnreadableError(f"line {key.line}: the JSON gives {quoted(key)} twice")
        seen.add(name)
        if name == "tableaupiles":
            layout.columns = [_pile(column, key) for column in _list(value, key)]
        elif name == "stock":
            layout.stock = _pile(value, key)
        elif name == "waste":
            layout.waste = _pile(value, key)
        elif name in ("foundations", "foundation"):
            for item in _list(value, key):
                layout.foundations += _pile(item if isinstance(item, list) else [item], key)
        elif name in ("draw", "drawcount"):
            layout.rules = Rules.from_json({"draw": value})
    if "tableaupiles" not in seen:
        raise UnreadableError('the JSON has no "tableau piles", so it is not a deal')
    return layout


def write(board: Board) -> str:
    columns = [
        [_spelled(card, place < hidden) for place, card in enumerate(column)]
        for column, hidden in zip(board.columns, board.face_down, strict=True)
    ]
    document = {"tableau piles": columns, "stock": [_spelled(card) for card in board.stock]}
    home = sorted(board.home_cards(), key=lambda card: card.suit)
    for name, cards in (("waste", board.waste), ("foundations", home)):
        if cards:
            document[name] = [_spelled(card) for card in cards]
    return json.dumps(document)


def _list(value: Any, key: Located) -> list[Any]:
    if not isinstance(value, list | None):
        raise UnreadableError(
            f"line {key.line}: {quoted(key)} needs a list where it has {quoted(str(value))}"
        )
    check_pile_size(len(value or []), key.line)
    return value or []


def _pile(value: Any, key: Located) -> list[Entry]:
    return [_entry(item, key) for item in _list(value, key)]


def _entry(item: Any, key: Located) -> Entry:
    if not isinstance(item, Located):
        raise not_a_card(json.dumps(item), key.line)
    text = plain(item).strip()
    if text in MASKS:
        return Entry(None, item.line, is_face_down=True)
    if not _CARD.fullmatch(text):
        raise not_a_card(item, item.line)
    return Entry(Card.parse(text), item.line, is_face_down=text[-1].islower())


def _spelled(card: Card, is_face_down: bool = False) -> str:
    rank = str(card)[0].replace("T", "10")
    return rank + (card.suit.lower() if is_face_down else card.suit)
