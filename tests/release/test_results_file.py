"""A results file from each release opens whole, and its runs go on."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import klondike
from klondike import players
from klondike.batch.results.store import FORMAT_VERSION
from release.pinned import FIRST, SECOND, assert_extends, in_each_release, read_json, read_rows

BATCH = "batch --db a.db --jobs 1 --json"
LIMITED_RULES = "--draw 2 --passes 3 --no-worry-back"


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
        (SECOND, 4, "--deals 9 --passes 3 --best-score --max-nodes 2000", 1 + 5, 3),  # a new search retries 5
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


@in_each_release
def test_the_first_batch_upgrades_the_file_and_changes_no_old_row(cli, results_file, release):
    _, rows = contents(results_file)
    assert klondike.open_runs(results_file)
    assert results_file.read_bytes() == (release / "results.sqlite").read_bytes()
    shutil.copy(SECOND / "decks.txt", ".")
    cli(f"{BATCH} --from decks.txt --draw 4")
    version, later_rows = contents(results_file)
    assert version == FORMAT_VERSION and rows < later_rows
    runs = len(read_json(release / "report.json")["runs"])
    assert_report_is_whole(cli(f"report a.db --json --run 1-{runs}").json, release)


KILLED_AT_THE_FIRST_COMMIT = """
import os, sqlite3, klondike

def connect(*arguments, connect=sqlite3.connect, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(lambda statement: statement == "COMMIT" and os._exit(9))
    return db

sqlite3.connect = connect
klondike.run_batch(klondike.decks([1]), db="a.db", jobs=1)
"""


@in_each_release
@pytest.mark.slow
def test_a_kill_in_the_middle_of_the_upgrade_loses_nothing(cli, results_file, release):
    before = contents(results_file)
    assert subprocess.run([sys.executable, "-c", KILLED_AT_THE_FIRST_COMMIT]).returncode == 9
    assert Path("a.db-journal").exists()
    assert_report_is_whole(cli("report a.db --json").json, release)
    assert contents(results_file) == before
