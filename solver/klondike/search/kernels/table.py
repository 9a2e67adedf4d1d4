"""The transposition table, shared by all the games of one deal.

Entries are appended and never move, so their numbers serve as links. ``slots`` is an open-addressed
index to them. A deal starts on a small part of it, which is quick to clear and stays in the cache.
Whole keys are compared: a false hit would be a false "unwinnable".
"""

from klondike.compiled.bits import bits_below, count_bits, scatter
from klondike.compiled.decorators import inlined
from klondike.search.kernels.position import CURSOR, RECYCLES, stock_bits
from klondike.search.kernels.records import Record, Workspace
from klondike.search.kernels.stock import turned_up_from

NO_ENTRY = NO_SLOT = -1
# An entry's status is a verdict code, or one of these.
OPEN = 2
SUPERSEDED = 3

FIRST_INDEX_BITS = 12
_SPARSE_UP_TO_BITS = 20
_CARDS = ~(RECYCLES | CURSOR)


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
def _first_slot(work: Workspace, level: int, key: int) -> int:
    """Positions that differ only in how far the stock is turned start from the same slot."""
    return scatter((key & _CARDS) | level) >> (63 - work.progress[0].index_bits)


@inlined
def _next_slot(work: Workspace, slot: int) -> int:
    return (slot + 1) & bits_below(work.progress[0].index_bits)


@inlined
def find_slot(work: Workspace, level: int, key: int) -> int:
    """The slot that holds this position's entry, or else the empty one where it belongs."""
    slot = _first_slot(work, level, key)
    while True:
        found = work.slots[slot]
        if found == NO_ENTRY or (work.entries[found].key == key and work.entries[found].level == level):
            return slot
        slot = _next_slot(work, slot)


@inlined
def slot_if_new(work: Workspace, real: Record, key: int) -> int:
    """A slot for a position of the real game, or ``NO_SLOT`` if it offers nothing new.

    Among positions with the same cards, it is new only if it reaches some stock card with fewer recycles
    than any other does. An entry that it outdoes on every card is superseded, and gives up its slot.
    """
    deal = work.deal[0]
    if not deal.compares_cursors:
        slot = find_slot(work, real.level, key)
        return slot if work.slots[slot] == NO_ENTRY else NO_SLOT
    places = bits_below(count_bits(stock_bits(key) & real.ordered)) >> 1  # the last is always in reach
    fresh = turned_up_from(deal, 0) & places
    always = 0 if real.counts_passes else fresh
    reach = (turned_up_from(deal, key & CURSOR) & places) | always
    unmatched, free = reach, NO_SLOT
    slot = _first_slot(work, real.level, key)
    while work.slots[slot] != NO_ENTRY:
        entry = work.entries[work.slots[slot]]
        if not (entry.key ^ key) & _CARDS and entry.level == real.level:
            its_reach = (turned_up_from(deal, entry.key & CURSOR) & places) | always
            extra_recycles = (key & RECYCLES) - (entry.key & RECYCLES)
            if extra_recycles >= 0:
                unmatched &= ~(its_reach | (fresh if extra_recycles else 0))
                if not unmatched:
                    return NO_SLOT
            if extra_recycles <= 0 and not its_reach & ~(reach | (fresh if extra_recycles else 0)):
                free = slot
        slot = _next_slot(work, slot)
    if free == NO_SLOT:
        return slot
    work.entries[work.slots[free]].status = SUPERSEDED
    return free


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
        if entry.status != SUPERSEDED:
            work.slots[find_slot(work, entry.level, entry.key)] = number
    progress.indexed = end
    progress.rebuilding = end < progress.entry_count
