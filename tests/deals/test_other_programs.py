"""The boards, saved games and move codes of other programs, and boards as people paste them."""

import pickle
import re

import pytest

import klondike
from klondike import Card, IllegalMoveError, KlondikeError, Rules
from klondike.deals.deal_files import read_deal
from klondike.deals.echoes import could_come_from
from klondike.model.moves import solution_length
from klondike.notation.formats import FORMATS, write_deal
from klondike.notation.move_files import read_moves
from sample_positions import INPUTS, PRINTOUTS, REFERENCE, cards

BOARDS = {
    "klondike-solver-board.txt": 8,
    "ksolve-board.txt": 9,
    "stated-stock-direction.txt": 9,
    "talon-with-arrows.txt": 10,
    "minimalklondike-board.txt": 11,
    "solvitaire-board.txt": 12,
    "simulator-board.txt": 13,
    "face-up-card-first.txt": 14,
    "longest-column-first.json": 16,
    "game-number.txt": "klondike-solver:412",
}
OF_PROGRAMS_THAT_DRAW_ONE = {
    "klondike-solver-board.txt",
    "ksolve-board.txt",
    "talon-with-arrows.txt",
    "minimalklondike-board.txt",
    "face-up-card-first.txt",
    "game-number.txt",
}
IN_PROGRESS = sorted(PRINTOUTS.glob("*.txt"))
PASTINGS = {
    "as it is": lambda text: text,
    "from mail": lambda text: re.sub("(?m)^", "> ", text),
    "from a reply to a reply": lambda text: re.sub("(?m)^", "> > ", text),
    "as a list": lambda text: re.sub("(?m)^", "- ", text),
    "indented, with crlf": lambda text: re.sub("(?m)^", " " * 8, text).replace("\n", "\r\n"),
    "with spaces for tabs": lambda text: text.expandtabs(4),
    "with tabs for colons": lambda text: re.sub("(?<!Game)(?<!Deal)(?<=[\\w) ]): ?", "\t", text),
}


def text_of(path):
    return path.read_text("utf-8")


def played(deal, text, draw=3):
    board = klondike.deal(deal, Rules(draw=draw))
    read_moves(text).play(board)
    return board


@pytest.mark.parametrize("pasting", PASTINGS)
@pytest.mark.parametrize("name", BOARDS)
def test_printed_boards(name, pasting):
    rules = Rules(draw=1 if name in OF_PROGRAMS_THAT_DRAW_ONE else 3)
    assert read_deal(PASTINGS[pasting](text_of(INPUTS / name))) == klondike.deal(BOARDS[name], rules)


@pytest.mark.parametrize("pasting", list(PASTINGS)[1:-1])
@pytest.mark.parametrize("path", IN_PROGRESS, ids=lambda path: path.name)
def test_pasted_games_in_progress(path, pasting):
    assert read_deal(PASTINGS[pasting](text_of(path)), masked=True) == klondike.deal(path)


@pytest.mark.parametrize(
    ("name", "deal", "solved"),
    [
        ("klondike-solver-2.board.txt", "klondike-solver:2", "klondike-solver-2.solved.txt"),
        ("klondike-solver-2.pysol.txt", "klondike-solver:2", "klondike-solver-2.solved.txt"),
        ("ksolve-1407222.board.txt", "klondike-solver:1407222", "ksolve-1407222.solved.txt"),
        ("minimalklondike-3.solved.txt", 3, "minimalklondike-3.solved.txt"),
    ],
)
def test_a_solvers_answer_wins_and_passes_through_the_board_that_it_printed(name, deal, solved):
    game = played(deal, text_of(PRINTOUTS / solved))
    assert game.is_won()
    assert klondike.deal(PRINTOUTS / name, game.rules) in [
        game.after(count) for count in range(1, len(game.history))
    ]


def test_games_in_progress_of_solvitaire_and_the_simulator():
    board = klondike.deal(PRINTOUTS / "solvitaire-2.board.txt")
    assert could_come_from(klondike.deal(2), board)
    assert (board.face_down, board.columns[3], board.waste[-1]) == ([0, 0, 1, 0, 3, 5, 6], [], Card(7, "S"))
    board = klondike.deal(PRINTOUTS / "simulator.board.txt")
    assert (board.columns[5:], board.stock[-1:], board.waste[-1:]) == (
        [cards("9C"), []],
        cards("9D"),
        cards("JC"),
    )


