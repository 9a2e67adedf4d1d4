"""Card backs and faces, tables, the speed of a playback, and the settings file that remembers them."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len
from textual.color import Color, ColorParseError

from klondike.errors import KlondikeError
from klondike.storage.documents import Document, checked
from klondike.storage.preferences import Preferences

VERSION = 1
_MAX_PATTERN = 16

# A design is a colour, then perhaps the pattern's colour, then perhaps the pattern, in which _ is a blank.
BACKS = {
    "blue": "#005faf #87afff ╳",
    "red": "#af0000 #ffafaf ◆◇",
    "plum": "#5f0087 #d7afff ╱╲",
    "teal": "#008787 #afffff ≈",
    "gold": "#af8700 #ffffaf ░▒",
    "night": "#00005f #ffd75f *_·_",
}
TABLES = {
    "green": "#005f00",
    "baize": "#005f00 #008700 ·___",
    "ocean": "#005f87 #0087af ~_______",
    "wine": "#5f0000 #870000 ◇_____",
    "slate": "#303030",
    "stars": "#121212 #585858 ·______*______",
}
FACES = ("classic", "four-colour", "large", "large-four")
SPEEDS = {"slow": 0.5, "normal": 1.0, "fast": 2.0, "fastest": 5.0}


class Design(NamedTuple):
    colour: Color
    ink: Color
    pattern: str

    @classmethod
    def parse(cls, text: str, presets: dict[str, str]) -> "Design":
        """Read the name of a preset, or ``COLOUR [INK [PATTERN]]``."""
        words = presets.get(text.strip().lower(), text).split(maxsplit=2)
        if not words:
            raise KlondikeError(f"name a colour, or one of {', '.join(presets)}")
        colour = _colour(words[0])
        ink = _colour(words[1]) if words[1:] else colour.blend(colour.get_contrast_text(1), 0.5)
        pattern = words[2].strip().replace("_", " ") if words[2:] else " "
        if len(pattern) > _MAX_PATTERN:
            raise KlondikeError(f"a pattern has at most {_MAX_PATTERN} characters")
        if not all(letter.isprintable() and cell_len(letter) == 1 for letter in pattern):
            raise KlondikeError("each character of a pattern must be one cell wide")
        return cls(colour, ink, pattern)


@dataclass(frozen=True)
class Looks:
    """The two designs as they were typed, and a name from each of ``FACES`` and ``SPEEDS``."""

    back: str = "blue"
    table: str = "green"
    faces: str = "classic"
    speed: str = "normal"

    def __post_init__(self) -> None:
        self.designs()
        for part, names in (("faces", FACES), ("speed", SPEEDS)):
            if (name := getattr(self, part).strip().lower().replace("color", "colour")) not in names:
                raise KlondikeError(f"the choices of {part} are {', '.join(names)}")
            object.__setattr__(self, part, name)

    def designs(self) -> tuple[Design, Design]:
        return Design.parse(self.back, BACKS), Design.parse(self.table, TABLES)


class Settings(Preferences[Looks]):
    def __init__(self, folder: Path, notify: Callable[[str], None]) -> None:
        parse = functools.partial(checked, shape=Looks)
        super().__init__(Document(folder / "settings.json", "settings", VERSION, parse), notify)

    def load(self) -> Looks:
        return self.stored() or Looks()


def _colour(name: str) -> Color:
    try:
        colour = Color.parse(name.lower())
    except (ColorParseError, ValueError):
        colour = None
    if colour is None or colour.a < 1 or colour.ansi is not None:
        raise KlondikeError(f"{name[:20]!r} is not a colour; try a name such as navy, or #rrggbb")
    return colour.clamped
