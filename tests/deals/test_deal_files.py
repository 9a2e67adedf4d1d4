"""Files of several deals."""

import io
import json

import pytest

import klondike
from klondike import Board, KlondikeError, Rules
from klondike.deals.deal_files import DeckBlock, read_deal, read_deals
from klondike.notation.formats import FORMATS, write_deal
from sample_positions import INPUTS, PRINTOUTS, random_game

DECKS = [write_deal(klondike.deal(number), "digits") for number in range(30)]


@pytest.fixture
def deals_of(tmp_path):
    """Yields each deal of a text as a board and its line."""

    def read(text, encoding="utf-8"):
        (tmp_path / "deals").write_bytes(text.encode(encoding))
        for part in read_deals(tmp_path / "deals"):
            if isinstance(part, DeckBlock):
                boards = (Board.from_deck(deck, part.rules) for deck in part.decks)
                yield from zip(boards, part.lines, strict=True)
            else:
                yield part.board, part.line

    return read


def test_any_form_may_follow_any_other(deals_of):
    texts = [write_deal(klondike.deal(7), name) for name in FORMATS]
    texts += [
        write_deal(random_game(3, length=60).copy(Rules()), name) for name in ("board", "piles", "json")
    ]
    others = [*INPUTS.glob("*-board.txt"), *PRINTOUTS.glob("k*.board.txt"), *PRINTOUTS.glob("*.pysol.txt")]
    others += [INPUTS / name for name in ("talon-with-arrows.txt", "face-up-card-first.txt")]
    others.remove(INPUTS / "card-backs-board.txt")
    texts.append("klondike-solver:412")
    texts += [path.read_text("utf-8").strip("\n") for path in sorted(others) if "moves" not in path.name]
    order = [text for first in texts for second in texts for text in (first, second)]
    expected = {text: read_deal(text) for text in texts}
    assert [board for board, _ in deals_of("\n".join(order))] == [expected[text] for text in order]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_long_file_is_read_in_pieces(deals_of, encoding):
    text = "".join(f"# {'long ' * 20_001}\r\n{deck}\r\n" for deck in DECKS)
    assert list(deals_of(text, encoding)) == [(klondike.deal(number), 2 * number + 2) for number in range(30)]


