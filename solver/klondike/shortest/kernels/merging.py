"""Keeps one node for each position of a layer: the one with the shortest line."""

from klondike.jit.bits import bits_below, widen
from klondike.jit.decorators import kernel
from klondike.jit.records import Records, Words
from klondike.shortest.kernels.position import LayerNode

_HASH_BITS = 31
_PLACE_BITS = 32


@kernel
def merge(
    shard: int,
    shard_count: int,
    table: Words,
    nodes: Records[LayerNode],
    node_count: int,
    children: Records[LayerNode],
    child_count: int,
) -> int:
    """Add those of the ``children`` that belong to this shard of the layer. Return the new ``node_count``.

    ``table`` has a power of two of cells. A cell is 0, or a node's hash over its place, counted from 1.
    Assumes room for every child, with a cell to spare.
    """
    last_cell = len(table) - 1
    for index in range(child_count):
        child = children[index]
        hashed = widen(child.hashed)
        if (hashed * shard_count) >> _HASH_BITS != shard:
            continue
        cell = hashed & last_cell
        while table[cell]:
            entry = table[cell]
            if entry >> _PLACE_BITS == hashed:
                place = (entry & bits_below(_PLACE_BITS)) - 1
                node = nodes[place]
                differences = (node.places ^ child.places) | (node.ties ^ child.ties)
                if not differences | (node.more_ties ^ child.more_ties) | (node.footed ^ child.footed):
                    if child.length < node.length:
                        nodes[place] = child
                    break
            cell = (cell + 1) & last_cell
        else:
            nodes[node_count] = child
            node_count += 1
            table[cell] = hashed << _PLACE_BITS | node_count
    return node_count
