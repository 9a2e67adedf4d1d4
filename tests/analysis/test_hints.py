"""``hint`` and ``move_verdicts``, as another program uses them."""

import pickle

import pytest

import klondike
from brute_force import TooLarge, can_win
from klondike import Board, KlondikeError, LimitError, Rules, Verdict
from klondike.analysis.budget import Budget
from klondike.analysis.hints import nearest_way
from klondike.model.limits import Limits
from klondike.model.moves import solution_length
from positions import EVERY_KIND_OF_RULES, late_position


def nearest(board):
    return [] if board.is_won() else nearest_way(board, Budget(Limits()))


def follow(board, ask, whole):
    """Play hints to their end. The asker gets no history, and no position may come twice."""
    board, seen = board.copy(), set()
    while moves := ask(board.without_history()):
        assert board.key() not in seen
        seen.add(board.key())
        for move in moves if whole else moves[:1]:
            board.push(move)
    return board


def winnable(rules):
    boards = (klondike.deal(number, rules) for number in range(1, 200))
    return next(board for board in boards if klondike.solve(board, verdict_only=True, max_nodes=500).moves)


@pytest.mark.slow
@pytest.mark.parametrize("whole", [True, False], ids=["whole", "first move"])
@pytest.mark.parametrize(
    "rules",
    [Rules(), Rules(draw=1, passes=2, worry_back=False), Rules(spaces="any", build="any-suit")],
    ids=str,
)
def test_following_hints_wins(rules, whole):
    board = winnable(rules)
    end = follow(board, klondike.hint, whole)
    assert end.is_won() and solution_length(end.history) < 150


@pytest.mark.parametrize("rules", [*EVERY_KIND_OF_RULES[::3], Rules(spaces="none")], ids=str)
def test_the_nearest_ways_win_by_themselves(rules):
    assert follow(winnable(rules), nearest, whole=False).is_won()


def test_a_hint_ends_at_its_first_move_that_cannot_be_taken_back():
    board = klondike.deal(2)
    for _ in range(12):
        *before, last = klondike.hint(board)
        left = sum(board.face_down), len(board.stock_order())
        for move in before:
            board.push(move)
        assert (sum(board.face_down), len(board.stock_order())) == left
        assert last.source == "waste" or any(last.card in board.pile(index) for index in range(7))
        board.push(last)


def test_hints_and_verdicts_agree_with_brute_force():
    found = set()
    for seed, rules in enumerate(EVERY_KIND_OF_RULES * 2):
        board = late_position(seed, rules, (8, 13), knotted=True)
        before, expected = board.copy(), {}
        try:
            for move in board.legal_moves():
                (after := board.copy()).push(move)
                expected[move] = Verdict.WINNABLE if can_win(after, 150) else Verdict.UNWINNABLE
        except TooLarge:
            continue
        assert klondike.move_verdicts(board) == expected
        assert follow(board, klondike.hint, whole=False).is_won() == (Verdict.WINNABLE in expected.values())
        assert board == before
        found |= set(expected.values())
    assert found == {Verdict.WINNABLE, Verdict.UNWINNABLE}


def test_a_lost_game_has_no_hint_and_an_undecided_one_is_not_taken_for_lost():
    assert klondike.hint(klondike.deal(21)) == []
    with pytest.raises(LimitError, match="max_nodes") as raised:
        klondike.hint(klondike.deal(2), max_nodes=3)
    assert pickle.loads(pickle.dumps(raised.value)).limit == "max_nodes"
    assert set(klondike.move_verdicts(klondike.deal(2), max_nodes=3).values()) == {Verdict.UNKNOWN}


@pytest.mark.parametrize("function", [klondike.hint, klondike.move_verdicts, klondike.rate])
def test_bad_input_is_refused_by_name(function):
    with pytest.raises(KlondikeError, match="takes a Board"):
        function(2)
    with pytest.raises(KlondikeError, match="needs every card"):
        function(Board.from_view(klondike.deal(2).view()))
    with pytest.raises(KlondikeError, match="timeout"):
        function(klondike.deal(2), timeout=0)
