"""The line mode and ``stats``, through real pipes."""

import json

import pytest

import klondike
from game.boards import dead, nearly_won
from klondike.notation.formats import write_deal


@pytest.mark.slow
def test_a_whole_game_in_two_sittings(shell, winning_line):
    lines = [f"{move}\n" for move in winning_line]
    assert shell("play", 4, typed="".join(lines[:20]))[0] == 0
    code, out, err = shell("play", "--plain", "--resume", typed="".join(lines[20:]))
    assert (code, err, out.count("You won")) == (0, "", 1)
    stats = json.loads(shell("stats", "--json")[1])
    assert (stats["played"], stats["won"], stats["won_unaided"]) == (1, 1, 1)
    assert "1 played, 1 won (100%)" in shell("stats")[1]


@pytest.mark.slow
def test_the_solver_answers_in_order_and_plays_the_game_out(shell):
    _, out, _ = shell("play", 4, typed="status\nhint\nstep\nback\nshow\nstats\n")
    expected = [
        "Status (sees face-down cards): winnable",
        "Hint (",
        "Solver (",
        "can still be won",
        "You won",
    ]
    places = [out.index(text) for text in [*expected, "(with solver)"]]
    assert places == sorted(places)


def test_no_hidden_card_is_printed(shell):
    board = klondike.deal(4)
    _, out, _ = shell("play", 4, typed="board\nmoves\n")
    table = out.partition("Deal 4")[2]
    assert {card for column in [*board.columns, board.stock] for card in column if str(card) in table} == {
        column[-1] for column in board.columns
    }


def test_bad_lines_say_why_and_the_game_goes_on(shell):
    typed = (
        b"4H t2\nfrobnicate\n\xff\x00\n" + b"x" * 100_000 + b"\nundo\nfinish\nnew nowhere\ndraw\nquit\ndraw\n"
    )
    code, out, _ = shell("play", 4, typed=typed)
    for reason in ("cannot go on 5D", "not a move", "over 1000 characters", "no move to undo", "too early"):
        assert reason in out
    assert (code, "moves 1," in out, "moves 2," in out) == (0, True, False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_moves_as_windows_saves_them(shell, encoding):
    _, out, _ = shell("play", 4, typed="Draw 2 times # twice\r\n\r\n4♠ T2\r\n".encode(encoding))
    assert "t2: 1 face down, 5D 4S" in out


@pytest.mark.slow
def test_finishing_and_game_over_are_announced(shell, tmp_path):
    (tmp_path / "near").write_text(write_deal(nearly_won()))
    (tmp_path / "dead").write_text(write_deal(dead()))
    _, out, _ = shell("play", tmp_path / "near", typed="QH\nfinish\n")
    assert out.index("Nothing is left to decide") < out.index("You won in 0:")
    assert "Game over" in shell("play", tmp_path / "dead")[1]


def test_a_variant_is_played_explained_saved_and_counted_apart(cli, home):
    cli("play 4", typed="draw\n")
    out = cli("play 4 --build any-suit --spaces any --draw 24", typed="4H t2\ndraw\nhelp\n").out
    assert "down in any suit" in out and "Any card or run may enter" in out
    assert all(str(card) in out.rpartition("Waste:")[2] for card in klondike.deal(4).stock)
    assert "t1: QC" in cli("play --resume", typed="QC\n").out
    groups = [group["rules"] for group in cli("stats --json").json["by_rules"]]
    assert [(rules["build"], rules["draw"]) for rules in groups] == [("alternate", 3), ("any-suit", 24)]
    assert [json.loads(path.read_text())["version"] for path in home.glob("*.json")] == [2, 2]


def test_vegas_limits_the_passes(shell):
    _, out, _ = shell("play", 4, "--scoring", "vegas", "--draw", 1, typed="draw 24 times\nrecycle\n")
    assert "score -$52, total -$52" in out
    assert "No pass through the stock is left" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--resume"], "no saved game"),
        (["4", "--resume"], "takes no DEAL"),
        (["--back", "bluish"], "not a colour"),
        (["-1"], "negative"),
    ],
)
def test_bad_usage(shell, arguments, cause):
    code, out, err = shell("play", *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_folder_that_cannot_be_written_does_not_stop_the_game(shell, home):
    home.write_text("a file")
    code, out, err = shell("play", 4, typed="draw\n")
    assert (code, "moves 1," in out, "not being saved" in err) == (0, True, True)


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "draws"), [((), ["3", "1", "3"]), (("--draw", "3"), ["3", "3", "3"])])
def test_a_new_deal_has_its_programs_rules_unless_a_flag_states_others(shell, flags, draws):
    typed = ["", "new pysol:7\n", "new pysol:7\nnew 22\n"]
    for commands, draw in zip(typed, draws, strict=True):
        _, out, _ = shell("play", 4, *flags, typed=commands + "draw\n")
        assert f"stock {24 - int(draw)}" in out.lower().replace(":", "")


@pytest.mark.parametrize(("flags", "left"), [("", 21), ("--draw 1", 23)])
def test_the_first_deals_program_does_not_set_the_rules_of_the_next(cli, flags, left):
    assert "Stock: 23 cards" in cli(f"play pysol:7 {flags}", typed="draw\n").out
    for new in ("new 22", "new"):
        out = cli(f"play pysol:7 {flags}", typed=f"{new}\ndraw\n").out
        assert out.rpartition("Stock: ")[2].startswith(f"{left} cards")


def test_a_stored_game_names_only_the_later_rules_that_it_changes(cli, home):
    """So a rule that a release adds leaves the stored games, and their groups, as they were."""
    cli("play 4 --spaces any", typed="draw\n")
    stored = [json.loads((home / "game-1.json").read_text())]
    stored += json.loads((home / "statistics.json").read_text())["games"]
    rules = {"draw": 3, "passes": None, "worry_back": True, "spaces": "any"}
    assert [game["rules"] for game in stored] == [rules, rules]
