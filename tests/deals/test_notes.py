"""Nothing is dropped in silence: a line that could matter is obeyed, or refused with its number."""

import dataclasses
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import klondike
from klondike import KlondikeError, Rules
from klondike.deals.deal_files import read_deal
from klondike.model.moves import DRAW
from klondike.notation.formats import FORMATS, write_deal
from klondike.notation.move_files import read_moves
from sample_positions import INPUTS

DEAL = klondike.deal(22)
BOARD = str(DEAL)
BARE_BOARD = re.sub("(Deal|Rules|Next draw):.*\n?", "", BOARD).strip()
GOOD_FILES = [BARE_BOARD, *(write_deal(DEAL, name) for name in FORMATS), "Game: 412"]
GOOD_FILES += [
    path.read_text("utf-8")
    for path in sorted(INPUTS.glob("*-board.txt"))
    if not re.search("moves|backs", path.name)
]

OBEYED = {
    "Draw 1": {"draw": 1},
    "draw-one": {"draw": 1},
    "Draw count = 2": {"draw": 2},
    "Turn 1": {"draw": 1},
    "One card at a time": {"draw": 1},
    "Klondike (draw 1)": {"draw": 1},
    "**Rules:** draw 1": {"draw": 1},
    "Rules - draw 1": {"draw": 1},
    "Rules: draw 1,\n3 passes": {"draw": 1, "passes": 3},
    "Draw: 1  Passes: 3": {"draw": 1, "passes": 3},
    "Passes\t1": {"passes": 1},
    "Three times through the deck": {"passes": 3},
    "No redeals": {"passes": 1},
    "2 redeals allowed": {"passes": 3},
    "Worry back: no": {"worry_back": False},
    "No worry-back": {"worry_back": False},
    "Build: any-suit": {"build": "any-suit"},
    "build by suit": {"build": "same-suit"},
    "Spaces cannot be filled": {"spaces": "none"},
    "Worry back, no spaces": {"worry_back": True, "spaces": "none"},
    "Spaces: none": {"spaces": "none"},
    "Any card in an empty column": {"spaces": "any"},
}
REFUSED = [
    "Redeals: 2",
    "Passes used: 1",
    "I am on the second pass",
    "Vegas",
    "Lost to a bad draw",
    "No partial pile moves",
    "Passes: -1",
    "Draw 1?",
    "Once through",
    "Move whole stacks only",
    "Yukon",
    "Draw 3, Vegas",
    "My draw 1 game from Tuesday",
    "This is not draw 3",
    "Draw 3 or 1",
    "Rules: draw\nsome",
    "Rules: Yukon",
    "Pases: 1",
    "Tirage : 1",
    "Robar 1",
    "Deal 3",
    "Deal one",
    "Single-card mode",
    "cards_per_deal=1",
    "Max 3 cycles",
    "The stock can be used twice",
    "No take-backs",
    "Columns cannot be refilled",
    "Sequences cannot be split",
    "Pescata: 3",
    "Draw:\nby one",
    "only two goes through the stock",
    "Cards may not come back from the foundations",
    "Empty columns take whatever",
    "Jokers: 2",
    "It was one of those one-by-one draws, I think",
    "In this app you build columns regardless of suit",
    "The stock is drawn from the right",
    "Columns are listed top card first",
    "Stock order: reversed",
    "2 draw",
    "2D to colum 1",
    "then the ace of hearts to the foundation",
    "draw (2)",
    "Reserve: 7H 8S 9D",
]
TITLES = [
    "Stuck on the 7H - help?",
    "Game #22, lost on 2026-01-02",
    "Stuck with 3 cards left in the stock",
    "From: someone@example.org",
    "Score: 120",
    "March 3",
    "Not a single move left",
    "The queen of hearts is buried, as ever",
    "Solved in 97 moves by a friend",
]
DRESSES = ["{}", "- {}", "> {}", "**{}**", "  {}.", "[b]{}[/b]"]


def inserted(text, line, place):
    lines = text.split("\n")
    place %= len(lines) + 1
    return "\n".join([*lines[:place], line, *lines[place:]])


