import json

import pytest

import klondike
from klondike import Board, IllegalMoveError, Rules, UnreadableError
from klondike.model.moves import DRAW, RECYCLE
from klondike.notation.formats import write_deal
from klondike.notation.move_files import read_moves
from klondike.notation.move_text import numbered_moves
from sample_positions import INPUTS, card_move, endgame, random_game, start_of


def moves_in(text, board):
    board = board.copy()
    read_moves(text).play(board)
    return board.history


@pytest.mark.parametrize(
    "text",
    [
        "TD t2",
        "10d 2",
        " t♦\tT2 ",
        "TD,t2",
        "TD to t2",
        "TD t5 t2",
        "TD t5 -> t2",
        "TD → column 2",
        "TD on JC",
        "12. TD from t5 to t2 (onto JC)",
        "3 TD t2",
        "move TD to t2.",
    ],
)
def test_ways_to_type_a_move(text):
    assert endgame().parse_move(text) == card_move("TD t5 t2")


def test_other_typed_moves():
    board = endgame()
    assert [board.parse_move(text) for text in ("Draw", "d", "RECYCLE")] == [DRAW, DRAW, RECYCLE]
    assert {board.parse_move(text) for text in ("TC f", "tc Foundation", "TC on 9C")} == {
        card_move("TC waste foundation")
    }
    assert board.parse_move("TS t3") == card_move("TS foundation t3")


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("34-3", UnreadableError, "a card and where it goes"),
        ("", UnreadableError, "is not a move"),
        ("TD", UnreadableError, "is not a move"),
        ("TD t8", UnreadableError, "t1 to t7"),
        ("draw 3", UnreadableError, "could count cards or draws"),
        ("draw 0 times", UnreadableError, "is not a move"),
        ("draw 2 times", UnreadableError, "one at a time"),
        ("9D f", IllegalMoveError, "9D is not face up"),
        ("TD on JS", IllegalMoveError, "not the last card of a column"),
    ],
)
def test_text_that_is_no_move(text, error, message):
    with pytest.raises(error, match=message):
        endgame().parse_move(text)


def test_numbered_moves_say_what_a_player_sees():
    board = endgame()
    moves = [
        card_move("JC t2 t1"),
        card_move("KS t1 t4"),
        DRAW,
        DRAW,
        RECYCLE,
        DRAW,
        card_move("9D t2 foundation"),
    ]
    assert [" ".join(line.split()) for line in numbered_moves(board, moves)] == [
        "1. JC from t2 to t1 (onto QH, turns up 9D)",
        "2. KS from t1 to t4 (with the 2 cards on it, into the empty column)",
        "3. draw 2 times (shows KH)",
        "4. recycle (turn the waste over)",
        "5. draw (shows TC)",
        "6. 9D from t2 to foundation",
    ]
    assert board.history == []


@pytest.mark.parametrize("seed", range(20))
def test_moves_read_back_in_every_form(seed):
    game = random_game(seed)
    board, moves = start_of(game), game.history
    numbered = "\n".join(numbered_moves(board, moves))
    result = f"{write_deal(board)}\n\nVerdict: winnable (61 positions)\n{numbered}\n"
    document = {"moves": [move.to_json() for move in moves], "rules": board.rules.to_json()}
    typed = list(map(str, moves))
    for text in (
        "\n".join(typed),
        numbered,
        result,
        json.dumps(document, indent=1),
        json.dumps(document["moves"]),
        json.dumps(typed),
    ):
        assert moves_in(text, board) == moves
    assert (
        read_moves(result).notes.rules()
        == read_moves(json.dumps(document)).notes.rules()
        == document["rules"]
    )


def test_titles_comments_and_rules_above_typed_moves():
    text = "My game of 2 May\r\n-----\r\nRules: draw 1\r\nMoves:\r\n\r\nAH f # first\r\ndraw x2\r\n"
    assert moves_in(text, klondike.deal(22)) == [card_move("AH t5 foundation"), DRAW, DRAW]
    assert read_moves(text).notes.rules() == {"draw": 1}


