"""The most cards at home, and whether a card can leave its pile, under every variant."""

import csv
import itertools
import os
from collections import defaultdict
from pathlib import Path

import pytest

import klondike
from brute_force import TooLarge
from cramped import VARIANTS, cramped_position
from exhaustive import reachable
from klondike import Card, KlondikeError, Rules, Verdict
from klondike.model.limits import Limits
from klondike.search import Solver
from search.ladders import solvers_for, tuned_solver

SCALE = 5 if os.environ.get("KLONDIKE_THOROUGH") else 1


def reference_scores():
    scores = defaultdict(dict)
    text = (Path(__file__).parents[1] / "reference" / "best-score.csv").read_text(encoding="utf-8")
    for row in csv.DictReader(text.splitlines()):
        passes = int(row["passes"]) if row["passes"] else None
        rules = Rules(draw=int(row["draw"]), passes=passes, worry_back=row["worry_back"] == "yes")
        scores[rules][int(row["deal"])] = int(row["most_home"])
    return scores


EXPECTED = reference_scores()


def home_after(board, moves):
    board = board.copy()
    for move in moves:
        board.push(move)
    return len(board.home_cards())


@pytest.mark.parametrize("rules", EXPECTED, ids=str)
@pytest.mark.slow
def test_every_reference_score_is_matched_and_replays(rules):
    expected, solver = EXPECTED[rules], Solver(rules)
    outcomes = solver.decide_decks(klondike.decks(list(expected)), best_score=True)
    assert outcomes.home.tolist() == outcomes.home_bound.tolist() == list(expected.values())
    for number in list(expected)[: 10 * SCALE]:
        board = klondike.deal(number, rules)
        assert home_after(board, solver.most_home(board).moves) == expected[number]


@pytest.mark.parametrize(("build", "spaces"), VARIANTS)
@pytest.mark.slow
def test_every_goal_agrees_with_brute_force(build, spaces):
    lost = 0
    for seed in itertools.count():
        board = cramped_position(seed, build, spaces)
        solvers = solvers_for(board.rules)
        first = solvers[0].most_home(board)
        assert home_after(board, first.moves) == first.home, seed
        assert {solver.most_home(board).home for solver in solvers[1:]} == {first.home}, seed
        if first.verdict == Verdict.WINNABLE:
            continue
        try:
            boards = reachable(board, 150 * SCALE)
        except TooLarge:
            continue
        assert first.home == max(len(each.home_cards()) for each in boards), seed
        for index in range(7):
            for depth, card in enumerate(board.pile(index)):
                if depth == 0 and board.rules.may_enter_empty_column(card):
                    leaves = any(card in each.face_up_cards() + each.home_cards() for each in boards)
                else:
                    as_dealt = board.pile(index)[: depth + 1]
                    leaves = any(each.columns[index][: depth + 1] != as_dealt for each in boards)
                verdict = solvers[seed % len(solvers)].can_move(board, card).verdict
                assert (verdict == Verdict.WINNABLE) == leaves, (seed, card)
        lost += 1
        if lost == 20 * SCALE:
            break


def test_a_limit_gives_the_best_found_and_a_bound():
    rules = Rules(draw=1, passes=1)
    cut_short = 0
    for number, most in list(EXPECTED[rules].items())[:20]:
        board = klondike.deal(number, rules)
        found = Solver(rules, Limits(max_nodes=300)).most_home(board)
        assert home_after(board, found.moves) == found.home <= most <= found.home_bound
        assert found.limit == "max_nodes" or found.home == found.home_bound
        cut_short += 0 < found.home < found.home_bound
    assert cut_short > 5


def test_a_stop_at_any_pause_gives_the_score_of_the_moves_given():
    solver = tuned_solver(Rules(), slice_positions=40)  # so that some pauses fall while the table grows
    board, nodes = klondike.deal(22), []
    for pauses in range(1, 75):
        found = solver.most_home(board, iter([False] * pauses + [True]).__next__)
        assert home_after(board, found.moves) == found.home <= found.home_bound
        assert found.verdict == Verdict.UNKNOWN or found.home_bound < 52
        nodes.append(found.nodes)
    assert all(0 <= later - earlier <= 40 for earlier, later in itertools.pairwise(nodes))


def test_scores_do_not_depend_on_pauses():
    decks = klondike.decks(range(1, 61))
    whole = Solver(Rules()).decide_decks(decks, best_score=True)
    sliced = tuned_solver(Rules(), slice_positions=13).decide_decks(decks, best_score=True)
    assert (whole.home.tolist(), whole.nodes.tolist()) == (sliced.home.tolist(), sliced.nodes.tolist())
    assert ((whole.home == 52) == whole.verdicts).all()


def test_only_a_card_of_a_pile_can_be_asked_about():
    with pytest.raises(KlondikeError, match="3S is in no pile"):
        Solver(Rules()).can_move(klondike.deal(22), Card.parse("3S"))
