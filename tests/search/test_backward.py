"""The backward search decides any suit with no spaces exactly, and keeps to every limit."""

import contextlib
import dataclasses
import os
import tracemalloc

import pytest

import klondike
from brute_force import TooLarge, can_win
from klondike import Board, Rules, Verdict
from klondike.model.limits import Limits
from klondike.model.verdict import LOST, UNDECIDED, VERDICTS, WON
from klondike.search import Solver
from klondike.search.audit import audit_backward, sweep_of
from klondike.search.driver import Driver
from klondike.search.tuning import NEVER, tuning_for
from positions import late_position
from search.ladders import tuned_solver

SCALE = 5 if os.environ.get("KLONDIKE_THOROUGH") else 1
RULES = Rules(build="any-suit", spaces="none")


def at_draw(draw):
    return dataclasses.replace(RULES, draw=draw)


@pytest.mark.parametrize("draw", [2, 3, 5, 24])
@pytest.mark.slow
def test_it_agrees_with_the_plain_search_and_brute_force(draw):
    rules, verdicts, by_force = at_draw(draw), [], 0
    driver, plain = Driver(rules, Limits(), tuning_for(rules, "ladder")), Solver(rules, search="plain")
    for seed in range(150 * SCALE):
        board = late_position(f"{rules} {seed}", rules, (8, 26), knotted=seed % 3 == 0)
        verdict = sweep_of(driver, board, 10_000).verdict
        assert VERDICTS[verdict] == plain.decide(board).verdict, seed
        with contextlib.suppress(TooLarge):
            assert can_win(board, max_positions=100) == (verdict == WON), seed
            by_force += 1
        verdicts.append(verdict)
    assert min(verdicts.count(WON), verdicts.count(LOST), by_force) > 20


@pytest.mark.parametrize("draw", [2, 3, 5])
@pytest.mark.slow
def test_taking_the_first_turn_changes_no_verdict_and_its_wins_replay(draw):
    rules, limits = at_draw(draw), Limits(max_nodes=10_000)
    eager, forward = (tuned_solver(rules, limits, backward_after=after) for after in (1, NEVER))
    verdicts = []
    for number in range(1, 1 + 120 * SCALE):
        board = klondike.deal(number, rules)
        decision = eager.decide(board)
        verdicts.append({decision.verdict, forward.decide(board).verdict})
        assert board.followed_by(decision.moves).is_won() == (decision.verdict == Verdict.WINNABLE)
    assert {Verdict.WINNABLE, Verdict.UNWINNABLE} not in verdicts
    assert verdicts.count({Verdict.WINNABLE}) > 2


def test_positions_that_share_a_table_keep_their_verdicts():
    eager, forward = (tuned_solver(RULES, backward_after=after) for after in (1, NEVER))
    board, seen = klondike.deal(6796, RULES), set()
    line = Solver(RULES).decide(board).moves
    for played in range(40, 100, 10):
        later = board.followed_by(line[:played])
        verdicts = eager.decide_moves(later)
        assert verdicts == forward.decide_moves(later)
        seen |= set(verdicts.values())
    assert seen == {Verdict.WINNABLE, Verdict.UNWINNABLE}


@pytest.mark.slow
def test_the_audit_finds_no_fault():
    findings = audit_backward(RULES, 60 * SCALE, klondike.decks)
    assert findings.faulty_deals == []
    assert findings.confirmed > 30


@pytest.mark.parametrize(("number", "verdict"), [(428, Verdict.UNWINNABLE), (6796, Verdict.WINNABLE)])
def test_it_settles_deals_that_outlast_the_forward_search(number, verdict):
    board, limits = klondike.deal(number, RULES), Limits(max_nodes=50_000)
    assert tuned_solver(RULES, limits, backward_after=NEVER).decide(board).verdict == Verdict.UNKNOWN
    needed = Solver(RULES, limits).decide(board).nodes
    assert Solver(RULES, Limits(max_nodes=needed)).decide(board).verdict == verdict
    short = Solver(RULES, Limits(max_nodes=needed - 1)).decide(board)
    assert (short.verdict, short.nodes, short.limit) == (Verdict.UNKNOWN, needed - 1, "max_nodes")


