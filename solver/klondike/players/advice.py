"""One choice in the expert's advice."""

from typing import NamedTuple

from klondike.moves import Move


class Advice(NamedTuple):
    """Moves up to the next card turned up, or to the win, and the estimated chance of winning after them."""

    moves: list[Move]
    chance: float
