"""One grammar for a card, plain lists of cards, and what is said when no format fits."""

import json
import re

import numpy as np
import pytest

import klondike
from klondike import Card, KlondikeError
from klondike.coach.typed_cards import cards_in
from klondike.deals.deal_files import read_deal
from klondike.model.cards import RANK_NAMES, SUIT_NAMES, SUIT_SYMBOLS
from klondike.model.typed_moves import parse_instruction
from klondike.notation.formats import write_deal
from sample_positions import INPUTS, endgame

DEAL = klondike.deal(22)
DIGITS = write_deal(DEAL, "digits")


def rank_of(card):
    return str(card)[0].replace("T", "10")


SPELLINGS = {
    "zero for ten": lambda card: str(card).replace("T", "0"),
    "suit first": lambda card: SUIT_SYMBOLS[card.suit] + rank_of(card),
    "spaced symbol": lambda card: f"{rank_of(card)} {SUIT_SYMBOLS[card.suit]}",
    "words": lambda card: f"{RANK_NAMES[card.rank - 1]} of {SUIT_NAMES[card.suit]}".title(),
    "words, suit first": lambda card: f"{SUIT_NAMES[card.suit]} {RANK_NAMES[card.rank - 1]}".upper(),
    "a suit in words": lambda card: f"{rank_of(card)} of {SUIT_NAMES[card.suit]}",
    "identifiers": lambda card: f"{RANK_NAMES[card.rank - 1]}_of_{SUIT_NAMES[card.suit]}",
}


def respelled(text, spelling):
    return re.sub(r"\b[2-9ATJQK][CDHS]\b", lambda name: SPELLINGS[spelling](Card.parse(name[0])), text)


def piles_of(board):
    return re.sub("(?m)^(Deal|Next draw):.*", "", str(board))


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_spelling_is_read_in_files_in_moves_and_by_the_coach(spelling):
    assert read_deal(respelled(piles_of(DEAL), spelling)) == DEAL
    assert read_deal(respelled(piles_of(endgame()), spelling)) == endgame()
    assert read_deal(respelled(write_deal(DEAL, "pysol"), spelling)) == DEAL
    for move in ("AH f", "8D to 9H", "TS from t4 to t7"):
        assert parse_instruction(respelled(move, spelling)) == parse_instruction(move)
    assert cards_in(respelled("TH 7S, KD", spelling)) == cards_in("th7skd")


@pytest.mark.parametrize(("name", "number"), [("zero-for-ten.txt", 302), ("cards-in-words.txt", 303)])
def test_samples_that_are_read(name, number):
    assert klondike.deal(INPUTS / name) == klondike.deal(number)


@pytest.mark.parametrize("mask", ["??", "🂠", "?"])
@pytest.mark.parametrize("brackets", ["[]", "()", "{}"])
@pytest.mark.parametrize("colon", [":", ""])
def test_brackets_around_piles_and_the_backs_of_cards(brackets, mask, colon):
    text = (INPUTS / "bracketed-piles.txt").read_text("utf-8").replace("??", mask)
    text = re.sub("(?<=[0-9]):", colon, text).translate(str.maketrans("[]", brackets))
    board, deal = read_deal(text, masked=True), klondike.deal(309)
    assert [column[-1] for column in board.columns] == [column[-1] for column in deal.columns]
    assert (board.stock, board.face_down, board.rules) == (deal.stock, deal.face_down, deal.rules)
    assert board.unknown == {card for column in deal.columns for card in column[:-1]}


@pytest.mark.parametrize(
    "empty", ["♠ ♥ ♣ ♦", "S, H, C, D", "[] [] [] []", "<none>, <none>", "-- --", "♠-0 H:0"]
)
def test_empty_foundations(empty):
    assert read_deal(f"Foundations: {empty}\n{piles_of(DEAL)}") == DEAL


def test_a_fresh_board_needs_no_marks_in_its_brackets():
    text = re.sub(
        "(?m)(?<=: ).*", lambda pile: repr(re.findall(r"\w\w", pile[0])), piles_of(DEAL).split("\n", 2)[2]
    )
    assert read_deal(text) == DEAL


