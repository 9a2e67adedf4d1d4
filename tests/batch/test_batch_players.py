from pathlib import Path

import pytest

import klondike
from klondike import Rules, players

BATCH = "batch --db a.db --json --deals 40 --player"


def test_a_player_has_won_and_lost_whatever_the_workers(cli):
    summary = cli(f"{BATCH} tips --jobs 2 --csv out.csv").json
    expected = players.Player("tips", Rules()).play_decks(klondike.decks(range(1, 41))).verdicts
    assert (summary["won"], summary["lost"]) == (expected.sum(), 40 - expected.sum())
    assert "winnable" not in summary
    verdicts = [row.split(",")[1] for row in Path("out.csv").read_text().splitlines()[1:]]
    assert verdicts == [("lost", "won")[code] for code in expected]


def test_each_player_and_version_is_a_run_of_its_own(cli, monkeypatch):
    version = players.PLAYERS_VERSION
    assert [cli(f"{BATCH} {name} --jobs 1").json["reused"] for name in ("tips", "random", "tips")] == [
        0,
        0,
        40,
    ]
    monkeypatch.setattr(players, "PLAYERS_VERSION", version + 1)
    assert cli(f"{BATCH} tips --jobs 1").json["reused"] == 0
    runs = cli("report a.db --json --plot out.png").json["runs"]
    stored = [(run["player"], run["players_version"]) for run in runs]
    assert stored == [("tips", version), ("random", version), ("tips", version + 1)]


def test_verify_replays_every_game(cli, monkeypatch):
    won = cli(f"{BATCH} tips --draw 1 --jobs 1").json["won"]
    verified = cli(f"{BATCH} tips --draw 1 --jobs 1 --verify").json
    assert (verified["computed"], verified["won"]) == (40, won)
    monkeypatch.setattr(players.Player, "play", lambda self, board: [])
    outcome = cli(f"{BATCH} tips --draw 1 --jobs 1 --verify --recheck")
    assert outcome.status == 1
    assert "does not replay" in outcome.err


@pytest.mark.parametrize("flags", ["nobody", "tips --max-nodes 5"])
def test_bad_player_settings_are_refused(cli, flags):
    status, _, err = cli(f"{BATCH} {flags}")
    assert (status, err.count("\n")) == (2, 1)
    assert not Path("a.db").exists()
