import itertools
import json
import random
import threading

import pytest

import klondike
from klondike import Board, KlondikeError, Rules
from klondike.analysis.difficulty import LEVELS, level_at, rating_of
from klondike.analysis.generating import rated_deals, seeded_numbers
from klondike.analysis.review.judge import shows_a_card
from klondike.players.casual import count_wins, moves_of_game
from players.positions import after, with_unseen_cards_shuffled


def generated(cli, flags):
    outcome = cli(f"generate {flags}")
    assert outcome.status == 0
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.mark.parametrize("rules", [Rules(), Rules(draw=1, passes=3)], ids=str)
def test_a_rating_depends_only_on_the_cards_and_rules(rules):
    boards = [klondike.deal(number, rules) for number in range(12)]
    ratings = [rating_of(board) for board in boards]
    nameless = [Board.from_deck(deck, rules) for deck in klondike.decks(range(12))]
    assert [rating_of(board) for board in nameless[::-1]] == ratings[::-1]
    assert len(set(ratings)) > 4  # the games of a deal differ, or there would be only 0 and 1


def test_ratings_stay_the_same():
    """A change here changes the deals of every seed, and the figures in experiments/README.md."""
    assert [rating_of(klondike.deal(number)) for number in range(1, 9)] == [
        0.0,
        0.0,
        0.0,
        0.0,
        0.06,
        0.02,
        0.02,
        0.08,
    ]
    assert list(itertools.islice(seeded_numbers(1), 2)) == [1122347142, 3775780940]


@pytest.mark.parametrize("rules", [Rules(), Rules(draw=1), Rules(passes=3), Rules(draw=1, passes=1)], ids=str)
def test_the_casual_player_reads_no_unseen_card(rules):
    """Shuffle the cards unseen at some point of a game: it is the same until one of them shows."""
    shuffler, compared = random.Random(1), 0
    for game in range(1, 13):
        root = klondike.deal(game, rules)
        moves = moves_of_game(root, game)
        played = after(root, moves)
        assert played.is_won() == count_wins(root, game) - count_wins(root, game - 1)
        for number, move in enumerate(moves[:40]):
            if shows_a_card(later := played.after(number), move):
                other = with_unseen_cards_shuffled(root, shuffler, as_of=later)
                assert moves_of_game(other, game)[: number + 1] == moves[: number + 1]
                compared += other != root
    assert compared > 30


def test_only_winnable_deals_are_won_or_offered():
    offered = {deal.board.name for deal in rated_deals(range(40), Rules())}
    lost = [board for board in map(klondike.deal, range(40)) if board.name not in offered]
    assert {klondike.solve(board, verdict_only=True).verdict for board in lost} == {"unwinnable"}
    assert set(map(klondike.rate, lost)) == {(0, None)}


@pytest.mark.parametrize(
    ("rules", "easy", "medium"),
    [
        (Rules(draw=1), 35, 5),
        (Rules(draw=1, passes=3), 35, 5),
        (Rules(draw=1, passes=2), 25, 1),
        (Rules(draw=3), 25, 1),
        (Rules(draw=3, passes=7), 5, 1),
        (Rules(draw=4), 5, 1),
    ],
    ids=str,
)
def test_the_wins_at_which_levels_start(rules, easy, medium):
    levels = [level_at(wins / 50, rules) for wins in (easy, easy - 1, medium, medium - 1)]
    assert levels == ["easy", "medium", "medium", "hard"]


@pytest.mark.parametrize("level", LEVELS)
def test_generated_deals_have_their_level_and_are_won_by_their_moves(cli, tmp_path, caplog, level):
    deals = generated(cli, f"--count 2 --difficulty {level} --seed 5")
    assert len({deal["deck"] for deal in deals}) == 2
    for deal in deals:
        board = klondike.deal(deal["deal"])
        assert board.columns == klondike.deal(deal["deck"]).columns
        assert (deal["difficulty"], deal["rating"]) == (level, rating_of(board))
        assert klondike.rate(board).level == level
        (tmp_path / "deal.json").write_text(json.dumps(deal), encoding="utf-8")
        with caplog.at_level("INFO", "klondike"):
            assert cli("verify deal.json deal.json").status == 0
        assert "title" not in caplog.text


