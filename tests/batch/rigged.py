"""``klondike`` with faults planted round the real solver. Run it, or have a Dask worker preload it.

RIG is JSON. ``slow`` lists deals that never finish, and ``deadly`` deals that kill their worker. A worker
that is alone with a slow deal leaves its process id in the folder ``marks``, and a ``.stopped`` beside it if
it is told to stop. With ``hang_once``, the first worker to get a chunk leaves its id and never answers.
``delay`` adds seconds to each deal, ``file_size`` caps the size of files, and ``version`` fakes the version
of the package.
"""

import json
import os
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path

import klondike
from klondike.cli.main import main
from klondike.search.solver import Solver


def plant(rig):
    slow, deadly = (
        {deck.tobytes() for deck in klondike.decks(rig.get(key, []))} for key in ("slow", "deadly")
    )
    real_decide_decks = Solver.decide_decks

    def decide_decks(self, decks, stop, **aim):
        if rig.get("hang_once"):
            hang_if_first(Path(rig["marks"]))
        finished = 0
        for deck in decks:
            if deck.tobytes() in deadly:
                os._exit(9)
            if deck.tobytes() in slow:
                wait_to_be_stopped(stop, Path(rig["marks"], str(os.getpid())), is_alone=len(decks) == 1)
            if stop():
                break
            if "delay" in rig:
                time.sleep(rig["delay"])
            finished += 1
        return real_decide_decks(self, decks[:finished], **aim)

    Solver.decide_decks = decide_decks
    if "version" in rig:
        klondike.version.__version__ = rig["version"]
    if "file_size" in rig:
        import resource  # not on Windows

        Solver(klondike.Rules())  # the kernels' cache must not meet the cap
        resource.setrlimit(resource.RLIMIT_FSIZE, (rig["file_size"], rig["file_size"]))


def hang_if_first(marks):
    with suppress(FileExistsError):
        marks.with_name("hung").mkdir()
        (marks / str(os.getpid())).touch()
        threading.Event().wait()


def wait_to_be_stopped(stop, mark, is_alone):
    if is_alone:
        mark.touch()
    while not stop():
        time.sleep(0.01)
    if is_alone:
        mark.with_suffix(".stopped").touch()


def dask_setup(worker):
    plant(json.loads(os.environ["RIG"]))


if __name__ == "__main__":
    plant(json.loads(os.environ["RIG"]))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell job starts with it ignored
    main()
