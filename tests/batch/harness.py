"""Running commands, in this process and in real ones."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from klondike import KlondikeError
from klondike.batch.reports.file_summary import summarize
from klondike.batch.results.store import Store

RIGGED = str(Path(__file__).with_name("rigged.py"))
DEADLINE = 180  # generous, as the machine may be busy and the kernels uncompiled
# Windows sends Ctrl-C to a whole console, and only from within it.
PRESS_CTRL_C = """
import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
assert system.AttachConsole(int(sys.argv[1])) and system.SetConsoleCtrlHandler(None, True)
assert system.GenerateConsoleCtrlEvent(0, 0)
"""


def wait_until(condition):
    deadline = time.monotonic() + DEADLINE
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return found


def stored(db):
    """How many deals the file's first run holds, beyond gaps too."""
    with suppress(KlondikeError, IndexError), closing(Store(db)) as store:
        summary = summarize(store).runs[0]
        return summary.tally.deals + summary.left_out
    return 0


def kill(process):
    """End a process and its children. On Windows, the Python of a virtual environment is such a child."""
    with suppress(psutil.NoSuchProcess):
        for each in [*psutil.Process(process.pid).children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                each.kill()


def press_ctrl_c(process):
    """Interrupt a process and its children, as their terminal would."""
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", PRESS_CTRL_C, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Processes:
    """Starts processes, each in a group of its own as a terminal would, and ends what is left of them."""

    def __init__(self, folder):
        self.folder = folder
        self.marks = folder / "marks"
        self.marks.mkdir()
        self._started = []

    def python(self, *arguments, quiet=False, environment=None, **rig):
        output = subprocess.DEVNULL if quiet else subprocess.PIPE
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            env=os.environ | (environment or {}) | {"RIG": json.dumps(rig | {"marks": str(self.marks)})},
            cwd=self.folder,
            stdout=output,
            stderr=output,
            text=True,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # on Windows, a console of its own
        )
        self._started.append(process)
        return process

    def klondike(self, *arguments, **rig):
        return self.python(RIGGED, *arguments, **rig)

    def stuck_worker(self):
        """The process that is on a slow deal, once there is one."""
        return psutil.Process(int(wait_until(lambda: list(self.marks.iterdir()))[0].stem))

    def close(self):
        for process in self._started:
            if process.returncode is None:
                kill(process)
                process.communicate()


def finish(process):
    out, err = process.communicate(timeout=DEADLINE)
    assert "Traceback" not in err, err
    return process.returncode, out, err


def assert_same_results(summary, run):
    assert summary["deals"] == len(run.deals)
    assert (summary["winnable"], summary["unknown"]) == (run.won, run.unknown)
    assert summary["nodes"] == run.nodes.sum()
