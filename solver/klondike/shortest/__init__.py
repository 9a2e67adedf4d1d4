"""The search for short and shortest solutions. docs/internals/shortest.md has its arguments."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from klondike.model.board import Board
from klondike.model.moves import Move
from klondike.model.rules import SupportedRules

if TYPE_CHECKING:
    from klondike.shortest.shortener import Shortener

SUPPORTED_RULES = SupportedRules(
    "the search for shortest solutions",
    {
        "draw": range(1, 25),
        "passes": (None, *range(1, 8)),
        "worry_back": (True, False),
        "build": ("alternate", "any-suit", "same-suit"),
        "spaces": ("kings", "any", "none"),
    },
)


@functools.cache
def load() -> None:
    """Compile every kernel, or read it from the cache."""
    from klondike.shortest.shortener import load_kernels

    load_kernels()


def new_shortener(board: Board, moves: Sequence[Move], threads: int = 1) -> "Shortener":
    """A ``Shortener``, if it supports the board's rules."""
    SUPPORTED_RULES.require(board.rules)
    from klondike.shortest.shortener import Shortener

    return Shortener(board, moves, threads)
