"""The wording of the fair player's plan."""

import random
import re

import pytest

import klondike
from game.boards import position
from klondike import Advice, Rules
from klondike.game.fair_hints import fair_hint_texts, plan_texts
from klondike.game.wording import spoken_move


def line(board, *texts):
    ahead = board.without_history()
    for text in texts:
        ahead.push(text)
    return ahead.history


def plan_text(*arguments):
    return plan_texts(*arguments)[0]


def test_a_card_is_named_only_once_it_has_been_drawn():
    board = klondike.deal(4)
    moves = line(board, "draw", "draw", "4S t2")
    assert plan_text(board, moves, str) == "draw 2 times, then the waste's card to column 2"
    for text in [*["draw"] * 8, "recycle"]:
        board.push(text)
    assert plan_text(board, moves, spoken_move) == "draw 2 times, then 4S to column 2"


def test_an_unseen_card_stays_unnamed_when_it_moves_again():
    board = position(["9C", "9S", "JD | 7S"], stock="8H", home="6S 6D 6C 6H", rules=Rules(draw=1))
    assert plan_text(board, line(board, "draw", "8H t1", "7S t1"), str).endswith("column 1, then 7S t1")
    assert plan_text(board, line(board, "draw", "8H t1", "8H t2"), str) == (
        "draw, then the waste's card to column 1, then the top card of column 1 to column 2"
    )


@pytest.mark.parametrize("rules", [Rules(), Rules(draw=1, passes=2)])
def test_no_plan_names_a_card_that_has_not_been_shown(rules):
    chance = random.Random(3)
    for number in range(10):
        board = klondike.deal(number, rules)
        shown = set()
        for _ in range(8):
            shown |= {str(card) for card in [*board.face_up_cards(), *board.waste]}
            ahead = board.without_history()
            while ahead.face_down == board.face_down and len(ahead.history) < 20 and ahead.legal_moves():
                ahead.push(chance.choice(ahead.legal_moves()))
            assert set(re.findall(r"\b[2-9TJQKA][CDHS]\b", plan_text(board, ahead.history, str))) <= shown
            for move in ahead.history:
                board.push(move)
                shown |= set(map(str, [*board.face_up_cards(), *board.waste]))


def test_the_hint_says_what_it_assumes_and_aims_at():
    board = klondike.deal(4)
    advice = Advice(line(board, "draw"), 0.25, 14.0)
    text = fair_hint_texts(board, advice, False, str)[0]
    assert "about 25% to win" in text and "know the whole stock's order" in text
    text = fair_hint_texts(board.copy(Rules(passes=3)), advice, True, str)[0]
    assert "about 14.0 cards home, $18" in text and "remember the cards drawn" in text
