"""Tells the user that an engine is compiling, and for about how long."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

_TICK_SECONDS = 0.25


class Compilation(NamedTuple):
    name: str
    seconds: int  # to compile, on the machine of docs/performance.md


# By the start of a module's name; the first match counts.
ENGINES = {
    "klondike.shortest.": Compilation("the shortener", 8),
    "klondike.analysis.certificates.": Compilation("the search for proofs", 4),
    "klondike.search.": Compilation("the search", 10),
    "klondike.players.expert.": Compilation("the expert player", 10),
    "klondike.players.": Compilation("the players", 3),
}
_announced: set[Compilation] = set()


def engine_of(module: str) -> Compilation | None:
    return next((engine for start, engine in ENGINES.items() if f"{module}.".startswith(start)), None)


@contextmanager
def compiling(module: str) -> Iterator[None]:
    """Log a line for the engine of ``module``, once a process. On a terminal, count the seconds too."""
    engine, notices = engine_of(module), logging.getLogger("klondike")
    if engine and engine not in _announced:
        _announced.add(engine)
        notices.info("Compiling %s, which takes about %d seconds. Later runs start at once.", *engine)
    if not (engine and notices.isEnabledFor(logging.INFO) and sys.stderr and sys.stderr.isatty()):
        yield
        return
    done = threading.Event()
    counter = threading.Thread(target=_count_seconds, args=[done], daemon=True)
    counter.start()
    try:
        yield
    finally:
        done.set()
        counter.join()


def _count_seconds(done: threading.Event) -> None:
    from tqdm import tqdm

    with tqdm(bar_format="{elapsed_s:.0f} s", leave=False) as counter:
        while not done.wait(_TICK_SECONDS):
            counter.refresh()
