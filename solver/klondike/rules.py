"""The variants of the game, and their forms as text and as JSON."""

import dataclasses
import re
from typing import Any

from klondike.errors import KlondikeError, UnreadableError, require_whole_number
from klondike.quoting import quoted

MAX_DRAW = 7
MAX_PASSES = 7

# The fields of the first release. Stored data and text always give these, and others only when they are set.
_ALWAYS_STATED = ("draw", "passes", "worry_back")
_PHRASES: dict[str, tuple[str, object]] = {
    "unlimited passes": ("passes", None),
    "worry back allowed": ("worry_back", True),
    "worry back": ("worry_back", True),
    "no worry back": ("worry_back", False),
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Rules:
    """Which Klondike is played.

    ``draw`` cards are turned at a time. ``passes`` limits the times through the stock, the first
    included; ``None`` is no limit. ``worry_back`` lets a foundation card return to the tableau.

    >>> print(Rules(draw=1, passes=3))
    draw 1, 3 passes, worry back allowed
    >>> Rules.parse("Draw 1, 3 passes") == Rules.from_json({"draw": 1, "passes": 3})
    True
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

    @classmethod
    def parse(cls, text: str) -> "Rules":
        """Read rules as ``str`` writes them. A rule that is left out has its default."""
        return cls(**fields_in_text(text))

    @classmethod
    def from_json(cls, content: object) -> "Rules":
        """Read what ``to_json`` or ``to_stored_json`` wrote. A rule that is left out has its default."""
        return cls(**fields_in_json(content))

    def to_json(self) -> dict[str, Any]:
        """Every field, for output. It gains keys as the rules grow, so nothing may be identified by it."""
        return dataclasses.asdict(self)

    def to_stored_json(self) -> dict[str, Any]:
        """The form for files, identities and checksums, which a new field leaves as it was."""
        return {
            field.name: getattr(self, field.name)
            for field in dataclasses.fields(self)
            if field.name in _ALWAYS_STATED or getattr(self, field.name) != field.default
        }

    def phrase(self, name: str) -> str:
        """One field in words.

        >>> Rules(passes=1).phrase("passes")
        '1 pass'
        """
        value = getattr(self, name)
        if name == "draw":
            return f"draw {value}"
        if name == "passes" and value is not None:
            return "1 pass" if value == 1 else f"{value} passes"
        return next(phrase for phrase, meaning in _PHRASES.items() if meaning == (name, value))

    def __str__(self) -> str:
        return ", ".join(map(self.phrase, self.to_stored_json()))


def fields_in_text(text: str) -> dict[str, Any]:
    """The fields that a text such as ``"draw 1, 3 passes"`` states."""
    stated: dict[str, Any] = {}
    for part in re.split("[,;]", text.lower().rstrip(".")):
        if phrase := " ".join(part.replace("y-b", "y b").split()):
            name, value = _meaning_of(phrase)
            if stated.setdefault(name, value) != value:
                raise UnreadableError(f"{quoted(text)} gives {name} twice")
    return stated


def fields_in_json(content: object) -> dict[str, Any]:
    """The fields that a JSON object states. A number may be in quotes, as spreadsheets export it."""
    names = [field.name for field in dataclasses.fields(Rules)]
    if not isinstance(content, dict):
        raise UnreadableError(f'"rules" must be an object with {", ".join(names)}')
    stated: dict[str, Any] = {}
    for name, value in content.items():
        if name not in names:
            raise UnreadableError(f'"rules" has {quoted(str(name))}; the rules are {", ".join(names)}')
        if number := re.fullmatch(r"([0-9]{1,9})(?:\.0)?", str(value)):
            stated[name] = int(number[1])
        elif isinstance(value, bool | None):
            stated[name] = value
        else:
            raise UnreadableError(f"the rule {name} cannot be {quoted(str(value))}")
    return stated


def _meaning_of(phrase: str) -> tuple[str, object]:
    if draw := re.fullmatch("draw ([0-9]{1,9})", phrase):
        return "draw", int(draw[1])
    if passes := re.fullmatch("([0-9]{1,9}) pass(?:es)?", phrase):
        return "passes", int(passes[1])
    if phrase in _PHRASES:
        return _PHRASES[phrase]
    raise UnreadableError(f"{quoted(phrase)} is not a rule; write as in 'draw 1, 3 passes, no worry back'")
