"""Keeps cards out of what ``solve --quiet`` says."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from klondike.errors import KlondikeError
from klondike.model.cards import CARD_PATTERN, RANKS, SUITS, with_short_names

_QUOTED = r"(?<!\w)'[^']*'(?!\w)"
_NAME = rf"\b[{RANKS}][{SUITS}]\b"  # as our own messages write a card
_TYPED_CARDS = rf"(?i)(?<![a-z]){CARD_PATTERN}(?![a-z])|[0-9]{{3}}"  # in any notation, digits included
_ABOUT_THE_MOVES = ("moves", "length", "lower_bound", "shortest", "never_moved")


def without_moves(result: dict[str, Any]) -> dict[str, Any]:
    """The JSON of a result that has no reason."""
    return {key: value for key, value in result.items() if key not in _ABOUT_THE_MOVES}


def without_cards(message: str) -> str:
    """
    >>> without_cards("line 3, '7h t3', is illegal: it turns up 8C, as 'notes.txt' says")
    "line 3, '...', is illegal: it turns up a card, as 'notes.txt' says"
    """

    def hide(quoted: re.Match[str]) -> str:
        return "'...'" if re.search(_TYPED_CARDS, with_short_names(quoted[0])) else quoted[0]

    return re.sub(_NAME, "a card", re.sub(_QUOTED, hide, message))


@contextmanager
def hiding_cards() -> Iterator[None]:
    """Take the cards out of every notice and refusal."""

    def hide(record: logging.LogRecord) -> bool:
        record.msg, record.args = without_cards(record.getMessage()), None
        return True

    notices = logging.getLogger("klondike")
    notices.addFilter(hide)
    try:
        yield
    except KlondikeError as error:
        if (message := without_cards(str(error))) == str(error):
            raise
        raise KlondikeError(f"{message} (without --quiet, the cards are named)") from None
    finally:
        notices.removeFilter(hide)
