"""A results file from each release opens whole, and its runs go on."""

import ast
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import klondike
from klondike import players
from release.pinned import FIRST, SECOND, assert_extends, in_each_release, read_json, read_rows

BATCH = "batch --db a.db --jobs 1 --json"
LIMITED_RULES = "--draw 2 --passes 3 --no-worry-back"
STORED_RUNS = len(read_json(FIRST / "report.json")["runs"])


@pytest.fixture
def release():
    return FIRST


@pytest.fixture(autouse=True)
def results_file(tmp_path, release):
    return Path(shutil.copyfile(release / "results.sqlite", tmp_path / "a.db"))


def assert_report_is_whole(report, release=FIRST):
    assert_extends(report, read_json(release / "report.json") | {"version": klondike.__version__})


@in_each_release
def test_every_run_and_deal_reads_as_it_did(cli, results_file, release):
    shutil.copyfile(release / "results.csv", "out.csv")  # its CSV is still of the kind that may be replaced
    assert_report_is_whole(cli("report a.db --json --csv out.csv").json, release)
    assert_extends(read_rows("out.csv"), read_rows(release / "results.csv"))
    assert results_file.read_bytes() == (release / "results.sqlite").read_bytes()


@pytest.mark.parametrize(
    ("release", "run", "flags", "computed", "reused"),
    [
        (FIRST, 1, "--deals 50", 10, 40),
        (FIRST, 1, "--first 8175 --deals 35", 11, 24),
        (FIRST, 2, f"--deals 45 {LIMITED_RULES} --max-nodes 2000", 5 + 26, 14),
        (FIRST, 4, f"--numbering pysol --draw 3 --first {10**20 - 30} --deals 30", 10, 20),
        (FIRST, 5, "--numbering greenfelt --draw 5 --deals 10", 2, 8),
        (FIRST, 6, "--draw 7 --deals 20", 7, 13),
        (SECOND, 1, "--deals 25 --verify", 5, 20),
        (SECOND, 2, "--numbering pysol --draw 3 --deals 15", 3, 12),
        (SECOND, 3, "--from decks.txt", 0, 6),
        (SECOND, 4, "--deals 9 --passes 3 --best-score --max-nodes 2000", 1, 8),
        (SECOND, 6, "--deals 15 --player mine:choose --resume", 3, 12),
        (SECOND, 7, "--deals 12 --build any-suit --spaces any --max-nodes 5000", 2, 10),
        (SECOND, 8, "--numbering kpat --draw 3 --worry-back --first 750 --deals 12", 2, 10),
    ],
)
def test_a_run_is_extended_and_no_decided_deal_is_done_again(cli, release, run, flags, computed, reused):
    for name in ("decks.txt", "mine.py"):
        shutil.copy(SECOND / name, ".")
    summary = cli(f"{BATCH} {flags}").json
    assert (summary["computed"], summary["reused"]) == (computed, reused)

    runs = cli("report a.db --json --csv out.csv").json["runs"]
    assert runs[run - 1]["left_out"] == 0
    for now, before in zip(runs, read_json(release / "report.json")["runs"], strict=True):
        if now["run"] != run:
            assert_extends(now, before)
    rows = {(row["run"], row["deal"]): row for row in read_rows("out.csv")}
    for stored in read_rows(release / "results.csv"):
        if stored["verdict"] != "unknown":
            assert_extends(rows[stored["run"], stored["deal"]], stored)


def test_replayed_wins_are_not_replayed_again(cli):
    assert cli(f"{BATCH} --deals 20 --verify").json["computed"] == 0


def test_the_stored_verdicts_stand_a_recheck(cli):
    outcome = cli(f"{BATCH} --deals 40 --recheck")
    assert (outcome.status, outcome.json["recheck"]["deals"], outcome.json["recheck"]["changes"]) == (
        0,
        40,
        [],
    )


@pytest.mark.parametrize(
    ("release", "version", "reused", "runs"), [(FIRST, 2, 40, 6), (FIRST, 3, 0, 7), (SECOND, 3, 12, 8)]
)
def test_only_a_new_version_of_a_player_starts_a_new_run(cli, monkeypatch, version, reused, runs):
    monkeypatch.setattr(players, "PLAYERS_VERSION", version)
    assert cli(f"{BATCH} --deals 50 --player tips").json["reused"] == reused
    assert len(cli("report a.db --json").json["runs"]) == runs


def contents(path):
    with closing(sqlite3.connect(path)) as db:
        [(version,)] = db.execute("PRAGMA user_version")
        return version, set(db.iterdump())


def test_the_file_stays_in_format_1_until_it_must_not_and_then_no_old_row_changes(cli, results_file):
    cli(f"{BATCH} --deals 5 --draw 4")
    version, rows = contents(results_file)
    assert version == 1
    klondike.run_batch(klondike.decks([1, 2]), db=results_file, jobs=1)
    version, later_rows = contents(results_file)
    assert version == 2 and rows < later_rows
    assert_report_is_whole(cli(f"report a.db --json --run 1-{STORED_RUNS}").json)


def test_a_kill_in_the_middle_of_the_upgrade_loses_nothing(cli, results_file):
    script = """
import os, klondike
from klondike.batch.results.store import Store
real = Store._id_of
def die(store, *arguments):
    real(store, *arguments)
    store._db.execute("PRAGMA cache_size = 1")  # so that the changes reach the file
    store._db.execute("UPDATE blocks SET records = zeroblob(100000)")
    os._exit(9)
Store._id_of = die
klondike.run_batch(klondike.decks([1]), db="a.db")
"""
    before = contents(results_file)
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert Path("a.db-journal").exists()
    assert_report_is_whole(cli("report a.db --json").json)
    assert contents(results_file) == before


def add_field(source, class_name):
    tree = ast.parse(source.read_text(encoding="utf-8"))
    [definition] = [node for node in tree.body if getattr(node, "name", None) == class_name]
    definition.body += ast.parse("invented: int = 0").body
    source.write_text(ast.unparse(tree), encoding="utf-8")


def test_runs_keep_their_identity_and_checksums_when_classes_gain_fields(tmp_path):
    """In a copy of the package, each class that a results file describes is given one more field."""
    package = Path(shutil.copytree(Path(klondike.__file__).parent, tmp_path / "klondike"))
    add_field(package / "rules.py", "Rules")
    add_field(package / "limits.py", "Limits")
    add_field(package / "batch" / "subject.py", "Subject")
    add_field(package / "batch" / "subject.py", "Method")
    script = """
import klondike
import klondike.batch.running.worker
from klondike.cli.main import run
assert klondike.Rules().invented == 0
klondike.batch.running.worker.Solver = None  # nothing may be solved again
klondike.run_batch(range(1, 41), db="a.db", jobs=1)
run(["report", "a.db", "--json"])
"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.stderr == ""
    assert_report_is_whole(json.loads(done.stdout))
