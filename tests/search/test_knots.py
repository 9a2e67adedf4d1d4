"""For each condition of a knot, a position that fails only that one, and so escapes.

The kernels' helpers run as plain Python here. The position audit checks knots in real games.
"""

import numpy as np

from klondike import Card, Rules
from klondike.bitboards.card_sets import set_of
from klondike.model.limits import Limits
from klondike.search import workspace
from klondike.search.kernels import knots
from klondike.search.kernels.dealing import FIRST_STOCK_PLACE, place_in_deck, read_deck
from klondike.search.kernels.make_move import carry_over
from klondike.search.kernels.position import ONE_RECYCLE
from klondike.search.kernels.records import NO_CARD
from klondike.search.tuning import tuning_for
from sample_positions import cards


def bits(text):
    return set_of(cards(text))


def dealt(rules, home, piles, stock, level=-1):
    """A deal, a level and a position. The cards that are not named lie unpinned in the tableau."""
    work = workspace.new_workspace(rules, Limits(), tuning_for(rules, "ladder"))
    deck = np.full(52, NO_CARD, np.uint8)
    for pile, text in zip((6, 5), piles, strict=False):
        for depth, card in enumerate(cards(text)):
            deck[place_in_deck(pile, depth)] = card.code
    for place, card in enumerate(cards(stock), FIRST_STOCK_PLACE):
        deck[place] = card.code
    at_home = (Card(rank, top.suit) for top in cards(home) for rank in range(1, top.rank + 1))
    work.state[0].start_home = set_of(at_home)
    start = read_deck(work, deck)
    return work.deal[0], work.levels[level], carry_over(work.deal[0], work.levels[level], start)


def moved(position, text, *places):
    """With these cards in the sets that are named, and in no other."""
    sets = {name: getattr(position, name) & ~bits(text) for name in ("home", "face_up", "pinned", "stock")}
    return position._replace(**sets | {name: sets[name] | bits(text) for name in places})


def assert_escapes(deal, level, knotted, blame, other):
    assert knots.find(deal, level, knotted) == knots.recall(deal, level, knotted) == bits(blame)
    assert knots.recall(deal, level, other) == knots.NO_KNOT
    assert knots.find(deal, level, other) == knots.NO_KNOT


def test_the_held_cards_must_be_in_their_slots():
    deal, level, start = dealt(Rules(draw=1), "9C 9S JD JH", ["TC TS QD JS"], "JC QC QS KS KD KH")
    knotted = moved(start, "JC", "face_up")
    assert_escapes(deal, level, knotted, "JC", start)
    assert knots.recall(deal, level, moved(knotted, "KD QS", "face_up")) == bits("JC")


def test_the_stuck_cards_must_be_on_their_piles():
    deal, level, start = dealt(Rules(draw=1), "KC TS QD QH", ["JS KD KH QS"], "KS")
    later = moved(moved(start, "QS", "face_up"), "KH", "face_up", "pinned")
    assert_escapes(deal, level, start, "", later)


def test_a_card_that_is_kept_out_may_not_be_in_a_pile():
    deal, level, start = dealt(Rules(draw=1), "JC JS 9D QH", ["TD KD KH JD", "QC"], "QS QD KC KS")
    assert_escapes(deal, level, moved(start, "QC", "home"), "QC QS", start)


def test_a_held_card_may_not_be_an_undecided_twin():
    deal, rung, start = dealt(Rules(draw=1), "9C TS JD JH", ["TC QD KC KS QH"], "JC JS QC QS KD KH", level=0)
    undecided = moved(start, "JC", "face_up")
    assert_escapes(deal, rung, moved(undecided, "JS", "home"), "JC JS", undecided)


def jammed_stock(rules):
    """QS waits for the three cards before it, which no draw of five ends on while the clubs are there."""
    return dealt(rules, "7C TS QD QH", [], "KC QC JC TC 8C 9C JS KD KH QS")


def test_the_cards_out_of_reach_must_stay_so():
    deal, level, start = jammed_stock(Rules(draw=5))
    knotted = moved(start, "KC QC JC TC 8C 9C", "home")._replace(ordered=0b1111000000)
    assert_escapes(deal, level, knotted, "", knotted._replace(cursor=2))


def test_the_stock_may_hold_no_other_card_before_them():
    deal, level, start = jammed_stock(Rules(draw=5))
    knotted = moved(start, "KC QC JC TC 8C 9C", "home")._replace(ordered=0b1111000000)
    assert_escapes(deal, level, knotted, "", start)


def test_a_knot_of_the_last_pass_holds_only_there():
    deal, level, start = jammed_stock(Rules(draw=5, passes=2))
    assert_escapes(deal, level, start._replace(cursor=10 + ONE_RECYCLE), "", start._replace(cursor=10))
