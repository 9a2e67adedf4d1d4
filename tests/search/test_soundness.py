"""Every pruning, held against a search that has none."""

import contextlib
import dataclasses
import os
import random

import pytest

import klondike
from brute_force import TooLarge, can_win
from klondike import Rules, Verdict
from klondike.search.audit import audit
from klondike.search.solver import Solver
from klondike.search.tuning import Rung, tuning_for
from positions import EVERY_KIND_OF_RULES, late_position

SCALE = 5 if os.environ.get("KLONDIKE_THOROUGH") else 1
WANTED = {True: 90 * SCALE, False: 15 * SCALE}  # won and lost positions, for each set of rules


def solvers_for(rules):
    """The plain search, then ladders whose rungs are on from the first position and fit a small stock."""
    ordered = (0,) if rules.draw == 1 and not rules.passes else (0, 2, 5)
    rungs = [
        Rung(cards, loose, 0, bool(rules.passes and cards)) for cards in ordered for loose in (13, 10, 0)
    ]
    ladders = [(rung,) for rung in rungs] + [(rungs[0], rungs[1], rungs[-1])]
    tuning = tuning_for(rules, "ladder")
    return [Solver(rules, search="plain")] + [
        Solver(rules, tuning=dataclasses.replace(tuning, rungs=ladder)) for ladder in ladders
    ]


@pytest.mark.parametrize("rules", EVERY_KIND_OF_RULES, ids=str)
def test_the_engine_and_every_easier_game_agree_with_brute_force(rules):
    plain, *ladders = solvers_for(rules)
    compared = {True: 0, False: 0}
    for seed in range(3000 * SCALE):
        board = late_position(f"{rules} {seed}", rules, (8, 17), knotted=seed % 2)
        verdict = plain.decide(board).verdict
        is_won = verdict == Verdict.WINNABLE
        if compared[is_won] == WANTED[is_won]:
            continue
        for solver in ladders[seed % 3 :: 3]:
            assert solver.decide(board).verdict == verdict, seed
        with contextlib.suppress(TooLarge):  # worry back can unfold even a small position without end
            assert can_win(board, max_positions=500 * SCALE) == is_won, seed
            compared[is_won] += 1
        if compared == WANTED:
            break
    assert compared == WANTED


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(draw=1), Rules(worry_back=False), Rules(draw=5, passes=3)], ids=str
)
def test_no_position_that_leads_to_a_winnable_one_is_called_lost(rules):
    """Positions from real games, too large for brute force. Random play finds the narrow wins."""
    solver, rng = Solver(rules), random.Random(1)
    losses = 0
    for number in range(1, 41):
        board = klondike.deal(number, rules)
        while not board.is_won() and len(board.history) < 150 and board.legal_moves():
            board.push(rng.choice(board.legal_moves()))
        was_winnable = False
        while board.history and not was_winnable:
            board.pop()
            was_winnable = solver.decide(board).verdict == Verdict.WINNABLE
            losses += not was_winnable
        while board.history:
            for _ in range(min(10, len(board.history))):
                board.pop()
            assert solver.decide(board).verdict == Verdict.WINNABLE, number
    assert losses > 100


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(draw=1),
        Rules(draw=7),
        Rules(worry_back=False),
        Rules(draw=1, passes=1),
        Rules(draw=1, passes=2),
        Rules(draw=3, passes=3),
    ],
    ids=str,
)
def test_the_position_audit_finds_no_fault(rules):
    findings = audit(rules, 20_000)
    assert findings.faulty_deals == []
    assert findings.confirmed > 1000


def test_the_position_audit_notices_a_ladder_that_forbids_a_legal_move():
    assert audit(Rules(worry_back=False), 20_000, plain_rules=Rules()).faults > 0


def test_a_rung_harder_than_the_game_above_it_is_refused():
    tuning = dataclasses.replace(tuning_for(Rules(), "ladder"), rungs=(Rung(6, 0, 1), Rung(3, 0, 2)))
    with pytest.raises(ValueError, match="not easier"):
        Solver(Rules(), tuning=tuning)
