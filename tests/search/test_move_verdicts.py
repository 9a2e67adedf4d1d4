"""Positions that share a table get the verdicts that they get alone."""

import dataclasses
import random

import numpy as np
import pytest

import klondike
from klondike import Rules, Verdict
from klondike.model.limits import Limits
from klondike.model.verdict import VERDICTS
from klondike.search import Solver, translation
from klondike.search.tuning import tuning_for

RULES = [
    Rules(draw=3),
    Rules(draw=1),
    Rules(draw=3, worry_back=False),
    Rules(draw=3, passes=3),
    Rules(draw=1, passes=1),
    Rules(draw=3, spaces="none"),
    Rules(draw=3, spaces="any"),
    Rules(draw=2, build="same-suit"),
]


def games(rules, solver, deals):
    """Positions on a winning line, each with a random slip, so that many lie on the edge of a loss."""
    for number in deals:
        rng, board = random.Random(number), klondike.deal(number, rules)
        line = solver.decide(board).moves
        for move in line[: rng.randrange(40)]:
            board.push(move)
        for _ in range(4):
            if moves := board.legal_moves():
                yield board.copy()
                board.push(rng.choice(moves))


def alone(solver, board):
    verdicts = {}
    for move in board.legal_moves():
        board.push(move)
        verdicts[move] = solver.decide(board).verdict
        board.pop()
    return verdicts


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_each_move_has_the_verdict_of_its_own_search(rules):
    limits = Limits(max_nodes=5_000)
    solver = Solver(rules, limits)
    pausing = Solver(
        rules, limits, tuning=dataclasses.replace(tuning_for(rules, "ladder"), slice_positions=50)
    )
    seen = set()
    for board in games(rules, solver, range(1, 13)):
        expected = alone(solver, board)
        for shared in (solver.decide_moves(board), pausing.decide_moves(board)):
            assert list(shared) == list(expected)
            for move, verdict in shared.items():
                assert verdict == expected[move] or Verdict.UNKNOWN in (verdict, expected[move])
                seen.add(verdict)
    assert Verdict.UNWINNABLE in seen or Verdict.WINNABLE in seen


def test_a_limit_leaves_a_move_unknown_and_never_wrong():
    solver, hurried = Solver(Rules()), Solver(Rules(), Limits(max_nodes=50))
    seen = set()
    for board in games(Rules(), solver, range(20, 50)):
        exact = solver.decide_moves(board)
        for move, verdict in hurried.decide_moves(board).items():
            assert verdict in (exact[move], Verdict.UNKNOWN)
            seen.add(verdict)
    assert seen == set(Verdict)


def test_one_call_takes_positions_of_many_deals():
    solver, boards = Solver(Rules()), [klondike.deal(number) for number in range(1, 31)]
    starts = [translation.starts_after(board, board.legal_moves()) for board in boards]
    for row, block in enumerate(starts):
        block[:, 0] = row
    decks = klondike.decks(range(1, 31))
    outcomes = solver.decide_positions(decks, np.concatenate(starts))
    expected = [
        each for board in boards for each in (solver.decide(board).verdict, *alone(solver, board).values())
    ]
    assert [VERDICTS[code] for code in outcomes.verdicts] == expected
    assert not len(solver.decide_positions(decks, starts[0][:0]).verdicts)


def test_best_scores_of_positions_from_one_deck_are_each_their_own():
    solver = Solver(Rules(passes=1))
    for number in range(1, 6):
        board = klondike.deal(number).copy(solver.rules)
        moves = board.legal_moves()
        starts = translation.starts_after(board, moves)
        outcomes = solver.decide_positions(klondike.decks([number]), starts, best_score=True)
        expected = [solver.most_home(board.followed_by(line)).home for line in ([], *zip(moves))]
        assert outcomes.home.tolist() == outcomes.home_bound.tolist() == expected
