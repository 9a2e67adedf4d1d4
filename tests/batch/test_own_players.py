import os
import signal
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import pytest

import klondike
from klondike import KlondikeError, PlayerError, Rules, run_batch
from klondike.batch import pools
from klondike.batch.fingerprint import fingerprint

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
    exec(textwrap.dedent(source), cell)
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
    start = pools.Processes._start_process

    def start_and_interrupt(pool):
        pipe = start(pool)
        os.kill(pool._processes[pipe].pid, signal.SIGINT)
        return pipe

    monkeypatch.setattr(pools, "MAY_FORK", False)
    monkeypatch.setattr(pools.Processes, "_start_process", start_and_interrupt)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has it ignored
    run = run_batch([1, 2], player=lambda view: None, jobs=2)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert len(run.deals) == 2 and "died" not in caplog.text


def test_a_built_in_player_is_the_same_by_name_as_a_callable_or_wrapped(cli):
    tips = klondike.player("tips")
    by_name = run_batch(DEALS, Rules(draw=1), player="tips", jobs=1, db="a.db")
    assert run_batch(DEALS, Rules(draw=1), player=tips, jobs=1, db="a.db").player == "tips"
    for _ in range(2):  # the second time, it has a plan and an engine
        wrapped = run_batch(DEALS, Rules(draw=1), player=lambda view: tips(view), jobs=1, db="a.db")
    assert list(wrapped.verdicts) == list(by_name.verdicts) and by_name.won
    assert len(klondike.open_runs("a.db")) == 2


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_mistake_ends_the_run_with_its_deal_and_move_and_keeps_the_games_before(cli, jobs):
    seventh = klondike.deal(7).view()
    with pytest.raises(PlayerError, match=r"solvitaire deal 7, move 1: .*'recycle' is illegal"):
        run_batch(DEALS, player=lambda view: "recycle" if view == seventh else None, jobs=jobs, db="a.db")
    if jobs == 1:
        assert klondike.open_runs("a.db")[0].deals == range(1, 7)


def test_a_module_is_loaded_by_name_and_an_edit_starts_a_new_run(cli, module):
    def reused(*arguments, name="mine:choose", **keywords):
        module(*arguments, **keywords)
        return cli(f"{BATCH} {name}").json["reused"]

    assert reused() == 0
    assert reused("# a comment\n" + MODULE, name="mine.py:choose") == 20
    assert reused(helpers="INDEX = -1") == 0
    assert reused(MODULE + "choose.version = 2") == 0
    assert reused() == 20

    module("open('imported', 'w').close()\n" + MODULE)
    runs = cli("report a.db --json --csv out.csv").json["runs"]
    assert [(run["player"], run["player_version"]) for run in runs] == [
        ("mine:choose", v) for v in (None, None, "2")
    ]
    assert len(klondike.open_runs("a.db")) == 3 and not Path("imported").exists()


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


CELL = """
import dataclasses, enum, functools, random, re, types
import numpy as np
from random import choice, random as chance

class Mood(enum.Enum):
    CALM = 1

@dataclasses.dataclass
class Scorer:
    weight: float = 1.5
    def __call__(self, move): return self.weight * self.bonus + helper(2)
    @property
    def bonus(self): return 3

@functools.lru_cache
def helper(n): return 4 if n == 0 else helper(n - 1)

def scaled(factor): return lambda: factor

SCORER, WEIGHTS, SUITS, TABLE = Scorer(5.5), np.full(9, 6), {"C", "D", "H"}, {"a": [7]}
CLOSURE, PARTIAL, DICE, UNUSED = scaled(8), functools.partial(max, 10), random.Random(11), 12
PATTERN, FROZEN, KEYS = re.compile("a17"), types.MappingProxyType({"b": 18}), {19: None}.keys()

def play(view, depth=13, *, width=14):
    choice([SCORER(view), WEIGHTS, TABLE, CLOSURE, PARTIAL, DICE, Mood.CALM, chance(), np.sqrt(2)])
    choice([PATTERN, FROZEN, KEYS])
    return [card for card in (15, 16) if card in SUITS or card in {"x", "y", "z"}]
"""


@pytest.mark.parametrize(
    "edit",
    [
        *("CALM = 1", "1.5", "return 3", "return 4", "5.5", "9, 6", '"H"', "[7]", "(8", "max, 10", "(11"),
        *("=13", "=14", "(15", "a17", ": 18", "{19"),
    ],
)
def test_any_edit_that_a_player_can_reach_changes_its_hash(edit):
    edited = CELL.replace(edit, '"S"' if edit == '"H"' else edit.replace(edit.rstrip("]")[-1], "99"))
    assert fingerprint(in_a_notebook(edited)) != fingerprint(in_a_notebook(CELL))


def test_the_hash_is_the_same_after_play_after_harmless_edits_and_in_another_process():
    play = in_a_notebook(CELL)
    before = fingerprint(play)
    play(None)
    assert fingerprint(play) == before == fingerprint(in_a_notebook("\n# new\n" + CELL.replace("12", "0")))
    script = f"{CELL}\nfrom klondike.batch.fingerprint import fingerprint\nprint(fingerprint(play))"
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "7"})
    assert output.decode().strip() == before
