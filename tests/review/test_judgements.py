"""What a review may and may not call a mistake."""

import itertools
import pickle
import random

import pytest

import klondike
from klondike import Board, KlondikeError, Rules
from klondike.analysis.review import review, review_lines
from klondike.analysis.review.judge import MIN_COST, Judge, as_seen
from klondike.moves import DRAW, RECYCLE
from klondike.players import Player


def after(board, moves):
    board = board.copy()
    for move in moves:
        board.push(move)
    return board


def played_by(name, number, rules=None):
    board = klondike.deal(number, rules)
    return after(board, Player(name, board.rules).play(board))


def judged(board, line):
    return Judge(board.rules, False, None).judge(as_seen(board), line)


def with_unseen_cards_shuffled(board):
    unseen = board.view().unseen_cards()
    swap = dict(zip(unseen, random.Random(1).sample(unseen, len(unseen)), strict=True))
    other = board.copy()
    for pile in (*other.columns, other.stock):
        pile[:] = [swap.get(card, card) for card in pile]
    return other


@pytest.fixture(scope="module")
def sloppy():
    return review(played_by("tips", 4))


@pytest.mark.parametrize(
    ("rules", "best_score"),
    [
        (Rules(), False),
        (Rules(draw=1, worry_back=False), True),
        (Rules(passes=3), False),
        (Rules(draw=1, passes=1), True),
    ],
)
def test_following_advice_is_no_mistake(rules, best_score):
    board = klondike.deal(2, rules)
    for _ in range(4):
        board = after(board, klondike.advise(board, best_score=best_score)[0].moves)
    found = review(board, best_score=best_score)
    assert (len(found.lines), found.mistakes) == (4, [])


def test_the_figures_add_up(sloppy):
    costs = [mistake.cost for mistake in sloppy.mistakes]
    assert costs and min(costs) >= MIN_COST
    assert sloppy.start + sloppy.luck - sum(costs) - sloppy.close_calls == pytest.approx(sloppy.end)
    assert [move for line in sloppy.lines for move in line.played] == sloppy.board.history
    assert review_lines(pickle.loads(pickle.dumps(sloppy))) == review_lines(sloppy)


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
    other = with_unseen_cards_shuffled(board)
    assert other != board
    assert review(after(other, mistake.played)).mistakes == [mistake._replace(number=1)]


def test_nor_does_shuffling_an_undrawn_stock():
    game = played_by("random", 2, Rules(passes=3))
    first = review(game.after(12), best_score=True).lines[-2]
    other = with_unseen_cards_shuffled(game.after(first.number - 1).without_history())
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
