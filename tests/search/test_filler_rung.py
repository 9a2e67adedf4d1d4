"""The filler rung may only ever be easier than the real game."""

import dataclasses
import itertools
import os
import random

import pytest

import klondike
from klondike import Card, Rules, Verdict
from klondike.bitboards.card_sets import bit_index, cards_in, set_of
from klondike.model.limits import Limits
from klondike.search import Solver, workspace
from klondike.search.kernels import table
from klondike.search.kernels.blame import backjumps
from klondike.search.kernels.codes import LOST, NEW
from klondike.search.kernels.dealing import read_deck
from klondike.search.kernels.make_move import CARD_SHIFT, carry_over, play
from klondike.search.kernels.position import Position, store
from klondike.search.kernels.records import NO_ENTRY
from klondike.search.kernels.stock import reachable_cards
from klondike.search.tuning import NEVER, FillerRung, tuning_for
from sample_positions import cards

SCALE = 5 if os.environ.get("KLONDIKE_THOROUGH") else 1
OPEN_CELL = Rules(build="any-suit", spaces="none")


def eager_solver(rules, filler_rung):
    """Low gates, asked at once, bring the conditions to bear on deals that get few cards home."""
    tuning = tuning_for(rules, "ladder")
    rungs = (tuning.rungs[0]._replace(start_after=0),)
    eager = dataclasses.replace(tuning, rungs=rungs, patience=0, filler_rung=filler_rung)
    return Solver(rules, Limits(max_nodes=3000), tuning=eager)


def empty_filler_rung(rules):
    """The arguments of the kernels' helpers, which run as plain Python."""
    work = workspace.new_workspace(rules, Limits(), tuning_for(rules, "ladder"))
    level = work.levels[len(work.levels) - 1]
    table.clear(work)
    level.newest_open = NO_ENTRY
    return work, level


def in_reach_by_taking_fillers(stock, waste_size, fillers, draw):
    """Every card that can come to the top of the waste while only fillers are taken."""
    reached, seen, pending = set(), set(), [(tuple(stock), waste_size)]
    while pending:
        state = left, size = pending.pop()
        if state in seen:
            continue
        seen.add(state)
        pending.append((left, 0 if size == len(left) else min(size + draw, len(left))))
        if size:
            reached.add(left[size - 1])
            if left[size - 1] in fillers:
                pending.append((left[: size - 1] + left[size:], size - 1))
    return reached - fillers


@pytest.mark.parametrize("draw", [2, 3, 5, 7])
def test_it_reaches_what_taking_fillers_can_reach(draw):
    rules, chance, hidden = dataclasses.replace(OPEN_CELL, draw=draw), random.Random(draw), 0
    work, level = empty_filler_rung(rules)
    deal = work.deal[0]
    for number in range(1, 41):
        start, stock = read_deck(work, klondike.decks([number])[0]), klondike.deal(number, rules).stock[::-1]
        heights = {suit: chance.choice([0, 8, 9, 9, 9]) for suit in "CDHS"}
        home = [card for card in klondike.model.cards.DECK if card.rank <= heights[card.suit]]
        places = [place for place, card in enumerate(stock) if card not in home and chance.random() < 0.9]
        left, waste_size = [stock[place] for place in places], chance.randint(0, len(places))
        real = start._replace(
            home=set_of(home), stock=set_of(left), ordered=sum(1 << p for p in places), cursor=waste_size
        )
        fillers = set(cards_in(int(level.reserve)))
        position = carry_over(deal, level, real)
        while set(left) - fillers:
            reached = set(cards_in(int(reachable_cards(deal, level, position))))
            in_reach = in_reach_by_taking_fillers(left, waste_size, fillers, draw)
            assert in_reach <= reached, number
            hidden += len(set(left) - fillers - reached)
            taken = chance.choice([card for card in left if card in in_reach])
            position = play(deal, level, position, bit_index(taken) << CARD_SHIFT)
            waste_size = left.index(taken)
            left.remove(taken)
    assert hidden > 100


