import json
import linecache
import multiprocessing
import os
import random
import shutil
import signal
import sys
import textwrap
import threading
import time
from pathlib import Path

import pytest

import klondike
from batch.harness import finish, kill, press_ctrl_c, stored, wait_until
from klondike import KlondikeError, PlayerError, Rules, run_batch
from klondike.batch.running import pools
from release.pinned import SECOND

DEALS = range(1, 21)
BATCH = "batch --deals 20 --jobs 1 --db a.db --json --player"
MODULE = """
import helpers
def choose(view):
    return view.legal_moves()[helpers.INDEX]
def fail(view):
    return 1 / 0
"""


def first_move(view):
    return view.legal_moves()[0]


def in_a_notebook(source, **names):
    """The function ``play`` of a cell, which no other process can import."""
    cell = {"__name__": "__main__", **names}
    source = textwrap.dedent(source)
    linecache.cache["<cell>"] = 0, None, source.splitlines(keepends=True), "<cell>"
    exec(compile(source, "<cell>", "exec"), cell)
    return cell["play"]


@pytest.fixture
def module(cli, monkeypatch):
    """Writes a player's files, and forgets their earlier contents as a new process would."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in ("mine", "helpers"):
            sys.modules.pop(name, None)

    def write(source=MODULE, helpers="INDEX = 0"):
        Path("mine.py").write_text(source)
        Path("helpers.py").write_text(helpers)
        forget()

    yield write
    forget()


@pytest.mark.parametrize(("jobs", "forks"), [(1, False), (2, True), (2, False)])
def test_a_notebooks_function_plays_the_same_games_with_any_workers(monkeypatch, jobs, forks):
    monkeypatch.setattr(pools, "MAY_FORK", forks and pools.MAY_FORK)
    play = in_a_notebook("def play(view): return view.legal_moves()[INDEX]", INDEX=0)
    games = [klondike.play_game(first_move, klondike.deal(number, Rules(passes=2))) for number in DEALS]
    run = run_batch(DEALS, Rules(passes=2), player=play, jobs=jobs)
    assert (list(run.nodes), run.player) == ([len(game.moves) for game in games], "__main__:play")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_does_not_reach_a_spawned_worker_that_is_still_starting(monkeypatch, caplog):
    start = multiprocessing.context.SpawnProcess.start

    def start_and_interrupt(process):
        start(process)
        os.kill(process.pid, signal.SIGINT)

    monkeypatch.setattr(pools, "MAY_FORK", False)
    monkeypatch.setattr(multiprocessing.context.SpawnProcess, "start", start_and_interrupt)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has it ignored
    run = run_batch([1, 2], player=lambda view: None, jobs=2)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert len(run.deals) == 2 and "died" not in caplog.text


@pytest.mark.slow
def test_a_built_in_player_is_the_same_by_name_as_a_callable_or_wrapped(cli):
    tips = klondike.player("tips")
    by_name = run_batch(DEALS, Rules(draw=1), player="tips", jobs=1, db="a.db")
    assert run_batch(DEALS, Rules(draw=1), player=tips, jobs=1, db="a.db").player == "tips"
    for _ in range(2):  # the second time, it has a plan and an engine
        wrapped = run_batch(
            DEALS, Rules(draw=1), player=lambda view: tips(view), jobs=1, db="a.db", resume=True
        )
    assert list(wrapped.verdicts) == list(by_name.verdicts) and by_name.won
    assert len(klondike.open_runs("a.db")) == 2


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_mistake_ends_the_run_with_its_deal_and_move_and_keeps_the_games_before(cli, jobs):
    seventh = klondike.deal(7).view()
    with pytest.raises(PlayerError, match=r"solvitaire deal 7, move 1: .*'recycle' is illegal"):
        run_batch(DEALS, player=lambda view: "recycle" if view == seventh else None, jobs=jobs, db="a.db")
    if jobs == 1:
        assert klondike.open_runs("a.db")[0].deals == range(1, 7)


def test_a_run_is_new_unless_it_is_resumed(cli, module):
    def run(flags="", *arguments, name="mine:choose", **keywords):
        module(*arguments, **keywords)
        summary = cli(f"{BATCH} {name} {flags}").json
        return summary["trial"], summary["reused"]

    assert run("--resume") == (1, 0)
    assert run("--resume --deals 30", "# a comment\n" + MODULE, name="mine.py:choose") == (1, 20)
    assert run(helpers="INDEX = -1") == (2, 0)
    assert run("--resume", MODULE + "choose.version = 2") == (1, 0)
    assert run("--resume", helpers="INDEX = -1") == (2, 20)

    module("open('imported', 'w').close()\n" + MODULE)
    runs = cli("report a.db --json --csv out.csv").json["runs"]
    assert [(run["player_version"], run["trial"]) for run in runs] == [(None, 1), (None, 2), ("2", 1)]
    assert "player mine:choose (trial 2)" in cli("report a.db").out
    assert len(klondike.open_runs("a.db")) == 3 and not Path("imported").exists()


@pytest.mark.parametrize("flags", ["--resume", "--resume --first 100", "--recheck"])
def test_a_player_that_plays_otherwise_cannot_resume(cli, module, flags):
    module()
    cli(f"{BATCH} mine:choose")
    before = Path("a.db").read_bytes()
    module(helpers="INDEX = -1")
    status, out, err = cli(f"{BATCH} mine:choose {flags}")
    assert (status, out, Path("a.db").read_bytes()) == (2, "", before)
    assert "cannot resume run 1 of a.db: deal 1 was lost in" in err and "chance" in err


def test_a_run_that_release_7a92c4b_stored_is_resumed(cli, module):
    module((SECOND / "mine.py").read_text())
    shutil.copyfile(SECOND / "results.sqlite", "a.db")
    summary = cli(f"{BATCH} mine:choose --resume").json
    assert (summary["reused"], summary["computed"]) == (12, 8)
    assert cli(f"{BATCH} mine:choose").json["reused"] == 0
    runs = [run for run in cli("report a.db --json").json["runs"] if run.get("player") == "mine:choose"]
    assert [(run["run"], run["trial"], run["deals"]) for run in runs] == [(6, 1, 20), (9, 2, 20)]


def test_resuming_needs_a_results_file():
    with pytest.raises(KlondikeError, match="needs the results file"):
        run_batch(DEALS, player=first_move, resume=True)


def test_chance_that_is_seeded_from_the_view_resumes_on_more_own_deals(cli):
    def play(view):
        return random.Random(f"{view}{len(view.history)}").choice(view.legal_moves())

    decks = klondike.decks(range(8))
    run_batch(decks[:3], player=play, jobs=1, db="a.db")
    run_batch(decks[:5], player=play, jobs=1, db="a.db")
    for count in (8, 5):
        run_batch(decks[:count], player=play, jobs=2, db="a.db", resume=True)
    assert [len(run.deals) for run in klondike.open_runs("a.db")] == [3, 8]


NOISY = """
import atexit, ctypes, os, sys
print("at import")
atexit.register(print, "at exit")
def choose(view):
    print("from Python")
    print("past sys.stdout", file=sys.__stdout__)
    os.write(1, b"by descriptor")
    ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).puts(b"from C")
