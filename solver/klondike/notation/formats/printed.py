"""A short cut for a board exactly as ``str`` prints it, which the other readers take ten times as long over.

It cannot misread: the board is printed again, and any difference leaves the text to them.
"""

import contextlib
import functools
import re

from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.model.cards import RANKS, SUITS
from klondike.model.rules import Rules

_PARTS = re.compile(
    r"Deal: (.{1,200})\nRules: (.{1,200})\n\n((?:t.: .{1,200}\n){7})\n(?:Foundations: (.{1,20})\n)?"
    r"(?:Waste [^:]{1,30}: (.{1,200})\n)?Stock [^:]{1,30}: (.{1,200})(?:\nNext draw: .{1,200})?"
    r"(?:\nRecycles: ([0-9]{1,9}))?\n?"
)
_CARD = re.compile(f"[{RANKS}][{SUITS}]")
_rules_of = functools.lru_cache(maxsize=16)(Rules.parse)


def board_printed_as(text: str) -> Board | None:
    """The board, with every card known, of which ``text`` is the printout."""
    if not (parts := _PARTS.fullmatch(text)):
        return None
    name, rules, tableau, *piles, recycles = parts.groups("")
    lines = tableau.splitlines()
    *columns, tops, waste, stock = map(_CARD.findall, lines + piles)
    with contextlib.suppress(KlondikeError):
        board = Board(
            columns=columns,
            face_down=[line.count("<") for line in lines],
            stock=stock[::-1],
            waste=waste,
            foundations={suit: RANKS.index(rank) + 1 for rank, suit in tops},
            recycles=int(recycles or 0),
            rules=_rules_of(rules),
            name=name,
        )
        if str(board) == text.removesuffix("\n"):
            return board
    return None
