"""What the readers of a format and of a file return, and the rules that other programs play by."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from klondike.model.board import Board
from klondike.model.rules import Rules
from klondike.notation.layout import Layout
from klondike.notation.text_files import Line

ProgramRules = Callable[..., Rules]  # called as ``Rules`` is, with the fields that are stated


def drawing_one(**stated: Any) -> Rules:
    return Rules(**{"draw": 1} | stated)  # type: ignore[arg-type]


def kpat_rules(**stated: Any) -> Rules:
    """KPat draws one card, and lets none leave a foundation when it draws three.

    >>> print(kpat_rules(draw=3))
    draw 3, unlimited passes, no worry back
    """
    return drawing_one(**{"worry_back": stated.get("draw") != 3} | stated)


class Found(NamedTuple):
    """A deal that a format has read. It carries its program's ``rules``, unless we write that format too."""

    cards: Layout | Board  # a board if the format holds moves, and so leaves nothing to check
    notes: Sequence[Line] = ()  # the other lines within it, and any rules that it holds, as lines
    rules: ProgramRules = Rules
    draws_one: str | None = None  # the programs that would draw one card, where ``rules`` draw three
    is_digits: bool = False


class FileDeal(NamedTuple):
    """A deal with its first line, and the fields of the rules that its file or its program ``stated``."""

    board: Board
    line: int
    stated: dict[str, Any]