"""


@pytest.mark.parametrize("jobs", [1, 2])
def test_what_a_player_prints_goes_to_standard_error(processes, tmp_path, jobs):
    (tmp_path / "mine.py").write_text(NOISY)
    flags = f"batch --deals 6 --jobs {jobs} --player mine:choose --csv -"
    status, out, err = finish(processes.klondike(*flags.split()))
    assert (status, [line.split(",")[0] for line in out.splitlines()]) == (0, ["deal", *"123456"])
    assert [err.count(text) for text in ("from Python", "past sys.stdout", "by descriptor", "from C")] == [
        6
    ] * 4
    assert err.count("at import") == err.count("at exit") == 1


LOOPING = """
import itertools, pathlib, klondike
STUCK = klondike.deal(18).view()
def choose(view):
    while view == STUCK:
        pathlib.Path("stuck").touch()
def in_c(view):
    if view == STUCK:
        sum(itertools.repeat(0))
"""


@pytest.mark.parametrize(("jobs", "name"), [(1, "choose"), (1, "in_c"), (2, "choose")])
def test_a_game_out_of_time_is_unknown_and_is_played_again_on_resuming(cli, module, caplog, jobs, name):
    module(LOOPING)
    status, out, _ = cli(f"{BATCH} mine:{name} --jobs {jobs} --timeout 0.5 --best-score")
    assert [json.loads(out)[key] for key in ("lost", "unknown", "unproven")] == [19, 1, 1]
    assert status == 3 and "1 game, the first at deal 18" in caplog.text
    module(LOOPING.replace("view == STUCK", "False"))
    resumed = cli(f"{BATCH} mine:{name} --timeout 0.5 --best-score --resume").json
    assert (resumed["reused"], resumed["unknown"]) == (19, 0)


def test_a_player_that_ends_its_process_is_named_with_its_deal(cli):
    third = klondike.deal(3).view()
    with pytest.raises(KlondikeError, match="keeps dying on deal 3:"):
        run_batch(
            DEALS, player=lambda view: os._exit(1) if view == third else None, timeout=60, jobs=1, db="a.db"
        )
    assert klondike.open_runs("a.db")[0].deals == range(1, 3)


@pytest.mark.slow
def test_compiling_does_not_count_toward_the_timeout():
    from numba.core.compiler_lock import global_compiler_lock

    def play(view):
        with global_compiler_lock:
            time.sleep(1)

    assert run_batch([1], player=play, timeout=0.5).lost == 1


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.slow
def test_finished_games_survive_ctrl_c_and_a_kill(processes, tmp_path, jobs):
    (tmp_path / "mine.py").write_text(LOOPING)
    flags = f"batch --deals 18 --jobs {jobs} --player mine:choose --json --db".split()
    process = processes.klondike(*flags, "killed.db")
    wait_until(lambda: stored(tmp_path / "killed.db") == 17)
    kill(process)
    finish(process)
    assert stored(tmp_path / "killed.db") == 17

    (tmp_path / "stuck").unlink()
    process = processes.klondike(*flags, "a.db")
    wait_until((tmp_path / "stuck").exists)
    if jobs > 1:  # the other worker may have earlier deals in hand
        wait_until(lambda: stored(tmp_path / "a.db") == 17)
    press_ctrl_c(process)
    status, out, err = finish(process)
    assert (status, json.loads(out)["deals"], stored(tmp_path / "a.db")) == (130, 17, 17)
    assert "was on deal 18" in err and "--resume" in err


CACHING = """
import functools, helpers
@functools.cache
def worth(depth):
    return worth(depth - 1) if depth else helpers.INDEX
