import dataclasses
import pickle
import random
import textwrap
from collections import Counter

import pytest

import klondike
from brute_force import TooLarge, can_win
from cramped import VARIANTS, cramped_position
from exhaustive import reachable
from klondike import Board, Card, Rules
from klondike.model.cards import DECK
from klondike.model.moves import COLUMNS, DRAW
from positions import EVERY_KIND_OF_RULES, late_position
from sample_positions import INPUTS
from sentences import FORMS, Reader, cards_in

MAX_POSITIONS = 600


def lost_deals(rules, numbers):
    run = klondike.run_batch(numbers, rules, jobs=1)
    verdicts = zip(numbers, run.verdicts, strict=True)
    return [klondike.deal(number, rules) for number, verdict in verdicts if verdict == "unwinnable"]


def is_whole(reason):
    return "--certificate" not in reason


def random_play(board, moves):
    chance, later = random.Random(board.name), [board]
    while len(later) < moves and (legal := list(later[-1].legal_moves())):
        later.append(later[-1].copy())
        later[-1].push(chance.choice(legal))
    return later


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
        assert wait["card"] in answer["reason"] or not is_whole(answer["reason"])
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
                Reader(board, reachable(board, MAX_POSITIONS)).read(answer["reason"])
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
        Reader(board, reachable(board, 150)).read(answer["reason"])
        if answer["cause"] == "stock_order":
            check_another_order_wins(board)
        named += bool(answer["never_moved"])
    assert named


@pytest.mark.slow
def test_every_sentence_about_a_whole_deal_is_true():
    forms = set()
    for rules, count in [
        (Rules(), 300),
        (Rules(draw=1, passes=1, worry_back=False), 30),
        (Rules(passes=2, worry_back=False), 50),
        (Rules(spaces="any"), 300),
        (Rules(draw=5, build="any-suit", spaces="none"), 15),
        (Rules(build="same-suit"), 15),
    ]:
        for board in lost_deals(rules, range(5000, 5000 + count)):
            reader = Reader(board, random_play(board, 40))
            reader.read(klondike.solve(board).reason)
            forms |= reader.forms
    assert forms >= {check.__name__ for check in FORMS.values()} - {
        "cannot_return"
    }  # that needs cards at home


@pytest.mark.parametrize(
    "falsehood",
    [
        "JS can never leave t6.",
        "9D can never leave t2.",
        "<JS> can go only onto <QD>, or home after <TS>. Cards in <> are face down.",
        "KD cannot go home before <AD> (under 9D). Cards in <> are face down.",
        "No draw ends on JC until 4S is taken.",
        "7D needs both 8C and 8S.",
        "In other orders, the foundations must wait for KD.",
        "KD cannot go home while it holds 4S.",
        "It is hopeless.",
    ],
)
def test_the_reader_refuses_a_false_sentence(falsehood):
    board = klondike.deal(15)
    with pytest.raises(AssertionError):
        Reader(board, random_play(board, 40)).read(falsehood)


def with_others_shuffled(board, named, chance):
    deck = [DECK[code] for code in klondike.decks([int(board.name.partition(":")[2])])[0]]
    others = [card for card in deck if card not in named]
    chance.shuffle(others)
    return Board.from_deck([card if card in named else others.pop() for card in deck], board.rules)


@pytest.mark.parametrize("rules", [Rules(), Rules(draw=1)], ids=str)
def test_most_arguments_are_whole_and_the_cards_that_they_name_lose_any_deal(rules):
    lost, whole, chance = lost_deals(rules, range(1, 401)), 0, random.Random(1)
    for board in lost:
        result = klondike.solve(board)
        assert result.never_moved or "some card gets stuck" in result.reason or not is_whole(result.reason)
        assert sum(len(textwrap.wrap(text, 80)) for text in result.reason.splitlines()) <= 12
        if is_whole(result.reason):
            whole += 1
            for _ in range(5):
                other = with_others_shuffled(board, set(cards_in(result.reason)), chance)
                assert klondike.solve(other, verdict_only=True).verdict == "unwinnable", board.name
    assert whole >= 0.7 * len(lost)


def test_a_reason_follows_the_chain_down_to_buried_cards(cli):
    told = " ".join(cli("solve 213").out.split())
    assert "<9C> can go only onto TD or TH (both in stock), or home after <2C> (under 9S)." in told
    assert "TD and TH need <JC> (under 9S) or <JS> (under <9C>)." in told


@pytest.mark.parametrize("number", [101, 121, 131, 1110])
def test_a_long_proof_opens_its_chain_and_says_how_to_get_the_rest(number):
    board = klondike.deal(number)
    result, reader = klondike.solve(board), Reader(board, random_play(board, 40))
    reader.read(result.reason)
    assert {"never_move", "goes_only"} <= reader.forms and "(under " in result.reason
    assert "too long to tell here.\nTo get it, run klondike solve with --certificate" in result.reason
    assert str(result.never_moved[0]) in result.reason


@pytest.mark.parametrize("number", [105, 116, 125])
def test_an_argument_of_several_cases_is_whole(number):
    board = klondike.deal(number)
    reason = klondike.solve(board).reason
    Reader(board, random_play(board, 40)).read(reason)
    assert is_whole(reason)


@pytest.mark.parametrize("number", [22, 124])
def test_each_step_starts_a_line_where_there_is_room(number):
    steps = klondike.solve(klondike.deal(number)).reason.splitlines()
    assert len(steps) >= 6 and all(step.count(". ") <= 2 for step in steps)


def test_a_quick_verdict_is_not_said_to_take_no_time(cli):
    assert " 0.0 ms" not in cli("solve 124").out


def test_the_waste_is_not_called_the_stock():
    board = Board.from_text((INPUTS / "waste-called-stock.txt").read_text(encoding="utf-8"))
    reason = klondike.solve(board).reason
    assert "stock" not in reason
    reader = Reader(board, reachable(board))
    reader.read(reason)
    assert "cannot_return" in reader.forms


def test_a_reason_is_about_the_board_as_it_was_solved():
    board = klondike.deal(124)
    result, expected = klondike.solve(board), klondike.solve(board).reason
    board.push(DRAW)
    assert pickle.loads(pickle.dumps(result)).reason == result.reason == expected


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


def test_a_reason_keeps_within_the_limits():
    nodes = klondike.solve(klondike.deal(22)).nodes
    result = klondike.solve(klondike.deal(22), max_nodes=nodes + 3)
    assert result.verdict == "unwinnable"
    assert (result.to_json()["cause"], result.never_moved) == ("search", [])
    assert "not settled" in result.reason and "The limits left no room" in result.reason
    assert result.extra_nodes <= 3


def test_a_reason_names_no_unseen_card():
    board = Board.from_text((INPUTS / "known-knot.txt").read_text(encoding="utf-8"))
    answer = klondike.solve(board).to_json()
    assert "<JS> can go only onto <QD> or <QH> (both under it), or home after <TS>" in answer["reason"]
    assert board.unknown.isdisjoint(cards_in(str(answer)))
