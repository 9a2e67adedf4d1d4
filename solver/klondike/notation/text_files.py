"""Reads a file as people save it: any common encoding and line ending, with comments."""

import codecs
import contextlib
import itertools
import os
import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from klondike.errors import KlondikeError, UnreadableError
from klondike.quoting import printable

Source = str | os.PathLike[str]

STANDARD_INPUT = "-"
MAX_BYTES = 1_000_000
MAX_LINES = 20_000

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_COMMENT = re.compile(r"(?<!#)#(?!#).*|//.*|^\s*%.*|^\s*```.*")  # two hashes are a face-down card


class Line(NamedTuple):
    number: int
    text: str


def read_text(source: Source) -> str:
    """The text of a file, or of standard input for ``"-"``."""
    try:
        if source != STANDARD_INPUT:
            with open(source, "rb") as file:
                data = file.read(MAX_BYTES + 1)
        elif sys.stdin is None:
            data = b""
        elif hasattr(sys.stdin, "buffer"):
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            data = sys.stdin.read(MAX_BYTES + 1).encode(errors="replace")
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error
    except ValueError as error:
        raise UnreadableError(f"cannot be read: {error}") from error
    if len(data) > MAX_BYTES:
        raise UnreadableError("the file is over 1 MB, far more than a deal or its moves take")
    return decode(data)


def decode(data: bytes) -> str:
    """Guess the encoding and decode. A bad byte is replaced: harmless in a title, refused in a card."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    if data.count(0) > len(data) // 8:  # UTF-16 without its mark
        is_big_endian = data[::2].count(0) > data[1::2].count(0)
        return data.decode("utf-16-be" if is_big_endian else "utf-16-le", errors="replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        has_utf8 = not data.decode(errors="ignore").isascii()
        return data.decode("utf-8" if has_utf8 else "cp1252", errors="replace")


def lines_of(text: str) -> list[Line]:
    """The lines of a plain text that hold more than a comment or a spreadsheet's empty cells."""
    numbered = enumerate(text.split("\n"), 1)
    stripped = ((number, _COMMENT.sub("", line).strip(' \t\f,;"')) for number, line in numbered if line)
    kept = (Line(number, " ".join(line.split())) for number, line in stripped if line.strip())
    lines = list(itertools.islice(kept, MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise UnreadableError(
            f"there are more than {MAX_LINES:,} lines, far more than a deal or its moves take"
        )
    return lines


def name_of(source: Source) -> str:
    return "standard input" if source == STANDARD_INPUT else printable(os.fsdecode(source))


@contextlib.contextmanager
def prefixing_errors(prefix: str) -> Iterator[None]:
    """Say where our errors arose, keeping their class."""
    try:
        yield
    except KlondikeError as error:
        raise type(error)(f"{prefix}: {error}") from None


def naming_errors(source: Source) -> contextlib.AbstractContextManager[None]:
    return prefixing_errors(name_of(source))
