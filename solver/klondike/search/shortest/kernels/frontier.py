"""The positions found so far: an exact index of them, and queues of those not yet expanded.

There is a queue for each *stage*, the number of cards in the piles and the stock, and each *estimate*,
the moves made plus the lower bound on those left.
"""

import numpy as np

from klondike.compiled.bits import bits_below, count_bits, highest_index, scatter
from klondike.compiled.decorators import inlined, kernel, subroutine
from klondike.search.shortest.kernels.bound import least_moves_left
from klondike.search.shortest.kernels.position import ALL_CARDS, Record, pack

Array = np.ndarray

STAGES = 53
NO_NODE = 0  # nodes are numbered from 1
_NODE_BITS = 31  # an index entry is a node, under some bits of its hash that spare most comparisons
MAX_NODES = bits_below(_NODE_BITS)

NODE = np.dtype(
    [
        ("first_key", "i8"),
        ("second_key", "i8"),
        ("parent", "i4"),
        ("next_in_queue", "i4"),
        ("length", "i4"),  # of the line from the start
        ("step", "i2"),  # from the parent
        ("superseded", "i2"),  # a later node reaches the position in fewer moves
    ]
)

PROGRESS = np.dtype(
    [
        ("node_count", "i8"),
        ("best_length", "i8"),  # only shorter solutions are looked for
        ("best_node", "i8"),
        ("stage", "i8"),  # of the last node expanded
        ("least_estimate", "i8", (STAGES,)),  # of each stage's queued nodes
        ("corridor", "i8", (STAGES,)),  # the cards that may move at each stage
    ]
)


@inlined
def _look_up(nodes: Array, index: Array, first: int, second: int) -> tuple[int, int]:
    """The slot that holds this key or should, and the hash bits of its entry."""
    hashed = scatter(first ^ scatter(second) >> 7)
    slot = hashed >> 63 - highest_index(len(index))
    tag = (hashed >> 12 & MAX_NODES) << _NODE_BITS
    while index[slot]:
        if index[slot] & ~MAX_NODES == tag:
            node = nodes[index[slot] & MAX_NODES]
            if node.first_key == first and node.second_key == second:
                break
        slot = slot + 1 & len(index) - 1
    return slot, tag


@kernel
def index_nodes(nodes: Array, index: Array, start: int, stop: int) -> None:
    for number in range(start, stop):
        slot, tag = _look_up(nodes, index, nodes[number].first_key, nodes[number].second_key)
        index[slot] = tag | number


@subroutine
def reach(
    deal: Record,
    progress: Record,
    nodes: Array,
    index: Array,
    queues: Array,
    position: Record,
    parent: int,
    step: int,
    length: int,
) -> int:
    """Queue a position, unless it is no news. Return its node, or NO_NODE if it cannot beat the best."""
    estimate = length + least_moves_left(deal, position)
    if estimate >= progress.best_length:
        return NO_NODE
    first, second = pack(position)
    slot, tag = _look_up(nodes, index, first, second)
    known = index[slot] & MAX_NODES
    if known:
        if nodes[known].length <= length:
            return known
        nodes[known].superseded = 1

    number = progress.node_count
    progress.node_count += 1
    index[slot] = tag | number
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
def next_node(progress: Record, nodes: Array, queues: Array, sweeping: bool) -> int:
    """Dequeue the node with the least estimate: of all, or when ``sweeping`` of the next stage down."""
    least = progress.least_estimate
    stage = progress.stage
    if sweeping:
        for _ in range(STAGES):
            stage = stage - 1 if stage else STAGES - 1
            if least[stage] < progress.best_length:
                break
    else:
        lowest = least[0] << 6
        for other in range(1, STAGES):
            lowest = min(lowest, least[other] << 6 | other)
        stage = lowest & 63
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
