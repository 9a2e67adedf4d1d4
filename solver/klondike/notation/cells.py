"""A spreadsheet's cells: keeps a user's text from being a formula there, and gives it back as it was."""

import re

from klondike.text import printable

LOST_VALUE = "N/A|(?:REF|VALUE|NUM|NULL|DIV/0|SPILL|ERROR)!|NAME[?]"  # a spreadsheet's errors, after their #
# Where a spreadsheet splits at semicolons, a cell of ours may start after one.
_BEFORE_A_FORMULA = r"""(?=[\s"']*[-=+@\uff0d\uff1d\uff0b\uff20])"""
_UNGUARDED = re.compile(f"(^|;){_BEFORE_A_FORMULA}")
_GUARDED = re.compile(f"(^|;)'{_BEFORE_A_FORMULA}")
_PLAIN = re.compile(r"\w[\w .:/#-]*")


def as_cell(text: str) -> str:
    """``text`` as it is written in a CSV file.

    >>> print(as_cell("=SUM(1,2)"))
    "'=SUM(1,2)"
    """
    if _PLAIN.fullmatch(text):
        return text
    text = _UNGUARDED.sub(r"\1'", printable(text))
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in ',;"') else text


def text_of(cell: str) -> str:
    """The text of a cell that the csv module has read, on one line."""
    text = cell.strip() if cell.isprintable() else printable(" ".join(cell.split()))
    return _GUARDED.sub(r"\1", text) if "'" in text else text
