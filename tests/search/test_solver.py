"""Limits, resuming and repeatability."""

import dataclasses
import itertools
import tracemalloc

import numpy as np
import pytest

import klondike
from klondike import KlondikeError, Rules, Verdict
from klondike.deals.solvitaire import decks
from klondike.model.limits import Limits
from klondike.model.verdict import LIMITS, UNDECIDED
from klondike.search import workspace
from klondike.search.solver import SUPPORTED_RULES, Solver
from search.ladders import tuned_solver

HARD = klondike.deal(22)  # millions of positions for the plain search


def plain(**limits):
    return Solver(Rules(), Limits(**limits), "plain")


def test_the_position_limit_is_exact():
    board = klondike.deal(3)
    needed = Solver(Rules()).decide(board).nodes
    assert Solver(Rules(), Limits(max_nodes=needed)).decide(board).verdict == Verdict.WINNABLE
    short = Solver(Rules(), Limits(max_nodes=needed - 1)).decide(board)
    assert (short.verdict, short.nodes, short.limit, short.moves) == ("unknown", needed - 1, "max_nodes", [])


@pytest.mark.parametrize(("limit", "value"), [("timeout", 0.01), ("memory", 1), ("memory", 16)])
def test_a_limit_gives_unknown_and_leaves_the_solver_usable(limit, value):
    solver = plain(**{limit: value})
    decision = solver.decide(HARD)
    assert (decision.verdict, decision.limit) == (Verdict.UNKNOWN, limit)
    assert solver.decide(klondike.deal(4)).verdict == Verdict.WINNABLE


def test_the_tables_stay_within_the_memory_limit():
    solver = plain(memory=16)
    tracemalloc.start()
    solver.decide(HARD)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 4 << 20 < held <= 17 << 20


def test_memory_that_the_system_refuses_is_not_blamed_on_the_limit(monkeypatch):
    def refuse(layout, count):
        raise MemoryError

    solver = plain()
    with monkeypatch.context() as patch:
        patch.setattr(workspace, "new_records", refuse)
        outcomes = solver.decide_decks(decks([22, 4]))
    assert [LIMITS[code] for code in outcomes.limits] == ["system_memory", None]
    assert outcomes.verdicts.tolist() == [UNDECIDED, 1]


def test_full_stacks_grow_and_change_nothing():
    deals = decks(range(1, 101))
    roomy = Solver(Rules()).decide_decks(deals)
    cramped = tuned_solver(Rules(), first_frames=4).decide_decks(deals)
    assert cramped.verdicts.tolist() == roomy.verdicts.tolist()
    assert cramped.nodes.tolist() == roomy.nodes.tolist()


def test_a_stop_gives_unknown_or_the_finished_deals():
    assert plain().decide(HARD, stop=lambda: True).limit == "stop"
    outcomes = plain().decide_decks(decks([4, 22, 4]), stop=lambda: True)
    assert len(outcomes.verdicts) == 1


def test_a_deal_at_its_limit_does_not_hold_up_the_next():
    outcomes = plain(max_nodes=1000).decide_decks(decks([22, 4, 22]))
    assert outcomes.verdicts.tolist() == [UNDECIDED, 1, UNDECIDED]


@pytest.mark.parametrize("rules", [Rules(), Rules(draw=1, passes=2)], ids=str)
def test_results_depend_on_neither_order_nor_pauses(rules):
    deals = decks(range(1, 151))
    limits = Limits(max_nodes=30_000)
    whole = Solver(rules, limits).decide_decks(deals)
    sliced = tuned_solver(rules, limits, slice_positions=13).decide_decks(deals[::-1])
    assert whole.nodes.tolist() == sliced.nodes[::-1].tolist()
    assert whole.verdicts.tolist() == sliced.verdicts[::-1].tolist()


def test_a_board_and_its_deck_take_the_same_positions():
    solver = Solver(Rules())
    nodes = [solver.decide(klondike.deal(number)).nodes for number in range(1, 31)]
    assert solver.decide_decks(decks(range(1, 31))).nodes.tolist() == nodes


def test_a_solution_goes_on_from_every_point_of_itself():
    rules = Rules(passes=3)
    solver, board = Solver(rules), klondike.deal(2, rules)
    moves = solver.decide(board).moves
    for move, turn in zip(moves, itertools.cycle(range(7))):
        board.push(move)
        assert turn or solver.decide(board).verdict == Verdict.WINNABLE
    won = solver.decide(board)
    assert (won.verdict, won.moves) == (Verdict.WINNABLE, [])


@pytest.mark.parametrize(
    "bad", [np.zeros((1, 52)), np.arange(52), np.arange(51)[None], np.arange(1, 53)[None]]
)
def test_decks_are_checked_before_a_kernel_sees_them(bad):
    with pytest.raises(KlondikeError, match="each deck"):
        Solver(Rules()).decide_decks(bad)


def test_the_solver_declares_every_rule():
    assert set(SUPPORTED_RULES.values) == {field.name for field in dataclasses.fields(Rules)}
