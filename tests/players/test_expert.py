"""The expert's parts, against judges that share nothing with them."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

import klondike
from klondike import KlondikeError, Rules, Verdict
from klondike.compiled.card_sets import CARD_AT_BIT
from klondike.compiled.records import as_array
from klondike.compiled.stock import stride_of
from klondike.players import Player, advise, packing
from klondike.players.expert import weight_files
from klondike.players.expert.features import FEATURE_COUNT, MAX_FEATURES, list_features
from klondike.players.expert.network import estimate, new_layers
from klondike.players.kernels.position import after_move, set_order
from klondike.search.solver import Solver
from players.positions import after

VARIANTS = [Rules(), Rules(draw=1)]


def at_once(board):
    return advise(board, stop=lambda: True)


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_where_the_expert_sees_no_way_on_the_solver_finds_no_win(rules):
    """Random play ends in many positions that only rearranging or worrying back can save."""
    player, solver, verdicts = Player("random", rules), Solver(rules), []
    for number in range(1, 400):
        board = klondike.deal(number, rules)
        board = after(board, player.play(board))
        if not board.is_won():
            verdicts.append((bool(at_once(board)), solver.decide(board).verdict))
    assert (False, Verdict.WINNABLE) not in verdicts
    assert (False, Verdict.UNWINNABLE) in verdicts
    assert (True, Verdict.WINNABLE) in verdicts


def test_decks_and_boards_pack_alike():
    from_decks = as_array(packing.deals_of_decks(klondike.decks(range(1, 60))))
    from_boards = as_array(packing.deals_of_boards([klondike.deal(number) for number in range(1, 60)]))
    assert (from_decks["start"] == from_boards["start"]).all()
    assert (from_decks["order"] == from_boards["order"]).all()
    assert (np.tril(from_decks["face_down"], -1) == from_boards["face_down"]).all()


def with_suits_swapped(board, swaps):
    def swapped(cards):
        return [card._replace(suit=swaps[card.suit]) for card in cards]

    return klondike.Board(
        columns=map(swapped, board.columns),
        face_down=board.face_down,
        stock=swapped(board.stock),
        waste=swapped(board.waste),
        foundations={swaps[suit]: height for suit, height in board.foundations.items()},
        rules=board.rules,
    )


def turning_positions(board):
    """For each way of one move to the tableau: the position before the card shows, its setting and chance."""
    position, draw = packing.position_of(board), board.rules.draw
    setting = SimpleNamespace(draw=draw, stride=stride_of(draw), worry_back=True, order=[0] * 24, earlier={})
    set_order(setting, packing.order_of(board).tolist())
    for moves, chance in at_once(board):
        if len(moves) == 1 and moves[0].target != "foundation":
            yield after_move(position, setting, CARD_AT_BIT.index(moves[0].card)), setting, chance


def features_of(board):
    found = []
    for position, setting, _ in turning_positions(board):
        rows = [0] * MAX_FEATURES
        found.append(sorted(rows[: list_features(position, setting, rows)]))
    return sorted(found)


def test_features_are_in_range_and_name_no_suit():
    player, chooser, compared = Player("tips", Rules()), random.Random(1), 0
    for number in range(1, 120):
        board = klondike.deal(number)
        board = after(board, player.play(board)[: chooser.randrange(30)])
        features = features_of(board)
        assert all(0 <= rows[0] <= rows[-1] < FEATURE_COUNT for rows in features)
        for suits in ("SDHC", "DCSH"):
            assert features_of(with_suits_swapped(board, dict(zip("CDHS", suits, strict=True)))) == features
        compared += len(features)
    assert compared > 5


def test_the_compiled_network_equals_plain_arithmetic_to_the_last_bit():
    """So no processor's vector width or fused instructions can change a decision."""
    weights, layers = weight_files.shipped_weights("draw-3"), new_layers()
    ways = [way for number in range(1, 15) for way in turning_positions(klondike.deal(number))]
    assert len(ways) > 3
    for position, setting, chance in ways:
        assert estimate(weights, layers, list_features(position, setting, layers.features)) == chance


def test_weights_survive_storage_and_a_later_format_is_refused(tmp_path):
    weights, path = weight_files.shipped_weights("draw-3"), tmp_path / "weights.npz"
    weight_files.save_weights(path, weights)
    assert np.allclose(weight_files.load_weights(path), weights, atol=1e-6)
    np.savez(path, format=weight_files.WEIGHTS_FORMAT + 1)
    with pytest.raises(KlondikeError, match="format"):
        weight_files.load_weights(path)
