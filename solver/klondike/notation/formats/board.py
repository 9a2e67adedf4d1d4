"""The ``board`` format: a deal for people to check, which also holds its rules and the passes used."""

import functools

from klondike.notation.deal_format import Format
from klondike.notation.labelled_piles import dialect_at, read_piles
from klondike.rules import Rules

FORMAT = Format(
    name="board",
    starts=lambda lines: dialect_at(lines) == "board",
    read=functools.partial(read_piles, "board"),
    write=str,
    rules_written=tuple(Rules().to_json()),
)
