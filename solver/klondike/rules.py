"""The variants of the game."""

from dataclasses import asdict, dataclass
from typing import Any

from klondike.errors import KlondikeError, require_whole_number

MAX_DRAW = 7
MAX_PASSES = 7


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Which Klondike is played.

    ``draw`` cards are turned at a time. ``passes`` limits the times through the stock, the first
    included; ``None`` is no limit. ``worry_back`` lets a foundation card return to the tableau.

    >>> print(Rules(draw=1, passes=3))
    draw 1, 3 passes, worry back allowed
    """

    draw: int = 3
    passes: int | None = None
    worry_back: bool = True

    def __post_init__(self) -> None:
        require_whole_number("draw", self.draw, 1, MAX_DRAW)
        if self.passes is not None:
            require_whole_number("passes", self.passes, 1, MAX_PASSES)
        if not isinstance(self.worry_back, bool):
            raise KlondikeError(f"worry_back must be true or false, not {self.worry_back!r}")

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        passes = {None: "unlimited passes", 1: "1 pass"}.get(self.passes, f"{self.passes} passes")
        worry_back = "worry back allowed" if self.worry_back else "no worry back"
        return f"draw {self.draw}, {passes}, {worry_back}"
