"""Tells the ways of naming a deal apart: a number, a numbering and a number, a deck, a file."""

import operator
import os
import re
from decimal import Decimal
from typing import SupportsIndex

from klondike.board import Board
from klondike.deals.numberings import DEFAULT_NUMBERING, NUMBERINGS, numbering_named
from klondike.errors import KlondikeError, UnreadableError
from klondike.notation.formats import reading_of
from klondike.notation.formats.layout import Reading
from klondike.notation.text_files import STANDARD_INPUT, Source, name_of, naming_errors, read_text
from klondike.quoting import quoted
from klondike.rules import Rules

_NUMBERED = re.compile(r"(?:([A-Za-z]+) *: *)?#?([-+]?[0-9]+)")
_TYPED_DECK = re.compile(r"[0-9?][0-9?\s,]{29,}")
_MAX_DIGITS = 100  # more than any numbering has, and few enough to show in a message


def deal(source: int | Source, rules: Rules | None = None) -> Board:
    """A deal from its number, a text such as ``"pysol:24"``, a 156-digit deck, a file, or ``"-"``.

    ``"-"`` is standard input. Without ``rules``, those that a file states are used, or else the defaults.

    >>> deal("pysol:24", Rules(draw=1))
    <Board pysol:24, draw 1, unlimited passes, worry back allowed, after 0 moves>
    """
    if rules is not None and not isinstance(rules, Rules):
        raise KlondikeError(f"rules must be a Rules, not {type(rules).__name__}")
    return read_source(source, masked=False).board.copy(rules)


def read_source(source: int | Source, *, masked: bool) -> Reading:
    """Read what a DEAL names. With ``masked``, each ``??`` is filled with an unseen card, in deck order."""
    if isinstance(source, os.PathLike):
        return _from_file(source, masked)
    if isinstance(source, str):
        return _from_text(source, masked)
    if isinstance(source, SupportsIndex) and not isinstance(source, bool):
        return _from_number(DEFAULT_NUMBERING, operator.index(source))
    raise UnreadableError(f"a deal is a whole number, a text or a path, not {type(source).__name__}")


def _from_text(source: str, masked: bool) -> Reading:
    text = source.strip()
    if _TYPED_DECK.fullmatch(text):
        return reading_of(text, "typed deck", masked=masked)
    numbered = _NUMBERED.fullmatch(text)
    numbering = numbered[1].lower() if numbered and numbered[1] else DEFAULT_NUMBERING
    is_file = source == STANDARD_INPUT or os.path.lexists(source)
    if numbered and (numbering in NUMBERINGS or not is_file):
        return _from_number(numbering, int(Decimal(numbered[2])))  # int alone refuses long texts
    if is_file:
        return _from_file(source, masked)
    prefix, _, rest = text.partition(":")
    if prefix.lower() in NUMBERINGS:
        raise UnreadableError(f"{prefix} needs a whole number, as in {prefix}:24, not {quoted(rest)}")
    raise UnreadableError(
        f"{quoted(source, 200)} is not a deal: there is no such file, and it is not a number (22), "
        "a numbering with a number (pysol:24) or a deck of 156 digits"
    )


def _from_number(name: str, number: int) -> Reading:
    numbering = numbering_named(name)
    if abs(number) >= 10**_MAX_DIGITS:
        raise KlondikeError(f"a {name} deal number must be from {numbering.first} to {numbering.last}")
    return Reading(numbering.board(number))


def _from_file(source: Source, masked: bool) -> Reading:
    with naming_errors(source):
        return reading_of(read_text(source), name_of(source), masked=masked)
