import json
import re

import pytest

import klondike
from klondike import Board, KlondikeError, Rules
from klondike.deals.deal_files import read_deal
from klondike.model.cards import DECK
from klondike.model.moves import DRAW, RECYCLE
from klondike.notation.formats import FORMATS, write_deal
from klondike.notation.move_files import load_moves
from sample_positions import SAMPLES, cards, endgame, random_game, won_board

DEAL = klondike.deal(22)
TEXTS = {name: write_deal(DEAL, name) + "\n" for name in FORMATS}
SYMBOLS = dict(zip("CDHS", "♣♦♥♠", strict=True))


def sample(stem, name):
    return SAMPLES / (f"{stem}.json" if name == "json" else f"{stem}.{name}.txt")


@pytest.mark.parametrize("name", ["pysol", "json", "digits", "piles"])
def test_other_programs_files_are_read_and_written_exactly(name):
    assert klondike.deal(sample("deal-22", name)) == DEAL
    assert TEXTS[name].strip() == sample("deal-22", name).read_text("utf-8").strip()


@pytest.mark.parametrize("name", ["json", "piles"])
def test_other_programs_games_in_progress(name):
    board = klondike.deal(4)
    load_moves(SAMPLES / "deal-4-moves.txt").play(board)
    assert klondike.deal(sample("deal-4-after-moves", name)) == board
    assert write_deal(board, name) == sample("deal-4-after-moves", name).read_text("utf-8").strip()


@pytest.mark.parametrize("seed", range(60))
def test_a_position_reads_back_the_same(seed):
    board = random_game(seed, length=2 * seed) if seed else won_board()
    assert read_deal(write_deal(board)) == board
    assert read_deal(write_deal(board)).recycles == board.recycles
    board = board.copy(Rules(draw=board.rules.draw))
    assert read_deal(write_deal(board, "piles")) == board
    assert read_deal(write_deal(board, "json")).copy(board.rules) == board


def test_a_format_says_what_it_cannot_hold():
    board = klondike.deal(22, Rules(passes=3))
    board.push(DRAW)
    for name in ("pysol", "digits"):
        with pytest.raises(KlondikeError, match="cannot hold a game in progress"):
            write_deal(board, name)
    for move in [DRAW] * 7 + [RECYCLE]:
        board.push(move)
    for name in ("pysol", "digits", "json", "piles"):
        with pytest.raises(KlondikeError, match="cannot hold the passes"):
            write_deal(board, name)


def test_face_up_columns_with_the_sizes_of_a_fresh_deal_stay_face_up():
    runs = [
        "AC",
        "2C AD",
        "3D 2S AH",
        "5S 4H 3S 2H",
        "6D 5C 4D 3C 2D",
        "KD QC JD TC 9D 8C",
        "KH QS JH TS 9H 8S 7H",
    ]
    columns = [cards(run) for run in runs]
    stock = [card for card in DECK if not any(card in column for column in columns)]
    board = Board(columns=columns, face_down=[0] * 7, stock=stock)
    assert read_deal(write_deal(board, "piles")) == read_deal(write_deal(board)) == board
    with pytest.raises(KlondikeError, match="would read as a fresh deal"):
        write_deal(board, "json")


