"""The expert's decision: expectimax over the cards that may be turned up, expanded where it matters most.

A node is a position in which a card is about to be turned up. Expanding it tries every unseen card there, and
keeps the best few ways on from each as its children, valued by the network. The next node to expand is the
most *urgent*: likely to be reached, uncertain, cheap, and on a line whose choices are close.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.jit.bits import count_bits, lowest_index, without_lowest
from klondike.jit.decorators import inlined, kernel, subroutine
from klondike.jit.records import Record, Records, Words
from klondike.players.expert.features import list_features, prospects_in
from klondike.players.expert.network import Layers, estimate, exponential, spread_of
from klondike.players.expert.row_sums import Floats
from klondike.players.expert.ways import (
    INNER,
    MAX_STEPS,
    MAX_WAYS,
    OUTER,
    Walk,
    after_way,
    find_finish,
    find_ways,
)
from klondike.players.kernels.position import (
    POSITION_WORDS,
    SeenPosition,
    Setting,
    after_turning,
    load_position,
    store_position,
    turning_column,
    unseen_cards,
)

MAX_EXPANSIONS = 512  # of one tree
_KEPT = 3  # ways kept after each turned card
_MAX_NODES = MAX_WAYS + MAX_EXPANSIONS * 21 * _KEPT
_ABSENT = -1.0  # the chance of a child that is only padding
NO_NODE = -1


class Effort(NamedTuple):
    breadth: int  # steps walked for the ways of the decision itself
    near_breadth: int  # after each card that may come next
    inner_breadth: int  # and after each later card
    inner_steps: int  # the most that are walked there, when no way has been found
    expansions: int  # the most in one call of ``think``
    min_urgency: float  # at or below which no node is expanded
    doubt: float  # the network's error between rival ways, in standard deviations of a game's outcome
    only_to_choose: bool  # whether the chances matter only for picking the best way


class Tree(Record):
    """The lookahead from one position. The first nodes are the decision's ways, in the walk's order."""

    way_count: int
    size: int  # 0 until the ways are listed
    # By node:
    positions: Annotated[Words, _MAX_NODES, POSITION_WORDS]
    parent: Annotated[Words, _MAX_NODES]
    first_child: Annotated[Words, _MAX_NODES]  # followed by the others, ``_KEPT`` for each unseen card
    urgent_child: Annotated[Words, _MAX_NODES]
    chances: Annotated[NDArray[np.float64], _MAX_NODES]
    urgencies: Annotated[NDArray[np.float64], _MAX_NODES]


@kernel
def think(
    root: Words,
    setting: Setting,
    walks: Records[Walk],
    layers: Layers,
    weights: Floats,
    tree: Tree,
    effort: Effort,
) -> int:
    """List the ways from ``root`` if the tree is empty, then expand it. Returns the best way, or -1.

    With no card unseen there is no way. Assumes that a tree is expanded at most ``MAX_EXPANSIONS`` times.
    """
    start, walk = load_position(root), walks[OUTER]
    if not tree.size:
        ways = find_ways(start, setting, walk, effort.breadth, MAX_STEPS) if unseen_cards(start) else 0
        tree.size = tree.way_count = ways
        if effort.only_to_choose and tree.way_count == 1:
            return 0
        for way in range(tree.way_count):
            position = after_way(setting, walk, way)
            chance = estimate(weights, layers, list_features(position, setting, layers.features))
            _set_leaf(tree, way, NO_NODE, position, chance, layers)
    if not tree.way_count:
        return -1

    # The expansion stands here and not in a function, since numba compiles callees anew for each caller.
    walk = walks[INNER]
    for _ in range(effort.expansions):
        # 1. Descend to the most urgent leaf.
        node, urgency = _most_urgent(tree, 0, tree.way_count, effort.doubt, effort.only_to_choose)
        if urgency <= effort.min_urgency:
            break
        while tree.first_child[node] != NO_NODE:
            node = tree.urgent_child[node]
        leaf = load_position(tree.positions[node])
        column, cards = turning_column(leaf), unseen_cards(leaf)

        # 2. Try each card there. The last card leaves no chance, so a search settles the game.
        if count_bits(cards) == 1:
            turned = after_turning(leaf, column, lowest_index(cards))
            won = find_finish(turned, setting, walk, effort.inner_steps, True) >= 0
            tree.chances[node], tree.urgencies[node] = 1.0 if won else 0.0, 0.0
            node = tree.parent[node]
        else:
            tree.first_child[node] = tree.size
            breadth = effort.near_breadth if node < tree.way_count else effort.inner_breadth
            while cards:
                for child in range(tree.size, tree.size + _KEPT):
                    tree.chances[child], tree.urgencies[child] = _ABSENT, 0.0
                turned = after_turning(leaf, column, lowest_index(cards))
                for way in range(find_ways(turned, setting, walk, breadth, effort.inner_steps)):
                    position = after_way(setting, walk, way)
                    chance = estimate(weights, layers, list_features(position, setting, layers.features))
                    worst = _worst_of(tree, tree.size, _KEPT)
                    if chance > tree.chances[worst]:
                        _set_leaf(tree, worst, node, position, chance, layers)
                tree.size += _KEPT
                cards = without_lowest(cards)

        # 3. Pass the new chances up.
        while node != NO_NODE:
            _back_up(tree, node, effort.doubt)
            node = tree.parent[node]
    return _best_of(tree, 0, tree.way_count)


@inlined
def _best_of(tree: Tree, first: int, count: int) -> int:
    best = first
    for node in range(first + 1, first + count):
        if tree.chances[node] > tree.chances[best]:
            best = node
    return best


@inlined
def _worst_of(tree: Tree, first: int, count: int) -> int:
    worst = first
    for node in range(first + 1, first + count):
        if tree.chances[node] < tree.chances[worst]:
            worst = node
    return worst


@inlined
def _set_leaf(
    tree: Tree, node: int, parent: int, position: SeenPosition, chance: float, layers: Layers
) -> None:
    """``layers`` holds its features. The fewer the prospects, the more the network errs, and the shorter the
    walks that put it right.
    """
    store_position(tree.positions[node], position)
    tree.parent[node], tree.first_child[node], tree.chances[node] = parent, NO_NODE, chance
    cost = math.sqrt(count_bits(unseen_cards(position)))
    tree.urgencies[node] = spread_of(chance) / (cost * (1 + prospects_in(layers.features)))


@subroutine
def _most_urgent(tree: Tree, first: int, count: int, doubt: float, only_to_choose: bool) -> tuple[int, float]:
    """Among ``count`` rival nodes, the one to expand next and its urgency, which falls as it trails the best.

    If it is ``only_to_choose``, the best is no more urgent than its closest rival is close.
    """
    best = _best_of(tree, first, count)
    scale = doubt * spread_of(tree.chances[best])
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
def _back_up(tree: Tree, node: int, doubt: float) -> None:
    """Give an expanded node the mean, over the unseen cards, of the best chance after each."""
    cards = count_bits(unseen_cards(load_position(tree.positions[node])))
    total = highest = 0.0
    for card in range(cards):
        first = tree.first_child[node] + _KEPT * card
        total += max(tree.chances[_best_of(tree, first, _KEPT)], 0.0)
        child, urgency = _most_urgent(tree, first, _KEPT, doubt, False)
        if urgency > highest:
            tree.urgent_child[node], highest = child, urgency
    tree.chances[node], tree.urgencies[node] = total / cards, highest / cards
