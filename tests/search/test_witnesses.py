"""For each condition of a pruning, deals that come out wrong when it is dropped.

Each was found by dropping the condition and comparing best scores, which show a fault far more often than
verdicts do. The scores here need no trust: their moves are replayed. A witness depends on the move order,
so look for new ones after refitting it. Conditions that matter too seldom get a position made for them.
"""

import pytest

import klondike
from klondike import Card, Rules
from klondike.bitboards.card_sets import ALL_CARDS, bit_index, cards_in, set_of
from klondike.model.limits import Limits
from klondike.search import Solver, workspace
from klondike.search.kernels.blame import own_blame
from klondike.search.kernels.make_move import CARD_SHIFT
from klondike.search.kernels.move_generator import list_plain_moves, list_supplied_moves
from klondike.search.kernels.position import Position
from klondike.search.tuning import tuning_for
from sample_positions import cards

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
    "blame: twins that are not released": (DRAW_1, {29027: 52}),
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
    "the last card: only if safe": (Rules(draw=5, worry_back=False), {338: 52, 11: 9}),
    "the last card: only without a pass limit": (Rules(draw=7, passes=3), {468: 10, 78: 5}),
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


def made_position(rules, home, pinned, unpinned, reserve="", reserve_in_tableau=""):
    """The arguments of the kernels' helpers, which run as plain Python. The other cards are face down."""
    work = workspace.new_workspace(rules, Limits(), tuning_for(rules, "ladder"))
    at_home = set_of(Card(rank, top.suit) for top in cards(home) for rank in range(1, top.rank + 1))
    pinned, unpinned, reserve = (set_of(cards(text)) for text in (pinned, unpinned, reserve))
    rung = work.levels[0]
    rung.reserve = rung.swappable = reserve | set_of(cards(reserve_in_tableau))
    return work, rung, Position(at_home, pinned | unpinned, pinned, reserve, 0, 0)


def supplies_listed(card, work, level, position):
    end, _ = list_plain_moves(work.deal[0], level, position, 0, work.moves, 0)
    moves = work.moves["move"][
        : list_supplied_moves(work.deal[0], level, position, 0, work.moves, end)
    ].tolist()
    return [cards_in(move & ALL_CARDS) for move in moves if move >> CARD_SHIFT == bit_index(Card.parse(card))]


def test_kings_are_blamed_when_one_move_would_supply_two_and_one_column_is_empty():
    """JD needs QS back, which brings KS down and needs KH."""
    work, rung, position = made_position(Rules(), "KS KH 5C 5D", "JD 7C 9C 9D JC", "KC")
    assert supplies_listed("JD", work, rung, position) == []
    assert Card.parse("KC") in cards_in(int(own_blame(work.deal[0], rung, position, 0)))


def test_a_foundation_card_may_take_the_column_that_its_child_could_have():
    made = made_position(Rules(spaces="any"), "TS 5H 5C 5D", "QC 7C 9C 9D JC", "KC")
    assert supplies_listed("9D", *made) == [[], cards("TS")]


def test_a_foundation_card_may_take_over_from_an_undecided_twin():
    rules = Rules(build="any-suit")
    made = made_position(rules, "5C 5D 3H 6S", "7S 7H", "6C 5H", reserve="6D", reserve_in_tableau="6C")
    assert supplies_listed("6S", *made) == [cards("6S")]
