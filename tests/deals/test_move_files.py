import json

import pytest

import klondike
from klondike import IllegalMoveError, Rules, UnreadableError
from klondike.deals.deal_files import read_deal
from klondike.model.moves import DRAW, RECYCLE
from klondike.notation.formats import write_deal
from klondike.notation.move_files import read_moves
from sample_positions import INPUTS, card_move, endgame, random_game, start_of

LETTERS, ARROWS, COLONS = (
    (INPUTS / name).read_text("utf-8")
    for name in ("letter-codes-of-lonelybot.txt", "arrow-codes.txt", "colon-codes.txt")
)
BARE_LETTERS = LETTERS.split("\n", 1)[1]
OUTLINE = "DS A♦, R 10♥, PS 2♦, "


def played(text, deal, draw=3, pick=None):
    board = klondike.deal(deal, Rules(draw=draw)) if isinstance(deal, int) else deal.copy()
    read_moves(text, pick).play(board)
    return board


@pytest.mark.parametrize(
    ("text", "deal", "draw"),
    [(BARE_LETTERS, 350, 3), (ARROWS, 350, 3), (COLONS, 330, 1)],
    ids=["letters", "arrows", "colons"],
)
def test_codes_win_however_they_are_laid_out(text, deal, draw):
    game = played(text, deal, draw)
    assert game.is_won()
    for form in (
        "\r\n".join(text.split()),
        ", ".join(text.split()),
        f"My solution\nMoves: {text}",
        text.lower(),
    ):
        assert played(form, deal, draw).history == game.history


def test_lonelybots_three_lines_are_one_solution():
    moves = played(ARROWS, 350).history
    for text in (
        LETTERS,
        f"{OUTLINE}\n\n{ARROWS}\n{BARE_LETTERS}",
        f"{OUTLINE}\n{ARROWS}",
        ARROWS + BARE_LETTERS,
    ):
        assert played(text, 350).history == moves
    with pytest.raises(UnreadableError, match="is not a move code of lonelybot"):
        read_moves(f"{OUTLINE}\n{ARROWS}{BARE_LETTERS.replace('GL', 'GK')}")
    with pytest.raises(UnreadableError, match="outline names no piles"):
        read_moves(OUTLINE)


def test_a_solvers_whole_output():
    figures = "Run in 0.18 ms\nStatistic\nTotal visit: 119\nTransposition hit: 0 (rate 0)\nMiss state: 119\n"
    figures += "Max depth search: 88\nCurrent progress: 0/1 0/5\n"
    assert played(f"{figures}Solvable in 89 moves\n\n{OUTLINE}\n\n{ARROWS}\n{BARE_LETTERS}", 350).is_won()
    assert not read_moves(f"{figures}Impossible").has_moves
    board = write_deal(klondike.deal(330, Rules(draw=1)), "piles")
    for redeals in ("", ", 1 Redeal", ", 2 Redeals"):
        text = (
            f"{board}\n\n✓ Solved in 130 Moves{redeals} — Minimal: true, Time: 0.1s, States: 46\n\n{COLONS}"
        )
        assert played(text, 330, 1).is_won() and read_moves(text).notes.rules() == {"draw": 1}
        assert read_deal(text) == klondike.deal(330, Rules(draw=1))


def test_letters_that_two_programs_mean_differently_need_a_name():
    with pytest.raises(UnreadableError, match="both as MinimalKlondike's codes and as lonelybot's"):
        played("@" * 9, 22)
    assert played("lonelybot\n" + "@" * 9, 22).history[8:] == [RECYCLE]
    assert played("MinimalKlondike\n" + "@" * 9, 22).history[8:] == [RECYCLE, DRAW]


