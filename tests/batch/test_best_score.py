"""Batches under the later rules, and for the most cards home."""

from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import klondike
from klondike import KlondikeError, Rules, run_batch
from klondike.batch.results.store import Store
from klondike.search import Solver
from release.pinned import read_rows

DEALS = range(1, 31)
RULES = Rules(draw=5)
BATCH = "batch --deals 30 --draw 5 --best-score --jobs 1 --db a.db --json"


@pytest.fixture(scope="module")
def whole():
    return run_batch(DEALS, RULES, best_score=True, jobs=1)


def test_the_later_rules_reach_the_solver_the_results_file_and_the_csv(cli):
    rules = Rules(draw=9, build="same-suit", spaces="any")
    flags = "--deals 30 --draw 9 --jobs 1 --db a.db --json"
    cli(f"batch {flags}")
    for reused in (0, 30):
        summary = cli(f"batch {flags} --build same-suit --spaces any --csv batch.csv").json
        assert (summary["reused"], summary["rules"]) == (reused, rules.to_json())
    assert "build same-suit, spaces any" in cli("report a.db --csv report.csv").out
    expected = [klondike.solve(klondike.deal(number, rules), verdict_only=True) for number in DEALS]
    for rows in (read_rows("batch.csv"), read_rows("report.csv")[30:]):
        assert [(row["verdict"], int(row["nodes"])) for row in rows] == [
            (e.verdict, e.nodes) for e in expected
        ]
        assert list(rows[0].items())[-2:] == [("build", "same-suit"), ("spaces", "any")]


def test_each_score_is_the_solvers_and_the_mean_has_its_interval(cli, whole):
    solver = Solver(RULES)
    expected = [solver.most_home(klondike.deal(number, RULES)) for number in DEALS]
    assert list(whole.home) == list(whole.home_bound) == [each.home for each in expected]
    assert list(whole.verdicts) == list(run_batch(DEALS, RULES, jobs=1).verdicts)
    outcome = cli(f"{BATCH} --csv out.csv")
    mean, spread = whole.home.mean(), 1.96 * whole.home.std(ddof=1) / np.sqrt(30)
    assert (outcome.status, outcome.json["mean_home"]) == (0, pytest.approx(mean))
    assert outcome.json["mean_home_interval"] == pytest.approx([mean - spread, mean + spread], abs=0.001)
    assert outcome.json["mean_vegas_score"] == pytest.approx(5 * mean - 52)
    assert [int(row["home"]) for row in read_rows("out.csv")] == list(whole.home)
    assert list(klondike.open_runs("a.db")[0].home) == list(whole.home)
    assert f"{mean:.2f} cards home" in cli("report a.db").out


def test_a_limit_leaves_bounds_and_a_higher_one_redoes_only_the_unproven(cli, whole):
    limited = cli(f"{BATCH} --max-nodes 100")
    [run], unproven = klondike.open_runs("a.db"), limited.json["unproven"]
    assert limited.status == 3 and 0 < unproven == (run.home < run.home_bound).sum() < 30
    assert (run.home <= whole.home).all() and (whole.home <= run.home_bound).all()
    assert run.mean_home_interval[0] < run.home.mean() < run.home_bound.mean() < run.mean_home_interval[1]
    assert cli(f"{BATCH} --max-nodes 100").json["computed"] == 0
    assert cli(BATCH).json["computed"] == unproven
    assert cli(f"{BATCH} --max-nodes 100 --recheck").json["recheck"]["changes"] == []
    assert list(klondike.open_runs("a.db")[0].home) == list(whole.home)


def test_verify_replays_every_score_and_catches_a_false_one(cli, whole, monkeypatch):
    cli(BATCH)
    verified = cli(f"{BATCH} --verify").json
    assert (verified["computed"], verified["mean_home"]) == (30, whole.mean_home)
    real = Solver.most_home

    def boastful(self, board, stop):
        decision = real(self, board, stop)
        return decision._replace(home=min(52, decision.home + 1))

    monkeypatch.setattr(Solver, "most_home", boastful)
    outcome = cli(f"{BATCH} --verify --recheck")
    assert outcome.status == 1 and "cards home, not" in outcome.err


def test_a_recheck_reports_a_changed_score(cli, whole):
    cli(BATCH)
    with closing(Store("a.db")) as store:
        planted = store.load(1, 0)[1:2]
        planted["home"] = planted["home_bound"] = 51
        store.save(1, {0: [(np.array([1]), planted)]})
    outcome = cli(f"{BATCH} --recheck")
    change = {"deal": 1, "old": "51 home", "new": f"{whole.home[0]} home"}
    assert (outcome.status, outcome.json["recheck"]["changes"]) == (1, [change])


def test_players_are_scored_compared_and_plotted(cli, whole):
    pytest.importorskip("matplotlib")
    options = {"best_score": True, "jobs": 1, "db": "a.db"}
    cli(BATCH)
    tips = klondike.player("tips", best_score=True)
    built_in = run_batch(DEALS, RULES, player=tips, verify=True, **options)
    own = run_batch(DEALS, RULES, player=lambda view: view.legal_moves()[0], **options)
    plain = run_batch(DEALS, RULES, jobs=1, db="a.db")
    assert built_in.player == "tips" and plain.home is None
    assert list(built_in.home) == [klondike.play_game(tips, klondike.deal(n, RULES)).home for n in DEALS]
    assert (own.home <= whole.home).all() and 0 < own.mean_home < built_in.mean_home

    difference, (low, high) = whole.home_difference(own)
    assert 0 < low < difference == pytest.approx(whole.mean_home - own.mean_home) and difference < high
    pairs = cli("report a.db --json --plot out.svg --csv out.csv").json["pairs"]
    assert (pairs[1]["home_difference"], pairs[1]["home_interval"]) == (difference, [low, high])
    assert "home_difference" not in pairs[2] and read_rows("out.csv")[-1]["home"] == ""
    assert "Cards home" in Path("out.svg").read_text(encoding="utf-8")
    with pytest.raises(KlondikeError, match="best_score"):
        whole.home_difference(plain)
