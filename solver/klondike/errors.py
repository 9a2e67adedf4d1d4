"""The errors that bad input raises. Each message is one line, fit to show to a user."""

from numbers import Integral


class KlondikeError(ValueError):
    """Input that this package cannot accept."""


class UnreadableError(KlondikeError):
    """Text that is not a card, a move or a deal."""


class InvalidPositionError(KlondikeError):
    """Cards laid out as no game of Klondike could have them."""


class IllegalMoveError(KlondikeError):
    """A move that the rules do not allow in this position."""


class LimitError(KlondikeError):
    """A limit ended a search for an answer that has no way to say "unknown"."""

    def __init__(self, limit: str) -> None:
        super().__init__(limit)  # an exception is pickled as its arguments
        self.limit = limit

    def __str__(self) -> str:
        return f"the search was stopped by a limit ({self.limit}) before it had an answer"


def require_whole_number(name: str, value: object, lowest: int, highest: int | None = None) -> int:
    """Refuse anything but an integer from ``lowest`` to ``highest``, and return it as a plain ``int``.

    Use what it returns: numpy's integers are accepted, and they overflow and are not JSON.
    """
    if type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool)):
        value = int(value)
        if lowest <= value and (highest is None or value <= highest):
            return value
    span = f"of at least {lowest}" if highest is None else f"from {lowest} to {highest}"
    raise KlondikeError(f"{name} must be a whole number {span}, not {value!r}")