HABITS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "big-endian utf-16": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "indented": lambda text: "  " + text.replace("\n", " \n\t"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "commas": lambda text: re.sub(r"(?<=[CDHS>]) +(?=[<\w])|(?<=[♣♦♥♠])(?=\w)", ", ", text),
    "title": lambda text: "Game 22: lost with 7H stuck (2026-01-02)\n=====\n" + text,
    "titles in brackets": lambda text: "[My game]\n{hard}\n" + text,
    "title that is a number": lambda text: "22\n" + text,
    "title in latin-1": lambda text: "Partie perdue à Noël\n".encode("latin-1") + text.encode(),
    "comments": lambda text: "# one\n// two\n## three\n" + text.replace("\n", " # AH\n"),
    "title about the draw": lambda text: "Draw 3\nGame #22 (draw 3)\n" + text,
    "terminal colours": lambda text: "\x1b[1;31m" + text.replace("\n", "\x1b[0m\n"),
    "note below": lambda text: text + "\nI couldn't win this one.\n",
    "code fence": lambda text: f"```\n{text}```\n",
    "upper case": str.upper,
    "lower case": str.lower,
    "ten as 10": lambda text: re.sub("T(?=[CDHS♣♦♥♠])", "10", text),
    "ten as T": lambda text: re.sub("10(?=[CDHScdhs])", "T", text),
    "emoji suits": lambda text: re.sub(
        r"(?<=[\dATJQK])([CDHS])\b", lambda suit: SYMBOLS[suit[1]] + "\ufe0f", text
    ),
    "suit letters": lambda text: text.translate(str.maketrans("♣♦♥♠", "CDHS")),
    "curly quotes": lambda text: re.sub('"([^"]*)"', r"“\1”", text),
    "single quotes": lambda text: text.replace('"', "'"),
    "trailing commas": lambda text: text.replace("]", ",]").replace("\n", ",,\n"),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", FORMATS)
def test_files_as_people_save_them(tmp_path, name, habit):
    content = HABITS[habit](TEXTS[name])
    (tmp_path / "deal").write_bytes(content if isinstance(content, bytes) else content.encode())
    assert klondike.deal(tmp_path / "deal") == DEAL


@pytest.mark.parametrize("separator", [" ", ",", "\n", "\t"])
def test_digits_in_groups(separator):
    assert read_deal(separator.join(re.findall("...", TEXTS["digits"]))) == DEAL


def test_a_fresh_deal_needs_no_marks():
    assert read_deal(re.sub("[<>]", "", TEXTS["pysol"])) == read_deal(TEXTS["piles"].replace("|", "")) == DEAL


def test_lonelybots_foundations():
    document = json.loads(write_deal(endgame(), "json"))
    founded = document.pop("foundations")
    document["foundation"] = [[card for card in founded if card[-1] == suit] for suit in "HDCS"]
    assert read_deal(json.dumps(document)) == endgame()


@pytest.mark.parametrize("line", ["DrawCount: 1", "draw count = 1", "Draw: 1", "Rules: draw 1"])
@pytest.mark.parametrize("name", ["piles", "board", "pysol", "digits"])
def test_the_rules_given_override_those_of_the_file(tmp_path, name, line):
    (tmp_path / "deal").write_text(re.sub("(DrawCount|Rules).*", "", TEXTS[name]) + line, "utf-8")
    assert klondike.deal(tmp_path / "deal").rules == Rules(draw=1)
    assert klondike.deal(tmp_path / "deal", Rules(draw=2)).rules == Rules(draw=2)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("pysol", "<5H> ", "", "1 card is missing: 5H"),
        (
            "pysol",
            "<5H>",
            "<AD>",
            r"AD is doubled \(t4 on line 5 and the stock on line 1\); 1 card is missing: 5H",
        ),
        ("pysol", "<5H>", "<5X>", "line 5: '5X' is not a card"),
        ("pysol", "<5H>", "<15H>", "line 5: '15H' is not a card"),
        ("pysol", "<5H>", "<5H", "line 5: the brackets"),
        ("pysol", "<5H>", "5H", "line 5: TS is face down on the face-up 5H in t4"),
        ("pysol", "<TS>", "TS", "line 5: JH cannot lie face up on TS in t4"),
        ("pysol", "\n8D", "\n<8D>", "line 2: t1 can have at most 0 face-down cards, and has 1: 8D"),
        ("pysol", "\n8D", "", "7 lines of columns must follow the stock, not 6; missing: 8D"),
        ("pysol", " 7C", "\n7C", "line 9: more cards follow the 7 columns"),
        (
            "pysol",
            "<5H>",
            "##",
            "line 5: t4 has cards given as .. or ##, and these face-down cards are needed",
        ),
        ("piles", "5♥", "5x", "line 5: '5xT♠' is not a card"),
        ("piles", "Tableau7", "Tableau8", "line 8: this format has no line called 'tableau8'"),
        ("piles", "Tableau7", "Tableau6", "line 8: tableau6 was already given on line 7"),
        ("piles", "DrawCount:", "DrawCont:", "line 9: 'DrawCont: 3' has a word about rules"),
        ("piles", "Count: 3", "Count: 25", "line 9: draw must be a whole number from 1 to 24"),
        ("piles", "Count: 3", "Count: many", "line 9: 'DrawCount: many' has a word about rules"),
        ("piles", "Count: 3", "Count: 3\nDraw: 1", "line 10: .* says draw 1, but line 9 says draw 3"),
        ("piles", "Q♥|", "|Q♥|", "line 3: a column has one bar"),
        ("piles", "Tableau1: |", "Waste: ", "the stock and waste hold 25 cards"),
        (
            "piles",
            "8♦\nTableau2: Q♥|3♦",
            "8♦\nTableau2: Q♥3♦|",
            "line 3: no face-up card follows the bar",
        ),
        (
            "piles",
            "♠|9♥\nTableau4: 6♥5♥T♠|J♥",
            "♠|\nTableau4: 6♥5♥T♠|J♥9♥",
            "line 4: no face-up card follows the bar",
        ),
        ("json", '"5h"', '\n\n"5x"', "line 3: '5x' is not a card"),
        ("json", '"5h"', "5", "line 1: '5' is not a card"),
        ("json", '["8D"], ', "", "7 columns, and this deal has 6; missing: 8D"),
        ("json", '["8D"]', '"8D"', "needs a list where it has '8D'"),
        ("json", '["8D"], ', '[], ["8D"]', "line 1: the JSON is broken"),
        ("json", '"3S", "9D", ', '"9D"], "stock": [', "gives 'stock' twice"),
        ("json", '["3S", ', '[], "foundations": ["3S"], "waste": [', "3S is on a foundation without AS"),
        ("json", "tableau piles", "columns", 'no "tableau piles"'),
        ("json", "}", '} {"stock": []}', "line 1: a second JSON value"),
        ("digits", "082123", "142123", "line 1: card 1, '142', is not a card"),
        ("digits", "082123", "O82123", "line 1: card 1, 'O82', is not a card"),
        ("digits", "082123", "123123", "QH is doubled .*missing: 8D"),
        ("digits", "092034", "", "2 cards are missing: 3S 9D"),
        ("board", "draw 3", "draw some", "line 2: 'Rules: draw some.* is not understood"),
        ("board", "Stock (drawn from the left)", "Stock", "line 12: say which way the stock is drawn"),
        ("board", "drawn from the left", "last to first", "line 12: .* does not make clear which way"),
    ],
)
def test_a_fault_is_named_with_its_line(name, old, new, message):
    assert old in TEXTS[name]
    with pytest.raises(KlondikeError, match=message):
        read_deal(TEXTS[name].replace(old, new, 1))


