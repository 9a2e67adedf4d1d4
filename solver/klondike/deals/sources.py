"""Tells the ways of naming a deal apart: a number, a numbering and a number, a link, a deck, a file."""

import operator
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from klondike.deals.numbered import Numbered, is_plain_number, numbered_in
from klondike.deals.numberings import DEFAULT_NUMBERING, NUMBERINGS
from klondike.errors import KlondikeError, UnreadableError
from klondike.model.board import TABLEAU_SIZE, Board
from klondike.model.rules import Rules
from klondike.notation.card_lines import cards_of
from klondike.notation.found import FileDeal
from klondike.notation.layout import Dealing, check_layout, in_rows
from klondike.notation.text_files import STANDARD_INPUT, Line, Source, name_of, naming_errors, read_pieces
from klondike.text import quoted

TYPED_DECK = re.compile(r"[0-9?][0-9?\s,]{29,}")


def deal(
    source: int | Source | Sequence[int] | NDArray[np.integer],
    rules: Rules | None = None,
    *,
    pick: int | None = None,
    layout: Dealing | None = None,
) -> Board:
    """A deal from its number, a text such as ``"pysol:24"``, a 156-digit deck, a file, or ``"-"``.

    ``"-"`` is standard input. An array or a list is a row of 52 card codes, as for ``Board.from_deck``.
    Without ``rules``, those that a file states are used, and else those of the deal's program.
    ``pick`` chooses one of a file's several deals, from 1. Cards given as ``??`` are the board's ``unknown``.
    ``layout`` says how a plain list of 52 cards is dealt: in ``"rows"`` or in ``"columns"``.

    >>> deal("pysol:24")
    <Board pysol:24, draw 1, unlimited passes, worry back allowed, after 0 moves>
    """
    if rules is not None and not isinstance(rules, Rules):
        raise KlondikeError(f"rules must be a Rules, not {type(rules).__name__}")
    check_layout(layout)
    if isinstance(source, np.ndarray | np.integer) and source.ndim == 0:
        source = source.item()
    if type(source) is int and pick is None and 0 <= source <= NUMBERINGS[DEFAULT_NUMBERING].last:
        return NUMBERINGS[DEFAULT_NUMBERING].board(source, rules)
    if isinstance(source, np.ndarray | Sequence) and not isinstance(source, str):
        _require_one_deal(pick)
        return Board.from_deck(in_rows(source, layout), rules)
    return read_source(source, rules.to_json() if rules else {}, masked=True, pick=pick, layout=layout).board


def read_source(
    source: int | Source,
    overrides: Mapping[str, Any],
    *,
    masked: bool,
    pick: int | None = None,
    layout: Dealing | None = None,
    plays_moves: bool = True,
) -> FileDeal:
    """Read what a DEAL names, with ``overrides`` for fields of its rules. ``masked`` allows ``??``."""
    text = source.strip() if isinstance(source, str) else ""
    if is_plain_number(text) and pick is None:  # which needs none of the readers, and they are slow to import
        return FileDeal(Numbered(DEFAULT_NUMBERING, int(text.lstrip("#")), {}).board(**overrides), 1, {})
    from klondike.deals.deal_files import DealReader
    from klondike.deals.deal_text import WrittenDeal
    from klondike.notation.notes import Notes

    reader = DealReader(overrides, layout, masked, plays_moves)
    if TYPED_DECK.fullmatch(text) or len(cards_of(text)) > TABLEAU_SIZE:
        return reader.one_deal([text], "typed deck", pick)
    if numbered := _numbered_or_file(source):
        _require_one_deal(pick)
        return reader.deal_of(WrittenDeal(numbered, Line(1, ""), Notes(), numbered.rules), "")
    assert not isinstance(source, int)
    with naming_errors(source):
        return reader.one_deal(read_pieces(source), name_of(source), pick)


def _require_one_deal(pick: int | None) -> None:
    if pick not in (None, 1):
        raise KlondikeError(f"there is no deal {pick!r} to pick: a number or a deck is one deal")


def _numbered_or_file(source: int | Source) -> Numbered | None:
    """The numbered deal that ``source`` names, or ``None`` if it is a file."""
    if isinstance(source, os.PathLike):
        return None
    if isinstance(source, SupportsIndex) and not isinstance(source, bool):
        return Numbered(DEFAULT_NUMBERING, operator.index(source), {})
    if not isinstance(source, str):
        raise UnreadableError(f"a deal is a whole number, a text or a path, not {type(source).__name__}")
    text = source.strip()
    is_file = source == STANDARD_INPUT or os.path.lexists(source)
    # A number is never a file's name; anything less plain, such as ms24, is one if there is such a file.
    is_plain_number = re.match("#?[-+]?[0-9]", text) or text.partition(":")[0].strip().lower() in NUMBERINGS
    if (is_plain_number or not is_file) and (numbered := numbered_in(text)):
        return numbered
    if is_file:
        return None
    prefix, colon, rest = text.partition(":")
    if colon and prefix.lower() in NUMBERINGS:
        raise UnreadableError(f"{prefix} needs a whole number, as in {prefix}:24, not {quoted(rest)}")
    raise UnreadableError(
        f"{quoted(source, 200)} is not a deal: there is no such file, and it is not a number (22), "
        "a numbering with a number (pysol:24), a Green Felt link or a deck of 156 digits"
    )
