"""Tells the user that an engine is compiling, and for about how long. This does not import numba."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

_TICK_SECONDS = 0.25


class Engine(NamedTuple):
    name: str
    seconds: int  # to compile, on the machine of docs/performance.md


# By the start of a module's name; the first match counts.
ENGINES = {
    "klondike.shortest.": Engine("the shortener", 8),
    "klondike.search.": Engine("the search", 10),
    "klondike.players.expert.": Engine("the expert player", 10),
    "klondike.players.expert.pass_limit.": Engine("the expert player for pass limits", 10),
    "klondike.players.": Engine("the players", 3),
}
_started: dict[Engine, float] = {}


def engine_of(module: str) -> Engine | None:
    return next((engine for start, engine in ENGINES.items() if f"{module}.".startswith(start)), None)


@contextmanager
def compiling(module: str) -> Iterator[None]:
    """Log a line for the engine of ``module``, once a process. On a terminal, count the seconds too."""
    engine, notices = engine_of(module), logging.getLogger("klondike")
    if engine and engine not in _started:
        _started[engine] = time.monotonic()
        notices.info("Compiling %s, which takes about %d seconds. Later runs start at once.", *engine)
    if not (engine and notices.isEnabledFor(logging.INFO) and sys.stderr and sys.stderr.isatty()):
        yield
        return
    done = threading.Event()
    counter = threading.Thread(target=_count_seconds, args=[_started[engine], done], daemon=True)
    counter.start()
    try:
        yield
    finally:
        done.set()
        counter.join()


def _count_seconds(started: float, done: threading.Event) -> None:
    text = ""
    while not done.wait(_TICK_SECONDS):
        text = f"{time.monotonic() - started:.0f} s"
        print(text, end="\r", file=sys.stderr, flush=True)
    print(" " * len(text), end="\r", file=sys.stderr, flush=True)