class Player:
    @functools.cached_property
    def index(self):
        helpers.load()
        return worth(3) + helpers.SHIFT
    def __call__(self, view):
        return view.legal_moves()[self.index]
choose = Player()
"""


def test_a_spawned_worker_gets_caches_and_the_present_values_of_the_players_modules(module, monkeypatch):
    monkeypatch.setattr(pools, "MAY_FORK", False)
    module(CACHING, "INDEX, SHIFT = 0, None\ndef load():\n    global SHIFT\n    SHIFT = 0")
    sys.path.append(os.getcwd())
    import helpers
    import mine

    helpers.INDEX = -1
    spawned = run_batch(DEALS[:4], player=mine.choose, jobs=2)
    assert list(spawned.nodes) == list(run_batch(DEALS[:4], player=mine.choose, jobs=1).nodes)


def test_a_spawned_worker_imports_a_named_player_that_cannot_be_sent(cli, module, monkeypatch):
    monkeypatch.setattr(pools, "MAY_FORK", False)
    module("import threading\nLOCK = threading.Lock()\ndef choose(view): return LOCK and None")
    assert cli(f"{BATCH} mine:choose --jobs 2 --deals 2").json["lost"] == 2


def test_a_spawned_workers_traceback_has_the_line_of_a_cell(monkeypatch):
    monkeypatch.setattr(pools, "MAY_FORK", False)
    play = in_a_notebook(
        "import functools\n@functools.cache\ndef worth(): return 1 / 0\ndef play(view): worth()"
    )
    with pytest.raises(PlayerError, match=r'"<cell>", line 3, in worth\n +def worth\(\): return 1 / 0'):
        run_batch([1], player=play, jobs=2)


def test_a_failed_run_writes_the_row_of_every_game_before_the_failure(cli, module):
    module("import klondike\ndef choose(view): assert view != klondike.deal(7).view()")
    rows = cli("batch --jobs 1 --player mine:choose --csv -").out.splitlines()
    assert [row.split(",")[0] for row in rows] == ["deal", *"123456"]


def test_the_command_shows_the_players_traceback(cli, module):
    module()
    status, _, err = cli(f"{BATCH} mine:fail")
    assert status == 2
    assert "solvitaire deal 1, move 1" in err and 'mine.py", line 6' in err and "ZeroDivisionError" in err
    module("import absent")
    err = cli(f"{BATCH} mine:fail").err
    assert 'mine.py", line 1' in err and "'absent'" in err and "importlib" not in err


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nowhere:choose", "no module or Python file"),
        ("no/where.py:choose", "no module or Python file"),
        ("mine:", "write MODULE:NAME"),
        ("mine:absent", "nothing called absent"),
        ("helpers:INDEX", "not a function"),
        ("fractions:Fraction", "is a class"),
        ("random:choose", "another module is called random"),
    ],
)
def test_a_bad_name_gets_one_line(cli, module, name, message):
    module()
    Path("random.py").write_text(MODULE)
    status, _, err = cli(f"{BATCH} {name}")
    assert (status, err.count("\n"), Path("a.db").exists()) == (2, 1, False)
    assert message in err


def test_the_players_file_is_not_overwritten(cli, module):
    module()
    assert "mine.py exists and is not" in cli(f"{BATCH} mine:choose --csv mine.py").err
    assert Path("mine.py").read_text() == MODULE


def test_a_player_that_cannot_be_sent_is_named(monkeypatch):
    monkeypatch.setattr(pools, "MAY_FORK", False)
    lock = threading.Lock()
    with pytest.raises(KlondikeError, match="cannot be sent to workers"):
        run_batch(DEALS, player=lambda view: lock and None, jobs=2)


def test_a_players_name_stays_text(cli):
    play = in_a_notebook("def play(view): return None")
    play.__module__, play.__qualname__ = "=SUM(1,2)", '"\x1b[2J$^$'
    run_batch([1], player=play, jobs=1, db="a.db")
    assert "\x1b" not in cli("report a.db --csv out.csv").out
    assert ',"\'=SUM(1,2):""?[2J$^$",1,' in Path("out.csv").read_text()
