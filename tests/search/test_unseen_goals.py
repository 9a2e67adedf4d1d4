"""The search's questions about unseen cards, against brute force over every layout."""

import itertools
import random

import numpy as np
import pytest

from brute_force import TooLarge, can_win
from cramped import VARIANTS, cramped_position
from klondike import KlondikeError, Rules, Verdict, deal
from klondike.model.limits import Limits
from klondike.model.verdict import WON
from klondike.search import Solver
from masking import can_show_a_card, layouts_of, shows_a_card_last, with_unseen
from search.ladders import solvers_for
from search.test_goals import SCALE


@pytest.mark.parametrize(("build", "spaces"), VARIANTS)
@pytest.mark.slow
def test_no_answer_depends_on_the_stand_ins(build, spaces):
    lost_aside = 0
    for seed in itertools.count():
        board = with_unseen(cramped_position(seed, build, spaces), seed, in_stock=False)
        if len(board.unknown) < 2:
            continue
        solvers, layouts = solvers_for(board.rules), layouts_of(board)
        codes = np.array(list(itertools.permutations(sorted(card.code for card in board.unknown))), np.uint8)
        won = (solvers[0].decide_layouts(board, codes).verdicts == WON).tolist()
        aside = {solver.decide_with_unseen_aside(board).verdict for solver in solvers}
        assert aside == {Verdict.WINNABLE} if any(won) else len(aside) == 1, seed
        if all(won):
            continue
        try:
            shows = can_show_a_card(board, 150 * SCALE)
            assert not any(
                can_win(each, 150 * SCALE) for each, wins in zip(layouts, won, strict=True) if not wins
            ), seed
        except TooLarge:
            continue
        for layout, solver in zip(layouts, itertools.cycle(solvers)):
            layout.unknown = board.unknown
            pairs = (pair for column in layout.columns for pair in itertools.pairwise(column))
            covers = [upper for lower, upper in pairs if lower in board.unknown]
            decision = solver.can_uncover(layout, [card for card in covers if card not in board.unknown])
            assert (decision.verdict == Verdict.WINNABLE) == shows, seed
            assert not shows or shows_a_card_last(board, decision.moves), seed
        lost_aside += aside == {Verdict.UNWINNABLE}
        if lost_aside == 2 * SCALE**2:
            break


def test_cards_are_laid_aside_from_the_stock_only_at_draw_1():
    board = deal(1)
    board.unknown = frozenset(board.stock[:2])
    with pytest.raises(KlondikeError, match="only at draw 1"):
        Solver(Rules(draw=3)).decide_with_unseen_aside(board)


@pytest.mark.parametrize(("build", "spaces"), VARIANTS)
def test_a_whole_deal_that_is_won_is_not_lost_with_any_cards_aside(build, spaces):
    chance, won = random.Random(0), 0
    for draw, passes in [(1, None), (1, 2), (3, None), (3, 3)]:
        rules = Rules(draw=draw, passes=passes, worry_back=draw != passes, build=build, spaces=spaces)
        solver = Solver(rules, Limits(max_nodes=2000))
        for number in range(10 * SCALE**2):
            board = deal(number, rules)
            if solver.decide_unreplayed(board).verdict == Verdict.WINNABLE:
                hidden = [card for column in board.columns for card in column[:-1]] + board.stock * (
                    draw == 1
                )
                board.unknown = frozenset(chance.sample(hidden, chance.randint(1, 12)))
                assert solver.decide_with_unseen_aside(board).verdict != Verdict.UNWINNABLE, (rules, number)
                won += 1
    assert won or spaces == "none"
