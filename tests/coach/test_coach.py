"""The coach, end to end: a person at a table, played by the rules model, reads it and answers it."""

import contextlib
import json
import os
import re
import sys
from pathlib import Path

import pytest

import klondike
from klondike import Board, Rules
from klondike.cli.main import run
from klondike.coach.saving import SavedJournal
from klondike.moves import DRAW
from klondike.typed_moves import parse_instruction
from sample_positions import easy_deal

TOPS = "8d3d9h jh,AH 2h 4h"  # of deal 22
STOCK = "ad9s2cjcth7d5cjdac7s3hkdjs4stc2dkctd8h6cks7c9d3s"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("KLONDIKE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


class Person:
    """Standard input that does as the coach says, and types only cards that it can see."""

    def __init__(self, board, capsys):
        self.board, self.capsys = board, capsys
        self.keystrokes, self.seen, self.told = 0, set(), ""

    def readline(self, limit):
        self.told = self.capsys.readouterr().out
        assert set(re.findall(r"\b[2-9ATJQK][CDHS]\b", self.told)) <= self.seen
        question = self.told.splitlines()[-1]
        for step in re.findall(r"(?m)^ +[0-9]+\. (.*?)(?: +\(.*)?$|^(Draw)\.$", self.told):
            instruction = parse_instruction("".join(step))
            for _ in range(instruction.times):
                self.board.push(instruction.move_on(self.board))
        if "of your own" in question:
            return ""
        if "7 face-up cards" in question:
            cards = [column[-1] for column in self.board.columns]
        elif column := re.search("card in t([1-7])", question):
            cards = self.board.columns[int(column[1]) - 1][-1:]
        elif drawn := re.search("The ([0-9]*) ?cards? drawn", question):
            cards = self.board.waste[-int(drawn[1] or 1) :]
        else:
            assert "Enter" in question
            cards = []
        self.seen.update(map(str, cards))
        self.keystrokes += 2 * len(cards)
        return "".join(map(str, cards)).lower() + "\n"


def position(cli, typed, flags=""):
    """The output of a session, and the board that it leaves."""
    status, out, _ = cli(f"coach {flags}", f"{typed}\nwrite position.txt\n")
    board = klondike.deal("position.txt")
    os.remove("position.txt")
    assert status == 0
    return out, board


def as_seen(board):
    return Board.from_view(board.view())


@pytest.mark.parametrize(
    ("flags", "board", "must_win"),
    [
        ("", klondike.deal(15), False),
        ("--draw 1 --no-worry-back", easy_deal(Rules(draw=1, worry_back=False)), True),
        ("--passes 3 --best-score", klondike.deal(2, Rules(passes=3)), False),
        ("--draw 1 --passes 1", klondike.deal(1, Rules(draw=1, passes=1)), False),
    ],
)
def test_whole_games(flags, board, must_win, capsys, monkeypatch, home):
    person = Person(board, capsys)
    monkeypatch.setattr(sys, "stdin", person)
    assert run(["coach", *flags.split()]) == 0
    assert ("The game is won." in capsys.readouterr().out) == board.is_won() != (home / "coach.json").exists()
    assert board.is_won() or (not must_win and f"ends with {len(board.home_cards())} card" in person.told)
    assert person.keystrokes == 2 * len(person.seen) <= 104
    assert len(board.history) > 8


def test_the_stock_is_turned_through_first_and_then_shown(cli):
    out, board = position(cli, f"{TOPS} {STOCK}")
    real = klondike.deal(22)
    for _ in range(8):
        real.push(DRAW)
    assert board == as_seen(real)
    assert "Waste (top card last): AD 9S 2C" in out and "Play (about " in out


def test_a_doubled_or_impossible_card_is_refused_at_once(cli):
    out, board = position(cli, "8d 3d 8d jh\n1x\n9h jh ah 2h 4h 5c 6c", "--passes 3")
    assert "Taken: 8D 3D. Not taken: 8D JH." in out
    assert "8D is already in t1" in out and "'1x' is not cards" in out
    assert "No card is asked for, so 5C is not used" in out
    assert board == as_seen(klondike.deal(22, Rules(passes=3)))


def test_undo_fix_swap_and_a_move_of_ones_own(cli):
    real = klondike.deal(22, Rules(passes=3))
    for move in ("AH f", "draw"):
        real.push(move)
    typed = ["3d 8d 9c jh ah 2h ks", "undo", "4h", "ah f", "8s", "draw (turns up ad 9s 2c)", "4h t1"]
    out, board = position(cli, "\n".join([*typed, "fix 9c 9h", "fix 8s 8c", "swap 3d 8d"]), "--passes 3")
    assert "Taken back: KS." in out and "4H cannot go on 3D" in out
    assert board == as_seen(real)


def test_a_correction_that_makes_a_move_illegal_goes_back_to_it(cli):
    typed = f"{TOPS}\nah f\n8c\nfix ah as\nfix 2h 3d\nfix as 5s"
    out, board = position(cli, typed, "--passes 3")
    assert "3D is already in t2; swap" in out and "5S foundation was then not legal" in out
    assert (board.face_down[4], str(board.columns[4][-1])) == (4, "5S")
    assert position(cli, "undo", "--resume")[1].foundations["S"] == 1


def test_undoing_a_card_keeps_the_advice_that_turned_it_up(cli):
    asked = cli("coach", f"{TOPS} {STOCK}").out.splitlines()[-2]
    assert cli("coach --resume", "qh\nundo").out.splitlines()[-3:-1] == ["Taken back: QH.", asked]


def test_part_of_the_advice(cli):
    out, board = position(cli, f"{TOPS} {STOCK}")
    first_step = re.search(r" 1\. (.*?)(?: +\(|\n)", out)[1]
    cli("coach --resume", "do 99\ndo 1")
    instruction = parse_instruction(first_step)
    answers = json.loads((Path(os.environ["KLONDIKE_HOME"]) / "coach.json").read_text("utf-8"))["answers"]
    assert answers[-1] == [str(instruction.move_on(board))] * instruction.times


@pytest.mark.parametrize("rules", [Rules(), Rules(passes=3)], ids=str)
def test_joining_by_questions_or_from_a_file(cli, rules):
    real = klondike.deal(22, rules)
    for move in ("AH f", "2H f", "3D t6", *["draw"] * 8, "recycle", "draw"):
        real.push(move)
    columns = [f"{real.face_down[index]} {' '.join(map(str, real.face_up(index)))}" for index in range(7)]
    answers = ["3 8d", columns[0], "8d", *columns[1:], "2h", "ad 9s 2c", *["9", "1"] * bool(rules.passes)]
    out, joined = position(cli, "\n".join(answers), f"--join {'--passes 3' * bool(rules.passes)}")
    assert "can have at most 0" in out and "8D would be there twice" in out
    assert joined.unknown >= set(joined.stock) and len(joined.stock) == len(real.stock)
    assert (joined.waste, joined.face_up_cards()) == (real.waste, real.face_up_cards())
    assert (joined.foundations, joined.recycles_left) == (real.foundations, real.recycles_left)
    Path("game.txt").write_text(str(joined), "utf-8")
    assert position(cli, "table", "game.txt")[1] == joined
    assert position(cli, "fix 8d 8h", "game.txt")[1].columns[0] == [klondike.Card(8, "H")]


def test_a_file_with_every_card_is_coached_without_showing_the_hidden_ones(cli):
    assert "<8C>" not in cli("coach 22").out


def test_every_answer_is_saved_and_a_new_game_warns_of_the_old(cli):
    assert cli("coach --resume").status == 2
    cli("coach --draw 1 --passes 1", "8d 3d")
    assert "An earlier game is saved" in cli("coach").out
    assert cli("coach --resume --draw 3").status == 2
    out, board = position(cli, "9h jh ah 2h 4h", "--resume")
    assert "The 5 face-up cards, from t3" in out
    assert board == as_seen(klondike.deal(22, Rules(draw=1, passes=1)))


def test_no_file_is_overwritten(cli, home, caplog):
    Path("notes.txt").write_text("mine", "utf-8")
    assert "exists already" in cli("coach", f"{TOPS}\nwrite notes.txt").out
    saved = (home / "coach.json").read_text("utf-8")
    with contextlib.closing(SavedJournal(home)):
        cli("coach", "2c")
    assert "another coach is running" in caplog.text and (home / "coach.json").read_text("utf-8") == saved
    (home / "coach.json").write_text('{"version": 99}', "utf-8")
    cli("coach", "2c")
    assert (Path("notes.txt").read_text("utf-8"), (home / "coach.json").read_text("utf-8")) == (
        "mine",
        '{"version": 99}',
    )


@pytest.mark.parametrize("flags", ["--build any-suit", "--join --resume", "-", "--after moves.txt"])
def test_what_the_coach_refuses(cli, flags):
    assert cli(f"coach {flags}")[:2] == (2, "")
