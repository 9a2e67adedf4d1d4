"""Writes files where the user says. One replaces only an empty file or its own kind, once it is complete."""

import errno
import itertools
import logging
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from klondike.errors import KlondikeError
from klondike.storage.held_files import when_released
from klondike.text import printable

STANDARD_STREAM = "-"
_HEAD_BYTES = 2**22
_STEM_BYTES = 200  # a draft's name must fit in 255

Write = Callable[[str | bytes], object]


class Kind(NamedTuple):
    """A kind of output. Messages call the new file its ``role``, and one that it may replace its ``noun``."""

    role: str
    noun: str
    recognises: Callable[[bytes], object]  # given the start of a file


def check_outputs(outputs: Mapping[Kind, str | None], others: Mapping[str, str | None] | None = None) -> None:
    """Refuse, before any work, an output that cannot be written or may not replace what is there.

    ``others`` are the command's remaining files, by what they are for. ``None`` and ``"-"`` are no file.
    """
    _require_distinct({**(others or {}), **{kind.role: name for kind, name in outputs.items()}})
    for kind, name in outputs.items():
        if name is not None and name != STANDARD_STREAM:
            with _naming_errors(name):
                if not _is_stream(name):
                    _require_replaceable(name, kind)
                    _discard(_new_draft(Path(os.path.realpath(name))))


def write_output(name: str, kind: Kind, content: str | bytes) -> None:
    with open_output(name, kind) as write:
        write(content)


@contextmanager
def open_output(name: str, kind: Kind) -> Iterator[Write]:
    """A function that writes a piece of the output, as a table's header and then its rows. Text is UTF-8.

    If the block fails with more than the first piece written, the pieces are kept beside ``name``.
    """
    if name == STANDARD_STREAM:
        stdout = sys.stdout
        yield lambda piece: stdout.write(piece if isinstance(piece, str) else piece.decode())
        return
    with _naming_errors(name):
        is_stream = _is_stream(name)
    if is_stream:
        with _pieces_to(_standard_descriptor(name) or name, name, []) as write:
            yield write
        return

    target = Path(os.path.realpath(name))  # so that a symbolic link stays one
    with _naming_errors(name):
        _require_replaceable(name, kind)
        draft = _new_draft(target)
    sizes: list[int] = []
    try:
        with _pieces_to(draft, name, sizes) as write:
            yield write
    except BaseException:
        if len(sizes) > 1:
            with suppress(OSError):
                os.truncate(draft, sum(sizes))  # a full disk may have cut the last piece short
            notice = "The rows so far are in %s; %s was not written."
            logging.getLogger("klondike").warning(notice, _shown(draft), printable(name))
        else:
            _discard(draft)
        raise
    try:
        with _naming_errors(name):
            _require_replaceable(name, kind)  # a long run leaves time for another file to come
            when_released(lambda: os.replace(draft, target))
    except KlondikeError as error:
        raise KlondikeError(f"{error}. The complete output is in {_shown(draft)}") from None


@contextmanager
def _pieces_to(place: Path | str | int, name: str, sizes: list[int]) -> Iterator[Write]:
    """Write each piece at once, so that a kill loses none, and then add its size to ``sizes``."""

    def write(piece: str | bytes) -> None:
        data = piece.encode() if isinstance(piece, str) else piece
        rest = memoryview(data)
        with _naming_errors(name):
            while rest:
                rest = rest[file.write(rest) :]
        if data:
            sizes.append(len(data))

    with _naming_errors(name):
        file = open(os.dup(place) if isinstance(place, int) else place, "ab", buffering=0)  # noqa: SIM115
    with file:
        yield write
        if isinstance(place, Path):  # or a crash after the renaming could leave neither the old nor the new
            with _naming_errors(name):
                os.fsync(file.fileno())


def _is_stream(name: str) -> bool:
    """Whether it is a pipe, a device or a file that the caller opened, and so is written in place."""
    if not name:
        raise KlondikeError("the name of an output file is empty")
    if os.path.isdir(name) or not os.path.basename(name):
        raise OSError(errno.EISDIR, "it is the name of a folder")
    try:
        mode = os.stat(name).st_mode
    except FileNotFoundError:
        return False
    is_descriptor = os.path.realpath(os.path.dirname(name)) == os.path.realpath("/dev/fd")
    return not stat.S_ISREG(mode) or is_descriptor or _standard_descriptor(name) is not None


def _standard_descriptor(name: str) -> int | None:
    """1 or 2, if this is the file that standard output or standard error goes to."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if (status := os.fstat(descriptor)).st_ino and os.path.samestat(status, os.stat(name)):
                return descriptor
    return None


def _require_replaceable(name: str, kind: Kind) -> None:
    try:
        with when_released(lambda: open(name, "rb")) as file:
            head = file.read(_HEAD_BYTES)
    except FileNotFoundError:
        return
    if head and not kind.recognises(head):
        raise KlondikeError(f"{name} exists and is not {kind.noun}, so it is kept; choose another name")
    if not os.access(name, os.W_OK):  # renaming would pay no heed
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


def _new_draft(target: Path) -> Path:
    """An empty file beside ``target``, under a name that was free, and as private as ``target`` is."""
    stem = target.stem.encode(errors="ignore")[:_STEM_BYTES].decode(errors="ignore")
    for number in itertools.count(1):
        draft = target.with_name(f"{stem}.unfinished-{number}{target.suffix}")
        try:
            draft.touch(exist_ok=False)
            break
        except FileExistsError:
            continue
        except PermissionError:
            raise PermissionError(errno.EACCES, "no file may be made in its folder") from None
    with suppress(OSError):  # there may be no target yet, and not every disk has modes
        shutil.copymode(target, draft)
    return draft


def _discard(draft: Path) -> None:
    with suppress(OSError):
        when_released(draft.unlink)


def _shown(path: Path) -> str:
    return printable(str(path).removeprefix(os.getcwd() + os.sep))


def _require_distinct(paths: Mapping[str, str | None]) -> None:
    roles: dict[object, str] = {}
    for role, name in paths.items():
        if name is None or name == STANDARD_STREAM:
            continue
        identity: object = os.path.normcase(os.path.realpath(name))
        with suppress(OSError):
            status = os.stat(name)
            if not stat.S_ISREG(status.st_mode):
                continue
            if status.st_ino:  # some network drives number no files
                identity = status.st_dev, status.st_ino
        if (first := roles.setdefault(identity, role)) != role:
            raise KlondikeError(f"{name} is {first} and also {role}; give each a file of its own")


@contextmanager
def _naming_errors(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise KlondikeError(f"cannot write {name}: {error.strerror}") from None
