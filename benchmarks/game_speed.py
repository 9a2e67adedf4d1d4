"""How soon the full-screen game appears and answers a key, in a pseudo-terminal of 80x24. Linux only.

The kernel cache is empty, so the solver compiles in the background while the keys are pressed.
"""

import os
import pty
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

STARTS = 4
PRESSES = 20
_SECONDS_TO_START_COMPILING = 5.0
_MAX_SILENT_SECONDS = 60.0


def cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text(encoding="ascii").rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def wait_for(terminal: int, text: bytes) -> None:
    shown = b""
    while text not in shown:
        if not select.select([terminal], [], [], _MAX_SILENT_SECONDS)[0]:
            raise SystemExit(f"the game never showed {text!r}")
        shown += os.read(terminal, 65536)


def drain(terminal: int, seconds: float) -> None:
    end = time.monotonic() + seconds
    while select.select([terminal], [], [], max(0.0, end - time.monotonic()))[0]:
        os.read(terminal, 65536)


def time_keys(terminal: int, process: int) -> None:
    drain(terminal, _SECONDS_TO_START_COMPILING)
    waits, cpu = [], cpu_seconds(process)
    for _ in range(PRESSES):
        started = time.monotonic()
        os.write(terminal, b" ")
        wait_for(terminal, b"\x1b[3;1H")  # the stock's top row is drawn again
        waits.append(1000 * (time.monotonic() - started))
        drain(terminal, 0.05)
    each = 1000 * (cpu_seconds(process) - cpu) / PRESSES
    print(
        f"a key: {each:.0f} ms CPU; wall median {statistics.median(waits):.0f} ms, most {max(waits):.0f} ms"
    )


def play(folder: str, presses_keys: bool) -> None:
    terminal, games_end = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    settings = {"KLONDIKE_HOME": folder, "KLONDIKE_CACHE": folder, "TERM": "xterm-256color"}
    started = time.monotonic()
    command = [sys.executable, "-m", "klondike", "play", "4"]
    with subprocess.Popen(
        command, stdin=games_end, stdout=games_end, stderr=games_end, env=os.environ | settings
    ) as game:
        try:
            wait_for(terminal, b"Menu")
            print(f"first screen: {cpu_seconds(game.pid):.2f} s CPU, {time.monotonic() - started:.2f} s wall")
            if presses_keys:
                time_keys(terminal, game.pid)
        finally:
            game.kill()
    os.close(terminal)
    os.close(games_end)


def main() -> None:
    print(f"load average: {os.getloadavg()[0]:.1f}")
    for start in range(1, STARTS + 1):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            play(folder, presses_keys=start == STARTS)


if __name__ == "__main__":
    main()
