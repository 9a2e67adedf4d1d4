"""The expert's decision: expectimax over the cards that may be turned up, grown where it matters most.

A node is a view in which a card is about to be turned up. Growing it tries every unseen card there, and
keeps the best few ways on from each as its children, valued by the network. The next node to grow is the
most urgent: likely to be reached, uncertain, cheap, and on a line whose choices are close.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.compiled.bits import count_bits, lowest_index, without_lowest
from klondike.compiled.decorators import inlined, subroutine
from klondike.players.kernels.network import Network, estimate, exponential
from klondike.players.kernels.view import (
    VIEW_WORDS,
    Game,
    View,
    Words,
    after_turning,
    load_view,
    store_view,
    turning_column,
    unseen,
)
from klondike.players.kernels.ways import MOST_STEPS, Walk, find_ways, find_win, view_after_way

KEPT = 3  # ways kept after each turned card
MOST_CHILDREN = 21 * KEPT
_PARENT, _FIRST_CHILD, _NEXT = range(VIEW_WORDS, VIEW_WORDS + 3)
NODE_WORDS = VIEW_WORDS + 3
_ABSENT = -1.0  # the chance of a child that is only padding
_LEAF = -1


class Effort(NamedTuple):
    breadth: int  # positions walked for the ways of the decision itself
    inner_breadth: int  # and after each card that the lookahead tries
    inner_steps: int  # the most that are walked there, when no way has been found
    growths: int  # the most nodes to grow
    least_urgency: float  # below which no node is grown
    doubt: float  # the network's error between rival ways, in standard deviations of a game's outcome


class Tree(NamedTuple):
    """The ways of the decision come first, in the order of ``Walk.ways``."""

    nodes: Words
    chances: NDArray[np.float64]
    urgencies: NDArray[np.float64]


class Mind(NamedTuple):
    """All that the expert thinks with. None of it outlives a decision."""

    network: Network
    walk: Walk
    inner_walk: Walk
    tree: Tree
    effort: Effort


@subroutine
def choose_way(view: View, game: Game, mind: Mind) -> int:
    """The best of ``mind.walk.ways``, or -1 if no card can be turned up."""
    ways = find_ways(view, game, mind.walk, mind.effort.breadth, MOST_STEPS)
    if ways <= 1:
        return ways - 1
    plant(game, mind, ways)
    grow(game, mind, ways, ways, mind.effort.growths, True)
    return best_of(mind.tree, 0, ways)


@subroutine
def plant(game: Game, mind: Mind, ways: int) -> None:
    for way in range(ways):
        view = view_after_way(game, mind.walk, way)
        _set_leaf(mind.tree, way, -1, view, estimate(view, game, mind.network))


@subroutine
def grow(game: Game, mind: Mind, ways: int, size: int, growths: int, only_to_choose: bool) -> int:
    """Grow a tree of ``size`` nodes, and return its new size.

    If it is ``only_to_choose``, the best way is no more urgent than its closest rival.
    """
    tree, doubt = mind.tree, mind.effort.doubt
    for _ in range(growths):
        node, urgency = _most_urgent(tree, 0, ways, doubt, only_to_choose)
        if urgency <= mind.effort.least_urgency or size + MOST_CHILDREN > len(tree.chances):
            break
        while tree.nodes[node, _FIRST_CHILD] != _LEAF:
            node = tree.nodes[node, _NEXT]
        if count_bits(unseen(load_view(tree.nodes, node))) == 1:
            _settle_last_card(game, mind, node)
            node = tree.nodes[node, _PARENT]
        else:
            size = _add_children(game, mind, node, size)
        while node >= 0:
            _back_up(tree, node, doubt)
            node = tree.nodes[node, _PARENT]
    return size


@inlined
def best_of(tree: Tree, first: int, count: int) -> int:
    best = first
    for node in range(first + 1, first + count):
        if tree.chances[node] > tree.chances[best]:
            best = node
    return best


@inlined
def _spread(chance: float) -> float:
    """The standard deviation of a game's outcome, kept above zero."""
    return math.sqrt(max(chance * (1 - chance), 0.0) + 1e-4)


@inlined
def _set_leaf(tree: Tree, node: int, parent: int, view: View, chance: float) -> None:
    store_view(tree.nodes, node, view)
    tree.nodes[node, _PARENT], tree.nodes[node, _FIRST_CHILD] = parent, _LEAF
    tree.chances[node] = chance
    tree.urgencies[node] = 0.0 if chance == _ABSENT else _spread(chance) / count_bits(unseen(view))


@subroutine
def _most_urgent(tree: Tree, first: int, count: int, doubt: float, only_to_choose: bool) -> tuple[int, float]:
    """Among rival nodes, the one to grow next and its urgency, which falls as it trails the best."""
    best = best_of(tree, first, count)
    scale = doubt * _spread(tree.chances[best])
    chosen, highest, closest = best, 0.0, 0.0
    for node in range(first, first + count):
        if node != best and tree.chances[node] != _ABSENT:
            closeness = exponential((tree.chances[node] - tree.chances[best]) / scale)
            closest = max(closest, closeness)
            if closeness * tree.urgencies[node] > highest:
                chosen, highest = node, closeness * tree.urgencies[node]
    urgency = tree.urgencies[best] * (closest if only_to_choose else 1.0)
    return (best, urgency) if urgency >= highest else (chosen, highest)


@inlined
def _settle_last_card(game: Game, mind: Mind, node: int) -> None:
    view = load_view(mind.tree.nodes, node)
    view = after_turning(view, turning_column(view), lowest_index(unseen(view)))
    won = find_win(view, game, mind.inner_walk, mind.effort.inner_steps) >= 0
    mind.tree.chances[node], mind.tree.urgencies[node] = 1.0 if won else 0.0, 0.0


@subroutine
def _add_children(game: Game, mind: Mind, node: int, size: int) -> int:
    tree, walk, effort = mind.tree, mind.inner_walk, mind.effort
    view = load_view(tree.nodes, node)
    column, cards = turning_column(view), unseen(view)
    tree.nodes[node, _FIRST_CHILD] = size
    while cards:
        for child in range(size, size + KEPT):
            _set_leaf(tree, child, node, view, _ABSENT)
        turned = after_turning(view, column, lowest_index(cards))
        for way in range(find_ways(turned, game, walk, effort.inner_breadth, effort.inner_steps)):
            onward = view_after_way(game, walk, way)
            chance = estimate(onward, game, mind.network)
            worst = size
            for child in range(size + 1, size + KEPT):
                if tree.chances[child] < tree.chances[worst]:
                    worst = child
            if chance > tree.chances[worst]:
                _set_leaf(tree, worst, node, onward, chance)
        size += KEPT
        cards = without_lowest(cards)
    return size


@subroutine
def _back_up(tree: Tree, node: int, doubt: float) -> None:
    cards = count_bits(unseen(load_view(tree.nodes, node)))
    total = highest = 0.0
    for card in range(cards):
        first = tree.nodes[node, _FIRST_CHILD] + KEPT * card
        total += max(tree.chances[best_of(tree, first, KEPT)], 0.0)
        child, urgency = _most_urgent(tree, first, KEPT, doubt, False)
        if urgency > highest:
            tree.nodes[node, _NEXT], highest = child, urgency
    tree.chances[node], tree.urgencies[node] = total / cards, highest / cards
