"""From the nodes of one layer to their children: each a preparation, an advance, and then safe steps."""

from typing import Annotated

from klondike.bitboards.card_sets import next_for_home
from klondike.jit.bits import highest_index, lowest_bit, lowest_index, without_lowest
from klondike.jit.decorators import inlined, kernel, subroutine
from klondike.jit.records import Record, Records, Words
from klondike.shortest.kernels.bound import least_moves_if_recycling, least_moves_left, moves_to_advance
from klondike.shortest.kernels.building import possible_parents, safe_for_goal
from klondike.shortest.kernels.position import (
    ALTERNATE,
    CARD_COUNT,
    Arrangement,
    LayerNode,
    Puzzle,
    read_key,
    write_key,
)
from klondike.shortest.kernels.preparations import (
    begin_preparation,
    cards_in_reach,
    forced_advances,
    moves_owed,
    note_step,
    promising_steps,
    still_owed,
)
from klondike.shortest.kernels.ranking import KnownLine, rank_of
from klondike.shortest.kernels.steps import (
    EMPTY_COLUMN,
    HOME,
    TARGETS,
    free_cards,
    open_cards,
    send_built_home,
    take_step,
)
from klondike.shortest.kernels.stock_bound import StockCosts

STACK_SIZE = 512
_MAX_PREPARATION = 200  # steps
_PREPARATIONS_PER_CALL = 1 << 16  # so that the caller can watch the clock
PREPARED, CHILD, _FIRST_STACKED = 0, 1, 2  # places in ``stack``


class Expansion(Record):
    """What one thread is asked for, and what it finds."""

    limit: int  # only children with a lower estimate are wanted
    advances: int  # that the children have made
    is_ranked: bool
    max_preparations: int  # for one node
    max_children: int  # for one node
    child_count: int
    preparation_count: int
    least_dropped: int  # no solution through a child that was left out for want of room is shorter
    step_count: int
    steps: Annotated[Words, _MAX_PREPARATION + CARD_COUNT + 2]  # that led to the last child


@subroutine
def _add_child(
    puzzle: Puzzle, costs: StockCosts, known: KnownLine, task: Expansion, child: Arrangement, node: LayerNode
) -> None:
    """Send the safe built cards home (5). Fill in ``node``, unless it cannot come under the limit."""
    while True:
        safe = next_for_home(child.home) & child.built & safe_for_goal(puzzle, child.home)
        if not safe or not lowest_bit(safe) & free_cards(child):
            break
        send_built_home(child, lowest_index(safe))
        task.steps[child.step_count] = lowest_index(safe) * TARGETS + HOME
        child.step_count += 1
    bound = least_moves_left(puzzle, costs, child, task.limit - child.length)
    if child.length + bound >= task.limit:
        return
    write_key(puzzle, child, node)
    node.length, node.estimate = child.length, child.length + bound
    node.rank = rank_of(puzzle, known, child, bound, task.advances) if task.is_ranked else 0
    task.step_count = child.step_count
    task.child_count += 1


@inlined
def _targets_of(puzzle: Puzzle, position: Arrangement, moved: int, steps: tuple[int, int, int]) -> int:
    homeward, to_parent, to_column = steps
    targets = possible_parents(puzzle, moved & to_parent) & open_cards(position)
    if puzzle.build == ALTERNATE:
        targets = lowest_bit(targets)  # either twin stands for both (3)
    return targets | (1 << HOME if moved & homeward else 0) | (1 << EMPTY_COLUMN if moved & to_column else 0)


@inlined
def _expand_node(
    puzzle: Puzzle,
    costs: StockCosts,
    known: KnownLine,
    task: Expansion,
    stack: Records[Arrangement],
    children: Records[LayerNode],
) -> bool:
    """Add the children of the position on the stack. Say whether there was room for them all."""
    position, child = stack[PREPARED], stack[CHILD]
    safe = safe_for_goal(puzzle, position.home) & (position.home | next_for_home(position.home))
    forced = lowest_bit(forced_advances(puzzle, position, safe))
    recycling_pays = position.length + least_moves_if_recycling(puzzle, position) < task.limit
    reach = 0 if forced else cards_in_reach(puzzle, position, safe, recycling_pays)
    allowance = task.limit - moves_to_advance(puzzle, costs, position)
    last_child, top = task.child_count + task.max_children, _FIRST_STACKED

    for _ in range(task.max_preparations):
        task.preparation_count += 1
        if position.home == puzzle.goal:
            _add_child(puzzle, costs, known, task, position, children[task.child_count])
            if task.child_count == last_child:
                return False
        steps = (forced, 0, 0) if forced else promising_steps(puzzle, position, reach, safe)
        cards = steps[0] | steps[1] | steps[2]
        while cards:
            card = highest_index(cards)  # so that the lowest is the first off the stack
            cards ^= 1 << card
            targets = _targets_of(puzzle, position, 1 << card, steps)
            while targets:
                target = lowest_index(targets)
                targets = without_lowest(targets)
                if (position.built | position.home) & (1 << card):
                    if top == STACK_SIZE or position.step_count == _MAX_PREPARATION:
                        return False
                    stack[top] = position
                    prepared = stack[top]
                    note_step(puzzle, prepared, card, target)
                    take_step(puzzle, prepared, card, target)
                    top += prepared.length + moves_owed(puzzle, prepared) < allowance
                    continue
                sent, worried = still_owed(puzzle, position, card, target)
                if not sent | worried:
                    stack[CHILD] = position
                    take_step(puzzle, child, card, target)
                    task.steps[child.step_count] = card * TARGETS + target
                    child.step_count += 1
                    _add_child(puzzle, costs, known, task, child, children[task.child_count])
                    if task.child_count == last_child:
                        return False
        if top == _FIRST_STACKED:
            return True
        top -= 1
        stack[PREPARED] = stack[top]
        task.steps[position.step_count - 1] = position.step
    return False


@kernel
def expand(
    puzzle: Puzzle,
    costs: StockCosts,
    known: KnownLine,
    task: Expansion,
    stack: Records[Arrangement],
    children: Records[LayerNode],
    layer: Records[LayerNode],
    start: int,
    stop: int,
) -> int:
    """Fill ``children`` from the nodes between ``start`` and ``stop``, and return where that ended.

    An empty ``layer`` has one child: the position that the caller has put at ``stack[CHILD]``.
    """
    task.child_count = task.preparation_count = 0
    if not len(layer):
        _add_child(puzzle, costs, known, task, stack[CHILD], children[0])
    for number in range(start, stop):
        first = task.child_count
        if first + task.max_children > len(children) or task.preparation_count > _PREPARATIONS_PER_CALL:
            return number
        read_key(puzzle, layer[number], stack[PREPARED])
        begin_preparation(stack[PREPARED])
        if not _expand_node(puzzle, costs, known, task, stack, children):
            task.least_dropped = min(task.least_dropped, layer[number].estimate)
        for index in range(first, task.child_count):
            children[index].parent, children[index].sibling = number, index - first
    return stop
