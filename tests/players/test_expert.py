"""The expert's parts, against judges that share nothing with them."""

import random

import numpy as np
import pytest

import klondike
from klondike import KlondikeError, Rules, Verdict
from klondike.compiled.card_sets import CARD_AT_BIT
from klondike.players import Player, advise, minds, packing
from klondike.players.kernels.features import FEATURE_COUNT, MOST_FEATURES, list_features
from klondike.players.kernels.network import estimate
from klondike.players.kernels.view import View, after_move, new_game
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
    decks = klondike.deals.numberings.numbering_named("solvitaire").decks(range(1, 60))
    deals = packing.deals_of_decks(decks)
    for row, number in enumerate(range(1, 60)):
        view, order = packing.view_of(klondike.deal(number))
        assert (View(*deals.views[row]), deals.orders[row].tolist()) == (view, order.tolist())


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


def turning_views(board):
    """For each way of one move to the tableau: the view before the card shows, its game, and its chance."""
    view, order = packing.view_of(board)
    game = new_game(board.rules.draw, True, order.tolist(), [0] * 64)
    for moves, chance in at_once(board):
        if len(moves) == 1 and moves[0].target != "foundation":
            yield after_move(view, game, CARD_AT_BIT.index(moves[0].card)), game, chance


def features_of(board):
    found = []
    for view, game, _ in turning_views(board):
        rows = [0] * MOST_FEATURES
        found.append(sorted(rows[: list_features(view, game, rows)]))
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
    network = minds.new_network(minds.shipped_weights(3))
    ways = [way for number in range(1, 15) for way in turning_views(klondike.deal(number))]
    assert len(ways) > 3
    for view, game, chance in ways:
        assert estimate(view, game, network) == chance


def test_weights_survive_storage_and_a_later_format_is_refused(tmp_path):
    weights, path = minds.shipped_weights(3), tmp_path / "weights.npz"
    minds.save_weights(path, weights)
    assert np.allclose(minds.load_weights(path), weights, atol=1e-6)
    np.savez(path, format=minds.WEIGHTS_FORMAT + 1)
    with pytest.raises(KlondikeError, match="format"):
        minds.load_weights(path)