def test_only_the_visible_cards_point_to_advise():
    with pytest.raises(KlondikeError, match=r"21 cards are missing: AS 2S 3C .*klondike advise"):
        read_deal(re.sub("<..>", "", TEXTS["pysol"]))


@pytest.mark.parametrize("mask", ["??", "##"])
@pytest.mark.parametrize(
    ("name", "hidden"),
    [
        ("pysol", "<..>"),
        ("board", "(?<=<)..(?=>)"),
        ("json", r'(?<=")\w\d?[cdhs](?=")'),
        ("piles", r"\w[♣♦♥♠](?=\S*\|)"),
    ],
)
def test_masked_cards_become_the_unseen_ones_in_deck_order(name, hidden, mask):
    board = read_deal(re.sub(hidden, mask, TEXTS[name]), masked=True)
    stand_ins = board.unknown
    assert [card for column in board.columns for card in column[:-1]] == sorted(stand_ins)
    assert stand_ins == {card for column in DEAL.columns for card in column[:-1]}
    assert (board.stock, board.face_down) == (DEAL.stock, DEAL.face_down)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Talon: AD (.*)", r"Talon: ?? ==> \1 <==", "the cards of the waste are needed"),
        ("<6H> <5H>", "??", "the file has 1 .* and 2 cards are not shown: 5H 6H"),
        ("<QH> 3D", "?? ??", "at most 1"),
    ],
)
def test_faults_of_masked_deals(old, new, message):
    with pytest.raises(KlondikeError, match=message):
        read_deal(re.sub(old, new, TEXTS["pysol"]), masked=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (TEXTS["digits"].strip() * 2, "this has 312"),
        (TEXTS["pysol"] + " " * 1_000_000, "over 1 MB"),
        ("[" * 500_000, "nested more than 20 deep"),
        ('{"a":' * 100_000, "nested more than 20 deep"),
        ('{"a": ' + "9" * 5000 + "}", "number that is too long"),
    ],
    ids=lambda value: value[:12],
)
def test_whole_files_that_are_refused(tmp_path, content, message):
    (tmp_path / "deal.txt").write_text(content)
    with pytest.raises(KlondikeError, match=rf"deal\.txt: .*{message}"):
        klondike.deal(tmp_path / "deal.txt")


def test_the_examples_in_the_manual():
    manual = "".join(
        (SAMPLES.parents[2] / "docs" / page).read_text("utf-8") for page in ("deals.md", "formats.md")
    )
    in_progress, *fresh = map(read_deal, re.findall("```text\n(.*?)```", manual, re.DOTALL))
    assert in_progress == klondike.deal(sample("deal-4-after-moves", "json"))
    assert fresh == [DEAL] * 4
