import csv
from pathlib import Path

import numpy as np
import pytest

import klondike
from klondike import Board, KlondikeError, Rules, Verdict, run_batch
from klondike.batch.results.records import BLOCK_SIZE
from klondike.batch.running import pools, worker
from klondike.model.cards import DECK
from klondike.model.moves import DRAW
from klondike.search.solver import Solver

REFERENCE = Path(__file__).parents[1] / "reference"
ACROSS_BLOCKS = range(BLOCK_SIZE - 150, BLOCK_SIZE + 150)


def assert_same(run, other):
    assert list(run.verdicts) == list(other.verdicts)
    assert list(run.nodes) == list(other.nodes)


def test_verdicts_match_the_reference():
    with open(REFERENCE / "lonelybot-draw3.csv") as file:
        expected = [row["verdict"] for row in csv.DictReader(file) if int(row["deal"]) in ACROSS_BLOCKS]
    run = run_batch(ACROSS_BLOCKS, jobs=1)
    assert list(run.verdicts) == expected
    assert run.rate == np.mean(run.verdicts == Verdict.WINNABLE) == np.mean(run.verdicts == "winnable")
    assert run.interval[0] < run.rate < run.interval[1]


@pytest.mark.parametrize("max_nodes", [None, 100])
def test_results_do_not_depend_on_the_workers(max_nodes):
    alone = run_batch(ACROSS_BLOCKS, jobs=1, max_nodes=max_nodes)
    assert_same(run_batch(ACROSS_BLOCKS, jobs=3, max_nodes=max_nodes), alone)


def test_threads_give_the_same_results_where_a_system_cannot_fork(monkeypatch):
    monkeypatch.setattr(pools, "MAY_FORK", False)
    assert_same(run_batch(ACROSS_BLOCKS, jobs=3), run_batch(ACROSS_BLOCKS, jobs=1))


@pytest.mark.parametrize("verify", [False, True])
def test_results_do_not_depend_on_chunks_being_cut_short(monkeypatch, verify):
    whole = run_batch(range(1, 41), jobs=1)
    monkeypatch.setattr(worker, "MAX_CHUNK_SECONDS", 0)
    assert_same(run_batch(range(1, 41), jobs=1, verify=verify), whole)


@pytest.mark.parametrize("deals", [[9000, 3, 70, 1], np.array([5, 2, 9]), range(9000, 0, -3000), (1, 2)])
def test_results_come_in_the_order_asked(deals):
    singly = [run_batch([number], jobs=1).nodes[0] for number in deals]
    assert list(run_batch(deals, jobs=1).nodes) == singly


def test_a_paired_difference():
    one, three = (run_batch(range(1, 101), Rules(draw=draw), jobs=1) for draw in (3, 7))
    difference, (low, high) = one.difference(three)
    assert difference == pytest.approx(one.rate - three.rate)
    assert 0 < low < difference < high
    with pytest.raises(KlondikeError, match="same deals"):
        one.difference(run_batch(range(2, 102), jobs=1))


@pytest.mark.parametrize(
    ("deals", "options", "message"),
    [
        ([], {}, "at least one deal"),
        (100, {}, "range or a list"),
        ([1.5], {}, "whole numbers"),
        ([4, 2, 4], {}, "deal 4 is listed twice"),
        (range(-1, 5), {}, "from 0 to"),
        (range(1, 10**19), {"numbering": "pysol"}, "at most"),
        ([1], {"search": "best"}, "no search"),
        ([1], {"rules": 3}, "must be a Rules"),
        ([1], {"recheck": True}, "results file"),
    ],
)
def test_bad_arguments_are_refused(deals, options, message):
    with pytest.raises(KlondikeError, match=message):
        run_batch(deals, **options)


@pytest.mark.parametrize("spoil", [lambda moves: moves[:-1], lambda moves: [*moves, DRAW]])
def test_verify_catches_a_false_solution(monkeypatch, cli, spoil):
    real = Solver.decide

    def decide(self, board, stop=None):
        decision = real(self, board, stop)
        return decision._replace(line=spoil(decision.moves))

    monkeypatch.setattr(Solver, "decide", decide)
    outcome = cli("batch --first 2 --deals 1 --verify --jobs 2")
    assert outcome.status == 1
    assert "deal 2 does not replay" in outcome.err


def test_decks_are_the_deals():
    for number, deck in zip([22, 4], klondike.decks([22, 4]), strict=True):
        assert Board.from_deck([DECK[code] for code in deck]) == klondike.deal(number)
    with pytest.raises(KlondikeError):
        klondike.decks([5, 2**32, 7])
