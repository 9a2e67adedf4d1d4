"""Deals by name: a number, a numbering and a number, or a link to Green Felt. Nothing is fetched."""

import itertools
import re
from decimal import Decimal
from typing import Any, NamedTuple

from klondike.deals.numberings import DEFAULT_NUMBERING, NUMBERINGS, numbering_named
from klondike.errors import KlondikeError, UnreadableError
from klondike.model.board import Board
from klondike.notation.text_files import Line, Lines, prefixing_errors
from klondike.text import quoted

_NUMBERED = re.compile(r"(?:([a-z][a-z-]*) *: *)?#?(ms ?)?([-+]?[0-9]+)((?:[- ][0-9]+)*)", re.I | re.ASCII)
_LINK = re.compile(
    r"<?(?:(?:https?://)?(?:www\.)?greenfelt\.net/|(?=klondike3?\?))([^\s?>]*)\??([^\s>]*)>?", re.I
)
_GAME_LINE = re.compile(r"^game ?: ?#?([-+]?[0-9]{1,20})", re.IGNORECASE)
_PLAIN = re.compile("#?(?:0|[1-9][0-9]{0,9})")
_DRAWS_OF_LINKS = {"klondike": 1, "klondike3": 3}
_MAX_DIGITS = 100  # more than any numbering has, and few enough to show in a message


class Numbered(NamedTuple):
    """A deal by its number. ``rules`` are the fields that its name states."""

    numbering: str
    number: int
    rules: dict[str, Any]

    def checked(self) -> "Numbered":
        numbering = numbering_named(self.numbering)
        if abs(self.number) >= 10**_MAX_DIGITS:
            raise KlondikeError(
                f"a {self.numbering} deal number must be from {numbering.first} to {numbering.last}"
            )
        numbering.check(self.number)
        return self

    def board(self, **stated: Any) -> Board:
        """The deal under its program's rules, but for the fields that are ``stated``."""
        numbering = NUMBERINGS[self.checked().numbering]
        stated = self.rules | stated
        return numbering.board(self.number, numbering.rules(**stated) if stated else None)


def numbered_in(text: str) -> Numbered | None:
    """The deal that ``text`` names, if it has the form of a name. The numbering may be unknown.

    >>> numbered_in("pysol:#ms24")
    Numbered(numbering='pysol-ms', number=24, rules={})
    """
    if link := _LINK.fullmatch(text):
        return _from_link(link[1].lower().strip("/"), link[2])
    if not (match := _NUMBERED.fullmatch(text)):
        return None
    name, is_ms, digits, more_digits = match.groups()
    numbering = name.lower() if name else "pysol" if is_ms else DEFAULT_NUMBERING
    if numbering != "pysol" and (is_ms or more_digits):
        return None
    number = int(Decimal(digits + re.sub("[- ]", "", more_digits)))  # int alone refuses long texts
    return Numbered("pysol-ms" if is_ms else numbering, number, {})


def _from_link(game: str, query: str) -> Numbered:
    if game not in _DRAWS_OF_LINKS:
        raise UnreadableError(f"the link is to Green Felt's {quoted(game)}, not to its klondike or klondike3")
    if not (number := re.search("(?:^|&)game=([0-9]{1,20})(?:[&#]|$)", query)):
        raise UnreadableError(
            "the link names no deal; it needs the game's number, as in klondike3?game=283409412"
        )
    return Numbered("greenfelt", int(number[1]), {"draw": _DRAWS_OF_LINKS[game]})


def is_plain_number(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text)) and int(text.lstrip("#")) <= NUMBERINGS[DEFAULT_NUMBERING].last


def names_its_numbering(text: str) -> bool:
    """``22`` and ``Game: 412`` do not, and are also what anyone would write as a label above a deal."""
    return text.partition(":")[0].strip().lower() in NUMBERINGS or "game=" in text


def is_number(line: Line) -> bool:
    """Whether a line is meant as a numbered deal, and nothing else."""
    if is_plain_number(text := line.text):
        return True
    if names_its_numbering(text):
        return len(text) < 4 * _MAX_DIGITS and bool(_LINK.fullmatch(text) or numbered_in(text))
    return bool(_GAME_LINE.fullmatch(text))


def starts_number(lines: Lines) -> bool:
    """Whether the next line is a numbered deal, and not the start of a wrapped deck or of numbered piles."""
    text = lines.text()
    if not is_number(Line(0, text)) or (text == "0" and re.match("1[:,; ]", lines.text(1))):
        return False
    # Of any 17 cards, one is below a ten, and its three digits start with 0.
    following = itertools.takewhile(lambda other: len(other) == len(text), map(lines.text, range(1, 17)))
    return not text.isdigit() or len(text) % 3 != 0 or not any(other.startswith("0") for other in following)


def number_on(line: Line) -> Numbered:
    """The deal of a line for which ``is_number`` holds."""
    if line.text.isdigit():
        return Numbered(DEFAULT_NUMBERING, int(line.text), {})
    with prefixing_errors(f"line {line.number}"):
        numbered = numbered_in(_GAME_LINE.sub(r"klondike-solver:\1", line.text))
        assert numbered
        return numbered.checked()
