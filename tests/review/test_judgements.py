"""What a review may and may not call a mistake."""

import itertools
import pickle
import random

import pytest

import klondike
from klondike import Board, KlondikeError, Rules
from klondike.analysis.review import review, review_lines
from klondike.analysis.review.judge import MIN_COST, Judge, as_seen
from klondike.model.moves import DRAW, RECYCLE
from klondike.players import Player
from klondike.players.built_in import new_adviser
from players.positions import after, with_unseen_cards_shuffled


def played_by(name, number, rules=None):
    board = klondike.deal(number, rules)
    return after(board, Player(name, board.rules).play(board))


def judged(board, line):
    return Judge(board.rules, False, None).judge(as_seen(board), line)


@pytest.fixture(scope="module")
def sloppy():
    return review(played_by("tips", 4))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "rules", "best_score"),
    [
        (2, Rules(), False),
        (1, Rules(draw=1, worry_back=False), True),
        (4, Rules(passes=3), True),
        (4, Rules(passes=1), False),
    ],
)
def test_following_advice_to_the_end_is_no_mistake(number, rules, best_score):
    board = klondike.deal(number, rules)
    while ranking := klondike.advise(board, best_score=best_score):
        board = after(board, ranking[0].moves)
    found = review(board, best_score=best_score)
    assert len(found.lines) > 3 and (found.mistakes, found.close_calls) == ([], 0)


def test_the_figures_add_up(sloppy):
    costs = [mistake.cost for mistake in sloppy.mistakes]
    assert costs and min(costs) >= MIN_COST
    assert sloppy.start + sloppy.luck - sum(costs) - sloppy.close_calls == pytest.approx(sloppy.end)
    assert [move for line in sloppy.lines for move in line.played] == sloppy.board.history
    assert review_lines(pickle.loads(pickle.dumps(sloppy))) == review_lines(sloppy)


def test_a_review_shows_in_a_line_and_in_a_notebook(sloppy):
    assert repr(sloppy).startswith("<Review solvitaire:4, draw 3") and len(repr(sloppy)) < 120
    assert "Only the better line" in sloppy._repr_html_()


def test_the_text_fits_a_narrow_window(sloppy):
    assert max(map(len, review_lines(sloppy, width=56))) <= 58 < max(map(len, review_lines(sloppy)))


def test_the_better_line_is_the_advice_and_numbers_count_recycles(sloppy):
    history = sloppy.board.history
    assert RECYCLE in history[: sloppy.mistakes[-1].number]
    for number, played, _, _ in sloppy.mistakes:
        assert history[number - 1 :][: len(played)] == played
        assert sloppy.counter_at(number) == number - history[: number - 1].count(RECYCLE)
    assert sloppy.mistakes[-1].better == klondike.advise(sloppy.board.after(number - 1))[0].moves


def test_shuffling_the_unseen_cards_changes_no_judgement(sloppy):
    mistake = sloppy.mistakes[-1]
    board = sloppy.board.after(mistake.number - 1).without_history()
    other = with_unseen_cards_shuffled(board, random.Random(1))
    assert other != board
    assert review(after(other, mistake.played)).mistakes == [mistake._replace(number=1)]


@pytest.mark.slow
def test_nor_does_shuffling_an_undrawn_stock():
    game = played_by("random", 2, Rules(passes=3))
    first = review(game.after(12), best_score=True).lines[-2]
    other = with_unseen_cards_shuffled(game.after(first.number - 1).without_history(), random.Random(1))
    assert other.stock != game.after(first.number - 1).stock
    again = review(after(other, first.played), best_score=True).lines[0]
    assert (again.before, again.after, again.better) == (first.before, first.after, first.better)


