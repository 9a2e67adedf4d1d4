"""The size of a results file of ten million deals, the time to resume it, and what storing costs a run.

The large file repeats the results of real deals, so that it compresses as a real one does.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

import klondike
from klondike.batch.results.records import BLOCK_SIZE
from klondike.batch.results.store import Store
from klondike.batch.running.job_settings import make_job
from klondike.model.limits import Limits

STORED_DEALS = 10_000_000
SOLVED_DEALS = 3 * BLOCK_SIZE


def share_spent_storing(db: Path) -> float:
    """Runs a real batch, and times the calls that write it, waits for the disk included."""
    real_save, spent = Store.save, []

    def timed_save(*arguments):
        start = time.perf_counter()
        real_save(*arguments)
        spent.append(time.perf_counter() - start)

    klondike.run_batch([1], jobs=1)  # loads the kernels
    Store.save = timed_save
    start = time.perf_counter()
    klondike.run_batch(range(SOLVED_DEALS), db=db, jobs=1)
    Store.save = real_save
    return sum(spent) / (time.perf_counter() - start)


def fill(db: Path) -> None:
    job = make_job("solvitaire", klondike.Rules(), None, Limits(), "ladder", False)
    with closing(Store(db)) as store:
        run, _ = store.register(job.subject, job.method, range(STORED_DEALS))
        real = [store.load(run, block) for block in store.blocks(run)]
        offsets = np.arange(BLOCK_SIZE)
        blocks = range(len(real), STORED_DEALS // BLOCK_SIZE + 1)
        store.save(run, {block: [(offsets, real[block % len(real)])] for block in blocks})


def cost_of(*arguments: object) -> str:
    """Of a whole process. Its peak memory comes from Linux's VmHWM, which does not count this one's."""
    script = (
        "import json, sys, time; from klondike.cli.main import run; assert run(sys.argv[1:]) == 0;"
        "peak = next(line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line);"
        "print(json.dumps([time.process_time(), int(peak) / 1000]))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, *map(str, arguments)], text=True)
    seconds, megabytes = json.loads(output.splitlines()[-1])
    return f"{seconds:.1f} s of CPU, {megabytes:.0f} MB"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "results.db")
        print(f"Storing: {share_spent_storing(db):.1%} of a run of {SOLVED_DEALS:,} deals")
        fill(db)
        print(f"Size: {db.stat().st_size / 1e6:.0f} MB for {STORED_DEALS:,} deals")
        print("Resuming:", cost_of("batch", "--db", db, "--deals", STORED_DEALS))
        print("Reporting:", cost_of("report", db))


if __name__ == "__main__":
    main()
