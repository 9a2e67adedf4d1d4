"""For each condition of a pruning, deals that come out wrong when it is dropped.

Each was found by dropping the condition and comparing best scores, which show a fault far more often than
verdicts do. The scores here need no trust: their moves are replayed. A witness depends on the move order,
so look for new ones after refitting it.
"""

import pytest

import klondike
from klondike import Rules
from klondike.search import Solver

DRAW_1, DRAW_5, TWO_PASSES = Rules(draw=1), Rules(draw=5), Rules(draw=5, passes=2)
NO_WORRY_BACK, ANY_CARD = Rules(draw=1, worry_back=False), Rules(draw=7, passes=1, spaces="any")

# The rules, and the most cards that can go home in each deal.
WITNESSES = {
    "covering: the tableau": (DRAW_1, {1457: 9, 1001: 18}),
    "covering: the reserve": (DRAW_1, {2644: 52, 3578: 52}),
    "covering: cards at home without worry back": (NO_WORRY_BACK, {373: 11, 136: 52}),
    "covering: the recycles": (TWO_PASSES, {229: 52, 300: 7}),
    "covering: the reach": (DRAW_5, {104: 52, 146: 11}),
    "covering: only closed entries": (DRAW_1, {431: 52, 1612: 52}),
    "blame: the cards that hold a slot": (DRAW_1, {647: 52, 152: 52}),
    "blame: the cards that cover": (DRAW_1, {431: 52, 1192: 22}),
    "blame: suppliers": (DRAW_1, {915: 52, 772: 52}),
    "blame: a supplier's own slot": (DRAW_1, {405: 52, 982: 15}),
    "blame: the cards that come down": (DRAW_1, {3578: 52}),
    "blame: foundation cards without worry back": (NO_WORRY_BACK, {457: 52, 1411: 52}),
    "blame: kings": (DRAW_1, {373: 11, 1046: 14}),
    "blame: twins together": (DRAW_1, {2644: 52}),
    "backjumping: the card": (DRAW_1, {1612: 52, 152: 52}),
    "backjumping: the cards supplied": (DRAW_1, {1192: 22, 982: 15}),
    "backjumping: the cards sent home first": (DRAW_1, {4817: 15, 5259: 29}),
    "backjumping: a take that shifts others": (DRAW_5, {117: 12, 146: 11}),
    "backjumping: the earlier takes": (TWO_PASSES, {21: 4, 177: 52}),
    "backjumping: only in the last pass": (TWO_PASSES, {102: 5, 139: 6}),
    "components": (DRAW_1, {2745: 13, 3393: 15}),
    "the last card: only at cursor 0": (DRAW_5, {687: 52}),
    "undecided twins are released": (DRAW_1, {2644: 52, 2559: 24}),
    "any card: a supply that frees a column": (ANY_CARD, {138: 52}),
    "any card: covering from the foundations": (ANY_CARD, {955: 10}),
}


@pytest.mark.parametrize("condition", WITNESSES)
def test_a_deal_that_needs_the_condition_gets_its_best_score(condition):
    rules, scores = WITNESSES[condition]
    for number, most in scores.items():
        board = klondike.deal(number, rules)
        for move in Solver(rules).most_home(board).moves:
            board.push(move)
        assert len(board.home_cards()) == most
