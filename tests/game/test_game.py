import dataclasses
import random

import pytest

import klondike
from game.boards import cards, dead, nearly_won, position
from klondike import IllegalMoveError, KlondikeError, Rules
from klondike.game.dead_end import has_plain_way_on, is_dead_end
from klondike.game.game import Clock, Game, Mark
from klondike.game.scoring import Scoring
from klondike.game.shortcuts import finishing_moves, proper_move
from klondike.model.moves import DRAW, RECYCLE
from klondike.model.rules import BUILDS, SPACES


def scores(game, *moves):
    seen = []
    for text in moves:
        game.play(game.board.parse_move(text))
        seen.append(game.score)
    return seen


def middle_game(rules=None):
    return position(["7S", "9C | 7H", "8C", "TS"], waste="9H 7D 7C", home="6S 6D 6C 6H", rules=rules)


def test_standard_points_and_their_undoing():
    game = Game(middle_game())
    assert scores(game, "7C f", "7S f", "7D t3", "7D f", "7H f", "9H t4", "7H t3") == [
        10,
        20,
        25,
        35,
        50,
        55,
        40,
    ]
    game.undo()
    game.undo()
    assert game.score == 50
    assert game.marks == {Mark.UNDO}


def test_the_score_never_goes_below_zero_and_owes_nothing():
    assert scores(Game(middle_game()), "6H t1", "7C f") == [0, 10]


@pytest.mark.parametrize(("draw", "costs"), [(1, [100, 100, 100, 100, 100]), (3, [0, 0, 0, 20, 20])])
def test_recycles_cost(draw, costs):
    game = Game(middle_game(Rules(draw=draw)))
    game._standard_scores[0] = 1000
    paid = []
    for _ in costs:
        while game.board.stock:
            game.play(DRAW)
        before = game.score
        game.play(RECYCLE)
        paid.append(before - game.score)
    assert paid == costs


@pytest.mark.parametrize(("seconds", "bonus"), [(30, 0), (31, 22580), (100, 7000)])
def test_time_bonus(seconds, bonus):
    game = Game(nearly_won())
    game.clock = Clock(seconds, now=lambda: 0.0)
    assert scores(game, "QH f", "KH f", "KS f", "KD f", "KC f")[-1] == 55 + bonus


def test_the_clock_runs_from_the_first_move_to_the_win():
    now = [0.0]
    game = Game(nearly_won())
    game.clock = Clock(now=lambda: now[0])
    for text in ("QH f", "KH f", "KS f", "KD f", "KC f"):
        now[0] += 10
        scores(game, text)
    now[0] += 10
    assert game.seconds == 40


def test_vegas():
    game = Game(klondike.deal(22), Scoring.VEGAS)
    assert [game.score, *scores(game, "AH f", "draw")] == [-52, -47, -47]
    rules = [Rules(draw=1), Rules(draw=3), Rules(draw=1, passes=5)]
    assert [Scoring.VEGAS.adjust(each).passes for each in rules] == [1, 3, 5]
    assert Scoring.STANDARD.adjust(Rules()).passes is None


def test_redo_lasts_until_another_move_is_made():
    game = Game(middle_game())
    scores(game, "7C f", "7S f")
    game.undo()
    game.undo()
    game.play(game.next_redo())
    assert str(game.next_redo()) == "7S foundation"
    game.play(DRAW)
    with pytest.raises(IllegalMoveError, match="no move to redo"):
        game.next_redo()


def test_the_proper_place_is_the_foundation_and_else_a_column():
    board = middle_game()
    assert str(proper_move(board, cards("7H"))) == "7H foundation"
    assert str(proper_move(board, cards("6H"))) == "6H t1"
    with pytest.raises(IllegalMoveError, match="nowhere to go"):
        proper_move(board, cards("TS"))
    with pytest.raises(IllegalMoveError, match="not the top card of the waste"):
        proper_move(board, cards("9H"))
    with pytest.raises(IllegalMoveError, match="nowhere to go"):
        proper_move(dead(), cards("KH"))


def test_finishing_is_offered_only_when_it_wins():
    board = nearly_won()
    assert finishing_moves(board) == []
    board.push(board.parse_move("QH f"))
    assert len(finishing_moves(board)) == 4
    buried = {"columns": [], "home": "KS KD KC TH", "stock": "JH QH KH"}
    assert finishing_moves(position(**buried, rules=Rules(draw=3))) == []
    assert len(finishing_moves(position(**buried, rules=Rules(draw=1)))) == 6


def is_over(board):
    over = is_dead_end(board)
    assert not (over and has_plain_way_on(board))
    return over


def is_over_by_trying_everything(start, budget=400):
    seen, untried = {start.key()}, [start]
    while untried and len(seen) < budget:
        board = untried.pop()
        for move in board.legal_moves():
            child = board.copy()
            child.push(move)
            higher = len(child.home_cards()) > len(start.home_cards())
            if higher or child.face_down != start.face_down:
                return False
            if child.key() not in seen:
                seen.add(child.key())
                untried.append(child)
    return None if untried else True


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [Rules(), Rules(draw=1, passes=1), Rules(draw=3, passes=3), Rules(draw=5, worry_back=False)]
)
def test_game_over_agrees_with_trying_everything(rules):
    chance = random.Random(1)
    answers = []
    for number in range(25):
        board = klondike.deal(number, rules)
        for step in range(100):
            if not (moves := board.legal_moves()):
                break
            board.push(chance.choice(moves))
            if step % 14 == 0 and (expected := is_over_by_trying_everything(board)) is not None:
                assert is_over(board) is expected
                answers.append(expected)
    assert min(answers.count(True), answers.count(False)) >= 10


@pytest.mark.parametrize("spaces", SPACES)
@pytest.mark.parametrize("build", BUILDS)
def test_game_over_agrees_with_trying_everything_in_variants(build, spaces):
    chance = random.Random(2)
    answers = []
    for number in range(12):
        rules = Rules(draw=(5, 12, 24)[number % 3], passes=(1, None)[number % 2], build=build, spaces=spaces)
        board = klondike.deal(number, rules)
        for step in range(100):
            if not (moves := board.legal_moves()):
                break
            board.push(chance.choice(moves))
            if step % 9 == 0 and (expected := is_over_by_trying_everything(board, budget=120)) is not None:
                assert is_over(board) is expected
                answers.append(expected)
                if expected:
                    break
    assert min(answers.count(True), answers.count(False)) >= 2


@pytest.mark.parametrize("spaces", SPACES)
def test_an_empty_column_helps_only_if_the_rules_let_the_card_in(spaces):
    assert is_over(dead().copy(Rules(worry_back=False, spaces=spaces))) is (spaces != "any")


def test_a_card_is_sent_to_a_parent_before_an_empty_column():
    rules = Rules(build="any-suit", spaces="any")
    board = position(["", "9C | 8H", "", "9H", "JS"], home="6S 6D 6C 6H", rules=rules)
    assert str(proper_move(board, cards("8H"))) == "8H t4"
    with pytest.raises(IllegalMoveError, match="nowhere to go"):
        proper_move(board, cards("JS"))


def test_a_game_is_not_over_if_a_card_back_from_a_foundation_helps():
    assert is_over(dead())
    assert not is_over(dead().copy(Rules(worry_back=True)))


def test_a_rule_that_the_game_does_not_know_is_refused_by_name(sit):
    @dataclasses.dataclass(frozen=True, kw_only=True)
    class LaterRules(Rules):
        jokers: bool = False

    with pytest.raises(KlondikeError, match="the game does not support jokers"):
        sit(nearly_won(LaterRules(jokers=True)))
