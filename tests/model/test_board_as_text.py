"""A board goes to and from text and JSON, and results show themselves in a notebook."""

import html
import json
import logging
import pickle
from pathlib import Path

import pytest

import klondike
from klondike import Board, KlondikeError, Rules
from positions import EVERY_KIND_OF_RULES, late_position

FORMATS = Path(__file__).parents[1] / "reference" / "formats"


def test_text_and_json_read_back_as_the_same_position():
    for seed, rules in enumerate([*EVERY_KIND_OF_RULES, Rules(build="any-suit", spaces="none")]):
        board = late_position(seed, rules, (10, 40))
        for each in (board, Board.from_view(board.view())):
            for written in (str(each), each.to_json(), json.dumps(each.to_json(), indent=1)):
                assert Board.from_text(written) == each
    assert Board.from_text(klondike.deal("pysol:24").to_json()).name == "pysol:24"


def test_a_printout_reads_alike_with_and_without_a_comment_below(caplog):
    def read(text, rules):
        caplog.clear()
        board = Board.from_text(text, rules)
        return board.to_json(), board.history, list(caplog.messages)

    caplog.set_level(logging.INFO, "klondike")
    boards = [late_position(seed, rules, (10, 40)) for seed, rules in enumerate(EVERY_KIND_OF_RULES)]
    boards += [klondike.deal(name) for name in (22, "pysol:24", "kpat:5")]
    boards.append(klondike.deal(2).followed_by(klondike.solve(klondike.deal(2), verdict_only=True).moves))
    texts = [*map(str, boards), str(klondike.deal(22)).replace("solvitaire:22", "solvitaire:23")]
    for text in texts:
        for rules in (None, Rules(draw=2, build="any-suit")):
            assert read(text + "\n", rules) == read(text + "\n# a comment", rules)
    assert "other cards" in read(texts[-1], None)[-1][0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<QH>", "<QH> XX", "line 5: 'XX' is not a card"),
        ("<QH>  3D", "QH  <3D>", "line 5: 3D is face down"),
        ("<QH>", "<QD>", "QD is doubled"),
        ("from the left", "from the right", "other end of the stock"),
    ],
)
def test_a_changed_printout_is_read_as_it_stands(old, new, cause):
    with pytest.raises(KlondikeError, match=cause):
        Board.from_text(str(klondike.deal(22)).replace(old, new))


@pytest.mark.parametrize("path", sorted(FORMATS.glob("deal-22.*")), ids=lambda path: path.name)
def test_any_format_of_a_file_is_read_from_text(path):
    text, rules = path.read_text(encoding="utf-8"), Rules(draw=2)
    assert Board.from_text("\ufeff" + text.replace("\n", "\r\n"), rules) == klondike.deal(22, rules)


def test_a_text_is_never_taken_for_a_path():
    with pytest.raises(KlondikeError):
        Board.from_text(str(FORMATS / "deal-22.json"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"board_format": 2}, "later klondike"),
        ({"columns": None}, "columns"),
        ({"stock": ["XX"]}, "XX"),
        ({"stock": ["??"]}, "1 of"),
        ({"stock": []}, "missing"),
        ({"recycles": "two"}, "recycles"),
        ({"rules": {"draws": 1}}, "draws"),
        ({"variant": "vegas"}, "vegas"),
    ],
)
def test_faulty_json_is_refused_by_its_cause(change, cause):
    faulty = klondike.deal(22).to_json() | change
    for written in (faulty, json.dumps(faulty)):
        with pytest.raises(KlondikeError, match=cause):
            Board.from_text(written)


def test_a_batch_refuses_json_with_unknown_cards(tmp_path):
    path = tmp_path / "board.json"
    path.write_text(json.dumps(Board.from_view(klondike.deal(22).view()).to_json()))
    with pytest.raises(KlondikeError, match="every card"):
        klondike.run_batch(path, jobs=1)


def test_push_takes_the_json_of_a_move():
    board = klondike.deal(2)
    for bad in ({"move": "draw", "count": 2}, {"move": "card", "card": "AS"}, {}, 7):
        with pytest.raises(KlondikeError):
            board.push(bad)
    for move in json.loads(json.dumps(klondike.solve(board, verdict_only=True).to_json()))["moves"]:
        board.push(move)
    assert board.is_won()


def test_a_lost_result_shows_its_reason_in_a_notebook():
    board = klondike.deal(21)
    board.name = "<b>"
    result = klondike.solve(board)
    shown = result._repr_html_()
    assert "&lt;b&gt;" in shown and "unwinnable" in shown and result.reason[:40] in html.unescape(shown)


@pytest.mark.slow
def test_advice_shows_itself_as_the_command_does(cli):
    ranking = klondike.advise(klondike.deal(22))
    assert repr(ranking).splitlines()[0] in cli("advise 22").out
    assert len(ranking._repr_html_()) < 3000 and len(repr(ranking[0])) < 300
    assert pickle.loads(pickle.dumps(ranking)).to_json() == cli("advise 22 --json").json
