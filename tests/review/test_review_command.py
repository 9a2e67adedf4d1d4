"""``klondike review``: the games that it takes, and what it prints."""

import json
import os
from pathlib import Path

import pytest

import klondike
from klondike import Board, Rules
from klondike.coach.journal import NEW_DEAL, Journal
from klondike.coach.saving import SavedJournal
from klondike.game.autosave import Autosave
from klondike.game.game import Game
from klondike.game.scoring import Scoring


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("KLONDIKE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def play(home, number, moves, scoring=Scoring.STANDARD, closes=True):
    game, autosave = Game(klondike.deal(number, scoring.adjust(Rules())), scoring), Autosave(home)
    autosave.claim_save_file()
    for move in moves:
        game.play(game.board.parse_move(move))
        autosave.save(game)
    autosave.close(game if closes else None, is_over=False)


def coach(home, rules, answers):
    journal, saved = Journal(rules, False, NEW_DEAL), SavedJournal(home)
    journal.add(*["8D", "3D", "9H", "JH", "AH", "2H", "4H"], *answers)
    saved.save(journal)
    saved.close()


def test_the_last_game_and_earlier_ones(cli, home):
    play(home, 22, ["AH f"])
    play(home, 4, ["draw", "draw"], Scoring.VEGAS, closes=False)
    last, earlier = cli("review --json").json, cli("review --game 2 --json").json
    assert (last["deal"], last["measure"], len(last["lines"])) == ("solvitaire:4", "vegas_score", 2)
    assert (earlier["deal"], earlier["measure"], earlier["mistakes"]) == ("solvitaire:22", "chance", [])
    assert earlier["luck"] == earlier["lines"][0]["luck"] and earlier["lines"][0]["shown"] == ["8C"]
    assert cli(["review", str(home / "game-1.json"), "--json"]).json == last
    assert cli("review --list") == cli("stats --games")
    assert "there is no game 3" in cli("review --game 3").err
    assert "its own rules" in cli("review --draw 1").err


def test_a_coached_game_with_cards_never_seen(cli, home):
    play(home, 4, ["draw"])
    coach(home, Rules(passes=3), ["AH f", "8C", "draw"])  # the cards drawn were never typed
    found = cli("review --json").json
    assert [line["shown"] for line in found["lines"]] == [["8C"], []]
    assert found["hindsight"] == {"verdict_at_start": "unknown", "verdict": "unknown", "blunder": None}
    os.utime(next(home.glob("coach/*.json")), (1, 1))
    assert cli("review --json").json["deal"] == "solvitaire:4"
    assert "some cards were never seen" in cli("review --coach").out


def test_a_coached_game_is_kept_once_it_is_won(cli, home):
    foundations = {"S": 13, "H": 12, "C": 13, "D": 13}
    start = Board(columns=[["KH"]] + [[]] * 6, face_down=[0] * 7, foundations=foundations)
    saved = SavedJournal(home)
    saved.save(Journal(Rules(), False, str(start), [["KH f"]]))
    saved.close()
    assert cli("review --coach --json").json["won"]


def test_a_free_stock_that_was_never_seen(cli, home):
    coach(home, Rules(), ["AH f"])
    assert "No choice was judged" in cli("review --coach").out


def test_a_file_with_unseen_cards_is_judged_as_the_whole_deal_is(cli):
    Path("seen.txt").write_text(str(Board.from_view(klondike.deal(22).view())), encoding="utf-8")
    Path("moves.txt").write_text("AH f (turns up 8C)\n", encoding="utf-8")
    assert (
        cli("review seen.txt moves.txt --json").json["lines"]
        == cli("review 22 moves.txt --json").json["lines"]
    )


@pytest.mark.slow
def test_a_deal_with_moves_as_text_and_a_plot(cli):
    board = klondike.deal(4)
    moves = klondike.play_game(klondike.player("tips"), board).moves
    Path("moves.txt").write_text("\n".join(map(str, moves)), encoding="utf-8")
    status, out, _ = cli("review 4 moves.txt --plot game.svg")
    assert status == 0 and max(map(len, out.splitlines())) <= 78
    assert all(
        part in out
        for part in (
            "█",
            "-^-",
            "Only the better line",
            "played: ",
            "better: ",
            "Luck: ",
            "In hindsight",
            "lost by move",
        )
    )
    assert "Mistake" in Path("game.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("review", "no game's moves have been kept"),
        ("review --coach", "the coach has no game"),
        ("review 4", "no moves"),
        ("review 4 moves.txt --game 1", "only one of"),
        ("review 4 bad.txt", "bad.txt"),
        ("review 4 moves.txt --spaces any", "spaces"),
        ("review 4 moves.txt --plot game.doc", "cannot tell the format"),
        ("review 4 moves.txt --plot nowhere/game.png", "cannot write"),
    ],
)
def test_refusals(cli, line, cause):
    Path("moves.txt").write_text("draw\n", encoding="utf-8")
    Path("bad.txt").write_text(json.dumps(["recycle"]), encoding="utf-8")
    status, out, err = cli(line)
    assert (status, out) == (2, "") and cause in err and err.count("\n") == 1
