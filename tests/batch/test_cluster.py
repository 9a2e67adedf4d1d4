"""A real Dask scheduler and workers, which listen on the loopback interface only."""

import json
import socket
from contextlib import closing, suppress

import pytest

import klondike
from batch.harness import (
    RIGGED,
    Processes,
    assert_same_results,
    finish,
    kill,
    press_ctrl_c,
    stored,
    wait_until,
)
from klondike import run_batch

distributed = pytest.importorskip("distributed")

LOOPBACK_ONLY = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SLOW_DEAL = 5001

pytestmark = pytest.mark.slow


class LoopbackCluster:
    def __init__(self, processes):
        self.processes = processes
        file = processes.folder / "scheduler.json"
        flags = "--port", 0, "--scheduler-file", file, *LOOPBACK_ONLY
        self.scheduler = processes.python("-m", "distributed.cli.dask_scheduler", *flags, quiet=True)

        def address():
            with suppress(OSError, ValueError):
                return json.loads(file.read_text())["address"]

        self.address = wait_until(address)
        self.client = distributed.Client(self.address, set_as_default=False)

    def add_worker(self, **rig):
        flags = "--nthreads", 1, "--no-nanny", "--local-directory", self.processes.folder, "--preload", RIGGED
        module = "-m", "distributed.cli.dask_worker"
        return self.processes.python(*module, self.address, *flags, *LOOPBACK_ONLY, quiet=True, **rig)

    def wait_for_workers(self, count):
        wait_until(lambda: len(self.client.nthreads()) == count)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """One worker stays throughout. A test removes those that it adds."""
    with closing(Processes(tmp_path_factory.mktemp("dask"))) as processes:
        started = LoopbackCluster(processes)
        started.add_worker(slow=[SLOW_DEAL])
        with closing(started.client):
            yield started


def test_a_worker_killed_mid_run_changes_no_result(dask, processes, tmp_path):
    deals = range(1, 301)
    doomed = dask.add_worker(hang_once=True)  # so that it is sure to be holding a chunk
    dask.wait_for_workers(2)
    flags = "--deals", len(deals), "--db", "a.db", "--json"
    process = processes.klondike("batch", "--scheduler", dask.address, *flags)
    wait_until(lambda: stored(tmp_path / "a.db"))
    dask.processes.stuck_worker()
    kill(doomed)
    status, out, _ = finish(process)
    assert status == 0
    assert_same_results(json.loads(out), run_batch(deals, jobs=1))
    assert stored(tmp_path / "a.db") == len(deals)


def test_own_deals_and_a_player_that_the_workers_cannot_import(dask):
    dask.wait_for_workers(1)
    decks, index = klondike.decks(range(10)), 0
    for player in (None, lambda view: view.legal_moves()[index]):
        run = run_batch(decks, player=player, scheduler=dask.address)
        assert list(run.nodes) == list(run_batch(decks, player=player, jobs=1).nodes)
    with pytest.raises(klondike.PlayerError, match=r"(?s)deal 1, move 1.*ZeroDivisionError"):
        run_batch(decks[:1], player=lambda view: 1 / index, scheduler=dask.address)


STUCK_ON_DEAL_3 = """
import functools, klondike
@functools.cache
def stuck():
    return klondike.deal(3).view()
def choose(view):
    while view == stuck():
        pass
"""


def test_a_looping_player_loses_no_game_and_is_stopped(dask, processes, tmp_path):
    dask.wait_for_workers(1)
    (tmp_path / "helpers.py").write_text(STUCK_ON_DEAL_3)
    (tmp_path / "mine.py").write_text("import helpers\ndef choose(view): return helpers.choose(view)")
    flags = f"batch --deals 4 --player mine:choose --json --db a.db --scheduler {dask.address}".split()
    process = processes.klondike(*flags)
    wait_until(lambda: stored(tmp_path / "a.db") == 2)
    press_ctrl_c(process)
    assert "was on deal 3" in finish(process)[2]
    summary = json.loads(finish(processes.klondike(*flags, "--resume", "--timeout", 1))[1])
    assert [summary[key] for key in ("reused", "lost", "unknown")] == [2, 3, 1]


@pytest.mark.parametrize("ending", ["interrupt", "kill"])
def test_workers_stop_when_the_client_goes(dask, processes, ending):
    dask.wait_for_workers(1)
    for mark in dask.processes.marks.iterdir():
        mark.unlink()
    process = processes.klondike("batch", "--scheduler", dask.address, "--first", SLOW_DEAL, "--deals", 1)
    worker = dask.processes.stuck_worker()
    if ending == "interrupt":
        press_ctrl_c(process)
    else:
        kill(process)
    assert (finish(process)[0] == 130) == (ending == "interrupt")
    wait_until((dask.processes.marks / f"{worker.pid}.stopped").exists)


def test_a_worker_of_another_version_is_refused_when_it_joins_and_at_the_start(
    dask, processes, cli, tmp_path
):
    dask.wait_for_workers(1)
    running = processes.klondike(
        "batch", "--scheduler", dask.address, "--deals", "100000000", "--max-nodes", "99", "--db", "a.db"
    )
    wait_until(lambda: stored(tmp_path / "a.db"))
    stranger = dask.add_worker(version="0.0.1")
    on_joining = finish(running)
    at_the_start = cli(f"batch --scheduler {dask.address}")
    kill(stranger)
    for status, out, err in (on_joining, at_the_start):
        assert (status, out) == (2, "")
        assert "has klondike 0.0.1" in err


def test_a_killed_scheduler_gets_one_line_and_the_run_resumes(dask, processes, cli, tmp_path):
    """This is the last test that uses the cluster."""
    dask.wait_for_workers(1)
    dask.client.close()
    flags = f"--first {SLOW_DEAL - 4} --deals 5 --db a.db --json"
    process = processes.klondike("batch", "--scheduler", dask.address, *flags.split())
    wait_until(lambda: stored(tmp_path / "a.db"))
    kill(dask.scheduler)
    status, out, err = finish(process)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "lost the connection to the Dask scheduler" in err and "the same command resumes" in err
    resumed = cli(f"batch --jobs 1 {flags}").json
    assert (resumed["reused"], resumed["computed"]) == (4, 1)


def test_an_absent_scheduler_gets_one_line(cli):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        status, _, err = cli(f"batch --scheduler tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert (status, err.count("\n")) == (2, 1)
    assert "cannot reach a Dask scheduler" in err
