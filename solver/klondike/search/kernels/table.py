"""The transposition table, shared by all the levels of one deal.

Positions with the same level, piles and ordered stock share a bucket, so that one lost position can answer
for all those that it covers. Whole sets are compared: a false hit would be a false "unwinnable".

Entries are appended and never move, so their numbers serve as links. A deal starts on a small part of
``buckets``, which is quick to clear and stays in the processor's cache.
"""

from klondike.bitboards.stock import STOCK_SIZE
from klondike.jit.bits import scatter, widen
from klondike.jit.decorators import inlined
from klondike.model.verdict import LOST, WON
from klondike.search.kernels.building import gates_of, kinds_of, variant_of
from klondike.search.kernels.position import Position, cards_at_hand
from klondike.search.kernels.records import (
    ALTERNATE,
    ANY_CARD,
    NO_ENTRY,
    Deal,
    Entry,
    Level,
    Progress,
    Workspace,
)
from klondike.search.kernels.stock import reaches_all_of

# An entry's status is LOST, WON, or one of these. They differ from the codes in records.py.
OPEN = 6  # on the path, or waiting on a position that is
ABANDONED = 7  # left unfinished at a restart
NEW = 8  # in no entry

FIRST_BUCKET_BITS = 10
_GROWS_FOURFOLD_UP_TO_BITS = 18


@inlined
def room_of(bucket_bits: int) -> int:
    """How many entries so many buckets may hold."""
    return 1 << (bucket_bits - 1)


@inlined
def larger_bucket_bits(bucket_bits: int) -> int:
    return bucket_bits + (2 if bucket_bits < _GROWS_FOURFOLD_UP_TO_BITS else 1)


@inlined
def clear(work: Workspace) -> None:
    progress = work.progress[0]
    progress.entry_count = 0
    progress.bucket_bits = FIRST_BUCKET_BITS
    progress.room = min(room_of(FIRST_BUCKET_BITS), progress.max_entries)
    progress.rebuilding = False
    for bucket in range(1 << FIRST_BUCKET_BITS):
        work.buckets[bucket] = NO_ENTRY


@inlined
def _bucket_of(progress: Progress, pinned: int, ordered: int) -> int:
    return scatter(pinned + scatter(ordered)) >> (63 - progress.bucket_bits)


@inlined
def probe(work: Workspace, level: Level, position: Position) -> tuple[int, int]:
    """What is known of a settled position: a status, with the blame if LOST, or the entry if OPEN."""
    deal, progress = work.deal[0], work.progress[0]
    face_up, pinned, cursor = position.face_up, position.pinned, position.cursor
    ordered = position.ordered | (level.index << STOCK_SIZE)
    at_hand = cards_at_hand(deal, level, position)
    status = NEW
    number = widen(work.buckets[_bucket_of(progress, pinned, ordered)])
    while number != NO_ENTRY:
        entry = work.entries[number]
        is_stale = entry.status == WON and entry.blame < progress.goal_home
        if entry.pinned == pinned and entry.ordered == ordered and not is_stale:
            its_cursor = widen(entry.cursor)
            if entry.face_up == face_up and entry.at_hand == at_hand and its_cursor == cursor:
                if entry.status != ABANDONED:
                    return widen(entry.status), number if entry.status == OPEN else entry.blame
                status = ABANDONED
            elif entry.status == LOST and deal.uses_covering:
                # Covering: this position is better only in cards that the loss does not depend on.
                is_covered = not _better_off(deal, level, entry, face_up, at_hand) & entry.blame
                if is_covered and reaches_all_of(deal, level, position.ordered, its_cursor, cursor):
                    return LOST, entry.blame
            elif entry.status == WON and deal.uses_covering:
                # Only a rung has won entries, and it may err toward a win.
                is_as_good = not (face_up & ~entry.face_up) | (entry.at_hand & ~at_hand)
                if is_as_good and reaches_all_of(deal, level, position.ordered, cursor, its_cursor):
                    return WON, 0
        number = widen(entry.next_in_bucket)
    return status, 0


@inlined
def _better_off(deal: Deal, level: Level, entry: Entry, face_up: int, at_hand: int) -> int:
    """The cards that a position has in a place to which the entry's position cannot simply bring them."""
    build, spaces = variant_of(deal)
    either_twin = kinds_of(deal, face_up) & entry.at_hand if build == ALTERNATE else 0
    cards = (entry.face_up & ~(face_up | either_twin)) | (at_hand & ~entry.at_hand)
    # A card at home might not get back to the tableau, and a gate at home rules out its fillers.
    for_good = -1 if not deal.worry_back or spaces == ANY_CARD else gates_of(deal, level)
    return cards | (for_good & face_up & ~(entry.face_up | entry.at_hand))


@inlined
def add(work: Workspace, level: Level, position: Position) -> int:
    """Open an entry, and return its number. There must be room."""
    progress = work.progress[0]
    number = progress.entry_count
    progress.entry_count = number + 1
    entry = work.entries[number]
    entry.pinned, entry.face_up, entry.at_hand = (
        position.pinned,
        position.face_up,
        cards_at_hand(work.deal[0], level, position),
    )
    entry.ordered, entry.cursor = position.ordered | (level.index << STOCK_SIZE), position.cursor
    entry.status, entry.older_open = OPEN, level.newest_open
    level.newest_open = number
    _link(work, number)
    return number


@inlined
def close(work: Workspace, level: Level, oldest: int, status: int, blame: int) -> None:
    """Give a status to the open entries of a level, from the newest back to ``oldest``."""
    number = level.newest_open
    while number >= oldest:
        entry = work.entries[number]
        entry.status, entry.blame = status, blame
        number = widen(entry.older_open)
    level.newest_open = number


@inlined
def _link(work: Workspace, number: int) -> None:
    entry = work.entries[number]
    bucket = _bucket_of(work.progress[0], entry.pinned, widen(entry.ordered))
    entry.next_in_bucket = work.buckets[bucket]
    work.buckets[bucket] = number


@inlined
def can_grow(work: Workspace) -> bool:
    """Whether the arrays are large enough for the next size of table."""
    progress = work.progress[0]
    bucket_bits = larger_bucket_bits(progress.bucket_bits)
    room = min(room_of(bucket_bits), progress.max_entries)
    return progress.room < room <= len(work.entries) and 1 << bucket_bits <= len(work.buckets)


@inlined
def start_growing(progress: Progress) -> None:
    progress.bucket_bits = larger_bucket_bits(progress.bucket_bits)
    progress.room = min(room_of(progress.bucket_bits), progress.max_entries)
    progress.cleared = progress.indexed = 0
    progress.rebuilding = True


@inlined
def rebuild_some(work: Workspace, budget: int) -> None:
    """Go on filling the larger set of buckets. That can take seconds, so it too is done in slices."""
    progress = work.progress[0]
    end = min(1 << progress.bucket_bits, progress.cleared + 64 * budget)
    for bucket in range(progress.cleared, end):
        work.buckets[bucket] = NO_ENTRY
    progress.cleared = end
    if end < 1 << progress.bucket_bits:
        return
    end = min(progress.entry_count, progress.indexed + 4 * budget)
    for number in range(progress.indexed, end):
        _link(work, number)
    progress.indexed = end
    progress.rebuilding = end < progress.entry_count
