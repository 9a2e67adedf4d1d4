"""What the network is told under a pass limit."""

from types import SimpleNamespace

import pytest

import klondike
from klondike import Rules
from klondike.bitboards.card_sets import CARD_AT_BIT
from klondike.bitboards.stock import stride_of
from klondike.players import Player, packing
from klondike.players.expert.features import MAX_FEATURES
from klondike.players.expert.outlook import grade_of, outlook_of
from klondike.players.expert.pass_limit.features import ROW_COUNT, list_features
from klondike.players.expert.pass_limit.sweep import NEVER, sweep_of
from klondike.players.expert.weight_files import shipped_weights
from klondike.players.kernels.position import NO_CARD, SeenPosition, set_order
from klondike.players.names import network_for
from players.positions import after


def setting_of(draw, order, undrawn):
    setting = SimpleNamespace(draw=draw, stride=stride_of(draw), worry_back=True, order=[0] * 24, earlier={})
    set_order(setting, order, undrawn)
    return setting


def as_seen(board):
    setting = setting_of(board.rules.draw, packing.order_of(board).tolist(), packing.undrawn_in(board))
    return packing.position_of(board), setting


def passes_of(draw, recycles_left, names):
    """When each card is played of a stock given first drawn first. The tableau has no card and no room."""
    cards = [[str(card) for card in CARD_AT_BIT].index(name) for name in names.split()]
    setting = setting_of(draw, cards + [NO_CARD] * (24 - len(cards)), 0)
    position = SeenPosition(0, 0, 0, sum(1 << card for card in cards), 0, 0, recycles_left)
    sweep = sweep_of(position, setting, 0, outlook_of(position, setting, 0, spaces=0))
    return [grade_of(sweep.played, card) for card in cards]


def test_a_card_is_no_help_to_an_earlier_one_until_the_next_pass():
    assert passes_of(1, 2, "AC 2C 3C") == [0, 0, 0]
    assert passes_of(1, 2, "3C 9H 2C 9D AC") == [2, NEVER, 1, NEVER, 0]
    assert passes_of(1, 1, "3C 9H 2C 9D AC") == [NEVER, NEVER, 1, NEVER, 0]


def test_taking_a_card_uncovers_the_one_beneath_and_shifts_the_next_pass():
    assert passes_of(3, 0, "9H 2C AC AD 9D 9S") == [NEVER, 0, 0, NEVER, NEVER, NEVER]
    assert passes_of(3, 1, "9H 9C AC AD 9D 9S") == [NEVER, NEVER, 0, 1, NEVER, NEVER]
    assert passes_of(3, 1, "9H 9C AC 9D AD 9S") == [NEVER, NEVER, 0, NEVER, NEVER, NEVER]


@pytest.mark.parametrize(
    "rules", [Rules(passes=3), Rules(draw=1, passes=1), Rules(draw=7, passes=7)], ids=str
)
def test_every_feature_has_a_row_of_the_shipped_weights(rules):
    assert len(shipped_weights(network_for(rules))) == ROW_COUNT
    for number in range(1, 6):
        board = klondike.deal(number, rules)
        moves = Player("tips", rules).play(board)
        for played in range(0, len(moves) // 2, 4):
            position, setting = as_seen(after(board, moves[:played]))
            rows = [0] * MAX_FEATURES
            count = list_features(position, setting, position.home, rows)
            assert 0 <= min(rows[:count]) <= max(rows[:count]) < ROW_COUNT
