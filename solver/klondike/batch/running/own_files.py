"""The files that the user's paths stand for, and the name that each gives its deals."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from klondike.errors import UnreadableError
from klondike.notation.text_files import STANDARD_INPUT, Source, name_of

_SYSTEM_FILES = ("thumbs.db", "desktop.ini")  # Windows hides these without a dot


def files_in(sources: Sequence[Source]) -> list[Source]:
    """The sources in order, with each folder's files in its place."""
    files: dict[str, Source] = {}
    for source in sources:
        is_folder = source != STANDARD_INPUT and os.path.isdir(source)
        found: list[Source] = [*_files_under(Path(source))] if is_folder else [source]
        if not found:
            raise UnreadableError(f"{name_of(source)}: the folder has no files")
        for file in found:
            identity = os.path.realpath(file) if os.path.exists(file) else os.fspath(file)
            if identity in files:
                raise UnreadableError(f"{name_of(file)} is given twice, so its deals would count twice")
            files[identity] = file
    return list(files.values())


def short_names(files: Sequence[Source]) -> list[str]:
    """The files' names, without their folders unless two would then be alike."""
    names = [os.path.basename(name_of(file)) for file in files]
    return names if len(set(names)) == len(names) else [name_of(file) for file in files]


def _files_under(folder: Path) -> Iterator[Path]:
    try:
        for path in sorted(folder.iterdir(), key=_natural_order):
            if not (path.name.startswith(".") or path.name.lower() in _SYSTEM_FILES):
                yield from _files_under(path) if path.is_dir() else [path]
    except OSError as error:
        raise UnreadableError(f"{name_of(folder)}: cannot be read: {error.strerror}") from None


def _natural_order(path: Path) -> tuple[str, str]:
    """game2 comes before game10, on every system."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(100), path.name.casefold()), path.name