def test_columns_from_the_face_up_card_are_read_once_the_labels_say_so():
    text = (INPUTS / "top-first-with-bar.txt").read_text("utf-8")
    text = re.sub("(?<=T[1-7]):", " (top card first):", text)
    with pytest.raises(KlondikeError, match="line 2: say which way the stock is drawn"):
        read_deal(text)
    assert read_deal(text.replace(" S:", "S (drawn from the left):")) == klondike.deal(310)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("flat-deck.txt", "line 1: this is a plain list of 52 cards.*--layout columns"),
        ("leading-zero-lost.txt", "line 1: .*lost its leading zero"),
        ("numeric-decks.csv", "104 separate numbers"),
        ("bare-lines.txt", r"seven columns without labels .*lines 2 to 8.*stock \(line 1\).*'t1: 8D'"),
        ("tableau-key.json", 'seven columns under another name.*"tableau piles": '),
        ("piles-with-tildes.json", "seven columns under another name"),
        ("top-first-with-bar.txt", "line 3: .*top card first"),
        ("columns-down-the-page.txt", "seven columns that may run down the page"),
        ("card-backs-board.txt", "seven columns .*'waste' that has the undrawn cards"),
    ],
)
def test_samples_that_are_refused_with_their_cause(name, message):
    with pytest.raises(KlondikeError, match=message):
        klondike.deal(INPUTS / name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (piles_of(DEAL).replace("<QH>", "[QH]"), "brackets go around a whole pile"),
        (re.sub("[|]", " ", write_deal(DEAL, "piles")), "say which way the stock is drawn"),
        (",".join(re.findall("..|.", " ".join(re.findall("...", DIGITS)).replace(" ", ""))), "78 separate"),
        (",".join(f"{card[:2]},{card[2]}" for card in re.findall("...", DIGITS)), "104 separate numbers"),
        (json.dumps({"shuffled": [str(card) for card in klondike.model.cards.DECK]}), "it has a whole deck"),
        (
            "\n".join(map(str, klondike.model.cards.DECK)).replace("5H", "5X"),
            "51 cards, with '5X' on line 19",
        ),
    ],
    ids=["some in brackets", "stock of a typed board", "pairs of digits", "ranks and suits", "json", "slip"],
)
def test_what_could_be_read_in_two_ways_is_refused(text, message):
    with pytest.raises(KlondikeError, match=message):
        read_deal(text)


@pytest.mark.parametrize("width", [10, 64, 80, 155])
def test_a_wrapped_deck_of_digits(width):
    assert read_deal("\n".join(re.findall(f".{{1,{width}}}", DIGITS))) == DEAL


def listed(board, layout):
    columns = board.columns
    if layout == "rows":
        tableau = [column[row] for row in range(7) for column in columns[row:]]
    else:
        tableau = [card for column in columns for card in column]
    return [str(card) for card in [*tableau, *reversed(board.stock)]]


LISTS = {
    "a line": " ".join,
    "packed": "".join,
    "a card a line": "\n".join,
    "under a title": lambda names: "My deck\n" + ", ".join(names),
    "labelled": lambda names: "Deck: " + " ".join(names),
    "rows of 13": lambda names: "\n".join(" ".join(names[at : at + 13]) for at in range(0, 52, 13)),
    "python": repr,
    "json": json.dumps,
    "indented json": lambda names: json.dumps(names, indent=1),
    "two cells of letters": lambda names: "rank,suit\n" + "\n".join(map(",".join, names)),
    "two cells": lambda names: respelled("\n".join(names), "words").replace(" Of ", ","),
}


@pytest.mark.parametrize("layout", ["rows", "columns"])
@pytest.mark.parametrize("form", LISTS)
def test_a_plain_list_is_dealt_as_the_user_says(form, layout):
    text = LISTS[form](listed(DEAL, layout))
    assert read_deal(text, layout=layout) == DEAL
    with pytest.raises(KlondikeError, match="--layout"):
        read_deal(text)


def test_the_layout_in_commands_and_in_python(cli, tmp_path):
    path, names = INPUTS / "flat-deck.txt", listed(klondike.deal(304), "columns")
    for source in (path, names, " ".join(names)):
        assert klondike.deal(source, layout="columns") == klondike.deal(304)
    shown = cli(["deal", str(path), "--layout", "columns", "--format", "digits"])
    assert shown.out.strip() == write_deal(klondike.deal(304), "digits")
    lists = [listed(klondike.deal(number), "columns") for number in range(1, 9)]
    (tmp_path / "decks").write_text("\n".join(map(" ".join, lists)))
    codes = np.array([[Card.parse(name).code for name in names] for names in lists])
    expected = klondike.run_batch(range(1, 9), jobs=1)
    for source in (tmp_path / "decks", lists, codes):
        assert list(klondike.run_batch(source, layout="columns", jobs=1).verdicts) == list(expected.verdicts)
    batch = cli(["batch", "--from", str(tmp_path / "decks"), "--layout", "columns", "--jobs", "1", "--json"])
    assert json.loads(batch.out)["winnable"] == expected.won


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        (" ".join(listed(DEAL, "rows")[:-1]), "rows", "1 card is missing: 3S"),
        ("\n".join([*listed(DEAL, "rows"), "AH"]), "rows", "AH is doubled"),
        ((INPUTS / "bare-lines.txt").read_text(), "columns", "seven columns"),
        ("\n".join(" ".join(map(str, pile)) for pile in [*DEAL.columns, DEAL.stock]), None, "seven columns"),
        (DIGITS, "columns", "always dealt in rows"),
        (DIGITS, "across", "layout must be 'rows' or 'columns'"),
    ],
    ids=["short", "long", "a board", "stock last", "digits", "no such layout"],
)
def test_faults_of_a_list(tmp_path, text, layout, message):
    (tmp_path / "deck").write_text(text)
    with pytest.raises(KlondikeError, match=message):
        klondike.deal(tmp_path / "deck", layout=layout)


@pytest.mark.parametrize("foundations", ["♠ Ace of Hearts ♣ ♦", "Hearts-Ace"])
def test_a_bare_suit_takes_no_rank_from_the_card_after_it(foundations):
    board = klondike.deal(22)
    board.push("AH f")
    lines = [
        f"Foundations: {foundations}" if "Foundations" in line else line for line in str(board).splitlines()
    ]
    assert klondike.Board.from_text("\n".join(lines)) == board
