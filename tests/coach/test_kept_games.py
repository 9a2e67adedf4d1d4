"""Every game with the coach is kept, to be listed, resumed and reviewed."""

import contextlib
import json
import os

import klondike
from klondike import Board, Rules
from klondike.coach.saving import SavedJournal, kept_game, kept_games

TOPS = "8d3d9h jh ah 2h 4h"  # of deal 22


def win(cli, tmp_path):
    foundations = {"S": 13, "H": 12, "C": 13, "D": 13}
    start = Board(columns=[["KH"]] + [[]] * 6, face_down=[0] * 7, foundations=foundations)
    (tmp_path / "end.txt").write_text(str(start), "utf-8")
    assert "The game is won" in cli("coach end.txt", "\n").out


def test_a_new_game_leaves_the_others_to_be_listed_resumed_and_reviewed(cli, home, tmp_path):
    assert cli("coach --resume").status == 2 and "no game yet" in cli("coach --list").out
    cli("coach --passes 3", f"{TOPS}\nah f\n8c")
    cli("coach --draw 1 --passes 1", "8d 3d")
    win(cli, tmp_path)
    win(cli, tmp_path)
    cli("coach")
    listed = cli("review --list --json").json["coached"]
    assert [(game["won"], game["moves"]) for game in listed] == [(True, 1), (True, 1), (False, 0), (False, 1)]
    assert cli("coach --list").out in cli("review --list").out
    assert cli("review --coach --game 2 --json").json["won"]
    assert cli("review --coach --game 4 --json").json["lines"][0]["shown"] == ["8C"]
    assert "no game 3 with a move" in cli("review --coach --game 3").err
    assert "is won" in cli("coach --game 1").err and "no game 5" in cli("coach --game 5").err
    assert "its own rules" in cli("coach --resume --draw 3").err
    assert "The 5 face-up cards, from t3" in cli("coach --resume").out
    cli("coach --game 4", "undo 2")
    assert kept_game(home, 1).load().board.view().key() == klondike.deal(22, Rules(passes=3)).view().key()
    assert len(list(kept_games(home))) == 4


def test_two_coaches_at_once_are_both_saved(cli, home):
    cli("coach", "2c")
    with contextlib.closing(SavedJournal(home)) as other:
        other.resume()
        assert "open elsewhere" in cli("coach --resume").err
        assert "is saved" in cli("coach", "3c").out
    assert [game.load().answers for game in kept_games(home)] == [[["3C"]], [["2C"]]]


def test_a_file_that_cannot_be_read_is_kept_and_hides_no_other(cli, home, caplog):
    cli("coach", "2c")
    (home / "coach.json").write_text('{"version": 99}', "utf-8")
    (home / "coach" / "torn.json").write_text('{"vers', "utf-8")
    assert "The 6 face-up cards" in cli("coach --resume").out
    assert "from a later klondike" in caplog.text and "torn.json.damaged-1" in caplog.text
    assert (home / "coach.json").read_text("utf-8") == '{"version": 99}'


def test_a_game_goes_on_where_it_cannot_be_saved(cli, home, caplog):
    home.write_text("", "utf-8")
    out = cli("coach", "2c\n3c").out
    assert "The 5 face-up cards" in out and "is saved" not in out
    assert caplog.text.count("not being saved") == 1


def test_format_1_keeps_its_meaning(cli, home, caplog):
    """Its corrections went back to the first illegal move, and the answers after them rely on that."""
    caplog.set_level("INFO", "klondike")
    start = Board.from_view(klondike.deal(22).view())
    answers = [["AH foundation"], ["8C"], ["fix AH 5H"], ["draw"]]
    stored = {
        "version": 1,
        "rules": {"draw": 3},
        "best_score": False,
        "start": str(start),
        "answers": answers,
    }
    home.mkdir()
    (home / "coach.json").write_text(json.dumps(stored), "utf-8")
    os.utime(home / "coach.json", (1, 1))
    cli("coach", "2c")
    cli("coach --game 2", "draw")
    board = kept_game(home, 1).load().board
    assert (list(map(str, board.history)), str(board.columns[4][-1])) == (["draw", "draw"], "5H")
    assert not caplog.text
