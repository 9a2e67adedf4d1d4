"""The releases' saved games, statistics, settings and coached games open whole."""

import shutil

import pytest

import klondike
from klondike.game.choices import GameChoices, choices_file
from release.pinned import FIRST, SECOND, assert_extends, in_each_release, read_json

RESUME = "play --resume --plain"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Makes a copy of one of a release's folders the player's own."""

    def move_in(release=FIRST, name="home"):
        monkeypatch.setenv("KLONDIKE_HOME", str(tmp_path / name))
        return shutil.copytree(release / name, tmp_path / name)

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


@pytest.mark.parametrize(
    ("release", "name"), [(FIRST, "home"), (FIRST, "home-vegas"), (SECOND, "home"), (SECOND, "home-pysol")]
)
def test_a_game_that_is_undone_redone_and_saved_again_has_lost_nothing(cli, home, release, name):
    stored = read_json(release / name / "game-1.json")
    path = home(release, name) / "game-1.json"
    path.write_bytes(path.read_bytes() + b" ")  # shows that it is written anew
    count = len(stored["moves"])
    out = cli(RESUME, "undo\n" * count + "redo\n" * count).out
    assert_shows(out, *(f"Undid {move}" for move in reversed(stored["moves"])))
    assert not path.read_bytes().endswith(b" ")
    saved = read_json(path)
    assert saved["seconds"] >= stored["seconds"]
    assert_extends(saved, stored | {"version": saved["version"], "seconds": saved["seconds"]})


@in_each_release
def test_the_statistics_read_as_they_did(cli, home, release):
    folder = home(release)
    assert_extends(cli("stats --json").json, read_json(release / "stats.json"))
    assert (folder / "statistics.json").read_bytes() == (release / "home" / "statistics.json").read_bytes()


def test_a_new_win_joins_the_old_games_under_the_same_rules(cli, home):
    folder, before = home(FIRST), read_json(FIRST / "stats.json")
    (folder / "game-1.json").unlink()
    cli("play 4 --plain", "".join(f"{move}\n" for move in klondike.solve(klondike.deal(4)).moves))
    games = read_json(folder / "statistics.json")["games"]
    assert_extends(games[:-1], read_json(FIRST / "home" / "statistics.json")["games"])
    by_rules = cli("stats --json").json["by_rules"]
    assert by_rules[0]["won"] == before["by_rules"][0]["won"] + 1
    assert_extends(by_rules[1:], before["by_rules"][1:])


@pytest.mark.parametrize(("part", "design"), [("back", "red"), ("table", "ocean")])
def test_choosing_one_look_keeps_the_other_as_it_was_stored(cli, home, part, design):
    path = home() / "settings.json"
    assert cli(f"{RESUME} --{part} {design}").err == ""
    saved, stored = read_json(path), read_json(FIRST / "home" / "settings.json")
    assert (stored["back"], stored["table"]) == ("navy gold *_·", "wine")
    assert_extends(saved, stored | {"version": saved["version"], part: design})


def test_a_game_of_another_programs_number_keeps_the_rules_that_it_was_played_under(cli, home):
    home(SECOND, "home-pysol")
    out = cli(RESUME, "redo\n").out
    assert_shows(
        out, "Klondike: draw 3,", "Deal pysol:7, moves 2,", "Waste: 8C, on top of 4H AS", "Waste: 9S"
    )


@pytest.mark.parametrize("name", ["home", "home-pysol"])
def test_each_past_game_is_listed_and_opens_with_its_rules_and_moves(cli, home, name):
    stored = read_json(home(SECOND, name) / "statistics.json")["games"]
    listed = cli("stats --games --json").json["games"][::-1]
    assert_extends(listed, stored)
    for game in listed:
        board = klondike.deal(game["file"])
        assert_extends(board.rules.to_json(), game["rules"])
        assert [str(move) for move in board.history] == read_json(game["file"])["moves"]


def test_the_choices_for_a_new_game_are_remembered(home):
    assert choices_file(home(SECOND)).read() == GameChoices(
        "1", "vegas", "2", "no", "any-suit", "any", "winnable"
    )


def test_the_coachs_game_resumes_and_its_answers_can_be_taken_back(cli, home):
    home(SECOND, "home-coach")
    status, out, err = cli("coach --resume", "undo\n")
    assert (status, err) == (0, "")
    waste = "9D 7C 7S QD 5H 5C AC 3H KC AS KD QC 3S 6S 4H JD 6C 9H QH 6H 4D TS 3D"
    table = ["t1:  TD   9C", "t4:  ??   JH", "Foundations: 2D", f"Waste (top card last): {waste}"]
    assert_shows(out, *table, "The face-up card in t4?")


def test_the_coachs_last_win_can_be_reviewed(cli, home):
    (home(SECOND, "home-coach") / "coach.json").unlink()
    assert cli("review --coach --json").json["won"] is True
