"""Every pruning, held against a search that has none."""

import contextlib
import dataclasses
import os
import random

import pytest

import klondike
from brute_force import TooLarge, can_win
from cramped import VARIANTS
from klondike import Rules, Verdict
from klondike.model.limits import Limits
from klondike.search.audit import audit
from klondike.search.solver import Solver
from klondike.search.tuning import Rung, tuning_for
from positions import EVERY_KIND_OF_RULES, late_position
from search.ladders import solvers_for

SCALE = 5 if os.environ.get("KLONDIKE_THOROUGH") else 1
WANTED = {True: 90 * SCALE, False: 15 * SCALE}  # won and lost positions, for each set of rules


@pytest.mark.parametrize("rules", EVERY_KIND_OF_RULES, ids=str)
@pytest.mark.slow
def test_the_engine_and_every_easier_game_agree_with_brute_force(rules):
    plain, *ladders = solvers_for(rules)
    compared = {True: 0, False: 0}
    for seed in range(3000 * SCALE):
        board = late_position(f"{rules} {seed}", rules, (8, 17), knotted=seed % 2)
        verdict = plain.decide(board).verdict
        is_won = verdict == Verdict.WINNABLE
        if compared[is_won] == WANTED[is_won]:
            continue
        for solver in ladders[seed // 2 % 2 :: 2]:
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
@pytest.mark.slow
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
@pytest.mark.slow
def test_the_position_audit_finds_no_fault(rules):
    findings = audit(rules, 10_000 * SCALE, klondike.decks)
    assert findings.faulty_deals == []
    assert findings.confirmed > 500


@pytest.mark.parametrize(("build", "spaces"), VARIANTS)
@pytest.mark.slow
def test_the_position_audit_finds_no_fault_in_a_variant(build, spaces):
    findings = audit(Rules(draw=5, build=build, spaces=spaces), 1500 * SCALE, klondike.decks)
    assert findings.faulty_deals == []
    assert findings.confirmed > 100


@pytest.mark.parametrize(
    "rules",
    [
        Rules(spaces="none"),
        Rules(spaces="none", build="any-suit"),
        Rules(spaces="none", build="any-suit", draw=1, worry_back=False),
        Rules(spaces="none", build="any-suit", passes=3),
        Rules(spaces="none", build="same-suit", draw=2),
    ],
    ids=str,
)
def test_floating_rungs_change_no_verdict_or_score(rules):
    tuning, limits = tuning_for(rules, "ladder"), Limits(max_nodes=3000)
    eager = dataclasses.replace(tuning, rungs=tuple(rung._replace(start_after=0) for rung in tuning.rungs))
    decks = klondike.decks(range(1, 1 + 150 * SCALE))
    without, *others = (
        Solver(rules, limits, tuning=dataclasses.replace(eager, floating_rank=rank)).decide_decks(
            decks, best_score=True
        )
        for rank in (0, 3, 8)
    )
    for floating in others:
        assert (floating.home <= without.home_bound).all()
        assert (without.home <= floating.home_bound).all()
        assert (floating.home == floating.home_bound).sum() > 40
        assert floating.nodes.sum() != without.nodes.sum()


def test_the_position_audit_notices_a_ladder_that_forbids_a_legal_move():
    assert audit(Rules(worry_back=False), 20_000, klondike.decks, plain_rules=Rules()).faults > 0


def test_a_rung_harder_than_the_game_above_it_is_refused():
    tuning = dataclasses.replace(tuning_for(Rules(), "ladder"), rungs=(Rung(6, 1), Rung(3, 2)))
    with pytest.raises(ValueError, match="not easier"):
        Solver(Rules(), tuning=tuning)
