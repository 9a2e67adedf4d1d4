import dataclasses
import random
import re
from collections import Counter

import pytest

import klondike
from brute_force import TooLarge, can_win
from cramped import VARIANTS, cramped_position
from exhaustive import reachable
from klondike import Board, Card, Rules
from klondike.analysis.reasons import explaining as reasons
from klondike.analysis.reasons import never_moved
from klondike.analysis.reasons.stuck_cards import StuckCards
from klondike.model.cards import DECK
from klondike.model.moves import COLUMNS, DRAW
from positions import EVERY_KIND_OF_RULES, late_position

MAX_POSITIONS = 600


def lost_positions(rules, count):
    first = 1000 * EVERY_KIND_OF_RULES.index(rules)
    for seed in range(first, first + count):
        board = late_position(seed, rules, cards_left=(11, 20))
        result = klondike.solve(board, max_nodes=100_000)
        if result.verdict == "unwinnable":
            yield board, result.to_json()


def check_stuck_cards(board, answer):
    boards = reachable(board, MAX_POSITIONS)
    ever_face_up = {str(card) for later in boards for index in range(7) for card in later.face_up(index)}
    assert ever_face_up.isdisjoint(answer["never_turned_up"])
    for wait in answer["stuck"]:
        card = Card.parse(wait["card"])
        assert wait["card"] in answer["reason"]
        assert ever_face_up.isdisjoint(wait["parents"])
        assert wait["parents"] == [str(parent) for parent in DECK if board.rules.may_lie_on(card, parent)]
        if board.rules.may_enter_empty_column(card):
            assert all(all(later.columns) for later in boards)
        if wait["pile"] in COLUMNS:
            pile = [*map(Card.parse, wait["buries"]), card]
            assert all(later.columns[COLUMNS.index(wait["pile"])][: len(pile)] == pile for later in boards)
            after = Card.parse(wait["home_after"])
            assert after.suit == card.suit and after.rank < card.rank
            assert wait["home_after"] in answer["never_turned_up"]
        else:
            assert wait["card"] not in ever_face_up


def with_stock_order(board, order):
    """The same tableau, with the cards of the waste and stock coming to hand in ``order``."""
    waste, rest, draw = order[: len(board.waste)], order[len(board.waste) :], board.rules.draw
    drawn = [card for start in range(0, len(rest), draw) for card in reversed(rest[start : start + draw])]
    return Board(
        columns=board.columns,
        face_down=board.face_down,
        waste=reversed(waste),
        stock=reversed(drawn),
        foundations=board.foundations,
        recycles=board.recycles,
        rules=board.rules,
    )


def check_another_order_wins(board):
    moves = klondike.solve(board, dataclasses.replace(board.rules, draw=1, passes=None)).moves
    reordered = with_stock_order(board, [move.card for move in moves if move.source == "waste"])
    for move in moves:
        if move.source == "waste" and not reordered.waste:
            reordered.push(DRAW)
        if move.card:
            reordered.push(move)
    assert reordered.is_won()


def check_no_order_wins(board):
    assert not can_win(board.copy(dataclasses.replace(board.rules, draw=1, passes=None)), MAX_POSITIONS)
    cards = board.stock + board.waste
    for seed in range(2):
        order = random.Random(seed).sample(cards, len(cards))
        assert not can_win(with_stock_order(board, order), MAX_POSITIONS)


def test_every_statement_holds_in_a_search_without_pruning():
    checked = Counter()
    for rules in EVERY_KIND_OF_RULES:
        for board, answer in lost_positions(rules, 30):
            try:
                if answer["cause"] == "stuck_cards":
                    check_stuck_cards(board, answer)
                elif answer["cause"] == "any_stock_order":
                    check_no_order_wins(board)
                elif answer["cause"] == "stock_order":
                    check_another_order_wins(board)
                assert not can_win(board, MAX_POSITIONS)
                for kinder in answer["winnable_with"]:
                    assert can_win(board.copy(Rules(**kinder)), MAX_POSITIONS)
                    checked["kinder rules"] += 1
            except TooLarge:
                continue
            checked[answer["cause"]] += 1
    assert (
        min(checked[kind] for kind in ("stuck_cards", "any_stock_order", "stock_order", "kinder rules")) >= 3
    )


