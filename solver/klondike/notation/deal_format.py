"""What a module of ``formats`` declares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from klondike.model.board import Board
from klondike.model.rules import Rules
from klondike.notation.layout import Layout
from klondike.notation.program_rules import ProgramRules, drawing_one
from klondike.notation.text_files import Line, Lines


class Found(NamedTuple):
    """A deal that a format has read.

    ``cards`` is a ``Board`` if the format holds a number or moves, and so leaves nothing to check.
    ``notes`` are the other lines within it. A format passes on the rules that it holds as such lines.
    ``rules`` take the place of the format's own, if this deal shows which program it is from.
    """

    cards: Layout | Board
    notes: Sequence[Line] = ()
    rules: ProgramRules | None = None


def _never(lines: Lines) -> bool:
    return False


def _unreadable(lines: Lines) -> Found:
    raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Format:
    """One way of writing a deal. No two formats may start at the same line.

    A format of lines has ``starts``, which only looks ahead, and ``read``, which takes its lines. One of
    JSON has ``read_json``, which returns ``None`` for another format's object.
    """

    name: str
    starts: Callable[[Lines], bool] = _never
    read: Callable[[Lines], Found] = _unreadable
    read_json: Callable[[dict[Any, Any]], Found | None] | None = None
    is_bare: Callable[[str], bool] | None = None  # whether a line is a deal by itself, to be read in a block
    write: Callable[[Board], str] | None = None
    rules_written: tuple[str, ...] = ()  # the fields of ``Rules`` that ``write`` keeps
    draws_one: str | None = None  # the program that writes this, if it draws one card unless told otherwise

    @property
    def rules(self) -> ProgramRules:
        """A format carries its program's rules, unless we write it too."""
        return drawing_one if self.draws_one and not self.write else Rules