def test_a_sweep_that_drops_a_stage_proves_no_loss():
    driver, board = Driver(RULES, Limits(), tuning_for(RULES, "ladder")), klondike.deal(428, RULES)
    assert [sweep_of(driver, board, width).verdict for width in (5, 5000)] == [UNDECIDED, LOST]


def test_no_width_loses_a_deal_that_can_be_won():
    driver, board = Driver(RULES, Limits(), tuning_for(RULES, "ladder")), klondike.deal(6796, RULES)
    assert {sweep_of(driver, board, width).verdict for width in (1, 2, 3, 10, 30, 5000)} == {UNDECIDED, WON}


@pytest.mark.parametrize(
    ("on_queen", "on_jack", "clubs", "spades", "verdict"),
    [("JC TC 9D", "", 9, 11, WON), ("JS", "TS 9D", 11, 9, LOST)],
)
def test_the_fixed_cards_decide_between_positions_with_the_same_free_cards(
    on_queen, on_jack, clubs, spades, verdict
):
    board = Board(
        columns=["", "", f"QC {on_queen}", "6D", f"QD KC JD {on_jack}", "", ""],
        face_down=[0, 0, 0, 0, 2, 0, 0],
        waste="QH TD QS 7D KH 8D KS KD",
        foundations={"C": clubs, "D": 5, "H": 11, "S": spades},
        rules=RULES,
    )
    assert can_win(board) == (verdict == WON)
    assert sweep_of(Driver(RULES, Limits(), tuning_for(RULES, "ladder")), board, 1000).verdict == verdict


def test_a_sweeps_line_outlasts_the_next_question_and_does_not_answer_it():
    solver, hard, easy = Solver(RULES), klondike.deal(6796, RULES), klondike.deal(1, RULES)
    won = solver.decide_unreplayed(hard)
    assert solver.most_home(easy).moves == Solver(RULES).most_home(easy).moves
    assert hard.followed_by(won.moves).is_won()


def test_results_depend_on_neither_order_nor_pauses():
    deals, limits = klondike.decks([428, 1, 6796, 7988, 2, 1646, 3262]), Limits(max_nodes=30_000)
    whole = Solver(RULES, limits).decide_decks(deals)
    sliced = tuned_solver(RULES, limits, slice_positions=137).decide_decks(deals[::-1])
    assert whole.nodes.tolist() == sliced.nodes[::-1].tolist()
    assert whole.verdicts.tolist() == sliced.verdicts[::-1].tolist()


@pytest.mark.parametrize(("limit", "value"), [("timeout", 0.05), ("memory", 8)])
def test_a_limit_gives_unknown_and_leaves_the_solver_usable(limit, value):
    solver = Solver(RULES, Limits(**{limit: value}))
    decision = solver.decide(klondike.deal(7988, RULES))
    assert (decision.verdict, decision.limit) == (Verdict.UNKNOWN, limit)
    assert solver.decide(klondike.deal(1, RULES)).limit is None


def test_a_sweep_stays_within_the_memory_limit():
    driver = Driver(RULES, Limits(), tuning_for(RULES, "ladder"))
    tracemalloc.start()
    sweep = sweep_of(driver, klondike.deal(7988, RULES), 10_000, spare_bytes=4 << 20)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sweep.verdict == UNDECIDED
    assert 2 << 20 < peak <= 4 << 20


@pytest.mark.parametrize(
    "change", [{"draw": 1}, {"passes": 3}, {"worry_back": False}, {"build": "alternate"}, {"spaces": "kings"}]
)
def test_it_is_refused_under_rules_for_which_it_is_not_argued(change):
    with pytest.raises(ValueError, match="not argued"):
        tuned_solver(dataclasses.replace(RULES, **change), backward_after=1)
