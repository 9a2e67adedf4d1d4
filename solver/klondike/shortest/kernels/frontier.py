"""The positions found so far, and the queues of those not yet expanded.

There is a queue for each *stage*, the number of cards in the piles and the stock, and each *estimate*,
the moves made plus the lower bound on those left. The arrays, here and in ``best_first.py``:

``nodes``
    A row for each position, in the order found, from 1.
``table``
    The transposition table: open addressing, with a power of two of cells and always an empty one. A cell
    is 0, or a node's number under some bits of its hash that spare most comparisons of keys.
``queues``
    By stage and estimate: the first node of a list that is linked through ``next_in_queue``.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from klondike.bitboards.card_sets import ALL_CARDS
from klondike.jit.bits import bits_below, count_bits, highest_index, scatter
from klondike.jit.decorators import inlined, kernel, subroutine
from klondike.jit.records import Int16, Int32, Record, Records, Words
from klondike.shortest.kernels.bound import least_moves_left
from klondike.shortest.kernels.position import CARD_COUNT, FixedPart, PricedPosition, key_of

Queues = NDArray[np.int32]

STAGES = CARD_COUNT + 1
NO_NODE = 0
_STAGE_BITS = 6
_NODE_BITS = 31
MAX_NODES = bits_below(_NODE_BITS)


class Node(Record):
    first_key: int
    second_key: int
    parent: Int32
    next_in_queue: Int32
    length: Int32  # of the line from the start
    step: Int16  # from the parent
    superseded: Int16  # whether a later node reaches the position in fewer moves


class FrontierState(Record):
    node_count: int
    best_length: int  # only shorter solutions are looked for
    best_node: int
    stage: int  # of the last node expanded
    least_estimate: Annotated[Words, STAGES]  # of each stage's queued nodes
    corridor: Annotated[Words, STAGES]  # the cards that may move at each stage


@inlined
def _look_up(nodes: Records[Node], table: Words, first: int, second: int) -> tuple[int, int]:
    """The cell that holds this key or should, and the hash bits of its entry."""
    hashed = scatter(first ^ (scatter(second) >> 7))
    cell = hashed >> (63 - highest_index(len(table)))
    tag = ((hashed >> 12) & MAX_NODES) << _NODE_BITS
    while table[cell]:
        if (table[cell] & ~MAX_NODES) == tag:
            node = nodes[table[cell] & MAX_NODES]
            if node.first_key == first and node.second_key == second:
                break
        cell = (cell + 1) & (len(table) - 1)
    return cell, tag


@kernel
def rehash(nodes: Records[Node], table: Words, start: int, stop: int) -> None:
    """Enter the nodes from ``start`` to ``stop`` in a new table. Of two with one key, the later stays."""
    for number in range(start, stop):
        cell, tag = _look_up(nodes, table, nodes[number].first_key, nodes[number].second_key)
        table[cell] = tag | number


@subroutine
def add_node(
    deal: FixedPart,
    progress: FrontierState,
    nodes: Records[Node],
    table: Words,
    queues: Queues,
    position: PricedPosition,
    parent: int,
    step: int,
    length: int,
) -> int:
    """Queue a position that was reached in ``length`` moves, unless a line as short is known to it.

    Return its node, or NO_NODE if it cannot beat the best solution. Assumes room for one more node.
    """
    estimate = length + least_moves_left(deal, position)
    if estimate >= progress.best_length:  # the estimate never exceeds the true length
        return NO_NODE
    first, second = key_of(position)
    cell, tag = _look_up(nodes, table, first, second)
    known = table[cell] & MAX_NODES
    if known:
        if nodes[known].length <= length:
            return known
        nodes[known].superseded = 1

    number = progress.node_count
    progress.node_count += 1
    table[cell] = tag | number
    node = nodes[number]
    node.first_key, node.second_key, node.superseded = first, second, 0
    node.parent, node.step, node.length = parent, step, length
    if position.home == ALL_CARDS:
        progress.best_length, progress.best_node = length, number
    else:
        stage = count_bits(position.piled) + count_bits(position.stock)
        node.next_in_queue = queues[stage, estimate]
        queues[stage, estimate] = number
        progress.least_estimate[stage] = min(progress.least_estimate[stage], estimate)
    return number


@inlined
def next_node(progress: FrontierState, nodes: Records[Node], queues: Queues, sweeping: bool) -> int:
    """Dequeue the node with the least estimate: of all, or when ``sweeping`` of the next stage down."""
    least = progress.least_estimate
    stage = progress.stage
    if sweeping:
        for _ in range(STAGES):
            stage = stage - 1 if stage else STAGES - 1
            if least[stage] < progress.best_length:
                break
    else:
        lowest = least[0] << _STAGE_BITS
        for other in range(1, STAGES):
            lowest = min(lowest, (least[other] << _STAGE_BITS) | other)
        stage = lowest & bits_below(_STAGE_BITS)
    estimate = least[stage]
    if estimate >= progress.best_length:
        return NO_NODE
    number = queues[stage, estimate]
    queues[stage, estimate] = nodes[number].next_in_queue
    while estimate < progress.best_length and queues[stage, estimate] == NO_NODE:
        estimate += 1
    least[stage] = estimate
    progress.stage = stage
    return number
