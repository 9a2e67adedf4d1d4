import io
import json
import re
from pathlib import Path

import pytest

import klondike
from klondike import Rules, UnreadableError
from klondike.cli.deal_argument import load_board, load_masked_board
from klondike.cli.main import run
from klondike.cli.options import RuleFlags
from klondike.notation.formats import write_deal
from klondike.notation.move_text import numbered_moves
from sample_positions import SAMPLES, easy_deal, greedy_win

EASY = easy_deal(Rules(draw=1))
EASY_DIGITS = write_deal(EASY, "digits")
WIN = greedy_win(EASY)


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs a command line in a folder that holds ``files``."""
    monkeypatch.chdir(tmp_path)

    def run_line(line, **files):
        for name, text in files.items():
            Path(name).write_text(text, "utf-8")
        return run(line.split()), *capsys.readouterr()

    return run_line


def test_deal_shows_numbering_rules_and_the_first_draw(command):
    status, out, err = command("deal 22 --draw 2 --passes 3")
    assert (status, err) == (0, "")
    assert out.startswith("Deal: solvitaire:22\nRules: draw 2, 3 passes, worry back allowed\n")
    assert "t3: <8S> <5S>  9H\n" in out
    assert "Next draw: AD 9S, with 9S on top\n" in out


def test_deal_converts_standard_input(command, monkeypatch):
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(write_deal(klondike.deal(22), "json").encode("utf-16")))
    )
    assert command("deal - --format piles") == (0, (SAMPLES / "deal-22.piles.txt").read_text("utf-8"), "")


def test_deal_says_when_a_format_drops_the_rules(command, caplog):
    caplog.set_level("INFO", "klondike")
    command("deal 22 --format piles --draw 1")
    assert not caplog.text
    command("deal 22 --format json --draw 1")
    assert "does not hold these rules" in caplog.text


def test_a_flag_overrides_only_its_own_rule(command):
    saved = write_deal(klondike.deal(22, Rules(draw=1, passes=2)))
    assert "Rules: draw 1, 2 passes, no worry back" in command("deal saved --no-worry-back", saved=saved)[1]
    assert "Rules: draw 3, 2 passes" in command("deal saved --draw 3")[1]


def test_a_number_is_not_a_file_name(command):
    assert "solvitaire:5" in command("deal 5", **{"5": EASY_DIGITS})[1]
    assert command("deal ./5 --format digits")[1].strip() == EASY_DIGITS


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("deal -1", "cannot be negative"),
        ("deal -250 --draw 1", "cannot be negative"),
        ("deal abc", "no such file"),
        ("deal 22 --draw 0", "draw must be"),
        ("deal bad", r"bad: line 1: '\?\[2J' is not a card"),
        ("deal 22 --after illegal", r"illegal: move 1 \(recycle\) on line 1 is illegal"),
        ("verify 22 absent", "absent: cannot be read"),
        ("verify 22 bad", "bad: line 1: .* is not a card"),
        ("verify - -", "standard input"),
    ],
)
def test_bad_input_gets_one_line(command, line, message):
    status, out, err = command(line, bad="t1: \x1b[2J", illegal="recycle")
    assert (status, out) == (2, "")
    assert re.fullmatch(f"klondike: .*{message}.*\n", err)
    assert "\x1b" not in err


@pytest.mark.parametrize(
    "result",
    [
        "\n".join([write_deal(EASY), "Winnable.", *numbered_moves(EASY, WIN)]),
        json.dumps({"rules": EASY.rules.to_json(), "moves": [move.to_json() for move in WIN]}),
    ],
    ids=["text", "json"],
)
def test_verify_takes_the_rules_of_a_result_unless_a_flag_is_given(command, result):
    status, out, _ = command(f"verify {EASY_DIGITS} result", result=result)
    assert (status, "won in 76 moves" in out) == (0, True)
    status, out, _ = command(f"verify {EASY_DIGITS} result --draw 3")
    assert (status, "move 2 (AC foundation)" in out) == (1, True)


def test_verify_needs_the_last_card(command):
    first, last = ("\n".join(map(str, moves)) for moves in (WIN[:-1], WIN[-1:]))
    status, out, _ = command(f"verify {EASY_DIGITS} first --draw 1", first=first, last=last)
    assert (status, "51 of 52 cards" in out) == (1, True)
    assert command(f"verify {EASY_DIGITS} last --after first --draw 1")[0] == 0
    assert command("verify 1 result", result='{"verdict": "unwinnable"}')[0] == 1


def test_after_counts_the_passes_used():
    board = load_board("4", RuleFlags({"passes": 2}), str(SAMPLES / "deal-4-moves.txt"))
    assert (len(board.history), board.recycles_left) == (16, 0)


def test_no_move_may_turn_up_a_masked_card(tmp_path):
    deal, moves = tmp_path / "deal", tmp_path / "moves"
    deal.write_text(re.sub("<..>", "??", write_deal(klondike.deal(22), "pysol")))
    moves.write_text("draw\n")
    assert len(load_masked_board(str(deal), RuleFlags({}), str(moves)).waste) == 3
    moves.write_text("draw\nAH foundation\n")
    with pytest.raises(UnreadableError, match=r"move 2 \(AH foundation\) on line 2 turns up a card given as"):
        load_masked_board(str(deal), RuleFlags({}), str(moves))
    deal.write_text(deal.read_text().replace("?? AH", "<8C> AH"))
    assert str(load_masked_board(str(deal), RuleFlags({}), str(moves)).columns[4][-1]) == "8C"


def test_verify_says_after_how_many_moves_and_that_they_changed_the_rules(command, caplog):
    caplog.set_level("INFO", "klondike")
    command("solve 22 --after moves --certificate proof", moves="Rules: 2 passes\ndraw\ndraw")
    caplog.clear()
    status, out, _ = command("verify 22 --after moves --certificate proof")
    assert status == 0 and "unwinnable after the 2 moves given" in out
    assert caplog.messages == ["The file of moves changes the rules: 2 passes, in place of unlimited passes."]
    caplog.clear()
    command("verify 22 --after moves --certificate proof --passes 2")
    assert not caplog.messages
