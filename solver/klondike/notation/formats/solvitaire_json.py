"""The JSON of Solvitaire and lonelybot, in which a lower-case suit is a face-down card."""

import json
import re
from typing import Any

from klondike.errors import KlondikeError, UnreadableError
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.notation.alphabets import not_a_card
from klondike.notation.card_lines import check_pile_size, entry_of
from klondike.notation.found import Found
from klondike.notation.json_text import Located, key_name, other_keys, rules_as_lines
from klondike.notation.layout import Layout, WrittenCard, has_fresh_sizes
from klondike.notation.text_files import Line
from klondike.text import plain, quoted

_RANK_LETTERS = {"1": "A", "11": "J", "12": "Q", "13": "K"}  # Solvitaire takes either


def read_json(document: dict[Located, Any]) -> Found | None:
    if "tableaupiles" not in map(key_name, document):
        return None
    layout = Layout(may_be_mirrored=True)
    notes: list[Line] = []
    seen = set()
    for key, value in document.items():
        name = key_name(key)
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
            notes += rules_as_lines(key, {"draw": value})
        else:
            notes += other_keys({key: value}, ())
    return Found(layout, notes)


def write(board: Board) -> str:
    if has_fresh_sizes(board) and not any(board.face_down):
        raise KlondikeError(
            "the json format cannot hold this position, which would read as a fresh deal; use piles or board"
        )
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


def _pile(value: Any, key: Located) -> list[WrittenCard]:
    return [_entry(item, key) for item in _list(value, key)]


def _entry(item: Any, key: Located) -> WrittenCard:
    if not isinstance(item, Located):
        raise not_a_card(json.dumps(item), key.line)
    text = re.sub("^1[123]?(?=[CDHScdhs]$)", lambda rank: _RANK_LETTERS[rank[0]], plain(item).strip())
    return entry_of(
        text, item.line, is_face_down=bool(re.fullmatch("(?:10|.)[a-z]{1,2}|[cdhs](?:10|.)", text))
    )


def _spelled(card: Card, is_face_down: bool = False) -> str:
    rank = str(card)[0].replace("T", "10")
    return rank + (card.suit.lower() if is_face_down else card.suit)
