"""The dealer: plays whole games, holding the face-down cards and showing each player only a view."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.compiled.bits import scatter
from klondike.compiled.card_sets import (
    ALL_CARDS,
)
from klondike.compiled.decorators import inlined, kernel
from klondike.players.kernels.habits import random_move, tips_move
from klondike.players.kernels.lookahead import Mind, choose_way
from klondike.players.kernels.view import (
    NO_MOVE,
    Game,
    View,
    Words,
    after_move,
    after_turning,
    load_view,
    new_game,
    pile_depth,
    turning_column,
    unseen,
)
from klondike.players.kernels.ways import MOST_STEPS, STEPS_TAKEN, find_win, write_line, write_way

RANDOM = -1  # in place of a set of tips
# A line has at most a move for each step of its walk, and a safe move for each of those and for each card.
MOST_MOVES = 22 * 2 * MOST_STEPS


class Deals(NamedTuple):
    """A row a game."""

    views: Words
    orders: Words
    face_down: Words  # by column, deepest first


class Table(NamedTuple):
    """The rules, and room for one game at a time."""

    draw: int
    worry_back: bool
    earlier: Words
    moves: Words  # those of the last game


@kernel
def play_by_habit(deals: Deals, table: Table, tips: int, won: NDArray[np.int8], positions: Words) -> int:
    """Play every deal. Returns the number of moves in the last game."""
    count = 0
    for deal in range(len(deals.views)):
        view = load_view(deals.views, deal)
        game = new_game(table.draw, table.worry_back, deals.orders[deal], table.earlier)
        seed = _seed(view, game)
        count = 0
        while True:
            lots = scatter(seed + count)
            move = random_move(view, game, lots) if tips == RANDOM else tips_move(view, game, tips, lots)
            if move == NO_MOVE:
                break
            table.moves[count] = move
            count += 1
            view = turn_up(after_move(view, game, move), deals.face_down[deal])
        won[deal], positions[deal] = view.home == ALL_CARDS, count
    return count


@kernel
def play_as_expert(deals: Deals, table: Table, mind: Mind, won: NDArray[np.int8], positions: Words) -> int:
    """Play every deal. Returns the number of moves in the last game."""
    count, walk = 0, mind.walk
    for deal in range(len(deals.views)):
        view = load_view(deals.views, deal)
        game = new_game(table.draw, table.worry_back, deals.orders[deal], table.earlier)
        walk.counters[STEPS_TAKEN] = mind.inner_walk.counters[STEPS_TAKEN] = count = 0
        while view.home != ALL_CARDS:
            first, count = count, _write_decision(view, game, mind, table.moves, count)
            if count == first:
                break
            for move in table.moves[first:count]:
                view = after_move(view, game, move)
            view = turn_up(view, deals.face_down[deal])
        won[deal] = view.home == ALL_CARDS
        positions[deal] = walk.counters[STEPS_TAKEN] + mind.inner_walk.counters[STEPS_TAKEN]
    return count


@inlined
def turn_up(view: View, face_down: Words) -> View:
    column = turning_column(view)
    if column < 0:
        return view
    return after_turning(view, column, face_down[column, pile_depth(view, column) - 1])


@inlined
def _seed(view: View, game: Game) -> int:
    """Made from what is seen, so that not even the lots depend on a face-down card."""
    seed = scatter(view.piles) ^ view.face_up
    for card in game.order:
        seed = scatter(seed ^ seed >> 31 ^ card)
    return seed >> 1


@inlined
def _write_decision(view: View, game: Game, mind: Mind, moves: Words, count: int) -> int:
    """Append the expert's moves to the next turned card or to the win, if it sees any."""
    if unseen(view):
        way = choose_way(view, game, mind)
        return write_way(view, game, mind.walk, way, moves, count) if way >= 0 else count
    step = find_win(view, game, mind.walk, MOST_STEPS)
    return write_line(view, game, mind.walk, step, moves, count) if step >= 0 else count