@pytest.mark.parametrize("draw", [1, 3])
def test_a_turn_through_the_stock_costs_nothing(draw):
    board = klondike.deal(4, Rules(draw=draw))
    line = klondike.advise(board)[0].moves
    turn = [DRAW] * (24 // draw) + [RECYCLE]
    idle = judged(board, turn * 2 + line)
    assert (idle.after, idle.better) == (judged(board, line).after, None)
    assert review(after(board, turn + turn[:2])).mistakes == []


def test_a_harmless_change_of_order_costs_nothing(sloppy):
    def reorderings():
        for line in sloppy.lines:
            board, moves = sloppy.board.after(line.number - 1), line.played
            for place in range(len(moves) - 2):
                other = [*moves[:place], moves[place + 1], moves[place], *moves[place + 2 :]]
                try:
                    if other != moves and after(board, other) == after(board, moves):
                        yield line, board, other
                except KlondikeError:
                    continue

    cases = list(itertools.islice(reorderings(), 2))
    assert cases
    for line, board, other in cases:
        assert judged(board, other) == (line.before, line.after, line.better)


def before_an_early_draw(draw):
    """4C goes home and turns a card up. At draw 3, a draw before that puts TS out of reach."""
    columns = [
        "KH QC JH",
        "5C 4H 3S",
        "KC QD JS",
        "4S AS JC",
        "TC TH 5D 7S 4C 3H 2S",
        "6H TD 5H 8D 9D 8C 7D 6S",
        "7H 7C 3D",
    ]
    return Board(
        columns=[column.split() for column in columns],
        face_down=[0, 0, 0, 2, 4, 4, 2],
        stock=["9C", "KD", "9H", "5S", "6C", "QS", "9S", "JD", "8S", "QH", "KS", "8H", "6D"],
        waste=["4D", "TS"],
        foundations={"C": 3, "D": 2, "H": 2, "S": 0},
        rules=Rules(draw=draw),
    )


@pytest.mark.parametrize(("draw", "is_mistake"), [(3, True), (1, False)])
def test_a_move_made_before_a_card_shows_is_a_mistake_only_if_it_closes_a_way(draw, is_mistake):
    board, line = before_an_early_draw(draw), ["2S t7", "3H foundation", "4C foundation", "draw"]
    patient, hasty = after(board, line), after(board, [*line[:2], "draw", line[2]])
    assert patient == hasty
    assert review(patient).mistakes == []
    assert bool(review(hasty).mistakes) == is_mistake


@pytest.mark.slow
def test_a_mistake_is_found_even_if_the_experts_quick_choice_makes_it():
    board = as_seen(klondike.deal(147))
    assert judged(board, new_adviser(board.rules, False, is_brisk=True).decide(board)).better


@pytest.mark.slow
def test_under_a_pass_limit_long_rollouts_have_the_last_word():
    game = played_by("tips", 7, Rules(passes=3))
    board, played = as_seen(game.after(26)), game.history[26:40]
    before, worth, better = judged(board, played)

    def worths(thorough):
        expert = new_adviser(game.rules, False)
        return [expert.appraise(after(board, line[:-1]), line[-1], thorough)[0] for line in (better, played)]

    assert worths(thorough=True) == pytest.approx([before, worth], abs=0.01) != worths(thorough=False)


def test_long_rollouts_overrule_a_mistake_that_short_ones_see():
    game = played_by("tips", 44, Rules(passes=3))
    board, played = as_seen(game.after(33)), game.history[33:41]
    expert, lines = new_adviser(game.rules, False), (klondike.advise(game.after(33))[0].moves, played)
    advised, own = (expert.appraise(after(board, line[:-1]), line[-1])[0] for line in lines)
    assert advised - own >= MIN_COST
    before, worth, better = judged(board, played)
    assert better is None and before - worth < MIN_COST


def test_a_line_is_valued_as_advice_values_it():
    for rules in (Rules(), Rules(passes=3)):
        board = klondike.deal(2, rules)
        best = klondike.advise(board)[0]
        assert judged(board, best.moves).after == pytest.approx(best.chance, abs=0.03)


def test_with_every_card_seen_the_move_that_lost_is_the_mistake():
    board = Board(
        columns=[[]] * 7,
        face_down=[0] * 7,
        stock=["KH", "QH", "JH", "TH"],
        foundations={"S": 13, "H": 9, "C": 13, "D": 13},
        recycles=1,
        rules=Rules(draw=1, passes=2, worry_back=False),
    )
    game = after(board, ["draw", "TH f", "draw", "draw", "draw"])
    found = review(game)
    assert [(mistake.number, mistake.played, mistake.cost) for mistake in found.mistakes] == [(4, [DRAW], 1)]
    assert after(game.after(3), found.mistakes[0].better).is_won()
    assert (found.hindsight.blunder.number, found.luck) == (4, 0)
    assert [mistake.cost for mistake in review(game, best_score=True).mistakes] == [15]


def test_hindsight_is_the_solvers(sloppy):
    result = klondike.solve(sloppy.board, review=True)
    assert sloppy.hindsight == (result.verdict_at_start, result.verdict, result.blunder)


@pytest.mark.slow
def test_hindsight_says_how_the_better_line_would_have_fared():
    found = review(played_by("tips", 35))
    line = found.line_with(found.hindsight.blunder.number)
    end = after(found.board.after(line.number - 1), line.better)
    assert found.hindsight.blunder.move in line.better
    assert found.after_better_line == klondike.solve(end, verdict_only=True).verdict == "winnable"
    assert "makes the same move in another position, and keeps the win" in " ".join(
        review_lines(found, width=900)
    )


def test_a_stop_keeps_the_lines_judged(sloppy):
    told = []
    found = review(sloppy.board, progress=lambda *counts: told.append(counts), stop=lambda: len(told) > 2)
    assert told == [(done, len(sloppy.lines)) for done in range(3)]
    assert found.lines[:1] == sloppy.lines[:1] and len(found.lines) == 2
    assert sloppy.is_complete and not found.is_complete


def test_the_look_through_the_stock_of_a_joined_game_is_not_judged():
    joined = after(klondike.deal(4), ["draw"] * 7 + ["3C t1", "draw", "recycle", "draw"]).without_history()
    joined.unknown = frozenset(joined.columns[6][:1])
    game = after(joined, [DRAW] * 7 + [RECYCLE])
    assert [(line.number, line.played) for line in review(game).lines] == [(8, [RECYCLE])]
