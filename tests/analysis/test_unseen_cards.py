"""``solve`` and ``advise`` on boards with unseen cards."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest

import klondike
from brute_force import TooLarge, can_win
from cramped import VARIANTS, cramped_position
from klondike import Board, KlondikeError, Rules, Verdict
from masking import layouts_of, shows_a_card_last, with_unseen
from search.test_goals import SCALE

INPUTS = Path(__file__).parents[1] / "reference" / "inputs"


def masked(number, count, rules=None):
    """A deal in which the ``count`` deepest cards are unseen."""
    board = klondike.deal(number, rules)
    by_depth = [column[depth] for depth in range(6) for column in board.columns[depth + 1 :]]
    board.unknown = frozenset(by_depth[:count])
    return board


@pytest.mark.parametrize(("build", "spaces"), VARIANTS)
def test_every_answer_agrees_with_brute_force_over_every_layout(build, spaces):
    verdicts, seed = Counter(), 0
    while min(verdicts[Verdict.UNWINNABLE], verdicts[Verdict.UNKNOWN]) < 3 * SCALE**2:
        seed += 1
        board = with_unseen(cramped_position(seed, build, spaces), seed)
        if len(board.unknown) < 2:
            continue
        try:
            wins = [can_win(layout, 100 * SCALE) for layout in layouts_of(board)]
        except TooLarge:
            continue
        result = klondike.solve(board)
        verdicts[result.verdict] += 1
        if any(wins):
            share = sum(wins) / len(wins)
            assert (result.verdict, result.limit) == (Verdict.UNKNOWN, "unseen_cards"), seed
            assert (result.winnable_share, result.winnable_share_interval) == (share, (share, share)), seed
            assert shows_a_card_last(board, result.moves), seed
        else:
            assert (result.verdict, result.moves) == (Verdict.UNWINNABLE, []) and result.reason, seed


@pytest.mark.parametrize("name", ["stuck-game.txt", "known-knot.txt"])
def test_a_game_that_is_lost_for_every_layout_is_proven_so(name, cli):
    status, out, _ = cli(["solve", str(INPUTS / name), "--json"])
    answer = json.loads(out)
    assert (status, answer["verdict"], answer["moves"]) == (0, "unwinnable", [])
    assert answer["reason"]


def test_an_open_game_gets_moves_and_a_sampled_share(tmp_path, cli):
    (path := tmp_path / "game.txt").write_text(str(masked(22, 21)), encoding="utf-8")
    status, out, _ = cli(["solve", str(path), "--json"])
    answer = json.loads(out)
    low, high = answer["winnable_share_interval"]
    assert (status, answer["verdict"], answer["limit"]) == (3, "unknown", "unseen_cards")
    assert 0.5 < low < answer["winnable_share"] < high < 1 and len(answer["moves"]) == 1
    assert "(turns up a card)" in cli(["solve", str(path)]).out


def test_a_lone_card_is_deduced_with_a_notice(tmp_path, cli, caplog):
    caplog.set_level("INFO", "klondike")
    board = masked(2, 1)
    (path := tmp_path / "game.txt").write_text(str(board), encoding="utf-8")
    status, out, _ = cli(["solve", str(path)])
    assert status == 0 and "Verdict: winnable" in out and f"{min(board.unknown)} was deduced" in caplog.text
    assert klondike.deal(2).followed_by(klondike.solve(board).moves).is_won()
    assert klondike.deal(2).followed_by(klondike.advise(board)[0].moves).is_won()


@pytest.mark.parametrize("rules", [Rules(), Rules(draw=1, passes=2)], ids=str)
@pytest.mark.slow
def test_no_answer_depends_on_the_stand_ins(rules):
    def answers(board):
        result = klondike.solve(board)
        return result.moves, result.winnable_share, result.nodes, klondike.advise(board, stop=lambda: True)

    first, second = (masked(4, 4, rules) for _ in range(2))
    other = random.Random(1).choice(layouts_of(second)[1:])
    other.unknown = first.unknown
    assert answers(first) == answers(other)


def test_unseen_stock_cards_are_drawn_to():
    board = Board.from_view(klondike.deal(3, Rules(passes=2, build="any-suit")).view())
    result = klondike.solve(board)
    assert result.limit == "unseen_cards" and shows_a_card_last(board, result.moves)


def test_a_limit_gives_unknown():
    result = klondike.solve(masked(2, 3), max_nodes=3)
    assert (result.verdict, result.limit, result.winnable_share) == (Verdict.UNKNOWN, "max_nodes", None)


@pytest.mark.parametrize("extra", ["best_score", "certificate"])
def test_what_needs_every_card_is_refused(extra):
    with pytest.raises(KlondikeError, match="needs every card"):
        klondike.solve(masked(2, 5), **{extra: True})


def test_advice_gives_no_chance_to_a_game_that_the_known_cards_block(cli):
    path = INPUTS / "known-knot.txt"
    out = cli(["advise", str(path)]).out
    assert "cannot be won" in out and not re.search("[0-9]%", out)
    for_score = klondike.advise(klondike.deal(path), best_score=True, stop=lambda: True)
    assert for_score and {advice.chance for advice in for_score} == {0}


@pytest.mark.parametrize("rules", [Rules(), Rules(passes=3)], ids=str)
@pytest.mark.slow
def test_no_chance_is_above_the_share_of_layouts_that_its_moves_leave_winnable(rules):
    judged = 0
    for number in range(1, 5):
        board = masked(number, 3, rules)
        ranking = klondike.advise(board, stop=lambda: True)
        for advice in ranking:
            later = [
                klondike.solve(each.followed_by(advice.moves), verdict_only=True)
                for each in layouts_of(board)
            ]
            assert advice.chance <= sum(each.verdict == Verdict.WINNABLE for each in later) / len(later)
            judged += advice.chance > 0.3
    assert judged
