import dataclasses

import numpy as np
import pytest

from klondike import Card, KlondikeError, Rules, UnreadableError
from klondike.model.cards import DECK
from klondike.model.moves import DRAW, RECYCLE, solution_length
from sample_positions import card_move


def test_every_card_has_its_own_name_and_code():
    assert [Card.parse(str(card)) for card in DECK] == list(DECK)
    assert [card.code for card in DECK] == list(range(52))
    assert len(set(DECK)) == 52


@pytest.mark.parametrize(
    "text",
    ["TH", "th", "10H", "10h", "T♥", "10♡", "0h", "H10", "♥ 10", "Ten of Hearts", "hearts_ten", " t♥\ufe0f "],
)
def test_spellings_of_a_card(text):
    assert Card.parse(text) == Card(10, "H")


@pytest.mark.parametrize("text", ["", "H", "1H", "11H", "00H", "7X", "ten of", "7HH", "??", "7 H"])
def test_not_a_card(text):
    with pytest.raises(UnreadableError, match="is not a card"):
        Card.parse(text)


def test_a_card_fits_on_the_next_rank_of_the_other_colour():
    def parents(name):
        return [str(card) for card in DECK if Card.parse(name).fits_on(card)]

    assert [parents(name) for name in ("7H", "7D", "AC", "QS", "KH")] == [
        ["8C", "8S"],
        ["8C", "8S"],
        ["2D", "2H"],
        ["KD", "KH"],
        [],
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"draw": 0},
        {"draw": 25},
        {"draw": True},
        {"draw": 3.0},
        {"draw": None},
        {"passes": 0},
        {"passes": 8},
        {"worry_back": 1},
        {"build": "red-black"},
        {"spaces": None},
    ],
)
def test_bad_rules_are_refused_by_name(fields):
    with pytest.raises(KlondikeError, match=next(iter(fields))):
        Rules(**fields)


def test_rules_in_words_and_json():
    assert str(Rules()) == "draw 3, unlimited passes, worry back allowed"
    assert str(Rules(draw=1, passes=1, worry_back=False)) == "draw 1, 1 pass, no worry back"
    assert str(Rules(spaces="any")) == "draw 3, unlimited passes, worry back allowed, spaces any"
    released = {"draw": 3, "passes": None, "worry_back": True}
    assert Rules().to_json() == released | {"build": "alternate", "spaces": "kings"}


def test_numpy_values_become_plain_ones():
    rules = Rules(draw=np.int64(1), passes=np.uint8(3), worry_back=np.False_, build=np.str_("any-suit"))
    assert [type(value) for value in rules.to_json().values()] == [int, int, bool, str, str]
    assert rules == Rules(draw=1, passes=3, worry_back=False, build="any-suit")


@pytest.mark.parametrize(("build", "suits"), [("alternate", "CS"), ("any-suit", "CDHS"), ("same-suit", "H")])
def test_what_a_card_may_lie_on(build, suits):
    parents = [card for card in DECK if Rules(build=build).may_lie_on(Card(7, "H"), card)]
    assert parents == [Card(8, suit) for suit in suits]


@pytest.mark.parametrize(("spaces", "ranks"), [("kings", {13}), ("any", {*range(1, 14)}), ("none", set())])
def test_what_may_enter_an_empty_column(spaces, ranks):
    assert {card.rank for card in DECK if Rules(spaces=spaces).may_enter_empty_column(card)} == ranks


def test_moves_in_json_and_their_length():
    moves = [DRAW, RECYCLE, card_move("TS t3 t7")]
    assert [move.to_json() for move in moves] == [
        {"move": "draw"},
        {"move": "recycle"},
        {"move": "card", "card": "TS", "from": "t3", "to": "t7"},
    ]
    assert solution_length(moves) == 2


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(draw=1, passes=1),
        Rules(worry_back=False, build="same-suit", spaces="none"),
    ],
)
def test_rules_read_back_from_each_of_their_forms(rules):
    assert Rules.parse(str(rules)) == rules
    assert Rules.from_json(rules.to_json()) == Rules.from_json(rules.to_stored_json()) == rules


def test_a_missing_rule_has_its_default_and_an_unknown_one_is_named():
    assert Rules.from_json({"draw": 1}) == Rules(draw=1)
    with pytest.raises(UnreadableError, match="'jokers'"):
        Rules.from_json({"draw": 1, "jokers": 2})
    with pytest.raises(UnreadableError, match="draw twice"):
        Rules.parse("draw 1, draw 3")


def test_a_new_field_is_stored_only_when_it_is_set():
    @dataclasses.dataclass(frozen=True, kw_only=True)
    class LaterRules(Rules):
        jokers: int = 0

    released = [("draw", 3), ("passes", None), ("worry_back", True)]
    assert list(LaterRules().to_stored_json().items()) == released
    assert list(LaterRules(jokers=2).to_stored_json().items()) == [*released, ("jokers", 2)]
