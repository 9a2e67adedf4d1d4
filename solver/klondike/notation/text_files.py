"""Reads a file as people save it: in UTF-8 or UTF-16, with any line ending, with comments, however long."""

import collections
import contextlib
import io
import itertools
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO, NamedTuple

import webencodings

from klondike.errors import KlondikeError, UnreadableError
from klondike.notation.cells import LOST_VALUE
from klondike.text import plain, printable, quoted

Source = str | os.PathLike[str]

STANDARD_INPUT = "-"
MAX_BYTES = 1_000_000  # of one deal with the text around it, or of a file of moves
MAX_LINES = 20_000

# A pickle of protocol 2 or later, or an earlier one that starts with PySol's name.
_PICKLE = re.compile(rb"\x80[\x02-\x05]|(?:X.\0\0\0|U[\x05\x07]|S'|V)PySol", re.DOTALL)
# ## is a face-down card, #380 and #ms24 are numbers, and #N/A may have been a deal.
COMMENT_SIGN = rf"#(?!(?:ms)?[0-9]|{LOST_VALUE})"
_COMMENT = re.compile(rf"(?<!#){COMMENT_SIGN}(?!#).*|(?<!http:)(?<!https:)//.*|^\s*%.*|^\s*```.*")
_QUOTATION = re.compile("^ *(?:> ?)+")
_BULLET = re.compile("^ *[-*•] ")
_TOO_LARGE = "over 1 MB, far more than a deal or its moves take"


class Line(NamedTuple):
    """``text`` is without comments, and single-spaced. ``raw`` keeps the spacing that columns need."""

    number: int
    text: str
    raw: str = ""


class Lines:
    """The lines of a text that have content, to be taken in order, with a look ahead.

    ``on_comment`` is told of each line that is only a comment. The limits on size count from the last
    call of ``start_next_deal``, so that a file may hold any number of deals.
    """

    def __init__(self, pieces: Iterable[str], on_comment: Callable[[Line], None] | None = None) -> None:
        self._ahead: collections.deque[Line] = collections.deque()
        self._unread = self._lines_in(pieces)
        self._on_comment = on_comment
        self._size = self._count = 0
        self.last_taken = 0  # a line number

    @classmethod
    def of(cls, line: Line) -> "Lines":
        lines = cls([])
        lines._ahead.append(line)
        return lines

    def peek(self, ahead: int = 0) -> Line | None:
        while len(self._ahead) <= ahead:
            if (line := next(self._unread, None)) is None:
                return None
            self._ahead.append(line)
        return self._ahead[ahead]

    def text(self, ahead: int = 0) -> str:
        """The text of a coming line, or nothing past the end."""
        line = self.peek(ahead)
        return line.text if line else ""

    def take(self) -> Line:
        """The next line, which must exist."""
        self.peek()
        line = self._ahead.popleft()
        self.last_taken = line.number
        return line

    def take_while(self, wanted: Callable[[str], object]) -> list[Line]:
        taken = []
        while (text := self.text()) and wanted(text):
            taken.append(self.take())
        return taken

    def take_all_but_last(self, wanted: Callable[[Line], bool], limit: int) -> list[Line]:
        """Take up to ``limit`` lines that are each a whole deal, leaving the last of the series."""
        taken: list[Line] = []
        if (first := self.peek()) and wanted(first):
            while len(taken) < limit and (following := self.peek(1)) and wanted(following):
                taken.append(self._ahead.popleft())
                self._size = self._count = 0
        return taken

    def start_next_deal(self) -> None:
        self._size = self._count = 0

    def _lines_in(self, pieces: Iterable[str]) -> Iterator[Line]:
        in_bulleted_list = False
        raw_lines = itertools.chain.from_iterable(
            plain(piece).removesuffix("\n").split("\n") for piece in pieces
        )
        for number, raw in enumerate(raw_lines, 1):
            self._size += len(raw) + 1
            if self._size > MAX_BYTES + 1:
                raise UnreadableError(f"line {number}: the text is {_TOO_LARGE}")
            text = raw
            is_only_digits = raw.isascii() and raw.encode().isdigit()  # as most lines of a long file are
            if raw and not is_only_digits:
                if "\0" in raw:
                    raise UnreadableError(
                        f"line {number}: this is not text that can be read; save it as UTF-8"
                    )
                raw = _QUOTATION.sub("", raw)
                if in_bulleted_list and raw.strip() in "-*•":
                    continue
                raw, in_bulleted_list = _BULLET.sub("", raw), bool(_BULLET.match(raw))
                text = " ".join(_COMMENT.sub("", raw).strip(' \t\f,;"').split())
                if not text and raw.strip() and self._on_comment:
                    self._on_comment(Line(number, raw.strip()))
            if text:
                self._count += 1
                if self._count > MAX_LINES:
                    raise UnreadableError(
                        f"there are more than {MAX_LINES:,} lines, far more than a deal or its moves take"
                    )
                yield Line(number, text, raw)


def lines_of(text: str) -> list[Line]:
    """The lines of a text that hold more than a comment or a spreadsheet's empty cells."""
    return Lines([text]).take_while(bool)


def line_error(line: Line, complaint: str) -> UnreadableError:
    return UnreadableError(f"line {line.number}: {quoted(line.text)} {complaint}")


def without_comment(raw: str) -> str:
    return _COMMENT.sub("", raw)


def read_pieces(source: Source) -> Iterator[str]:
    """The text of a file, or of standard input for ``"-"``, in pieces that end at the end of a line."""
    try:
        with _opened(source) as file:
            yield from _decoded_pieces(file)
    except KlondikeError:
        raise
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error
    except ValueError as error:
        raise UnreadableError(f"cannot be read: {error}") from error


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


def _opened(source: Source) -> contextlib.AbstractContextManager[BinaryIO]:
    if source != STANDARD_INPUT:
        return open(source, "rb")
    if hasattr(sys.stdin, "buffer"):
        return contextlib.nullcontext(sys.stdin.buffer)
    return io.BytesIO(sys.stdin.read().encode(errors="replace") if sys.stdin else b"")


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    data = file.read(MAX_BYTES)
    if _PICKLE.match(data):
        raise UnreadableError(
            "this is a Python pickle, as PySolFC's saved games (.pso) are, and it is never loaded, since a "
            "pickle can run code. Open it in PySolFC, read the game's number in the status bar, and give "
            "that, as in pysol:12345678901234567890 or pysol:ms24"
        )
    while data:
        yield data
        data = file.read(MAX_BYTES)


def _decoded_pieces(file: BinaryIO) -> Iterator[str]:
    """A bad byte is replaced: harmless in a title, and refused in a card or a rule."""
    texts, _ = webencodings.iter_decode(_chunks(file), "utf-8")
    unfinished = ""
    for decoded in texts:
        text = unfinished + decoded
        # A carriage return at the very end may be the first half of a line ending.
        end = 1 + max(text.rfind("\n"), text.rstrip("\r").rfind("\r"))
        if end:
            yield text[:end]
        unfinished = text[end:]
        if len(unfinished) > MAX_BYTES:
            raise UnreadableError(f"one line is {_TOO_LARGE}")
    yield unfinished
