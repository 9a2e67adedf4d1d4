"""Cards as they are typed to the coach: in any case, with or without spaces between short names."""

import re

from klondike.model.board import Board
from klondike.model.cards import CARD_PATTERN, Card, with_short_names
from klondike.model.moves import COLUMNS

_CARD = re.compile(CARD_PATTERN, re.IGNORECASE | re.ASCII)


def cards_in(text: str) -> list[Card] | None:
    """The cards of a line, or ``None`` if it has anything else.

    >>> print(*cards_in("7h10S, kd"))
    7H TS KD
    """
    text = with_short_names(text)
    return None if _CARD.sub("", text).strip(" ,;") else [Card.parse(name) for name in _CARD.findall(text)]


def place_of(card: Card, board: Board) -> str:
    """Where a known card lies, for a message."""
    piles = {
        **dict(zip(COLUMNS, board.columns, strict=True)),
        "the waste": board.waste,
        "the stock": board.stock,
    }
    return next((f"in {name}" for name, pile in piles.items() if card in pile), "on its foundation")
