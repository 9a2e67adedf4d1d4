"""Verdicts that other solvers reached. ``KLONDIKE_THOROUGH=1`` replays every win, not just a sample."""

import csv
import os
from collections import defaultdict
from pathlib import Path

import pytest

import klondike
from klondike import Rules, Verdict
from klondike.deals.solvitaire import decks
from klondike.model.verdict import VERDICTS
from klondike.search.solver import Solver

REFERENCE = Path(__file__).parent.parent / "reference"
REPLAYED = None if os.environ.get("KLONDIKE_THOROUGH") else 40


def rows_of(name):
    return list(csv.DictReader((REFERENCE / name).read_text().splitlines()))


def reference_verdicts():
    verdicts = defaultdict(dict)
    for row in rows_of("lonelybot-draw3.csv"):
        verdicts[Rules()][int(row["deal"])] = row["verdict"]
    for row in [*rows_of("verdicts.csv"), *rows_of("pass-limits.csv")]:
        passes = int(row["passes"]) if row["passes"] else None
        rules = Rules(draw=int(row["draw"]), passes=passes, worry_back=row["worry_back"] == "yes")
        verdicts[rules][int(row["deal"])] = row["verdict"]
    for row in rows_of("variants.csv"):
        verdicts[Rules(build=row["build"], spaces=row["spaces"])][int(row["deal"])] = row["verdict"]
    return verdicts


EXPECTED = reference_verdicts()


@pytest.mark.parametrize("rules", EXPECTED, ids=str)
@pytest.mark.slow
def test_every_reference_verdict_is_matched_and_wins_replay(rules):
    expected, solver = EXPECTED[rules], Solver(rules)
    outcomes = solver.decide_decks(decks(list(expected)))
    assert {
        number: VERDICTS[code] for number, code in zip(expected, outcomes.verdicts, strict=True)
    } == expected
    for number in [number for number, verdict in expected.items() if verdict == "winnable"][:REPLAYED]:
        board = klondike.deal(number, rules)
        for move in solver.decide(board).moves:
            board.push(move)
        assert board.is_won()


@pytest.mark.parametrize("number", [78510, 85064, 439828])
def test_deals_that_tempting_shortcuts_lose_are_won(number):
    assert Solver(Rules()).decide(klondike.deal(number)).verdict == Verdict.WINNABLE


@pytest.mark.parametrize("number", [82, 108, 360])
def test_deals_that_need_worry_back(number):
    moves = Solver(Rules()).decide(klondike.deal(number)).moves
    assert any(move.source == "foundation" for move in moves)
    assert Solver(Rules(worry_back=False)).decide(klondike.deal(number)).verdict == Verdict.UNWINNABLE
