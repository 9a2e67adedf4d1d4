"""Best-first search for a solution shorter than the best known, and following a given line of steps.

``frontier.py`` says what ``nodes``, ``table`` and ``queues`` hold.
"""

from klondike.bitboards.card_sets import ALL_CARDS, holds
from klondike.jit.decorators import inlined, kernel, subroutine
from klondike.jit.records import Records, Words
from klondike.shortest.kernels.bound import HOPELESS
from klondike.shortest.kernels.frontier import NO_NODE, FrontierState, Node, Queues, add_node, next_node
from klondike.shortest.kernels.move_generator import (
    HOMEWARD,
    NO_STEP,
    first_card,
    legal_steps,
    promising_steps,
    safe_step,
    take_step,
)
from klondike.shortest.kernels.position import FixedPart, PricedPosition, read_key

MAX_CHILDREN = 4 + 7 + 24 + 4  # four cards home; the pinned, stock and foundation cards into the tableau


@subroutine
def _take_safe_steps(deal: FixedPart, position: PricedPosition) -> int:
    """Send home every safe card of the tableau, and return the number of moves."""
    moves = 0
    while True:
        step = safe_step(deal, position)
        if step == NO_STEP:
            return moves
        moves += take_step(deal, position, step)


@kernel
def expand(
    deal: FixedPart,
    progress: FrontierState,
    nodes: Records[Node],
    table: Words,
    queues: Queues,
    positions: Records[PricedPosition],
    node_limit: int,
    budget: int,
    sweeping: bool,
) -> int:
    """Expand up to ``budget`` positions, while their children stay within ``node_limit``. Return how many.

    ``positions`` is room for two: the one being expanded, and its child.
    """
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
        read_key(deal, node.first_key, node.second_key, position)
        homeward, placing = promising_steps(deal, position)
        homeward &= progress.corridor[progress.stage]
        placing &= progress.corridor[progress.stage]
        while homeward or placing:
            step = first_card(placing or homeward)
            if placing:
                placing ^= 1 << step
            else:
                homeward ^= 1 << step
                step |= HOMEWARD
            positions[1] = position
            length = node.length + take_step(deal, child, step) + _take_safe_steps(deal, child)
            add_node(deal, progress, nodes, table, queues, child, number, step, length)
    return expanded


@kernel
def add_line(
    deal: FixedPart,
    progress: FrontierState,
    nodes: Records[Node],
    table: Words,
    queues: Queues,
    position: PricedPosition,
    steps: Words,
) -> None:
    """Queue ``position`` and those along a line, so that the search can branch off it.

    Assumes ``steps`` from ``follow_line``, and room for a node each.
    """
    length = _take_safe_steps(deal, position)
    number = add_node(deal, progress, nodes, table, queues, position, NO_NODE, NO_STEP, length)
    for step in steps:
        if number == NO_NODE:
            break
        if not (step & HOMEWARD and holds(position.home, step & ~HOMEWARD)):
            length = nodes[number].length + take_step(deal, position, step) + _take_safe_steps(deal, position)
            number = add_node(deal, progress, nodes, table, queues, position, number, step, length)


@inlined
def _nearest_legal(deal: FixedPart, position: PricedPosition, step: int) -> int:
    """The step itself; or its card going home, if it cannot or need not be placed; or NO_STEP."""
    card = step & ~HOMEWARD
    homeward, placing, _ = legal_steps(deal, position)
    if not step & HOMEWARD:
        if holds(placing, card):
            return step
        if holds(position.built, card):
            return NO_STEP
    return (card | HOMEWARD) if holds(homeward, card) else NO_STEP


@kernel
def follow_line(
    deal: FixedPart, position: PricedPosition, steps: Words, left_out: int, taken: Words
) -> tuple[int, int]:
    """Follow ``steps`` as nearly as possible, less the one at ``left_out``, taking safe steps at once.

    Write the steps into ``taken``, which needs room for each twice and for 52 more. Return their number,
    and their length in moves: HOPELESS unless they win.
    """
    count = length = index = 0
    while True:
        step = safe_step(deal, position)
        while step == NO_STEP and index < len(steps):
            if index != left_out:
                step = _nearest_legal(deal, position, steps[index])
            index += 1
        if step == NO_STEP:
            return count, length if position.home == ALL_CARDS else HOPELESS
        length += take_step(deal, position, step)
        taken[count] = step
        count += 1
