"""Best-first search for a solution shorter than the best known, and the replay of a line of steps.

``positions`` is room for two positions: the one being expanded, and its child.
"""

from klondike.compiled.bits import lowest_index, without_lowest
from klondike.compiled.decorators import inlined, kernel, subroutine
from klondike.search.shortest.kernels.bound import HOPELESS
from klondike.search.shortest.kernels.frontier import NO_NODE, Array, next_node, reach
from klondike.search.shortest.kernels.position import ALL_CARDS, NO_CARD, Record, holds, unpack
from klondike.search.shortest.kernels.steps import (
    HOMEWARD,
    legal_steps,
    promising_steps,
    safe_step,
    take_step,
)

MAX_CHILDREN = 4 + 7 + 24 + 4  # four cards home; the pinned, stock and foundation cards into the tableau


@subroutine
def _take_safe_steps(deal: Record, position: Record) -> int:
    moves = 0
    while True:
        step = safe_step(deal, position)
        if step == NO_CARD:
            return moves
        moves += take_step(deal, position, step)


@kernel
def expand(
    deal: Record,
    progress: Record,
    nodes: Array,
    index: Array,
    queues: Array,
    positions: Array,
    node_limit: int,
    budget: int,
    sweeping: bool,
) -> int:
    """Expand up to ``budget`` positions, while their children are sure to fit. Return how many."""
    position, child = positions[0], positions[1]
    expanded = 0
    while expanded < budget and progress.node_count + MAX_CHILDREN <= node_limit:
        number = next_node(progress, nodes, queues, sweeping)
        if number == NO_NODE:
            break
        node = nodes[number]
        if node.superseded:
            continue
        expanded += 1
        unpack(deal, node.first_key, node.second_key, position)
        homeward, building = promising_steps(deal, position)
        homeward &= progress.corridor[progress.stage]
        building &= progress.corridor[progress.stage]
        while homeward or building:
            if building:
                step, building = lowest_index(building), without_lowest(building)
            else:
                step, homeward = lowest_index(homeward) | HOMEWARD, without_lowest(homeward)
            positions[1] = position
            length = node.length + take_step(deal, child, step) + _take_safe_steps(deal, child)
            reach(deal, progress, nodes, index, queues, child, number, step, length)
    return expanded


@kernel
def seed(
    deal: Record, progress: Record, nodes: Array, index: Array, queues: Array, position: Record, steps: Array
) -> None:
    """Queue ``position`` and those along a line from ``replay``, so that the search can branch off it."""
    length = _take_safe_steps(deal, position)
    number = reach(deal, progress, nodes, index, queues, position, NO_NODE, NO_CARD, length)
    for step in steps:
        if number == NO_NODE:
            break
        if not (step & HOMEWARD and holds(position.home, step & ~HOMEWARD)):
            length = nodes[number].length + take_step(deal, position, step) + _take_safe_steps(deal, position)
            number = reach(deal, progress, nodes, index, queues, position, number, step, length)


@inlined
def _nearest_legal(deal: Record, position: Record, step: int) -> int:
    """The step itself; or its card going home, if it cannot or need not be built with; or NO_CARD."""
    card = step & ~HOMEWARD
    homeward, building, _ = legal_steps(deal, position)
    if not step & HOMEWARD:
        if holds(building, card):
            return step
        if holds(position.built, card):
            return NO_CARD
    return card | HOMEWARD if holds(homeward, card) else NO_CARD


@kernel
def replay(deal: Record, position: Record, steps: Array, left_out: int, taken: Array) -> tuple[int, int]:
    """Follow ``steps`` as nearly as possible, less the one at ``left_out``, taking safe steps at once.

    Write the steps into ``taken``. Return their number, and their length in moves: HOPELESS unless they win.
    """
    count = length = place = 0
    while True:
        step = safe_step(deal, position)
        while step == NO_CARD and place < len(steps):
            if place != left_out:
                step = _nearest_legal(deal, position, steps[place])
            place += 1
        if step == NO_CARD:
            return count, length if position.home == ALL_CARDS else HOPELESS
        length += take_step(deal, position, step)
        taken[count] = step
        count += 1
