"""The scripts in experiments/players, at a tiny size."""

import importlib
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from klondike.players.expert.network import OUTPUT, estimate
from klondike.players.expert.pass_limit.features import HOME_OUTPUT
from klondike.players.expert.weight_files import load_weights, save_weights, shipped_weights

pytest.importorskip("matplotlib")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "experiments" / "players")
    return importlib.import_module


def output_of(command, arguments):
    return CliRunner().invoke(command, arguments.split(), catch_exceptions=False).stdout


@pytest.mark.slow
def test_the_vegas_studies_give_a_row_for_each_player_and_tip(script, monkeypatch, tmp_path):
    studies = script("studies")
    (tmp_path / "players").mkdir()
    monkeypatch.setattr(studies, "HERE", tmp_path / "players")
    assert output_of(studies.vegas, "--deals 50 --expert-deals 2 2 --jobs 1").count("\n") == 6
    assert output_of(studies.tips, "--vegas --deals 50 --jobs 1").count("\n") == 9
    rows = json.loads((tmp_path / "players" / "results" / "vegas.json").read_text(encoding="utf-8"))["rows"]
    assert rows[0]["mean_home"] < rows[1]["mean_home"]


@pytest.mark.slow
def test_calibration_sets_both_figures_against_games(script):
    shown = output_of(
        script("calibration").main, "--draw 1 --passes 1 --best-score --deals 3 --games 2 --fit"
    )
    assert shown.count("| All | 3 |") == 2
    assert "Multiply the factor" in shown


@pytest.mark.parametrize("limit", ["", "--passes 1"])
def test_fitting_goes_on_from_given_weights_and_writes_what_the_expert_reads(
    script, monkeypatch, tmp_path, limit
):
    """The games and the gradients run as plain Python, which is quicker than compiling them."""
    learning, self_play, fitting = map(script, ("learning", "self_play", "fit_expert"))
    for name in ("seed_choices", "without_limit", "under_limit"):
        monkeypatch.setattr(self_play, name, getattr(self_play, name).py_func)
    monkeypatch.setattr(learning, "add_gradients", learning.add_gradients.py_func)
    monkeypatch.setattr(learning, "BATCH", 8)
    monkeypatch.setattr(learning, "KEPT_LESSONS", 100)
    monkeypatch.setattr(self_play, "MAX_STEPS", 8)
    monkeypatch.chdir(tmp_path)
    start = shipped_weights("draw-1")
    save_weights(Path("start.npz"), start)
    shown = output_of(
        fitting.fit, f"out.npz --start start.npz --draw 1 {limit} --games 1 --round 1 --breadth 8"
    )
    assert "1 games" in shown
    fitted = load_weights(Path("out.npz"))
    assert fitted.shape == shipped_weights("vegas-draw-1" if limit else "draw-1").shape
    assert 0 < np.abs(fitted[: len(start)] - start).max() < 0.02
    assert fitted[len(start) + 1 :].any() == bool(limit)


def test_learning_moves_each_output_towards_its_target(script, monkeypatch):
    learning = script("learning")
    monkeypatch.setattr(learning, "add_gradients", learning.add_gradients.py_func)
    weights = script("fit_expert").first_weights(None, True, np.random.default_rng(1))
    learner, lessons = learning.Learner(weights, {OUTPUT: 1.0, HOME_OUTPUT: 1.0}), learning.new_lessons(2, 2)
    lessons.features[:, 0], lessons.feature_counts[:] = (5, 6), 1
    lessons.targets[:] = (0.9, 0.2), (0.3, 0.7)
    errors = [learner.learn(lessons, np.arange(2), 0.3) for _ in range(60)]
    assert errors[-1] < errors[0] / 10
    learner.layers.features[0] = 5
    assert estimate(weights, learner.layers, 1) == pytest.approx(0.9, abs=0.1)