def test_a_lost_position_covers_only_those_with_the_same_gates_at_home():
    work, level = empty_filler_rung(OPEN_CELL)
    gate, other, both = (set_of(cards(text)) for text in ("9S", "TH", "9S TH"))
    lower = set_of(Card(rank, suit) for suit in "SH" for rank in range(1, 9 if suit == "S" else 10))
    entry = table.add(work, level, Position(lower | both, 0, 0, 0, 0, 0))
    table.close(work, level, entry, LOST, both)
    assert table.probe(work, level, Position(lower | gate, other, 0, 0, 0, 0))[0] == LOST
    assert table.probe(work, level, Position(lower | other, gate, 0, 0, 0, 0))[0] == NEW


def test_no_backjump_closes_a_position_that_is_waiting():
    work, level = empty_filler_rung(OPEN_CELL)
    frame, position = work.frames[0], Position(0, set_of(cards("QS KH")), set_of(cards("QS KH")), 0, 0, 0)
    store(frame, position)
    frame.entry, frame.move = table.add(work, level, position), bit_index(Card.parse("QS")) << CARD_SHIFT
    assert backjumps(work.deal[0], level, frame, work.moves, level.gates)
    table.add(work, level, position._replace(face_up=set_of(cards("QS KH 9S"))))
    assert not backjumps(work.deal[0], level, frame, work.moves, level.gates)


@pytest.mark.parametrize(
    "rules",
    [
        OPEN_CELL,
        Rules(spaces="none", draw=5, worry_back=False),
        Rules(spaces="none", draw=7),
        Rules(spaces="none", draw=4, passes=3),
        Rules(spaces="none", draw=2),
    ],
    ids=str,
)
def test_it_changes_no_score(rules):
    decks = klondike.decks(range(1, 1 + 100 * SCALE))
    rungs = [None, *itertools.starmap(FillerRung, [(2, 0), (4, 3), (6, 0), (9, 3)])]
    without, *others = (eager_solver(rules, rung).decide_decks(decks, best_score=True) for rung in rungs)
    for with_rung in others:
        assert (with_rung.home <= without.home_bound).all()
        assert (without.home <= with_rung.home_bound).all()
        assert (with_rung.home == with_rung.home_bound).sum() > 30
        assert with_rung.nodes.sum() != without.nodes.sum()


@pytest.mark.parametrize(
    ("draw", "rung", "number", "most"),
    [
        pytest.param(5, FillerRung(3, 0), 503, 10, id="a gate is not forced home as a reversible move"),
        pytest.param(5, FillerRung(2, 0), 46, 19, id="no high card is safe"),
        pytest.param(3, FillerRung(2, 0), 147, 13, id="gates are blamed"),
        pytest.param(5, FillerRung(9, 3), 490, 6, id="covering compares the reach"),
    ],
)
def test_a_deal_that_needs_the_condition_keeps_its_best_score_in_bounds(draw, rung, number, most):
    board = klondike.deal(number, Rules(draw=draw, spaces="none"))
    bound = eager_solver(board.rules, rung).most_home(board).home_bound
    for move in Solver(board.rules).most_home(board).moves:
        board.push(move)
    assert len(board.home_cards()) == most <= bound


def test_it_settles_a_deal_that_is_lost_through_the_order_of_its_high_cards():
    board, limits = klondike.deal(300_018_448, OPEN_CELL), Limits(max_nodes=20_000)
    forward = dataclasses.replace(tuning_for(OPEN_CELL, "ladder"), backward_after=NEVER)
    without = dataclasses.replace(forward, filler_rung=None)
    assert Solver(OPEN_CELL, limits, tuning=forward).decide(board).verdict == Verdict.UNWINNABLE
    assert Solver(OPEN_CELL, limits, tuning=without).decide(board).verdict == Verdict.UNKNOWN


@pytest.mark.parametrize("rules", [dataclasses.replace(OPEN_CELL, draw=1), Rules()], ids=str)
def test_it_is_refused_under_rules_for_which_it_is_not_argued(rules):
    with pytest.raises(ValueError, match="not easier"):
        Solver(rules, tuning=dataclasses.replace(tuning_for(rules, "ladder"), filler_rung=FillerRung(9, 0)))
