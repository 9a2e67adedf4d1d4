"""The cards that bounce off the foundations after a win."""

import random
from collections.abc import Iterator

from textual.geometry import Offset

from klondike.game.screen.layout import FOUNDATIONS, CardLayout
from klondike.model.cards import KING, Card

_GRAVITY = 0.35  # rows a frame, each frame
_BOUNCE = 0.75


def cascade(layout: CardLayout) -> Iterator[tuple[Offset, Card]]:
    """Where to stamp the kings, frame by frame."""
    floor = layout.floor - layout.card_size.height
    for suit in reversed(FOUNDATIONS):
        x, y = map(float, layout.places[suit].offset)
        across, down = -random.uniform(2.0, 4.0), -random.uniform(0.0, 0.8)
        while x > -layout.card_size.width:
            x, y, down = x + across, y + down, down + _GRAVITY
            if y > floor:
                y, down = floor, -down * _BOUNCE
            yield Offset(round(x), round(y)), Card(KING, suit)
