"""The expert's view of one position."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from klondike.board import Board
from klondike.moves import Move
from klondike.players.names import check_player

_ROUNDS = 16  # of lookahead, a few milliseconds each


class Advice(NamedTuple):
    """Moves up to the next card turned up, or to the win, and the estimated chance of winning after them."""

    moves: list[Move]
    chance: float


def advise(board: Board, *, stop: Callable[[], bool] | None = None) -> list[Advice]:
    """The ways to go on from ``board``, best first, found without reading a face-down card.

    A chance assumes that the unseen cards lie at random, that the stock's order is known, and expert play
    without undo from there on. The list is empty if the game is won, or if no way was found to turn up
    another card or to win. If ``stop()`` comes true, the chances so far are returned.
    """
    check_player("expert", board.rules)
    from klondike.players import minds
    from klondike.players.kernels import ranking
    from klondike.players.kernels.games import MOST_MOVES
    from klondike.players.kernels.view import new_game
    from klondike.players.packing import real_moves, view_of

    rules = board.rules
    view, order = view_of(board)
    game = new_game(rules.draw, rules.worry_back, order, minds.new_card_table())
    mind = minds.new_mind(minds.shipped_weights(rules.draw), minds.ADVISING, _ROUNDS)
    line = np.empty(MOST_MOVES, np.int64)
    if not any(board.face_down):
        length = ranking.moves_to_win(view, game, mind, line)
        return [Advice(real_moves(board, line[:length].tolist()), 1.0)] if length else []

    size = ways = ranking.plant_ways(view, game, mind)
    for _ in range(_ROUNDS if ways else 0):
        if stop and stop():
            break
        size = ranking.grow_ways(game, mind, ways, size)
    advice = []
    for way, chance in enumerate(mind.tree.chances[:ways].tolist()):
        length = ranking.moves_of_way(view, game, mind, way, line)
        advice.append(Advice(real_moves(board, line[:length].tolist()), chance))
    return sorted(advice, key=lambda way: -way.chance)
