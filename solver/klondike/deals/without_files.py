"""Boards from values that a program hands over. Nothing here opens a file, or looks for one.

``overrides`` are fields of the rules, which take the place of those that the value states.
"""

import json
from collections.abc import Mapping
from typing import Any

from klondike.deals.deal_files import DealReader
from klondike.deals.deal_text import WrittenDeal
from klondike.deals.numbered import Numbered, numbered_in
from klondike.deals.numberings import DEFAULT_NUMBERING
from klondike.deals.sources import TYPED_DECK
from klondike.errors import UnreadableError
from klondike.model.board import Board
from klondike.notation.formats import board_json
from klondike.notation.formats.printed import board_printed_as
from klondike.notation.found import Found
from klondike.notation.layout import Dealing, check_layout
from klondike.notation.notes import Notes
from klondike.notation.text_files import Line
from klondike.text import quoted


def named_deal(name: object, overrides: Mapping[str, Any]) -> Board:
    """The deal of a number, a name such as ``pysol:24``, or 156 digits."""
    if type(name) is int:
        return Numbered(DEFAULT_NUMBERING, name, {}).board(**overrides)
    if isinstance(name, str):
        if TYPED_DECK.fullmatch(text := name.strip()):
            return DealReader(overrides, masked=True).one_deal([text], "typed deck").board
        if numbered := numbered_in(text):
            return numbered.board(**overrides)
    raise UnreadableError(
        f"{quoted(str(name))} is not a deal: give a number (22), a numbering with a number (pysol:24) "
        "or a deck of 156 digits"
    )


def board_in(
    content: object, overrides: Mapping[str, Any], pick: int | None = None, layout: Dealing | None = None
) -> Board:
    """The position in what a file might hold: a text, or JSON that has been parsed."""
    check_layout(layout)
    if isinstance(content, dict):
        if board_json.MARK in content and content.keys() <= board_json.KEYS and pick is None:
            return board_json.board_of(content, overrides)
        try:
            content = json.dumps(content)
        except (TypeError, ValueError) as error:
            raise UnreadableError(f"this board is not JSON: {error}") from None
    if not isinstance(content, str):
        raise UnreadableError(f"a board is given as a text or a JSON object, not {type(content).__name__}")
    reader = DealReader(overrides, layout, masked=True)
    if pick is None and (board := board_printed_as(content)):
        notes, board.name = Notes(echoes={"deal": Line(1, board.name)}), "custom"
        written = WrittenDeal(Found(board), Line(1, ""), notes, board.rules.to_json())
        return reader.deal_of(written, "custom").board
    return reader.one_deal([content], "custom", pick).board
