"""The search for short and shortest solutions. docs/internals/shortest.md has its arguments.

Importing this package does not import numba; making a shortener does.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from klondike.board import Board
from klondike.moves import Move
from klondike.supported_rules import SupportedRules

if TYPE_CHECKING:
    from klondike.search.shortest.shortener import Shortener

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


def new_shortener(board: Board, moves: Sequence[Move], memory: int, leeway: int | None = None) -> "Shortener":
    """A ``Shortener``, with its kernels compiled or loaded."""
    SUPPORTED_RULES.require(board.rules)
    from klondike.search.shortest.shortener import Shortener

    return Shortener(board, moves, memory, leeway)
