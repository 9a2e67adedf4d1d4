"""Tells the user what a reader passed over or assumed."""

import contextlib
import logging
import re

from klondike.errors import UnreadableError
from klondike.model.rules import Rules
from klondike.notation.notes import is_heading
from klondike.notation.text_files import Line
from klondike.text import quoted

MAX_REMARKS = 20
_RULE_WORD = re.compile("draw|turn|flip|pass|worry|suit|space|redeal", re.IGNORECASE)  # a quick first look


class Notices:
    """The notices about one file. Each is given once, on the ``klondike`` logger."""

    def __init__(self) -> None:
        self._remarks: set[str] = set()
        self._given: set[str] = set()

    def give(self, *messages: str, level: int = logging.INFO) -> None:
        for message in messages:
            if message not in self._given:
                self._given.add(message)
                logging.getLogger("klondike").log(level, message)

    def warn(self, *messages: str) -> None:
        """Tell of a doubt about the game. Python shows this even where logging is not set up."""
        self.give(*messages, level=logging.WARNING)

    def remark(self, *messages: str) -> None:
        """Tell of lines that change nothing. Only these are limited, so that they do not flood a terminal."""
        for message in messages:
            if len(self._remarks) <= MAX_REMARKS:
                self._remarks.add(message)
                self.give(message if len(self._remarks) <= MAX_REMARKS else "Further titles are not echoed.")

    def check_comment(self, comment: Line) -> None:
        """A Markdown heading is a comment here, so say so if it states rules."""
        text = comment.text.lstrip("#/% ")
        with contextlib.suppress(UnreadableError):
            if _RULE_WORD.search(text) and is_heading(Line(comment.number, text)):
                self.warn(f"Line {comment.number}, {quoted(comment.text)}, is a comment, and sets no rule.")


def assumed_draw(program: str) -> str:
    """The notice for input that does not hold its draw, from a program that draws one card by default."""
    return (
        f"No draw is stated, so draw {Rules().draw} is assumed. Draw 1 is the default of {program}: "
        "give --draw 1 for that."
    )
