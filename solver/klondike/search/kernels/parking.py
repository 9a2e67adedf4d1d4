"""The positions that dives left untried, in buckets by how many cards are still pinned or face down.

A bucket is a set of linked lists, its chains. Picking a chain at random stands in for picking a member.
"""

from klondike.compiled.bits import bits_below, count_bits, lowest_index, scatter
from klondike.compiled.decorators import inlined
from klondike.search.kernels.position import face_down, load
from klondike.search.kernels.records import (
    BUCKETS,
    CHAINS,
    Node,
    Progress,
    Workspace,
)
from klondike.search.kernels.table import NO_ENTRY


@inlined
def clear(progress: Progress) -> None:
    progress.used_buckets = progress.last_bucket = 0
    progress.dives = 1
    for bucket in range(BUCKETS):
        progress.used_chains[bucket] = 0


@inlined
def park(work: Workspace, waiting: Node) -> None:
    progress = work.progress[0]
    bucket = count_bits(face_down(load(waiting)) | waiting.pinned)
    chain = _random_chain(waiting.key)
    in_use = (progress.used_chains[bucket] >> chain) & 1
    work.entries[waiting.entry].link = progress.chain_heads[bucket, chain] if in_use else NO_ENTRY
    progress.chain_heads[bucket, chain] = waiting.entry
    progress.used_chains[bucket] |= 1 << chain
    progress.used_buckets |= 1 << bucket


@inlined
def take(work: Workspace) -> int:
    """Remove an entry from the next bucket in rotation. There must be one."""
    progress = work.progress[0]
    bucket = _first_from(progress.used_buckets, progress.last_bucket + 1)
    progress.last_bucket = bucket
    progress.dives += 1
    chain = _first_from(progress.used_chains[bucket], _random_chain(progress.dives))
    number = progress.chain_heads[bucket, chain]
    progress.chain_heads[bucket, chain] = work.entries[number].link
    if work.entries[number].link == NO_ENTRY:
        progress.used_chains[bucket] ^= 1 << chain
        if not progress.used_chains[bucket]:
            progress.used_buckets ^= 1 << bucket
    return number


@inlined
def _random_chain(seed: int) -> int:
    return ((scatter(seed) >> 55) * CHAINS) >> 8


@inlined
def _first_from(members: int, start: int) -> int:
    """The first set bit at or after ``start``, going round."""
    later = members & ~bits_below(start)
    return lowest_index(later if later else members)
