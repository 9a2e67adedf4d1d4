"""The transposition table, shared by all the levels of one deal.

Positions with the same level, piles and ordered stock share a bucket, so that one lost position can answer
for all those that it covers. Whole sets are compared: a false hit would be a false "unwinnable".

Entries are appended and never move, so their numbers serve as links. A deal starts on a small part of
``buckets``, which is quick to clear and stays in the processor's cache.
"""

from klondike.bitboards.stock import STOCK_SIZE
from klondike.jit.bits import scatter, widen
from klondike.jit.decorators import inlined
from klondike.search.kernels.building import build_of, kinds_in
from klondike.search.kernels.codes import ABANDONED, LOST, NEW, OPEN, WON, Code
from klondike.search.kernels.position import Position, cards_at_hand
from klondike.search.kernels.records import (
    ALTERNATE,
    NO_ENTRY,
    Cards,
    Deal,
    Dealt,
    Entry,
    Level,
    State,
    Workspace,
)
from klondike.search.kernels.stock import reaches_all_of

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
    state = work.state[0]
    state.entry_count = state.entries_before_goal = 0
    state.bucket_bits = FIRST_BUCKET_BITS
    state.room = min(room_of(FIRST_BUCKET_BITS), state.max_entries)
    state.rebuilding = False
    for bucket in range(1 << FIRST_BUCKET_BITS):
        work.buckets[bucket] = NO_ENTRY


@inlined
def _bucket_of(state: State, pinned: Cards, ordered: Dealt) -> int:
    return scatter(pinned + scatter(ordered)) >> (63 - state.bucket_bits)


@inlined
def probe(work: Workspace, level: Level, position: Position) -> tuple[Code, int]:
    """A settled position's status, and the number of the entry that shows it to be LOST, WON or OPEN."""
    deal, state = work.deal[0], work.state[0]
    face_up, pinned, reach = position.face_up, position.pinned, (position.cursor, position.out_of_reach)
    ordered = position.ordered | (level.index << STOCK_SIZE)
    at_hand = cards_at_hand(deal, level, position)
    status = NEW
    number = widen(work.buckets[_bucket_of(state, pinned, ordered)])
    while number != NO_ENTRY:
        entry = work.entries[number]
        is_stale = entry.status == WON and number < state.entries_before_goal
        if entry.pinned == pinned and entry.ordered == ordered and not is_stale:
            its_reach = widen(entry.cursor), widen(entry.out_of_reach)
            if entry.face_up == face_up and entry.at_hand == at_hand and its_reach == reach:
                if entry.status != ABANDONED:
                    return widen(entry.status), number
                status = ABANDONED
            elif entry.status == LOST and deal.uses_covering:
                # Covering: this position is better only in cards that the loss does not depend on.
                is_covered = not _better_off(deal, level, entry, face_up, at_hand) & entry.blame
                if is_covered and reaches_all_of(deal, level, position.ordered, its_reach, reach):
                    return LOST, number
            elif entry.status == WON and deal.uses_covering and level.is_rung:
                # Only a rung may err toward a win.
                is_as_good = not (face_up & ~entry.face_up) | (entry.at_hand & ~at_hand)
                if is_as_good and reaches_all_of(deal, level, position.ordered, reach, its_reach):
                    return WON, number
        number = widen(entry.next_in_bucket)
    return status, NO_ENTRY


@inlined
def _better_off(deal: Deal, level: Level, entry: Entry, face_up: Cards, at_hand: Cards) -> Cards:
    """The cards that a position has in a place to which the entry's position cannot simply bring them."""
    either_twin = kinds_in(deal, face_up) & entry.at_hand if build_of(deal) == ALTERNATE else 0
    cards = (entry.face_up & ~(face_up | either_twin)) | (at_hand & ~entry.at_hand)
    return cards | (level.home_for_good & face_up & ~(entry.face_up | entry.at_hand))


@inlined
def add(work: Workspace, level: Level, position: Position) -> int:
    """Open an entry, and return its number. There must be room."""
    state = work.state[0]
    number = state.entry_count
    state.entry_count = number + 1
    entry = work.entries[number]
    entry.pinned, entry.face_up = position.pinned, position.face_up
    entry.at_hand = cards_at_hand(work.deal[0], level, position)
    entry.ordered = position.ordered | (level.index << STOCK_SIZE)
    entry.cursor, entry.out_of_reach = position.cursor, position.out_of_reach
    entry.status, entry.older_open = OPEN, level.newest_open
    level.newest_open = number
    _link(work, number)
    return number


@inlined
def close(work: Workspace, level: Level, oldest: int, status: Code, blame: Cards) -> None:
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
    bucket = _bucket_of(work.state[0], entry.pinned, widen(entry.ordered))
    entry.next_in_bucket = work.buckets[bucket]
    work.buckets[bucket] = number


@inlined
def can_grow(work: Workspace) -> bool:
    """Whether the arrays are large enough for the next size of table."""
    state = work.state[0]
    bucket_bits = larger_bucket_bits(state.bucket_bits)
    room = min(room_of(bucket_bits), state.max_entries)
    return state.room < room <= len(work.entries) and 1 << bucket_bits <= len(work.buckets)


@inlined
def start_growing(state: State) -> None:
    state.bucket_bits = larger_bucket_bits(state.bucket_bits)
    state.room = min(room_of(state.bucket_bits), state.max_entries)
    state.cleared = state.indexed = 0
    state.rebuilding = True


@inlined
def rebuild_some(work: Workspace, budget: int) -> None:
    """Go on filling the larger set of buckets. That can take seconds, so it too is done in slices."""
    state = work.state[0]
    end = min(1 << state.bucket_bits, state.cleared + 64 * budget)
    for bucket in range(state.cleared, end):
        work.buckets[bucket] = NO_ENTRY
    state.cleared = end
    if end < 1 << state.bucket_bits:
        return
    end = min(state.entry_count, state.indexed + 4 * budget)
    for number in range(state.indexed, end):
        _link(work, number)
    state.indexed = end
    state.rebuilding = end < state.entry_count
