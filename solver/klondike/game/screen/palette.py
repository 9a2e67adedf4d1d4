"""The styles and characters that this terminal can show."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from rich.color import Color as RichColor
from rich.style import Style
from textual.color import Color

from klondike.game.screen.looks import Looks
from klondike.game.session import Tone
from klondike.model.cards import SUIT_SYMBOLS, Card

_HUES = {0: "red", 45: "yellow", 120: "green", 175: "cyan", 220: "blue", 290: "magenta", 360: "red"}
_BRIGHT = ("green", "yellow", "cyan", "white", "bright_white")
_HOLLOW_RED_SUITS = SUIT_SYMBOLS | {"D": "♢", "H": "♡"}
_ASCII_PATTERNS = str.maketrans("╳◆◇╱╲≈░▒·", "x#o/\\~:%.")


class Depth(Enum):
    NO_COLOUR = auto()
    SIXTEEN = auto()
    RICH = auto()  # 256 colours or more


class Light(Enum):
    """Why a card or a place stands out."""

    NONE = auto()
    HELD = auto()
    HINT = auto()
    STUCK = auto()


@dataclass(frozen=True)
class Terminal:
    depth: Depth = Depth.RICH
    ascii: bool = False


class Palette:
    def __init__(self, terminal: Terminal, looks: Looks) -> None:
        self.terminal = terminal
        back, table = looks.designs()
        self.back_pattern = self._pattern(back.pattern, "#")
        self.table_pattern = self._pattern(table.pattern, ".")
        # Without a colour of their own to set them off from the table, cards are drawn with outlines.
        self.outlined = terminal.depth is Depth.NO_COLOUR or table.colour.brightness > 0.8
        sixteen = terminal.depth is Depth.SIXTEEN
        felt, card_back = self._colour(table.colour), self._colour(back.colour)
        if card_back == felt:
            card_back = self._pick("#121212", "blue" if felt.name == "black" else "black")
        bright_table = felt.name in _BRIGHT if sixteen else table.colour.brightness > 0.6
        lettering = Color(0, 0, 0) if bright_table else Color(255, 255, 255)
        faint = lettering if sixteen else table.colour.blend(lettering, 0.55)
        back_ink = self._colour(back.ink, light=True)
        if sixteen and card_back.name in back_ink.name:  # two shades of one hue are often too alike
            back_ink = RichColor.parse("black" if card_back.name in _BRIGHT else "bright_white")

        self.table = Style(color=self._colour(table.ink), bgcolor=felt)
        self.label = Style(color=self._colour(lettering), bgcolor=felt, bold=not (sixteen and bright_table))
        self.faint = Style(color=self._colour(faint), bgcolor=felt)
        self.back = Style(color=back_ink, bgcolor=card_back)
        self.pointer = self.label if bright_table else self.label + self._style(("#ffd75f", "bright_yellow"))
        self._papers = {
            Light.NONE: self._style(on=("#ffffff", "bright_white")),
            Light.HELD: self._style(on=("#ffd75f", "bright_yellow")),
            Light.HINT: self._style(on=("#afffff", "bright_cyan")),
            Light.STUCK: self._style(on=("#ffd7ff", "bright_magenta")),
        }
        # No bold on cards: in 16 colours many terminals turn bold black into grey.
        weight = Style(bold=terminal.depth is Depth.RICH)
        red, black = ("#d70000", "red"), ("#121212", "black")
        inks = {"H": red, "D": red, "S": black, "C": black}
        if "four" in looks.faces:
            inks |= {"D": ("#005fd7", "blue"), "C": ("#008700", "green")}
        self._inks = {suit: self._style(ink) + weight for suit, ink in inks.items()}
        self.large_indices = "large" in looks.faces

        self.card_edge = self._style(("#808080", "black")) + Style(bold=False)

        self.bar = self._style(("#bcbcbc", "white"), on=("#1c1c1c", "black"))
        self.strong = self.bar + self._style(("#ffffff", "bright_white")) + Style(bold=True)
        self.key = self.strong + self._style(("#ffd75f", "bright_yellow"))
        self.tones = {
            Tone.PLAIN: self.strong + Style(bold=False),
            Tone.REFUSAL: self.strong + self._style(("#ff8787", "bright_red")),
            Tone.GOOD: self.strong + self._style(("#87ff87", "bright_green")),
        }

    def face(self, card: Card, light: Light) -> Style:
        return self._papers[light] + self._inks[card.suit]

    def lit(self, light: Light, otherwise: Style) -> Style:
        return otherwise if light is Light.NONE else self._papers[light] + self._inks["S"]

    def name_style(self, card: Card, light: Light) -> Style:
        """With no colour, a red card's name is in reverse video."""
        reverse = card.is_red and self.terminal.depth is Depth.NO_COLOUR
        return self.face(card, light) + Style(reverse=reverse)

    def suit(self, suit: str) -> str:
        if self.terminal.ascii:
            return suit
        return (_HOLLOW_RED_SUITS if self.terminal.depth is Depth.NO_COLOUR else SUIT_SYMBOLS)[suit]

    def name(self, card: Card) -> str:
        return str(card)[0].replace("T", "10") + self.suit(card.suit)

    def with_card_names(self, text: str) -> str:
        """The rules model says ``TH`` where the screen shows ``10♥``."""
        return re.sub(r"\b[2-9TJQKA][CDHS]\b", lambda name: self.name(Card.parse(name[0])), text)

    def glyph(self, fancy: str, plain: str) -> str:
        return plain if self.terminal.ascii else fancy

    def frame(self, light: Light = Light.NONE) -> str:
        """Four corners in reading order, then the horizontal and vertical edges."""
        if light is Light.HELD:
            return self.glyph("┏┓┗┛━┃", "####=#")
        if light is Light.HINT:
            return self.glyph("╔╗╚╝═║", "******")
        if light is Light.STUCK:
            return self.glyph("▛▜▙▟▒▒", "!!!!!!")
        return self.glyph("╭╮╰╯─│", "..''-|")

    def _pattern(self, pattern: str, stand_in: str) -> str:
        if not self.terminal.ascii:
            return pattern
        return "".join(c if c.isascii() else stand_in for c in pattern.translate(_ASCII_PATTERNS))

    def _style(self, ink: tuple[str, str] | None = None, *, on: tuple[str, str] | None = None) -> Style:
        return Style(color=self._pick(*ink) if ink else None, bgcolor=self._pick(*on) if on else None)

    def _pick(self, exact: str, of_sixteen: str) -> RichColor:
        choices = {Depth.RICH: exact, Depth.SIXTEEN: of_sixteen, Depth.NO_COLOUR: "default"}
        return RichColor.parse(choices[self.terminal.depth])

    def _colour(self, colour: Color, light: bool = False) -> RichColor:
        """Of sixteen colours, keep the hue: the nearest colour to a dark felt would be black."""
        hue, saturation, lightness = colour.hsl
        if saturation < 0.2 or not 0.08 < lightness < 0.95:
            name = ("black", "bright_black", "white", "bright_white")[min(3, int(lightness * 4))]
        else:
            name = "bright_" * light + _HUES[min(_HUES, key=lambda degrees: abs(degrees - 360 * hue))]
        return self._pick(colour.hex6, name)
