"""The release's saved games, statistics and settings open whole."""

import shutil

import pytest

import klondike
from release.pinned import RELEASE, assert_extends, read_json

RESUME = "play --resume --plain"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Makes a copy of one of the release's folders the player's own."""

    def move_in(name="home"):
        monkeypatch.setenv("KLONDIKE_HOME", str(tmp_path / name))
        return shutil.copytree(RELEASE / name, tmp_path / name)

    return move_in


def assert_shows(out, *lines):
    """Each of ``lines`` starts a line of the output, in this order."""
    shown = iter(out.splitlines())
    for line in lines:
        assert any(each.startswith(line) for each in shown), line


def test_the_saved_game_resumes_where_it_was_and_its_moves_can_be_redone(cli, home):
    home()
    status, out, err = cli(RESUME, "redo\nredo\nredo\n")
    assert (status, err) == (0, "")
    assert_shows(
        out,
        "Klondike: draw 3, 5 passes, worry back allowed; scoring: standard",
        "Deal 4, moves 12, time 0:33, score 10",
        "Stock: 16 cards, 3 recycles left",
        "Waste: 4S, on top of 6C 7C",
        "Foundations: empty",
        "t1: 4H 3C",
        "t2: 1 face down, 5D",
        "t3: 2 face down, QC",
        "t4: 3 face down, 2D",
        "t5: 4 face down, TS",
        "t6: 5 face down, 6D",
        "t7: 6 face down, 8C 7H",
        "Redid 4S t2",
        "Redid 6C t7",
        "Redid 2D t1",
    )


@pytest.mark.parametrize("name", ["home", "home-vegas"])
def test_a_game_that_is_undone_redone_and_saved_again_has_lost_nothing(cli, home, name):
    stored = read_json(RELEASE / name / "game-1.json")
    path = home(name) / "game-1.json"
    path.write_bytes(path.read_bytes() + b" ")  # shows that it is written anew
    count = len(stored["moves"])
    out = cli(RESUME, "undo\n" * count + "redo\n" * count).out
    assert_shows(out, *(f"Undid {move}" for move in reversed(stored["moves"])))
    assert not path.read_bytes().endswith(b" ")
    saved = read_json(path)
    assert saved["seconds"] >= stored["seconds"]
    assert_extends(saved, stored | {"version": saved["version"], "seconds": saved["seconds"]})


def test_the_statistics_read_as_they_did(cli, home):
    folder = home()
    assert_extends(cli("stats --json").json, read_json(RELEASE / "stats.json"))
    assert (folder / "statistics.json").read_bytes() == (RELEASE / "home" / "statistics.json").read_bytes()


def test_a_new_win_joins_the_old_games_under_the_same_rules(cli, home):
    folder, before = home(), read_json(RELEASE / "stats.json")
    (folder / "game-1.json").unlink()
    cli("play 4 --plain", "".join(f"{move}\n" for move in klondike.solve(klondike.deal(4)).moves))
    games = read_json(folder / "statistics.json")["games"]
    assert_extends(games[:-1], read_json(RELEASE / "home" / "statistics.json")["games"])
    by_rules = cli("stats --json").json["by_rules"]
    assert by_rules[0]["won"] == before["by_rules"][0]["won"] + 1
    assert_extends(by_rules[1:], before["by_rules"][1:])


@pytest.mark.parametrize(("part", "design"), [("back", "red"), ("table", "ocean")])
def test_choosing_one_look_keeps_the_other_as_it_was_stored(cli, home, part, design):
    path = home() / "settings.json"
    assert cli(f"{RESUME} --{part} {design}").err == ""
    saved, stored = read_json(path), read_json(RELEASE / "home" / "settings.json")
    assert (stored["back"], stored["table"]) == ("navy gold *_·", "wine")
    assert_extends(saved, stored | {"version": saved["version"], part: design})