def test_a_stream_is_not_read_ahead(monkeypatch):
    stream = io.BytesIO((DECKS[0] + "\n").encode() * 50_000)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stream))
    deals = read_deals("-")
    next(deals), next(deals)
    assert stream.tell() < len(stream.getvalue()) / 3


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (DECKS[1][:3] + DECKS[1][:3] + DECKS[1][6:], "doubled"),
        ("999" + DECKS[1][3:], "'999', is not a card"),
        (DECKS[1][:-1], "this has 155"),
        (DECKS[1][:24], "missing"),
        (DECKS[1].replace("0", "O", 1), "is not a card"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_bad_deck_is_named_after_the_good_ones_before_it(deals_of, bad, message):
    good = []
    with pytest.raises(KlondikeError, match=f"line 11: .*{message}"):
        good.extend(deals_of("\n".join([*DECKS[:10], bad, *DECKS[10:]])))
    assert len(good) == 10


def test_rules_hold_for_the_deals_below_them_but_a_boards_own_for_it_alone(deals_of):
    own = str(klondike.deal(5, Rules(draw=2)))
    text = "\n".join(["Draw 1", *DECKS[:4], "", "Passes: 3", *DECKS[:3], own, DECKS[0]])
    later = Rules(draw=1, passes=3)
    assert [board.rules for board, _ in deals_of(text)] == [
        *[Rules(draw=1)] * 4,
        *[later] * 3,
        Rules(draw=2),
        later,
    ]


@pytest.mark.parametrize("lines", [[*DECKS[:5], "Draw 1"], [*DECKS[:5], "Draw 1", "", DECKS[2]]], ids=len)
def test_rules_that_could_be_for_either_side_are_refused(deals_of, lines):
    with pytest.raises(KlondikeError, match="line 6: 'Draw 1' could be for"):
        list(deals_of("\n".join(lines)))


def test_json_lines_and_lists(deals_of):
    records = [
        {"deal": "x", "deck": deck, "rules": {"draw": 1}, "difficulty": "easy", "moves": []}
        for deck in DECKS[:3]
    ]
    expected = [klondike.deal(number, Rules(draw=1)) for number in range(3)]
    for text in ("\n".join(map(json.dumps, records)), json.dumps(records, indent=1)):
        assert [board for board, _ in deals_of(text)] == expected


@pytest.mark.parametrize(
    ("title", "name", "draw"),
    [
        ("Game: 22", 22, 3),
        ("pysol:24", "pysol:24", 1),
        ("https://greenfelt.net/klondike?game=5", "greenfelt:5", 1),
    ],
)
def test_a_number_above_its_own_board_is_a_title(title, name, draw):
    board = klondike.deal(name, Rules(draw=draw))
    assert read_deal(f"{title}\n{write_deal(board, 'pysol')}") == board


@pytest.mark.parametrize("command", ["solve", "deal", "advise", "play", "verify"])
def test_a_command_that_wants_one_deal_says_how_many_there_are(cli, command):
    status, out, err = cli([command, str(INPUTS / "two-deals.txt"), *["-"] * (command == "verify")])
    assert (status, out) == (2, "")
    assert "holds 2 deals; --pick N chooses one" in err


def test_pick(cli):
    assert [klondike.deal(INPUTS / "two-deals.txt", pick=pick) for pick in (1, 2)] == [
        klondike.deal(22),
        klondike.deal(2),
    ]
    for pick in (1, 17, 30):
        assert cli(f"deal - --pick {pick} --format digits", "\n".join(DECKS)).out.strip() == DECKS[pick - 1]
    assert "no deal 31 to pick: it holds 30" in cli("deal - --pick 31", "\n".join(DECKS)).err
    assert [
        cli(line).status
        for line in ("deal 5 --pick 1", "deal 5 --pick 2", "deal 5 --pick 0", "play --pick 1")
    ] == [0, 2, 2, 2]


def test_the_verdicts_of_a_list_of_decks():
    boards = [klondike.deal(INPUTS / "list-of-decks.txt", pick=pick) for pick in (1, 2, 3)]
    assert [klondike.solve(board).verdict for board in boards] == ["winnable", "unwinnable", "winnable"]


@pytest.mark.parametrize(
    ("name", "deals"),
    [
        ("only-numbers.txt", [22, 15, 4]),
        ("bare-numbers.txt", [22, 15, 4, "pysol:24"]),
        ("game-labels.txt", [1, 2, 3]),
    ],
)
def test_a_number_is_a_deal_unless_it_labels_its_own_cards(deals_of, name, deals):
    assert [board for board, _ in deals_of((INPUTS / name).read_text())] == list(map(klondike.deal, deals))


@pytest.mark.parametrize("numbers", [range(60), range(100, 152), range(10**9, 10**9 + 20)], ids=str)
def test_many_plain_numbers_are_not_a_wrapped_deck_or_numbered_piles(deals_of, numbers):
    text = "My list\nDraw 1\n" + "".join(f"{number} # a remark\n" for number in numbers)
    assert [board for board, _ in deals_of(text)] == [klondike.deal(n, Rules(draw=1)) for n in numbers]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ((INPUTS / "annotated-numbers.txt").read_text(), "line 2: 'pysol:2 hard' might be a deal"),
        (f"Game: 7\n{DECKS[1]}\nGame: 8\n{DECKS[2]}", "line 1: this number could be a deal, or the label"),
        ("22 hard\n15", "line 1: '22 hard' might be a deal"),
        ("22\nDeal: 15\n4", "line 2: .* might be a deal"),
        ("22\n99999999999\n4", "line 2: "),
        ("22\n15, 4\n7", "line 2: "),
        ("22\n-15\n7", "line 2: "),
        (f"{DECKS[0]}\n15\n{DECKS[1]}", "line 2: this number could be"),
        (f"{DECKS[0]}\n8.21231E+154\n{DECKS[1]}", "line 2: "),
        (f"{DECKS[0]}\nsee kpat:4\n{DECKS[1]}", "line 2: .* might be a deal"),
        (f"{DECKS[0]}\n{DECKS[1]},{DECKS[2]}", "line 2: there are several decks"),
        (f"{DECKS[0]}\n#VALUE!\n{DECKS[1]}", "line 2: .* has lost a value"),
        ("22\nNaN\n4", "line 2: .* has lost a value"),
        ("name,deal\na,22\n#REF!,#REF!\nc,4", "line 3: '#REF!' is not a deal"),
        ("My Green Felt games:\n22\n15", "line 1: .* names a program"),
        ("22, 15, 4", "3 numbers; if they are deals, give each its own line"),
        (json.dumps(DECKS[:2]), "give each deck its own line"),
    ],
    ids=range(17),
)
def test_a_line_that_might_be_a_deal_in_a_list_is_no_title(deals_of, text, message):
    with pytest.raises(KlondikeError, match=message):
        list(deals_of(text))


