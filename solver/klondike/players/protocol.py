"""What a player is, and the checks of what one is given."""

from collections.abc import Callable

import numpy as np

from klondike.errors import KlondikeError
from klondike.model.moves import Move
from klondike.model.view import View

# A player is handed a view, and returns a legal move or its text. ``None`` resigns.
AnyPlayer = Callable[[View], Move | str | None]


class PlayerError(KlondikeError):
    """A player raised an exception, or made an illegal move."""


def require_flag(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        raise KlondikeError(f"{name} must be True or False, not {value!r:.40}")


def require_stop(stop: object) -> None:
    if stop is not None and not callable(stop):
        raise KlondikeError(f"stop must be a function, not {type(stop).__name__}")
