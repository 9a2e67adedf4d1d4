"""The positions that dives left untried, in buckets by how many cards are still pinned or face down.

A bucket is a set of linked lists, its lanes. Picking a lane at random stands in for picking a member.
"""

from klondike.compiled.bits import bits_below, count_bits, lowest_index, scatter
from klondike.compiled.decorators import inlined
from klondike.search.kernels.position import face_down, load
from klondike.search.kernels.records import BUCKETS, LANES, Record, Workspace
from klondike.search.kernels.table import NO_ENTRY


@inlined
def clear(progress: Record) -> None:
    progress.used_buckets = progress.last_bucket = 0
    progress.dives = 1
    for bucket in range(BUCKETS):
        progress.used_lanes[bucket] = 0


@inlined
def park(work: Workspace, waiting: Record) -> None:
    progress = work.progress[0]
    bucket = count_bits(face_down(load(waiting)) | waiting.pinned)
    lane = _random_lane(waiting.key)
    in_use = (progress.used_lanes[bucket] >> lane) & 1
    work.entries[waiting.entry].link = progress.lane_heads[bucket, lane] if in_use else NO_ENTRY
    progress.lane_heads[bucket, lane] = waiting.entry
    progress.used_lanes[bucket] |= 1 << lane
    progress.used_buckets |= 1 << bucket


@inlined
def take(work: Workspace) -> int:
    """Remove an entry from the next bucket in rotation. There must be one."""
    progress = work.progress[0]
    bucket = _first_from(progress.used_buckets, progress.last_bucket + 1)
    progress.last_bucket = bucket
    progress.dives += 1
    lane = _first_from(progress.used_lanes[bucket], _random_lane(progress.dives))
    number = progress.lane_heads[bucket, lane]
    progress.lane_heads[bucket, lane] = work.entries[number].link
    if work.entries[number].link == NO_ENTRY:
        progress.used_lanes[bucket] ^= 1 << lane
        if not progress.used_lanes[bucket]:
            progress.used_buckets ^= 1 << bucket
    return number


@inlined
def _random_lane(seed: int) -> int:
    return ((scatter(seed) >> 55) * LANES) >> 8


@inlined
def _first_from(members: int, start: int) -> int:
    """The first set bit at or after ``start``, going round."""
    later = members & ~bits_below(start)
    return lowest_index(later if later else members)