def test_each_deal_of_a_list_may_have_a_title_and_moves(deals_of):
    board = write_deal(klondike.deal(22), "pysol")
    text = f"First try\n{board}\ndraw\n\nSecond try\n{board}\nAH f"
    assert [len(board.history) for board, _ in deals_of(text)] == [1, 1]
    assert len(list(deals_of(f"Game 1\n{DECKS[7]}\n2026-01-02\n{DECKS[8]}\nHard\n{DECKS[9]}"))) == 3


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-32"])
def test_an_encoding_that_is_not_read_is_named(deals_of, encoding):
    with pytest.raises(KlondikeError, match=r"line 1: .*save it as UTF-8"):
        list(deals_of(DECKS[0], encoding))


def test_a_stray_accent_harms_no_title_but_an_unreadable_line_is_refused(deals_of):
    assert len(list(deals_of(f"Partie perdue à Noël\n{DECKS[0]}", "cp1252"))) == 1
    for line, encoding in [("По одной карте", "cp1251"), ("Draw\xa01", "cp1252")]:
        with pytest.raises(KlondikeError, match="line 1: "):
            list(deals_of(f"{line}\n{DECKS[0]}", encoding))


def test_rules_in_a_games_title_are_for_that_game_alone(deals_of):
    text = f"{DECKS[0]}\nGame #1 (draw 1)\n{DECKS[1]}\nGame #2 (2 passes)\n{DECKS[2]}\n{DECKS[3]}"
    assert [board.rules for board, _ in deals_of(text)] == [Rules(), Rules(draw=1), Rules(passes=2), Rules()]


def test_a_board_that_states_no_rules_has_those_of_the_number_that_it_names():
    board = klondike.deal("pysol:7")
    assert read_deal(f"Deal: pysol:7\n{write_deal(board, 'json')}") == board
    assert read_deal(str(board.copy(Rules()))).rules == Rules()


def test_numbers_of_several_programs_keep_their_own_rules_in_a_long_list(deals_of):
    names = [
        "pysol:7",
        "22",
        "kpat:756",
        "pysol:ms24",
        "klondike3?game=5",
        "greenfelt:5",
        "klondike-solver:4",
    ] * 3
    assert list(deals_of("\n".join(names))) == [
        (klondike.deal(name), line) for line, name in enumerate(names, 1)
    ]
    boards = [board for board, _ in deals_of("Draw 3\nkpat:1\nkpat:2\npysol:3\nkpat:4")]
    assert [board.rules.worry_back for board in boards] == [False, False, True, False]
    with pytest.raises(KlondikeError, match="line 3: a kpat deal number must be"):
        list(deals_of("kpat:1\nkpat:2\nkpat:0\nkpat:4\nkpat:5"))


@pytest.mark.parametrize("name", ["digits", "json"])
def test_a_number_labels_the_first_of_a_series_as_it_does_a_lone_deal(deals_of, name):
    board = klondike.deal("pysol:7")
    text = "\n".join(["pysol:7", *[write_deal(board, name)] * 4])
    assert [each for each, _ in deals_of(text)] == [board, *[board.copy(Rules())] * 3]


def test_pick_from_a_list_of_numbers(cli):
    text = "Draw 1\n" + "\n".join(map(str, range(100, 5100)))
    assert cli("deal - --pick 4500", text).out.startswith("Deal: solvitaire:4599\nRules: draw 1")