def test_a_numbered_foundation_keeps_its_suit():
    assert played("W:F3 F3:T3", endgame()).history == [
        card_move("TC waste foundation"),
        card_move("TC foundation t3"),
    ]
    assert played("F4:T3", endgame()).history == [card_move("TS foundation t3")]
    with pytest.raises(IllegalMoveError, match=r"\(W:F1\).*cannot go to the foundation of"):
        played(COLONS.replace("W:F2", "W:F1", 1), 330, 1)
    with pytest.raises(IllegalMoveError, match="F4 is the foundation of no card that fits"):
        played(COLONS.replace("T5:F3", "T5:F4", 1), 330, 1)


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("= A♥:D▸♥", IllegalMoveError, "move 2 .* that pile has AD to move, not AH"),
        ("= A♦:D▸♣", IllegalMoveError, "cannot go to the foundation of clubs"),
        ("= A♦:D▸♦\n10♥:2▸8", UnreadableError, "line 2: '10♥:2▸8' is not a move code of lonelybot"),
        ("D W:F1 T2:T8", UnreadableError, "line 1: 'T2:T8' is not a move code of sigoden"),
        ("By lonelybot\n@AC GL GF AG @AG JG JC oops", UnreadableError, "line 2: 'OO' is not a move code"),
        ("D W:F1 F1:F2", UnreadableError, "'F1:F2' is not a move code"),
        ("D W:F1 T2:T7@2", IllegalMoveError, "has 1 to move, not 2"),
        ("D W:F1 R", IllegalMoveError, r"move 3 \(R\)"),
        ("2D 3D", IllegalMoveError, r"move 1 \(2D"),
    ],
)
def test_faults_of_codes(text, error, message):
    with pytest.raises(error, match=message):
        played(text, 350)


def test_codes_do_not_change_the_deals_draw(cli):
    line = ["verify", "330", str(INPUTS / "colon-codes.txt")]
    result = cli(line)
    assert result.status == 1 and "With --draw 1, every move is legal" in result.out
    assert cli([*line, "--draw", "1"]).status == 0
    with pytest.raises(IllegalMoveError) as refusal:
        played(COLONS, 331)
    assert "--draw" not in str(refusal.value)


@pytest.mark.parametrize("draws", ["draw x25\n", "DR25 DR0 ", "25D W:T1 "])
def test_each_draw_counts_toward_the_limit(draws):
    assert read_moves(draws * 700).has_moves
    with pytest.raises(UnreadableError, match="more than 20,000 moves"):
        read_moves(draws * 801)


def test_a_game_is_picked_with_its_own_rules():
    games = [random_game(seed) for seed in range(3)]
    results = [{"rules": game.rules.to_json(), "moves": list(map(str, game.history))} for game in games]
    in_text = ["\n".join(["Deal: mine", f"Rules: {game.rules}", *map(str, game.history)]) for game in games]
    for text in ("\n".join(map(json.dumps, results)), json.dumps(results, indent=1), "\n".join(in_text)):
        for pick, game in enumerate(games, 1):
            assert played(text, start_of(game), pick=pick).history == game.history
            assert Rules(**read_moves(text, pick).notes.rules()) == game.rules
        with pytest.raises(UnreadableError, match="several games; --pick"):
            read_moves(text)
        with pytest.raises(UnreadableError, match="no game 4 to pick: it holds 3"):
            read_moves(text, 4)


def test_rules_between_json_values_are_for_those_below():
    text = '["draw"]\nRules: draw 1\n["draw"]\n["draw"]'
    assert [read_moves(text, pick).notes.rules() for pick in (1, 2, 3)] == [{}, {"draw": 1}, {"draw": 1}]


def test_the_limit_on_size_is_for_each_game():
    text = (json.dumps(["draw" + " " * 150] * 200) + "\n") * 40 + '["AH f"]'
    assert played(text, 22, pick=41).history == [card_move("AH t5 foundation")]


def test_generated_games_are_verified(cli, tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_text(cli(["generate", "--count", "3", "--seed", "1", "--draw", "1"]).out)
    for pick, line in enumerate(path.read_text().splitlines(), 1):
        for deal in (str(path), json.loads(line)["deal"]):
            assert cli(["verify", deal, str(path), "--pick", str(pick)]).status == 0
    one_game = tmp_path / "one.json"
    one_game.write_text(line)
    assert [cli(["verify", str(path), str(one_game), "--pick", pick]).status for pick in "23"] == [1, 0]
