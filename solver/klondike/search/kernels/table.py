"""The transposition table, shared by all the games of one deal.

Entries are appended and never move, so their numbers serve as links. ``cells`` is an open-addressed
index to them. A deal starts on a small part of it, which is quick to clear and stays in the cache.
Whole keys are compared: a false hit would be a false "unwinnable".
"""

from klondike.compiled.bits import bits_below, count_bits, scatter
from klondike.compiled.decorators import inlined
from klondike.compiled.stock import turned_up_from
from klondike.search.kernels.position import CURSOR, RECYCLES, stock_bits
from klondike.search.kernels.records import Level, Progress, Workspace

NO_ENTRY = NO_CELL = -1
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
    for cell in range(1 << FIRST_INDEX_BITS):
        work.cells[cell] = NO_ENTRY


@inlined
def _first_cell(work: Workspace, level: int, key: int) -> int:
    """Positions that differ only in how far the stock is turned start from the same cell."""
    return scatter((key & _CARDS) | level) >> (63 - work.progress[0].index_bits)


@inlined
def _next_cell(work: Workspace, cell: int) -> int:
    return (cell + 1) & bits_below(work.progress[0].index_bits)


@inlined
def find_cell(work: Workspace, level: int, key: int) -> int:
    """The cell that holds this position's entry, or else the empty one where it belongs."""
    cell = _first_cell(work, level, key)
    while True:
        found = work.cells[cell]
        if found == NO_ENTRY or (work.entries[found].key == key and work.entries[found].level == level):
            return cell
        cell = _next_cell(work, cell)


@inlined
def cell_if_new(work: Workspace, real: Level, key: int) -> int:
    """A cell for a position of the real game, or ``NO_CELL`` if it offers nothing new.

    Among positions with the same cards, it is new only if it reaches some stock card with fewer recycles
    than any other does. An entry that it outdoes on every card is superseded, and gives up its cell.
    """
    deal = work.deal[0]
    if not deal.compares_cursors:
        cell = find_cell(work, real.level, key)
        return cell if work.cells[cell] == NO_ENTRY else NO_CELL
    places = bits_below(count_bits(stock_bits(key) & real.ordered)) >> 1  # the last is always in reach
    fresh = turned_up_from(deal.stride, 0) & places
    always = 0 if real.counts_passes else fresh
    reach = (turned_up_from(deal.stride, key & CURSOR) & places) | always
    unmatched, free = reach, NO_CELL
    cell = _first_cell(work, real.level, key)
    while work.cells[cell] != NO_ENTRY:
        entry = work.entries[work.cells[cell]]
        if not (entry.key ^ key) & _CARDS and entry.level == real.level:
            its_reach = (turned_up_from(deal.stride, entry.key & CURSOR) & places) | always
            extra_recycles = (key & RECYCLES) - (entry.key & RECYCLES)
            if extra_recycles >= 0:
                unmatched &= ~(its_reach | (fresh if extra_recycles else 0))
                if not unmatched:
                    return NO_CELL
            if extra_recycles <= 0 and not its_reach & ~(reach | (fresh if extra_recycles else 0)):
                free = cell
        cell = _next_cell(work, cell)
    if free == NO_CELL:
        return cell
    work.entries[work.cells[free]].status = SUPERSEDED
    return free


@inlined
def add(work: Workspace, game: Level, key: int, cell: int) -> int:
    progress = work.progress[0]
    number = progress.entry_count
    progress.entry_count = number + 1
    work.cells[cell] = number
    entry = work.entries[number]
    entry.key, entry.level, entry.status = key, game.level, OPEN
    return number


@inlined
def can_grow(work: Workspace) -> bool:
    """Whether the arrays are large enough for the next size of table."""
    progress = work.progress[0]
    index_bits = larger_index_bits(progress.index_bits)
    room = min(room_of(index_bits), progress.max_entries)
    return progress.room < room <= len(work.entries) and 1 << index_bits <= len(work.cells)


@inlined
def start_growing(progress: Progress) -> None:
    progress.index_bits = larger_index_bits(progress.index_bits)
    progress.room = min(room_of(progress.index_bits), progress.max_entries)
    progress.cleared = progress.indexed = 0
    progress.rebuilding = True


@inlined
def rebuild_some(work: Workspace, budget: int) -> None:
    """Go on with the larger index. A large one takes seconds, so it too is built in slices."""
    progress = work.progress[0]
    end = min(1 << progress.index_bits, progress.cleared + 64 * budget)
    for cell in range(progress.cleared, end):
        work.cells[cell] = NO_ENTRY
    progress.cleared = end
    if end < 1 << progress.index_bits:
        return
    end = min(progress.entry_count, progress.indexed + 4 * budget)
    for number in range(progress.indexed, end):
        entry = work.entries[number]
        if entry.status != SUPERSEDED:
            work.cells[find_cell(work, entry.level, entry.key)] = number
    progress.indexed = end
    progress.rebuilding = end < progress.entry_count
