"""Makes the standard streams safe to use, whatever their encoding and whoever has closed them."""

import codecs
import errno
import io
import os
import stat
import sys
from contextlib import suppress
from typing import TextIO

_STAND_INS = str.maketrans("♣♦♥♠×–—−‘’“”", "CDHSx---''\"\"") | str.maketrans({"±": "+/-", "→": "->"})
_ERROR_HANDLER = "klondike"
_ASCII = "plain_ascii"  # click takes a stream whose encoding is called ascii for a mistake, and writes UTF-8


def prepare_streams() -> None:
    """Call once, before anything is opened or printed."""
    for descriptor in range(3):
        try:
            mode = os.fstat(descriptor).st_mode
        except OSError:  # closed: the next file to be opened would take its place, and be printed into
            _point_at_nothing(descriptor)
        else:
            if sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)):
                os.set_blocking(descriptor, True)  # or a full pipe would lose text
    codecs.register_error(_ERROR_HANDLER, _stand_in)
    codecs.register(_find_ascii)
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)


def flush_streams() -> None:
    """Give up a stream that fails, so that Python's last flush cannot. A lost notice is no error."""
    with suppress(OSError):
        _flush(sys.stderr)
    try:
        _flush(sys.stdout)
    except OSError as error:
        if isinstance(error, ConnectionError) or error.errno in (errno.EINVAL, errno.EBADF):
            raise BrokenPipeError from None  # Windows says EINVAL
        raise OSError(error.errno, error.strerror, "standard output") from None


def _flush(stream: TextIO) -> None:
    try:
        stream.flush()
    except OSError:
        _point_at_nothing(stream.fileno())
        raise


def _prepared(stream: TextIO | None) -> TextIO:
    stream = stream or open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    if isinstance(stream, io.TextIOWrapper):
        encoding = _ASCII if codecs.lookup(stream.encoding).name == "ascii" else stream.encoding
        stream.reconfigure(encoding=encoding, errors=_ERROR_HANDLER)
    return stream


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
