"""After a correction, the coach's table is the user's."""

import random
import sys

import pytest

import klondike
from coach.people import ClumsyPerson
from klondike import Board, Card, Rules
from klondike.cli.main import run
from klondike.coach.saving import kept_game

OPENING = "td8dth9c5djs5s\n9d7c7sqd5h5cac3hkcaskdqc3s6s4hjd6c9hqh6h4dts3dad"
TOPS = "8d3d9h jh ah 2h 4h"  # of deal 22


@pytest.fixture
def board_after(cli, home):
    def coached(typed, flags=""):
        assert cli(f"coach {flags}", typed).status == 0
        return kept_game(home, 1).load().board

    return coached


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "rules"),
    [("", Rules()), ("--draw 1", Rules(draw=1)), ("--passes 3", Rules(passes=3))],
)
def test_slips_at_random_points_of_whole_games(flags, rules, capsys, monkeypatch, home):
    noticed = set()
    for number in range(1, 4):
        person = ClumsyPerson(klondike.deal(number, rules), capsys, random.Random(number), slip_rate=0.3)
        monkeypatch.setattr(sys, "stdin", person)
        assert run(["coach", *flags.split()]) == 0
        capsys.readouterr()
        assert kept_game(home, 1).load().board.history == person.board.history
        noticed.update(person.noticed)
    assert {"refused", "in a step"} <= noticed


@pytest.mark.slow
@pytest.mark.parametrize("correction", ["8s\nfix 8s 2d\n8s", "fix 8s 2d\n8s"])
def test_the_advice_that_turned_up_a_doubled_card_stands(board_after, correction):
    # Whatever the advice is, it ends by turning up a card.
    unfixed = board_after(f"{OPENING}\n9c t1\n8s\nth t6\njh\n2d")
    board = board_after(f"{OPENING}\n9c t1\n8s\nth t6\njh\n{correction}")
    assert len(board.history) == len(unfixed.history) > 10
    assert board.columns[3][-1] == Card.parse("2D")
    assert board.columns[int(board.history[-1].source[1]) - 1][-1] == Card.parse("8S")


def test_a_move_of_ones_own_stands_when_its_card_is_refused(board_after):
    board = board_after(f"{TOPS}\nah f (turns up 8d)\nfix 8d 8h\n8d", "--passes 3")
    assert (board.foundations["H"], str(board.columns[4][-1])) == (1, "8D")


@pytest.mark.parametrize("typed", ["fix 9h 9d", "9h\nfix 9h 9d"])
def test_a_correction_does_not_ask_for_a_draw_again(cli, typed):
    assert cli("coach", f"{TOPS}\n{typed}").out.count("Draw.") == 1


def test_the_coach_does_not_guess_how_much_of_the_advice_was_played(cli, home):
    out = cli("coach --passes 3", f"{TOPS}\nfix 9h 9d\n\n99\ntable").out
    assert out.count("How many steps of that advice") == 4
    assert not kept_game(home, 1).load().board.history


@pytest.mark.parametrize(
    ("moves", "taken_back"),
    [("7h t1\n7h t3", ""), ("7h t1\n7h t3\ndraw\n7h t1\ndraw", "  1 draw\n  7H from t1 back to t3\n")],
)
def test_an_illegal_move_is_taken_back_only_if_it_still_shows(cli, home, tmp_path, moves, taken_back):
    columns = [["8S"], ["7H"], ["8C"], [], [], [], []]
    foundations = {"S": 7, "H": 6, "C": 7, "D": 7}
    rest = [c for c in klondike.model.cards.DECK if c.rank > foundations[c.suit] and [str(c)] not in columns]
    start = Board(columns=columns, face_down=[0] * 7, stock=rest, foundations=foundations)
    (tmp_path / "game.txt").write_text(str(start), "utf-8")
    out = cli("coach game.txt", f"{moves}\nswap 8s kd\n0").out
    board = kept_game(home, 1).load().board
    assert [list(map(str, column)) for column in board.columns[:3]] == [["KD"], [], ["8C", "7H"]]
    assert ("Take these back" in out) == bool(taken_back) and taken_back in out
