"""The errors that bad input raises. Each message is one line, fit to show to a user."""

import math
from typing import cast


class KlondikeError(ValueError):
    """Input that this package cannot accept."""


class UnreadableError(KlondikeError):
    """Text that is not a card, a move or a deal."""


class InvalidPositionError(KlondikeError):
    """Cards laid out as no game of Klondike could have them."""


class IllegalMoveError(KlondikeError):
    """A move that the rules do not allow in this position."""


def require_whole_number(name: str, value: object, lowest: int, highest: int | None = None) -> None:
    """Refuse anything but an integer from ``lowest`` to ``highest``."""
    is_whole = isinstance(value, int) and not isinstance(value, bool)
    if is_whole and lowest <= cast(int, value) <= (math.inf if highest is None else highest):
        return
    span = f"of at least {lowest}" if highest is None else f"from {lowest} to {highest}"
    raise KlondikeError(f"{name} must be a whole number {span}, not {value!r}")