def cards_that_stay(board):
    """The pile cards that lie in the same place after any moves."""
    boards = reachable(board, 150)
    return {
        str(card)
        for index in range(7)
        for depth, card in enumerate(board.columns[index][: board.face_down[index] + 1])
        if all(later.columns[index][: depth + 1] == board.columns[index][: depth + 1] for later in boards)
    }


@pytest.mark.parametrize(("build", "spaces"), VARIANTS)
def test_reasons_are_true_and_go_to_the_top_of_each_pile_under_all_rules(build, spaces):
    named = 0
    for seed in range(30):
        board = cramped_position(seed, build, spaces)
        if klondike.solve(board, verdict_only=True).verdict == "winnable":
            continue
        answer = klondike.solve(board).to_json()
        try:
            staying = cards_that_stay(board)
        except TooLarge:
            continue
        feet = {str(column[0]) for column in board.columns if board.rules.may_enter_empty_column(column[0])}
        assert staying - feet <= set(answer["never_moved"]) <= staying, seed
        check_stuck_cards(board, answer)
        for card, holder in re.findall(r"(\w\w) \(face down under (\w\w)\)", answer["reason"]):
            assert card in answer["never_turned_up"]
            assert holder in ["it", *answer["never_moved"]]
        if answer["cause"] == "stock_order":
            check_another_order_wins(board)
        named += bool(answer["never_moved"])
    assert named


def test_nearly_every_lost_deal_names_a_card_that_never_moves():
    run = klondike.run_batch(range(1, 201), Rules(), jobs=1)
    lost = [klondike.solve(klondike.deal(n)) for n in run.deals if run.verdicts[n - 1] == "unwinnable"]
    named = [result for result in lost if result.never_moved]
    assert len(named) >= 0.9 * len(lost)
    assert all(str(result.never_moved[0]) in result.reason for result in named)


def test_a_reason_says_what_the_card_buries_and_needs():
    reason = klondike.solve(klondike.deal(22)).reason
    assert "QS can never leave t7, however the game is played. It buries KH 9C 6S." in reason
    assert "6S (face down under it)" in reason
    assert "KD (now in the stock) or KH (face down under it)" in reason


def test_cards_are_stuck_only_in_lost_deals():
    run = klondike.run_batch(range(1, 301), Rules(draw=1), jobs=1)
    stuck = [number for number in range(1, 301) if StuckCards(klondike.deal(number)).stuck]
    assert len(stuck) >= 5
    assert all(run.verdicts[number - 1] == "unwinnable" for number in stuck)


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(passes=1), Rules(draw=1, passes=1, worry_back=False)], ids=str
)
def test_a_whole_deal_lost_through_the_order_is_won_in_another(rules):
    boards = (klondike.deal(number, rules) for number in range(1, 60))
    board = next(b for b in boards if klondike.solve(b).to_json().get("cause") == "stock_order")
    check_another_order_wins(board)


def test_a_deal_that_needs_worry_back_says_so():
    result = klondike.solve(klondike.deal(82), Rules(worry_back=False))
    assert "could be won if cards could come back" in result.reason
    assert result.to_json()["winnable_with"] == [Rules().to_json()]


def test_a_question_left_open_is_not_answered(monkeypatch):
    assert "whatever the order" in klondike.solve(klondike.deal(22)).reason
    monkeypatch.setattr(reasons, "NODES_PER_QUESTION", 2)
    monkeypatch.setattr(never_moved, "NODES_PER_CARD", (1,))
    result = klondike.solve(klondike.deal(22))
    assert (result.verdict, result.to_json()["cause"], result.never_moved) == ("unwinnable", "search", [])
    assert "not settled" in result.reason


def test_a_reason_keeps_within_the_limits():
    nodes = klondike.solve(klondike.deal(22)).nodes
    result = klondike.solve(klondike.deal(22), max_nodes=nodes + 3)
    assert result.verdict == "unwinnable"
    assert "not settled" in result.reason
    assert result.extra_nodes <= 3
