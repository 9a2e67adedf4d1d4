"""The search for short and shortest solutions. docs/internals/shortest.md has its arguments."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from klondike.model.board import Board
from klondike.model.cards import KING, SUITS
from klondike.model.moves import COLUMNS, Move
from klondike.model.rules import SupportedRules

if TYPE_CHECKING:
    from klondike.shortest.shortener import Shortener

SUPPORTED_RULES = SupportedRules(
    "the search for shortest solutions",
    {
        "draw": range(1, 25),
        "passes": (None, *range(1, 8)),
        "worry_back": (True, False),
        "build": ("alternate",),
        "spaces": ("kings",),
    },
)


@functools.cache
def load() -> None:
    """Compile every kernel, or read it from the cache, by shortening a game that is already won."""
    empty = len(COLUMNS)
    new_shortener(
        Board(columns=[[]] * empty, face_down=[0] * empty, foundations=dict.fromkeys(SUITS, KING)), [], 1
    )


def new_shortener(board: Board, moves: Sequence[Move], memory: int, leeway: int | None = None) -> "Shortener":
    """A ``Shortener``, if it supports the board's rules."""
    SUPPORTED_RULES.require(board.rules)
    from klondike.shortest.shortener import Shortener

    return Shortener(board, moves, memory, leeway)
