"""Makes the standard streams safe to use, whatever their encoding and whoever has closed them."""

import codecs
import errno
import io
import os
import sys
import time
from typing import Any, TextIO

_STAND_INS = str.maketrans("♣♦♥♠×–—−‘’“”", "CDHSx---''\"\"") | str.maketrans({"±": "+/-", "→": "->"})
_ERROR_HANDLER = "klondike"
_ASCII = "plain_ascii"  # click takes a stream whose encoding is called ascii for a mistake, and writes UTF-8
_FULL_PIPE_SECONDS = 0.01


def prepare_streams() -> None:
    """Call once, before anything is opened or printed."""
    for descriptor in range(3):
        try:
            os.fstat(descriptor)
        except OSError:  # closed: the next file to be opened would take its place, and be printed into
            _point_at_nothing(descriptor)
    codecs.register_error(_ERROR_HANDLER, _stand_in)
    codecs.register(_find_ascii)
    sys.stdout = _prepared(sys.stdout, is_essential=True)
    sys.stderr = _prepared(sys.stderr, is_essential=False)


class _Output(io.FileIO):
    """A file or a pipe that is given up at its first failure, so that Python's last flush cannot fail.

    The failure is raised only if the output ``is_essential``: a lost notice must not stop an answer.
    """

    def __init__(self, descriptor: int, is_essential: bool) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._is_essential = is_essential

    def write(self, data: Any) -> int:
        try:
            while (written := super().write(data)) is None:  # a full pipe that was made non-blocking
                time.sleep(_FULL_PIPE_SECONDS)
            return written
        except OSError as error:
            _point_at_nothing(self.fileno())
            if not self._is_essential:
                return len(data)
            if isinstance(error, ConnectionError) or error.errno in (errno.EINVAL, errno.EBADF):
                raise BrokenPipeError from None  # Windows says EINVAL
            raise OSError(error.errno, error.strerror, "standard output") from None


def _prepared(stream: TextIO | None, is_essential: bool) -> TextIO:
    if stream is None:
        return open(os.devnull, "w", encoding="utf-8", errors=_ERROR_HANDLER)
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    encoding = _ASCII if codecs.lookup(stream.encoding).name == "ascii" else stream.encoding
    stream.reconfigure(encoding=encoding, errors=_ERROR_HANDLER)
    if stream.isatty():  # Python's own object knows how to write to a Windows console
        return stream
    try:
        binary = io.BufferedWriter(_Output(stream.fileno(), is_essential))
    except OSError:  # no real file is behind it
        return stream
    line_buffering = bool(stream.line_buffering or stream.write_through)
    return io.TextIOWrapper(binary, encoding, _ERROR_HANDLER, line_buffering=line_buffering)


def _point_at_nothing(descriptor: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    if nothing != descriptor:
        os.dup2(nothing, descriptor)
        os.close(nothing)
    os.set_inheritable(descriptor, True)


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """Write a sign of ours in ASCII, and any other character that the encoding lacks as an escape."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_STAND_INS)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def _find_ascii(name: str) -> codecs.CodecInfo | None:
    if name != _ASCII:
        return None
    real = codecs.lookup("ascii")
    return codecs.CodecInfo(real.encode, real.decode, incrementalencoder=real.incrementalencoder, name=_ASCII)
