"""The scripts in experiments/players, at a tiny size."""

import importlib
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from klondike.players.expert.features import KIND_ROWS
from klondike.players.expert.network import OUTPUT, estimate
from klondike.players.expert.pass_limit.features import HOME_OUTPUT
from klondike.players.expert.weight_files import load_weights, save_weights, shipped_weights

pytest.importorskip("matplotlib")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "experiments" / "players")
    return importlib.import_module


@pytest.fixture
def uncompiled(script, monkeypatch):
    """The games and the gradients run as plain Python, which is quicker than compiling them."""
    for path in (
        "self_play.seed_choices",
        "self_play.under_limit",
        "paired_play.without_limit",
        "learning.add_gradients",
    ):
        module, name = path.split(".")
        monkeypatch.setattr(path, getattr(script(module), name).py_func)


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
def test_the_study_of_lookahead_walks_more_at_each_level_and_resumes(script, monkeypatch, tmp_path):
    studies = script("studies")
    (tmp_path / "players").mkdir()
    monkeypatch.setattr(studies, "HERE", tmp_path / "players")
    shown = output_of(studies.lookahead, "--deals 3 --jobs 1")
    rows = json.loads((tmp_path / "players" / "results" / "lookahead.json").read_bytes())["rows"]
    nodes = [row["nodes"] for row in rows if row["draw"] == 3]
    assert nodes == sorted(set(nodes)) and len(nodes) == 4
    assert output_of(studies.lookahead, "--deals 3 --jobs 1") == shown


@pytest.mark.slow
def test_calibration_sets_both_figures_against_games(script):
    shown = output_of(
        script("calibration").main, "--draw 1 --passes 1 --best-score --deals 3 --games 2 --fit"
    )
    assert shown.count("| All | 3 |") == 2
    assert "Multiply the factor" in shown


@pytest.mark.parametrize("limit", ["", "--passes 1"])
def test_fitting_goes_on_from_given_weights_and_writes_what_the_expert_reads(
    script, uncompiled, monkeypatch, tmp_path, limit
):
    for module in map(script, ("self_play", "paired_play")):
        monkeypatch.setattr(module, "MAX_STEPS", 8)
    monkeypatch.chdir(tmp_path)
    start = shipped_weights("draw-1")
    save_weights(Path("start.npz"), start)
    arguments = f"out.npz --start start.npz --draw 1 {limit} --games 1 --round 1 --breadth 32 --batch 8"
    shown = output_of(script("fit_expert").fit, arguments)
    assert "1 games" in shown
    fitted = load_weights(Path("out.npz"))
    assert fitted.shape == shipped_weights("vegas-draw-1" if limit else "draw-1").shape
    assert 0 < np.abs(fitted[: len(start)] - start).max() < 0.02
    assert fitted[len(start) + 1 :].any() == bool(limit)


def test_learning_moves_each_output_towards_its_target(script, uncompiled):
    learning = script("learning")
    weights = script("fit_expert").first_weights(None, True, np.random.default_rng(1))
    learner, lessons = learning.Learner(weights, {OUTPUT: 1.0, HOME_OUTPUT: 1.0}), learning.new_lessons(2, 2)
    lessons.features[:, 0], lessons.feature_counts[:] = (KIND_ROWS.start, KIND_ROWS.start + 1), 1
    lessons.targets[:] = (0.9, 0.2), (0.3, 0.7)
    errors = [learner.learn(lessons, np.arange(2), 0.3) for _ in range(60)]
    assert errors[-1] < errors[0] / 10
    learner.layers.features[0] = KIND_ROWS.start
    assert estimate(weights, learner.layers, 1) == pytest.approx(0.9, abs=0.1)


@pytest.mark.parametrize(("rival_next", "rival_target"), [(0.7, 0.4), (0.72, 0.5), (0.68, 0.3)])
def test_a_rival_learns_only_what_the_shared_luck_does_not_explain(script, rival_next, rival_target):
    """The game goes from 0.5 to 0.8, and its rival starts from 0.4. A change in the gap counts five times."""
    lessons = script("learning").new_lessons(2, 1)
    lessons.feature_counts[:], lessons.targets[:, 0] = 1, (0.8, rival_next)
    script("paired_play").pass_back(lessons, np.array([[0.5, 0], [0.4, 0]]), 0, 2, 0.7)
    assert lessons.targets[:, 0] == pytest.approx([0.8 - (rival_target - 0.4), rival_target], abs=1e-5)