@pytest.mark.slow
@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(
    st.sampled_from(GOOD_FILES),
    st.sampled_from([*OBEYED, *REFUSED, "draw", "Recycles: 1"]),
    st.sampled_from(DRESSES),
    st.integers(0, 60),
)
def test_a_meaningful_line_changes_the_result_as_it_says_or_is_refused(text, line, dress, place):
    expected = read_deal(text)
    try:
        board = read_deal(inserted(text, dress.format(line), place))
    except KlondikeError as error:
        assert re.search("line [0-9]+", str(error))
        return
    if line == "draw":
        expected.push(DRAW)
    elif line == "Recycles: 1":
        expected.recycles = 1
    else:
        expected = expected.copy(dataclasses.replace(expected.rules, **OBEYED[line]))
    assert (board, board.recycles) == (expected, expected.recycles)


@pytest.mark.parametrize("line", OBEYED)
def test_rules_are_obeyed_above_or_below_a_deal_and_above_moves(line):
    expected = DEAL.copy(Rules(**OBEYED[line]))
    assert read_deal(f"{line}\n{BARE_BOARD}") == read_deal(f"{write_deal(DEAL, 'json')}\n{line}") == expected
    assert read_moves(f"{line}\n{BARE_BOARD}\ndraw").notes.rules() == OBEYED[line]


@pytest.mark.parametrize("line", REFUSED)
def test_a_doubtful_line_is_refused_by_its_number(line):
    with pytest.raises(KlondikeError, match=r"^line 1: "):
        read_deal(f"{line}\n{BOARD}")
    with pytest.raises(KlondikeError, match=r"^line 14: "):
        read_deal(f"{BOARD}\n{line}")


@pytest.mark.parametrize("title", TITLES)
def test_other_prose_is_a_title_and_is_echoed(title, notices):
    assert read_deal(f"{title}\n{BOARD}") == read_deal(f"{BOARD}\n{title}") == DEAL
    assert f"Line 1, '{title}', is read as a title." in notices.text
    assert read_moves(f"{title}\ndraw").has_moves


def test_a_word_about_rules_is_refused_whatever_rules_the_caller_gives(cli, tmp_path):
    (tmp_path / "deal").write_text(f"My draw 1 game\n{BARE_BOARD}")
    assert cli(["deal", str(tmp_path / "deal"), "--draw", "1"]).status == 2
    with pytest.raises(KlondikeError, match="line 1: "):
        klondike.deal(tmp_path / "deal", Rules(passes=2))


def test_a_hash_before_a_digit_starts_no_comment():
    assert klondike.deal(INPUTS / "hash-number-then-draw.txt") == klondike.deal(380, Rules(draw=1))


@pytest.mark.parametrize(
    "title",
    ["QS trouble", "Stuck: QS", "7H on 8S was my mistake", "1 January 2026", "#5", "20260102", "Game 3"],
)
def test_a_title_above_a_board_may_name_a_card_a_date_or_a_number(title):
    assert read_deal(f"{title}\n{BARE_BOARD}") == DEAL


def test_a_next_draw_from_the_stocks_other_end_is_refused():
    with pytest.raises(KlondikeError, match=r"line 13: .* other end of the stock"):
        read_deal(BOARD.replace("from the left", "from the right"))


@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        ({"passes": 3}, Rules(passes=3)),
        ({"passes": None, "name": "a hard one"}, Rules()),
        ({"options": {"drawCount": 1, "worry_back": False}}, Rules(draw=1, worry_back=False)),
        ({"rules": "draw 2, spaces any"}, Rules(draw=2, spaces="any")),
        ({"rules": {"build": "same-suit"}}, Rules(build="same-suit")),
        ({"redeals": 2}, None),
        ({"redeal": False}, None),
        ({"moves": ["draw"]}, None),
        ({"stock order": "reversed"}, None),
        ({"draw": 1, "rules": {"draw": 3}}, None),
    ],
)
def test_keys_of_json_are_judged_as_lines_are(keys, rules):
    text = json.dumps(json.loads(write_deal(DEAL, "json")) | keys)
    if rules:
        assert read_deal(text) == DEAL.copy(rules)
    else:
        with pytest.raises(KlondikeError, match=r"^line 1: "):
            read_deal(text)


@pytest.mark.parametrize("remark", ["drawn from the right", "top card last", "24 cards, bottom to top"])
@pytest.mark.parametrize("label", ["Stock", "Talon"])
def test_a_stated_direction_is_obeyed(label, remark):
    text = BARE_BOARD if label == "Stock" else write_deal(DEAL, "pysol")
    line = f"{label} ({remark}): {' '.join(map(str, DEAL.stock))}"
    assert read_deal(re.sub(f"{label}.*", line, text)) == DEAL


