"""The last game played with the coach, for a review."""

from contextlib import suppress
from pathlib import Path

from klondike.coach.journal import Journal
from klondike.coach.saving import RUNNING_FILE, WON_FILE, journal_file


def last_coached_game(folder: Path, since: float = 0.0) -> Journal | None:
    """The latest journal with a move in it, of those written after the time ``since``."""
    written = {}
    for name in (RUNNING_FILE, WON_FILE):
        with suppress(FileNotFoundError, NotADirectoryError):
            written[folder / name] = (folder / name).stat().st_mtime
    for path in sorted(written, key=written.__getitem__, reverse=True):
        if written[path] > since:
            journal = journal_file(path).read_without_lock()
            if journal and journal.board and journal.board.history:
                return journal
    return None
