"""The winnability studies, at a tiny size."""

import importlib
import json
import shutil
import sys
from pathlib import Path

import pytest

from klondike import run_batch

ROOT = Path(__file__).parents[2]

pytest.importorskip("matplotlib")


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "experiments" / "winnability")
    monkeypatch.chdir(tmp_path)

    def run(script, flags):
        fewer = {"tables": "", "reasons": "", "certificates": "--databases databases"}
        shared = fewer.get(script, "--databases databases --jobs 1")
        monkeypatch.setattr(sys, "argv", f"{script} --results results {shared} {flags}".split())
        importlib.import_module(script).main()

    return run


def summary(name):
    return json.loads(Path("results", f"{name}.json").read_text())


@pytest.mark.slow
def test_the_studies_fill_every_table_of_the_results_page(study, monkeypatch):
    monkeypatch.setattr("study.SWEEPS", (50, 10**9))  # so that there is something to retry
    won = run_batch(range(1, 41), jobs=1).won
    monkeypatch.setattr("published.LONELYBOT_DEALS", 40)
    monkeypatch.setattr("published.LONELYBOT_WON", won)
    study("headline", "--deals 40")
    study("audit", "--deals 40 --wins 5")
    monkeypatch.setattr("certificates.LARGE", 1)
    study("certificates", "--deals 22 --only draw-3 vegas-3 --losses 4 --max-nodes 1000")
    study("reasons", "--deals 22 --only draw-3")
    study("draws", "--deals 5 --max-nodes 1000")
    study("passes", "--deals 5 --max-nodes 1000")
    study("variants", "--deals 3 --max-nodes 1000")
    study("exact_counts", "--deals 3 --max-nodes 1000")
    study("trigon", "--deals 3")
    study("vegas", "--deals 3 --score-deals 2 --max-nodes 1000")
    study("no_move", "--deals 1000")
    assert (summary("draw-3")["winnable"], summary("draw-3")["unknown"]) == (won, 0)
    assert summary("audit-draw-3")["wins"]["agreed"] == 5
    assert summary("certificates-draw-3")["certified"] == summary("certificates-draw-3")["lost"] > 0
    assert summary("no-move")["no_move"] > 0

    shutil.copy(ROOT / "docs" / "results.md", "page.md")
    study("tables", "--page page.md")
    page = Path("page.md").read_text(encoding="utf-8")
    assert f"{won} / {40 - won} / 0" in page
    assert "Not measured" not in page


def test_the_certificate_study_resumes_and_retries_only_what_it_has_not_proven(study):
    journal = Path("databases", "certificates-draw-3.jsonl")
    study("certificates", "--deals 22 --only draw-3 --max-nodes 3")
    hard, before = summary("certificates-draw-3")["not_certified"], journal.read_text().splitlines()
    assert 0 < len(hard) < len(before)
    with journal.open("a") as file:
        file.write('{"deal": 2')  # as a stop leaves it
    study("certificates", "--deals 22 --only draw-3")
    after = journal.read_text().splitlines()
    assert after[: len(before)] == before
    assert [str(json.loads(line)["deal"]) for line in after[len(before) :]] == list(hard)
    assert summary("certificates-draw-3")["certified"] == len(before)


def test_a_disagreement_with_a_published_count_fails_the_study(study, monkeypatch):
    monkeypatch.setattr("published.LONELYBOT_DEALS", 10)
    monkeypatch.setattr("published.LONELYBOT_WON", 10)  # deal 1 is lost
    with pytest.raises(SystemExit, match="disagree"):
        study("headline", "--deals 10")