def test_a_seed_repeats_its_deals_and_a_larger_count_extends_them(cli):
    three = generated(cli, "--count 3 --seed 0 --draw 1 --passes 3")
    assert three[0]["rules"] == Rules(draw=1, passes=3).to_json()
    assert generated(cli, "--count 2 --seed 0 --draw 1 --passes 3") == three[:2]
    assert generated(cli, "--seed 1 --draw 1 --passes 3")[0] not in three


def test_a_random_seed_is_told(cli, caplog):
    with caplog.at_level("INFO", "klondike"):
        deals = generated(cli, "")
    told = next(message for message in caplog.messages if "--seed" in message)
    assert generated(cli, told[told.index("--seed") : -1]) == deals


def test_no_number_comes_twice():
    count = 500_000  # among so many random numbers, about 29 would
    assert len(set(itertools.islice(seeded_numbers(0), count))) == count


@pytest.mark.parametrize("flags", ["--count 40", "--count 2 --difficulty easy --draw 3 --passes 1"])
@pytest.mark.slow
def test_the_deals_do_not_depend_on_the_workers(cli, flags):
    alone, threads = generated(cli, f"{flags} --seed 3 --jobs 1"), threading.active_count()
    assert generated(cli, f"{flags} --seed 3 --jobs 3") == alone
    assert threading.active_count() <= threads


@pytest.mark.parametrize(("rules", "level", "count"), [(Rules(), None, 70), (Rules(passes=1), "easy", 700)])
def test_the_deals_do_not_depend_on_where_blocks_begin(rules, level, count):
    whole = list(rated_deals(range(count), rules, level, jobs=3))
    pieces = (range(first, first + 7) for first in range(0, count, 7))
    assert whole and whole == [deal for piece in pieces for deal in rated_deals(piece, rules, level)]


def test_running_out_of_deals_is_said(cli, monkeypatch):
    monkeypatch.setattr("klondike.analysis.generating.seeded_numbers", lambda _: iter([21, 4]))
    status, out, err = cli("generate --count 2 --seed 1")
    assert (status, json.loads(out)["deal"]) == (2, "solvitaire:4")
    assert "only 1 of" in err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--count 0", "--count"),
        ("--count 1000001", "--count"),
        ("--jobs 0", "--jobs"),
        ("--seed -1", "--seed"),
        ("--difficulty brutal", "brutal"),
        ("--draw 8", "draw=8"),
        ("--build any-suit", "build=any-suit"),
        ("--spaces any", "spaces=any"),
    ],
)
def test_bad_input_is_refused_by_name(cli, flags, cause):
    status, out, err = cli(f"generate {flags}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_rating_refuses_other_rules_and_unknown_cards():
    with pytest.raises(KlondikeError, match="spaces=none"):
        rating_of(klondike.deal(1, Rules(spaces="none")))
    with pytest.raises(KlondikeError, match="a rating"):
        rating_of(Board.from_view(klondike.deal(1).view()))


def test_the_function_gives_the_deals_of_the_command(cli):
    deals = klondike.generate(2, Rules(draw=1), "medium", 5)
    assert [deal.to_json() for deal in deals] == generated(
        cli, "--count 2 --draw 1 --difficulty medium --seed 5"
    )
    assert klondike.rate(deals[0].board) == (deals[0].rating, "medium")


@pytest.mark.parametrize("bad", [{"count": 0}, {"difficulty": "brutal"}, {"seed": -1}, {"rules": "draw 1"}])
def test_the_function_refuses_bad_input_by_name(bad):
    with pytest.raises(KlondikeError, match=next(iter(bad))):
        klondike.generate(**{"count": 1} | bad)


def test_a_terminal_gets_a_line_a_deal_unless_json_is_asked_for(cli, monkeypatch):
    deals = generated(cli, "--count 2 --seed 1")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert [line.split() for line in cli("generate --count 2 --seed 1").out.splitlines()] == [
        ["Deal", deal["deal"].partition(":")[2], deal["difficulty"], "rating", f"{deal['rating']:.2f}"]
        for deal in deals
    ]
    assert generated(cli, "--count 2 --seed 1 --json") == deals
