"""The expert's parts, against judges that share nothing with them."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

import klondike
from klondike import KlondikeError, Rules, Verdict
from klondike.bitboards.card_sets import CARD_AT_BIT
from klondike.bitboards.stock import stride_of
from klondike.jit.records import as_array
from klondike.players import Player, advise, calibration, packing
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


@pytest.mark.parametrize("rules", [Rules(), Rules(passes=3)], ids=str)
def test_decks_and_boards_pack_alike(rules):
    from_decks = as_array(packing.deals_of_decks(klondike.decks(range(1, 60)), rules.passes))
    from_boards = as_array(packing.deals_of_boards([klondike.deal(number, rules) for number in range(1, 60)]))
    for field in ("start", "order", "undrawn"):
        assert (from_decks[field] == from_boards[field]).all()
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


def turning_position(board, move):
    """The position after a move to the tableau, before the card that it turns up shows; and its setting."""
    draw = board.rules.draw
    setting = SimpleNamespace(draw=draw, stride=stride_of(draw), worry_back=True, order=[0] * 24, earlier={})
    set_order(setting, packing.order_of(board).tolist(), 0)
    return after_move(packing.position_of(board), setting, CARD_AT_BIT.index(move.card)), setting


def turning_moves(board):
    covering = {board.pile(column)[-1] for column in range(7) if board.face_down[column]}
    return [move for move in board.legal_moves() if move.card in covering and move.target != "foundation"]


def features_of(board):
    found = []
    for move in turning_moves(board):
        rows = [0] * MAX_FEATURES
        found.append(sorted(rows[: list_features(*turning_position(board, move), rows)]))
    return sorted(found)


def test_features_are_in_range_and_name_no_suit():
    player, chooser, compared = Player("tips", Rules()), random.Random(1), 0
    for number in range(1, 60):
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
    ways = [
        (*turning_position(board, advice.moves[0]), advice.chance)
        for board in map(klondike.deal, range(1, 9))
        for advice in at_once(board)
        if advice.moves[0] in turning_moves(board)
    ]
    assert len(ways) > 3
    for position, setting, chance in ways:
        plain = estimate(weights, layers, list_features(position, setting, layers.features))
        assert calibration.corrected(plain, 0.0, Rules())[0] == chance


def test_weights_survive_storage_and_a_later_format_is_refused(tmp_path):
    weights, path = weight_files.shipped_weights("draw-3"), tmp_path / "weights.npz"
    weight_files.save_weights(path, weights)
    assert np.allclose(weight_files.load_weights(path), weights, atol=1e-6)
    np.savez(path, format=weight_files.WEIGHTS_FORMAT + 1)
    with pytest.raises(KlondikeError, match="format"):
        weight_files.load_weights(path)
