"""The lines that a person types, or pipes in, to the game and to the coach."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import suppress

MAX_LINE = 1000  # a longer line is cut to one character more, so that its reader can refuse it


def typed_lines() -> Iterator[str]:
    """Standard input, in UTF-8 or, after a byte order mark, UTF-16. Bytes that are neither cannot stop it."""
    stream = sys.stdin
    if stream is None:
        return
    if isinstance(stream, io.TextIOWrapper) and isinstance(stream.buffer, io.BufferedReader):
        wide = stream.buffer.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        with suppress(io.UnsupportedOperation):  # the deal was read from it
            stream.reconfigure(encoding="utf-16" if wide else "utf-8-sig", errors="replace", newline=None)
    while line := stream.readline(MAX_LINE + 1):
        rest = line
        while len(rest) > MAX_LINE and not rest.endswith("\n"):
            rest = stream.readline(MAX_LINE + 1)
        yield line