def test_minimalklondikes_waste_runs_on_below_the_stock():
    text = """
  A        B  C  D  E
 8S          AD    AH
  F  G  H  I  J  K  L
+7D TH 2H 4D 9S KS JC
   +9D 5C 3S 4S 7S JS
      +5D+QH AC 8H QD
             KC 9C 8D
            +QS+6S+AS
            +JD+5H
            +TS+4C
            +9H+3H

 7H 6H 3C 6C 4H 8C 5S JH 6D 2S 2C TC 2D 3D QC
+TD+KH+KD+7C"""
    assert read_deal(text).waste == read_deal(text.replace("\n\n", "\n")).waste == cards("7C KD KH TD 8S")


@pytest.mark.parametrize(
    ("name", "message"),
    [("solvitaire-board.txt", "could be on the left, or"), ("simulator-board.txt", "7 lines must follow")],
)
def test_a_printout_that_has_lost_its_shape_is_refused(name, message):
    with pytest.raises(KlondikeError, match=message):
        read_deal(re.sub("(?m)^\t+|^\\| 4.*\n", "", text_of(INPUTS / name)))


def test_the_rules_and_directions_of_the_sample_files():
    one_draw = klondike.deal(19, Rules(draw=1))
    assert klondike.deal(INPUTS / "draw-1-line.txt") == klondike.deal(INPUTS / "rules-key.json") == one_draw
    assert klondike.deal(INPUTS / "passes-line.txt").rules == Rules(draw=1, passes=1)
    assert klondike.deal(INPUTS / "stated-waste-direction.txt").waste == cards("5C QD TH 7C 6C 8D")
    with pytest.raises(KlondikeError, match="line 14: 'Passes used: 1'"):
        klondike.deal(INPUTS / "passes-used-line.txt")


@pytest.mark.parametrize(
    ("ranks", "suits"),
    [
        ("AVDR", "T K C P"),
        ("1VDR", "T Ca Co P"),
        ("AVDR", "♣ ♦ ♥ ♠"),
        ("ABDK", "Kr Ka H P"),
        ("ABDK", "T K H P"),
        ("ABDK", "C D H S"),
        ("ABDK", "K C H P"),
    ],
)
def test_french_and_german_letters(ranks, suits):
    letters = dict(zip("AJQK", ranks, strict=True)), dict(zip("CDHS", suits.split(), strict=True))
    text = re.sub(
        r"\b([2-9ATJQK])([CDHS])\b",
        lambda card: letters[0].get(card[1], card[1]).replace("T", "10") + letters[1][card[2]],
        str(klondike.deal(22)),
    )
    if suits == "K C H P":
        with pytest.raises(KlondikeError, match=r"is 8D in German .* but 8C in German"):
            read_deal(text)
    else:
        assert read_deal(text) == klondike.deal(22)


def test_ranks_as_numbers_in_json():
    text = write_deal(klondike.deal(22), "json")
    for letter, number in zip("AJQK", (1, 11, 12, 13), strict=True):
        text = text.replace(f'"{letter}', f'"{number}')
    assert read_deal(text) == klondike.deal(22)


@pytest.mark.parametrize("name", FORMATS)
def test_our_formats_as_they_are_pasted(name):
    text = write_deal(klondike.deal(22), name)
    assert all(read_deal(PASTINGS[way](text)) == klondike.deal(22) for way in list(PASTINGS)[:-1])


def test_a_stock_that_a_mail_program_wrapped():
    assert read_deal(str(klondike.deal(22)).replace(" 8H 6C", "\n8H 6C")) == klondike.deal(22)