@pytest.mark.parametrize(
    "first",
    [
        "drwa",
        "draw again",
        "AH t9",
        "AX t3",
        "34-3",
        "AH",
        "AH foundatoin",
        "1H f",
        "undo",
        "Ace of hearts up",
        "XX yy",
    ],
)
def test_a_mistyped_first_move_is_not_taken_for_a_title(first):
    with pytest.raises(UnreadableError, match="line 1: "):
        read_moves(f"{first}\ndraw\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("draw\nsome words here\ndraw", "line 2: 'some words here' is not a move"),
        ("some words here", "line 1: 'some words here' is not a move"),
        (write_deal(endgame()) + "\n1. draw\n2. drwa", "'2. drwa' is not a move"),
        (write_deal(endgame()), "a deal, not moves"),
        ('{"stock": []}', 'no "moves"'),
        ('{"moves": 3}', "must be a list"),
        ('{"moves": [3]}', "move 1: '3' is not a move"),
        ('[{"move": "draw"}, {"move": "flip"}]', "move 2: .*not 'flip'"),
        ('[{"move": "card", "card": "AH"}]', '"to" must be'),
        ('{"moves": [], "rules": {"jokers": 2}}', "has 'jokers'"),
        ('{"moves": [], "rules": {"draw": 2.5}}', "draw cannot be '2.5'"),
        ("draw\n" * 20_001, "more than 20,000"),
    ],
    ids=lambda value: value[:20],
)
def test_unreadable_files(text, message):
    with pytest.raises(UnreadableError, match=message):
        read_moves(text)


def test_the_first_illegal_move_is_named():
    with pytest.raises(
        IllegalMoveError, match=r"^move 2 \(AH foundation\) on line 3 is illegal: AH is in t5, not in t4"
    ):
        moves_in("draw\n\nAH t4 f\nKS t1", klondike.deal(22))


@pytest.mark.parametrize(
    "text",
    [
        "draw (x2)",
        "draw (twice)",
        "draw twice",
        "2x draw",
        "2 draws",
        "draw 2 times (6 cards)",
        "1 draw\n2 draw",
    ],
)
def test_a_count_is_obeyed(text):
    assert moves_in(text, klondike.deal(22)) == [DRAW, DRAW]


@pytest.mark.parametrize(
    "last",
    [
        "draw 2",
        "2 draw",
        "draw (2)",
        "draw (again)",
        "draw (2 cards)",
        "draw [x2]",
        "draw 3 times (x2)",
        "AH f (x2)",
        "AH f (2 cards)",
        "AH f (then draw)",
        "AH f (turns up 9D)",
        "draw (shows 9D)",
        "2D to colum 1",
        "drwa",
    ],
)
def test_a_line_that_cannot_be_obeyed_is_refused_after_a_board_too(last):
    for above in ("", f"{klondike.deal(22)}\n", f"{klondike.deal(22)}\nVerdict: winnable\n"):
        with pytest.raises(klondike.KlondikeError, match=f"line {above.count(chr(10)) + 2}"):
            moves_in(f"{above}draw\n{last}", klondike.deal(22))


def test_the_sample_files_of_moves():
    path = INPUTS / "moves-after-a-board.txt"
    assert moves_in(path.read_text("utf-8"), klondike.deal(4)) == klondike.deal(path).history == [DRAW] * 3
    in_brackets = (INPUTS / "moves-count-in-brackets.txt").read_text("utf-8")
    assert moves_in(in_brackets, klondike.deal(4))[-3:] == [RECYCLE, DRAW, DRAW]


def test_our_remarks_about_unseen_cards_read_back():
    text = "1. AH from t5 to foundation (turns up a card)\n2. draw (shows a card)"
    assert moves_in(text, klondike.deal(22)) == [card_move("AH t5 foundation"), DRAW]


def test_a_remark_names_the_unseen_cards_that_a_move_shows():
    real = klondike.deal(22, Rules(passes=3))
    masked = Board.from_view(real.view())
    read_moves("AH f (turns up 8C)\ndraw 2 times (shows AD 9S 2C JC TH 7D)").play(masked)
    for move in masked.history:
        real.push(move)
    assert str(masked.view()) == str(real.view()) and masked.waste == real.waste
    with pytest.raises(klondike.KlondikeError, match="cannot be 9S"):
        read_moves("2H f (turns up 9S)").play(masked.copy())
    with pytest.raises(UnreadableError, match=r"turns up a card given as \?\?"):
        read_moves("draw (shows AC)").play(masked.copy())
