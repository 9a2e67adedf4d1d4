"""KSolve's printed board: a labelled line a pile, top card first, with a dash before a face-down card."""

import functools

from klondike.notation.deal_format import Format
from klondike.notation.labelled_piles import dialect_at, read_piles

FORMAT = Format(
    name="ksolve",
    starts=lambda lines: dialect_at(lines) == "ksolve",
    read=functools.partial(read_piles, "ksolve"),
    draws_one="KSolve",
)
