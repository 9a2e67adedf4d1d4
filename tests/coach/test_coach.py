"""The coach, end to end: a person at a table, played by the rules model, reads it and answers it."""

import os
import re
import sys
from pathlib import Path

import pytest

import klondike
from coach.people import Person
from klondike import Board, Rules
from klondike.cli.main import run
from klondike.coach.saving import kept_game
from klondike.model.moves import DRAW
from klondike.model.typed_moves import parse_instruction
from sample_positions import easy_deal

TOPS = "8d3d9h jh,AH 2h 4h"  # of deal 22
STOCK = "ad9s2cjcth7d5cjdac7s3hkdjs4stc2dkctd8h6cks7c9d3s"


def position(cli, typed, flags=""):
    """The output of a session, and the board that it leaves."""
    status, out, _ = cli(f"coach {flags}", f"{typed}\nwrite position.txt\n")
    board = klondike.deal("position.txt")
    os.remove("position.txt")
    assert status == 0
    return out, board


def as_seen(board):
    return Board.from_view(board.view())


@pytest.mark.slow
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
    assert (
        ("The game is won." in capsys.readouterr().out)
        == board.is_won()
        == kept_game(home, 1).load().is_won()
    )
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
    typed = f"{TOPS}\nah f\n8c\nfix ah as\nfix 2h 3d\nfix as 5s\n0"
    out, board = position(cli, typed, "--passes 3")
    assert "3D is already in t2" in out and "on your table:\n  5S from foundation back to t5\n" in out
    assert (board.face_down[4], str(board.columns[4][-1])) == (4, "5S")
    assert position(cli, "undo", "--resume")[1].foundations["S"] == 1


def test_undoing_a_card_keeps_the_advice_that_turned_it_up(cli):
    asked = cli("coach", f"{TOPS} {STOCK}").out.splitlines()[-2]
    assert cli("coach --resume", "qh\nundo").out.splitlines()[-3:-1] == ["Taken back: QH.", asked]


def test_part_of_the_advice(cli, home):
    out, board = position(cli, f"{TOPS} {STOCK}")
    first_step = re.search(r" 1\. (.*?)(?: +\(|\n)", out)[1]
    cli("coach --resume", "do 99\ndo 1")
    instruction = parse_instruction(first_step)
    answers = kept_game(home, 1).load().answers
    assert answers[-1] == [str(board.interpret(instruction))] * instruction.times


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


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(), Rules(passes=3), Rules(draw=1, passes=1)], ids=str)
@pytest.mark.parametrize("moves", [0, 1, 30])
def test_joining_reads_the_table_that_the_coach_prints(cli, rules, moves):
    real = klondike.deal(4, rules)
    for move in klondike.play_game(klondike.player("tips"), real).moves[:moves]:
        real.push(move)
    Path("game.txt").write_text(str(real), "utf-8")
    table = re.search(r"(?s)\nt1:.*?\nStock[^\n]*\n(Recycles[^\n]*\n)?\n", cli("coach game.txt").out)[0]
    flags = f"--join --draw {rules.draw}" + (f" --passes {rules.passes}" if rules.passes else "")
    pasted = table if rules.passes == 3 and not real.recycles else table.rstrip()
    out, joined = position(cli, pasted.removesuffix("\n"), flags)
    assert joined.view().key() == real.view().key() and "is not" not in out


def test_joining_takes_a_column_in_any_of_its_forms(cli):
    columns = [
        "8d",
        "?? 3d",
        "1 ?? ?? 9h",
        "??,??,9h",
        "3 ## ## ## jh",
        "t5: ?? ?? ?? <8C> AH",
        "5 2h",
        "6 4h",
    ]
    out, board = position(cli, "\n".join([*columns, "", "stock: ??", "Stock: empty"]), "--join --passes 1")
    assert "says 1 face down, and shows 2" in out and "leave 24 for the stock, not 1" in out
    assert board.view().key() == klondike.deal(22, Rules(passes=1)).view().key()


def test_a_file_is_coached_without_a_notice_about_lines_that_it_lacks(cli, caplog):
    caplog.set_level("INFO", "klondike")
    Path("game.txt").write_text(str(klondike.deal(22).view()), "utf-8")
    outcomes = [cli("coach game.txt", "ah f\nundo\nah f"), cli("coach --resume"), cli("coach --list")]
    assert [outcome.err for outcome in outcomes] == [""] * 3 and not caplog.text


def test_write_replaces_no_file_but_its_own(cli):
    Path("notes.txt").write_text("mine", "utf-8")
    assert "exists and is not a board written" in cli("coach", f"{TOPS}\nwrite notes.txt").out
    assert Path("notes.txt").read_text("utf-8") == "mine"
    assert cli("coach", f"{TOPS}\nwrite game.txt\nwrite ./game.txt").out.count("Written to") == 2
    assert "Written to" not in cli("coach", f"{TOPS}\nwrite game.txt").out


@pytest.mark.parametrize(
    "flags", ["--build any-suit", "--join --resume", "--list --game 1", "--game 1", "-", "--after moves.txt"]
)
def test_what_the_coach_refuses(cli, flags):
    assert cli(f"coach {flags}")[:2] == (2, "")
