"""Locks on the results file: kept by this process, and missing from some file systems."""

import errno
import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from batch.harness import assert_same_results, finish
from klondike import run_batch
from klondike.batch.results.store import Store

# Makes every lock fail as it does on a network drive without them.
NO_LOCKS = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#define WRAP(name) int name(int file, int command, void *argument) { \\
    if (command == 6 || command == 7) { errno = atoi(getenv("LOCK_ERROR")); return -1; } \\
    return ((int (*)(int, int, void *)) dlsym(RTLD_NEXT, #name))(file, command, argument); }
WRAP(fcntl)
WRAP(fcntl64)
"""


@pytest.fixture(scope="module")
def library_without_locks(tmp_path_factory):
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("needs Linux and a C compiler")
    library = tmp_path_factory.mktemp("no-locks") / "no_locks.so"
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-", "-o", library], input=NO_LOCKS, text=True, check=True
    )
    return str(library)


@pytest.mark.parametrize("error", ["ENOLCK", "ENOSYS"])
@pytest.mark.slow
def test_without_locks_a_batch_says_so_and_a_report_still_works(processes, cli, library_without_locks, error):
    run = run_batch(range(1, 11), db="old.db", jobs=1)
    environment = {"LD_PRELOAD": library_without_locks, "LOCK_ERROR": str(getattr(errno, error))}
    batch = processes.klondike("batch", "--db", "new.db", environment=environment)
    report = processes.klondike("report", "old.db", "--json", environment=environment)
    status, _, err = finish(batch)
    assert (status, err.count("\n")) == (2, 1) and "its file system has no locks" in err
    assert not Path("new.db").exists()
    assert_same_results(json.loads(finish(report)[1])["runs"][0], run)


def test_looking_at_the_file_does_not_drop_a_lock_that_this_process_holds(cli):
    run_batch([1], db="a.db", jobs=1)
    with closing(sqlite3.connect("a.db", isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        Store("a.db").close()
        script = "import sqlite3; sqlite3.connect('a.db', timeout=0).execute('BEGIN IMMEDIATE')"
        assert b"locked" in subprocess.run([sys.executable, "-c", script], capture_output=True).stderr


def test_runs_in_threads_of_one_process_share_a_file(cli):
    with ThreadPoolExecutor(4) as threads:
        list(
            threads.map(
                lambda start: run_batch(range(start, start + 20), db="a.db", jobs=1), range(1, 41, 10)
            )
        )
    assert_same_results(cli("report a.db --json").json["runs"][0], run_batch(range(1, 51), jobs=1))


@pytest.mark.parametrize("name", ["a b#%41.db", "日本.db", ":memory:" if sys.platform != "win32" else "c.db"])
def test_any_name_means_that_file(cli, name):
    run_batch([1], db=name, jobs=1)
    assert [path.name for path in Path().iterdir()] == [name]
