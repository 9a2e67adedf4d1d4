"""Real processes, ended in every way that a long run can be."""

import json
import sqlite3
from contextlib import closing

import psutil
import pytest

from batch.harness import assert_same_results, finish, is_running, press_ctrl_c, stored, wait_until
from klondike import run_batch
from klondike.batch.running.pools import MAY_FORK

needs_forks = pytest.mark.skipif(not MAY_FORK, reason="the solver's workers are threads here")

DEALS = 400
BATCH = ("batch", "--db", "a.db", "--json", "--deals", DEALS)
STUCK_PLAYER = """
import os, pathlib, time
def choose(view):
    pathlib.Path("marks", str(os.getpid())).touch()
    time.sleep(600)
"""

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def whole_run():
    return run_batch(range(1, DEALS + 1), jobs=1)


def forked_workers(process):
    if not MAY_FORK:
        return []
    workers = psutil.Process(process.pid).children()
    assert len(workers) == 2
    return workers


def resume(cli):
    return cli(" ".join(map(str, BATCH)) + " --jobs 1").json


def test_a_slow_deal_holds_up_nothing_and_ctrl_c_gives_an_unbroken_range(processes, cli, tmp_path, whole_run):
    process = processes.klondike(*BATCH, "--jobs", 2, "--csv", "out.csv", slow=[101])
    wait_until(lambda: stored(tmp_path / "a.db") == DEALS - 1)
    workers = forked_workers(process)
    press_ctrl_c(process)
    status, out, err = finish(process)
    assert status == 130 and "resumes" in err
    assert_same_results(json.loads(out), run_batch(range(1, 101), jobs=1))
    assert len((tmp_path / "out.unfinished-1.csv").read_text().splitlines()) == 101
    assert "out.unfinished-1.csv" in err and not (tmp_path / "out.csv").exists()
    assert not any(map(is_running, workers))

    [reported] = cli("report a.db --json").json["runs"]
    assert (reported["ranges"], reported["left_out"]) == ([[1, 100]], DEALS - 101)
    resumed = resume(cli)
    assert resumed["computed"] == 1
    assert_same_results(resumed, whole_run)


def test_ctrl_c_stops_a_single_job_in_the_middle_of_a_deal(processes):
    process = processes.klondike("batch", "--deals", 5, "--jobs", 1, slow=[5])
    assert not processes.stuck_worker().children()
    press_ctrl_c(process)
    status, out, _ = finish(process)
    assert status == 130
    assert "solvitaire 1 to 4" in out and "95% interval" in out


def test_after_kill_9_no_worker_is_left_and_the_run_resumes(processes, cli, tmp_path, whole_run):
    process = processes.klondike(*BATCH, "--jobs", 2, slow=[DEALS], delay=0.01)
    before = wait_until(lambda: stored(tmp_path / "a.db"))
    workers = forked_workers(process)
    process.kill()
    wait_until(lambda: not any(map(is_running, workers)))
    finish(process)
    resumed = resume(cli)
    assert before <= resumed["reused"] < DEALS
    assert_same_results(resumed, whole_run)


@pytest.mark.parametrize("ending", ["interrupt", "kill"])
def test_the_processes_of_a_users_player_end_with_the_run(processes, tmp_path, ending):
    (tmp_path / "stuck.py").write_text(STUCK_PLAYER)
    process = processes.klondike(*BATCH, "--jobs", 2, "--player", "stuck:choose")
    worker = processes.stuck_worker()
    if ending == "interrupt":
        press_ctrl_c(process)
    else:
        wait_until(lambda: len(list(processes.marks.iterdir())) == 2)  # both have started
        worker.parent().kill()
    wait_until(lambda: not is_running(worker))
    assert (finish(process)[0] == 130) == (ending == "interrupt")


def test_a_kill_in_the_middle_of_a_write_is_rolled_back(processes, cli, tmp_path, whole_run):
    resume(cli)
    script = (
        "import os, sqlite3; db = sqlite3.connect('a.db'); db.execute('PRAGMA cache_size = 1');"
        "db.execute('UPDATE blocks SET records = zeroblob(1000000)'); os.kill(os.getpid(), 9)"
    )
    finish(processes.python("-c", script))
    assert (tmp_path / "a.db-journal").exists()
    resumed = resume(cli)
    assert resumed["computed"] == 0
    assert_same_results(resumed, whole_run)


@needs_forks
def test_a_worker_that_dies_is_replaced(processes, tmp_path, whole_run):
    process = processes.klondike(*BATCH, "--jobs", 2, hang_once=True)
    wait_until(lambda: stored(tmp_path / "a.db"))
    processes.stuck_worker().kill()
    status, out, err = finish(process)
    assert status == 0 and "A worker died" in err
    assert_same_results(json.loads(out), whole_run)
    assert stored(tmp_path / "a.db") == DEALS


@needs_forks
def test_a_deal_that_kills_every_worker_ends_the_run(processes, tmp_path):
    status, _, err = finish(processes.klondike(*BATCH, "--jobs", 2, deadly=[30]))
    assert status == 2
    assert "workers keep dying on deal 30;" in err
    assert stored(tmp_path / "a.db") > 0


def test_a_full_disk_keeps_what_was_stored(processes, cli, tmp_path):
    pytest.importorskip("resource", reason="Windows cannot cap the size of files")
    before = resume(cli)
    room = (tmp_path / "a.db").stat().st_size
    status, _, err = finish(processes.klondike(*BATCH[:-1], 10**6, "--jobs", 2, file_size=room))
    assert (status, err.count("\n")) == (2, 1)
    assert "if the disk is full" in err
    after = resume(cli)
    assert (after["computed"], after["nodes"]) == (0, before["nodes"])


def test_two_runs_on_one_file_do_no_harm(processes, cli, whole_run):
    runs = [
        processes.klondike(*BATCH[:-1], 250, "--first", first, "--jobs", 1, delay=0.005)
        for first in (1, DEALS - 249)
    ]
    assert [finish(process)[0] for process in runs] == [0, 0]
    [reported] = cli("report a.db --json").json["runs"]
    assert_same_results(reported, whole_run)


def test_a_locked_file_is_waited_for(processes, cli, tmp_path, whole_run):
    cli("batch --db a.db --deals 1 --jobs 1")
    with closing(sqlite3.connect(tmp_path / "a.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        process = processes.klondike(*BATCH, "--jobs", 1)
        assert "Waiting for another program" in process.stderr.readline()
    assert_same_results(json.loads(finish(process)[1]), whole_run)