@pytest.mark.parametrize(
    ("name", "rules", "moves", "waste_top"),
    [("draw1.kpat", Rules(draw=1), 28, "JH"), ("draw3.kpat", Rules(worry_back=False), 30, "JD")],
)
def test_kpats_saved_games_are_the_deal_with_its_moves(name, rules, moves, waste_top):
    """The counts and the cards are those that KPat showed. The first file also has two moves to redo."""
    board = klondike.deal(PRINTOUTS / name)
    assert board.root() == klondike.deal("kpat:2068757531", rules)
    assert (len(board.history), str(board.waste[-1])) == (moves, waste_top)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<kpat-game", '<!DOCTYPE a [<!ENTITY x "y">]>\n<kpat-game', "line 2: .* entities"),
        ("<kpat-game", '<!DOCTYPE a SYSTEM "other.dtd">\n<kpat-game', "line 2: .* entities"),
        ('"spades"', '"&x;"', "line 5: the XML is broken"),
        ("<state>", "<state>" * 30, "nested more than 20"),
        ("<state>", "<state>" + " " * 1_000_000, "over 1 MB"),
        ("</kpat-game>", "", "the XML is broken"),
        ('"klondike"', '"spider"', "'spider', not of Klondike"),
        ('"seven"', '"six"', "missing: 7S"),
    ],
    ids=lambda value: value[:25],
)
def test_faults_of_xml(old, new, message):
    with pytest.raises(KlondikeError, match=message):
        read_deal(text_of(PRINTOUTS / "draw1.kpat").replace(old, new, 1))


def test_our_saved_game_is_the_deal_with_its_moves():
    path = REFERENCE.parent / "release" / "bfe72bf" / "home" / "game-1.json"
    board = klondike.deal(path)
    assert (board.root(), len(board.history)) == (klondike.deal(4, Rules(passes=5)), 13)
    assert klondike.deal(path, Rules(draw=1)) == board.copy(Rules(draw=1))
    with pytest.raises(KlondikeError, match="later klondike"):
        read_deal(text_of(path).replace('"version": 1', '"version": 99'))


@pytest.mark.parametrize("protocol", range(6))
def test_a_saved_game_of_pysol_is_never_loaded(tmp_path, protocol):
    (tmp_path / "game.pso").write_bytes(pickle.dumps("PySolFC", protocol) + pickle.dumps("2.21", protocol))
    with pytest.raises(KlondikeError, match=r"pickle.*status bar"):
        klondike.deal(tmp_path / "game.pso")


@pytest.mark.parametrize(
    ("deal", "name", "length"), [(2, "klondike-solver-moves.txt", 107), (3, "minimalklondike-moves.txt", 109)]
)
def test_move_codes(deal, name, length):
    text = text_of(INPUTS / name)
    for form in (text, text.replace(" ", "\n"), f"My solution\nMoves: {text}", text.lower()):
        game = played(deal, form)
        assert (game.is_won(), solution_length(game.history)) == (True, length)


def test_white_space_means_nothing_to_minimalklondike():
    assert played(3, "@@ @@A\nI@@@AI") == played(3, "@@@@AI @@@AI")


def test_verify_takes_codes_and_other_rules(cli):
    assert cli(["verify", "2", str(INPUTS / "klondike-solver-moves.txt")]).status == 0
    line = ["verify", "22", str(INPUTS / "any-card-in-a-space-moves.txt")]
    assert (cli(line).status, cli([*line, "--spaces", "any"]).status) == (1, 0)


def test_a_count_that_could_be_of_draws_or_of_cards_needs_the_programs_name():
    with pytest.raises(KlondikeError, match="both as Klondike-Solver's codes and as KSolve's"):
        played(2, "64 F6 DR3")
    assert len(played(2, "Klondike-Solver\n64 F6 DR3").waste) == 9
    assert len(played(2, "KSolve\n64 F6 DR3").waste) == len(played(2, "64 F6 DR3", draw=1).waste) == 3


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("64 F5", IllegalMoveError, r"move 2 \(F5\) on line 1 is illegal"),
        ("64 F6\n43-3", IllegalMoveError, "on line 2 is illegal: that pile has 2 to move"),
        ("64 F6\nW3", IllegalMoveError, "the waste is empty"),
        ("64 F6\n4Z", KlondikeError, "line 2: '4Z' is not a move code of Klondike-Solver"),
        ("64 F6 43-2 F4 6S5 F6 DR1", KlondikeError, "line 1: '6S5' is not a move code"),
        ("@@@@AI @@@AI @@@@@AB AX @@AE", KlondikeError, "line 1: 'AX' is not a move code of Minimal"),
        ("@@ @A", KlondikeError, "line 1: 'A' is not a move code of MinimalKlondike"),
        ("5S", KlondikeError, "could be a card or"),
    ],
)
def test_faults_of_codes(text, error, message):
    with pytest.raises(error, match=message):
        played(2, text)