def test_a_stock_that_could_run_either_way_is_refused_with_both_readings():
    with pytest.raises(KlondikeError, match="could be AD or 3S"):
        read_deal(re.sub("(?m)^t", "Tableau ", BARE_BOARD).replace(" (drawn from the left)", ""))


def test_a_stale_echo_gets_a_notice_and_a_true_one_none(notices):
    in_progress = DEAL.copy()
    for move in ("AH f", "draw", "2H f"):
        in_progress.push(move)
    assert read_deal(BOARD) == DEAL and read_deal(str(in_progress)) == in_progress
    assert not notices.text
    assert read_deal(BOARD.replace(":22", ":23").replace("Next draw: AD", "Next draw: 3S")) == DEAL
    assert "Line 1 names 'solvitaire:23'" in notices.text
    assert "Line 13 gives the next draw" in notices.text


@pytest.mark.parametrize("name", FORMATS)
def test_an_assumed_draw_is_told_if_the_other_program_would_draw_one(name, notices):
    read_deal("Draw 3\n" + write_deal(DEAL, name))
    assert not notices.text
    read_deal(write_deal(DEAL, name))
    assert ("draw 3 is assumed" in notices.text) == (name in ("pysol", "digits"))


def test_a_markdown_heading_is_a_comment_and_says_so(notices):
    assert read_deal(f"# Draw 1\n{BARE_BOARD}") == DEAL
    assert read_moves("# Draw 1\ndraw").notes.rules() == {}
    assert notices.text.count("is a comment, and sets no rule") == 2


def test_notices_do_not_flood(notices):
    read_deal("".join(f"note number {number}\n" for number in range(100, 600)) + BOARD)
    assert len(notices.messages) == 21


def test_no_flood_of_titles_hides_a_doubt_and_python_shows_it(caplog):
    read_deal("".join(f"note number {number}\n" for number in range(100, 600)) + BOARD.replace(":22", ":23"))
    assert [record.levelname for record in caplog.records if "other cards" in record.message] == ["WARNING"]


def test_a_result_of_solve_still_reads_as_its_board(cli):
    for number in (2, 15):
        result = cli(f"solve {number}").out
        assert read_deal(result) == klondike.deal(number)
        assert read_moves(result).has_moves == (number == 2)


@pytest.mark.parametrize("flags", ["2 --shortest", "15", "15 --best-score"])
def test_every_key_of_a_result_is_known(cli, notices, flags):
    result = cli(f"solve --json {flags}").json
    assert read_moves(json.dumps(result)).notes.rules() == result["rules"]
    assert "title" not in notices.text


@pytest.mark.parametrize(
    "document",
    [
        lambda keys: {"verdict": "winnable", "moves": ["draw"]} | keys,
        lambda keys: {"moves": [{"move": "draw"} | keys]},
    ],
    ids=["result", "move"],
)
def test_an_unknown_key_among_moves_is_judged_as_a_line_is(document, notices):
    with pytest.raises(KlondikeError, match="line 1: 'variant: vegas' has a word about rules"):
        read_moves(json.dumps(document({"variant": "vegas"})))
    assert read_moves(json.dumps(document({"note": "a hard one"}))).has_moves
    assert "'note: a hard one', is read as a title" in notices.text


def test_a_stocks_direction_is_never_assumed_in_silence(notices):
    printed = (INPUTS / "ksolve-board.txt").read_text("utf-8")
    assert read_deal(write_deal(DEAL, "piles")) == DEAL and read_deal(printed)
    assert not notices.text
    assert read_deal(write_deal(DEAL, "piles").replace("♠", "♠ ")) == DEAL
    assert "as sigoden/klondike lists it, with A♦ drawn first" in notices.text
    assert read_deal(printed.title()) == read_deal(printed)
    assert "as KSolve lists it, with 3S drawn first" in notices.text
    typed = re.sub("(?m)^t", "Tableau ", BARE_BOARD).replace(" (drawn from the left)", "")
    with pytest.raises(KlondikeError, match="say which way the stock is drawn"):
        read_deal(f"{typed}\nHearts:")


@pytest.mark.parametrize(
    "text", ["pysol:7", "deal,seen\npysol:7,May", str(klondike.deal("pysol:7"))], ids=len
)
def test_pysols_first_draw_is_told_for_a_number_in_a_file(text, notices):
    assert read_deal(text) == read_deal("pysol:#7")
    assert notices.text.count("PySolFC makes the first draw") == 2
