"""The scripts in experiments/players, at a tiny size."""

import importlib
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

pytest.importorskip("matplotlib")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "experiments" / "players")
    return importlib.import_module


def output_of(command, arguments):
    return CliRunner().invoke(command, arguments.split(), catch_exceptions=False).stdout


def test_the_vegas_studies_give_a_row_for_each_player_and_tip(script, monkeypatch, tmp_path):
    studies = script("studies")
    (tmp_path / "players").mkdir()
    monkeypatch.setattr(studies, "HERE", tmp_path / "players")
    assert output_of(studies.vegas, "--deals 50 --expert-deals 2 2 --jobs 1").count("\n") == 6
    assert output_of(studies.tips, "--vegas --deals 50 --jobs 1").count("\n") == 9
    rows = json.loads((tmp_path / "players" / "results" / "vegas.json").read_text(encoding="utf-8"))["rows"]
    assert rows[0]["mean_home"] < rows[1]["mean_home"]


def test_calibration_sets_both_figures_against_games(script):
    shown = output_of(
        script("calibration").main, "--draw 1 --passes 1 --best-score --deals 3 --games 2 --fit"
    )
    assert shown.count("| All | 3 |") == 2
    assert "Multiply the factor" in shown
