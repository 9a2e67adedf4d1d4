"""The transposition table, shared by all the games of one deal.

Entries are appended and never move, so their numbers serve as links. ``slots`` is an open-addressed
index to them. A deal starts on a small part of it, which is quick to clear and stays in the cache.
Whole keys are compared: a false hit would be a false "unwinnable".
"""

from klondike.search.kernels.bits import bits_below, scatter
from klondike.search.kernels.compiling import inlined
from klondike.search.kernels.records import Record, Workspace

NO_ENTRY = -1
# An entry's status is a verdict code, or one of these.
OPEN = 2
SUPERSEDED = 3

FIRST_INDEX_BITS = 12
_SPARSE_UP_TO_BITS = 20


@inlined
def room_of(index_bits: int) -> int:
    """How many entries an index may hold. A small one is kept sparse, for fewer collisions."""
    return 1 << (index_bits - (2 if index_bits < _SPARSE_UP_TO_BITS else 1))


@inlined
def larger_index_bits(index_bits: int) -> int:
    return index_bits + (2 if index_bits < _SPARSE_UP_TO_BITS else 1)


@inlined
def clear(work: Workspace) -> None:
    progress = work.progress[0]
    progress.entry_count = 0
    progress.index_bits = FIRST_INDEX_BITS
    progress.room = min(room_of(FIRST_INDEX_BITS), progress.max_entries)
    progress.rebuilding = False
    for slot in range(1 << FIRST_INDEX_BITS):
        work.slots[slot] = NO_ENTRY


@inlined
def find_slot(work: Workspace, game: Record, key: int) -> int:
    """The slot that holds this position's entry, or else the empty one where it belongs."""
    index_bits, identity, level = work.progress[0].index_bits, game.identity, game.level
    slot = scatter((key & identity) ^ level) >> (63 - index_bits)
    while True:
        found = work.slots[slot]
        if found == NO_ENTRY:
            return slot
        entry = work.entries[found]
        if not (entry.key ^ key) & identity and entry.level == level:
            return slot
        slot = (slot + 1) & bits_below(index_bits)


@inlined
def add(work: Workspace, game: Record, key: int, slot: int) -> int:
    progress = work.progress[0]
    number = progress.entry_count
    progress.entry_count = number + 1
    work.slots[slot] = number
    entry = work.entries[number]
    entry.key, entry.level, entry.status = key, game.level, OPEN
    return number


@inlined
def can_grow(work: Workspace) -> bool:
    """Whether the arrays are large enough for the next size of table."""
    progress = work.progress[0]
    index_bits = larger_index_bits(progress.index_bits)
    room = min(room_of(index_bits), progress.max_entries)
    return progress.room < room <= len(work.entries) and 1 << index_bits <= len(work.slots)


@inlined
def start_growing(progress: Record) -> None:
    progress.index_bits = larger_index_bits(progress.index_bits)
    progress.room = min(room_of(progress.index_bits), progress.max_entries)
    progress.cleared = progress.indexed = 0
    progress.rebuilding = True


@inlined
def rebuild_some(work: Workspace, budget: int) -> None:
    """Go on with the larger index. A large one takes seconds, so it too is built in slices."""
    progress = work.progress[0]
    end = min(1 << progress.index_bits, progress.cleared + 64 * budget)
    for slot in range(progress.cleared, end):
        work.slots[slot] = NO_ENTRY
    progress.cleared = end
    if end < 1 << progress.index_bits:
        return
    end = min(progress.entry_count, progress.indexed + 4 * budget)
    for number in range(progress.indexed, end):
        entry = work.entries[number]
        work.slots[find_slot(work, work.games[entry.level], entry.key)] = number
    progress.indexed = end
    progress.rebuilding = end < progress.entry_count
