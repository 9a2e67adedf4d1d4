"""The search of the real game: short depth-first dives, each position first put to the ladder.

A position enters the table when it is generated and waits, on the stack or parked, until it is tried.
So none is expanded twice, and when none is waiting the deal is lost.
"""

from klondike.compiled.decorators import inlined, subroutine
from klondike.search.kernels import ladder, parking, table
from klondike.search.kernels.closure import has_stuck_card
from klondike.search.kernels.make_move import carry_over, is_won
from klondike.search.kernels.move_generator import STACK_FULL, copy_waiting, expand, raise_best, score_all
from klondike.search.kernels.position import load, store, unpack
from klondike.search.kernels.records import (
    CROWDED,
    OVERFLOWED,
    PAUSED,
    Level,
    Workspace,
)
from klondike.search.kernels.table import NO_ENTRY, SUPERSEDED
from klondike.verdict import LOST, UNDECIDED, WON

ROOT = 0


@subroutine
def begin(work: Workspace, key: int) -> int:
    """Forget the last search and set out from ``key``. Return the verdict, if it needs no search."""
    deal, progress = work.deal[0], work.progress[0]
    real = work.games[progress.rung_count]
    table.clear(work)
    parking.clear(progress)
    progress.nodes = progress.depth = progress.top = progress.rungs_on = progress.dead_ends = 0
    progress.switching_on = False
    for level in range(progress.rung_count + 1):
        work.games[level].component = NO_ENTRY
        work.games[level].nodes = 0

    position = carry_over(deal, real, unpack(deal, key))
    table.add(work, real, position.key, table.cell_if_new(work, real, position.key))
    work.entries[ROOT].parent = NO_ENTRY
    progress.winning_entry = ROOT
    if is_won(real, position):
        return WON
    if progress.uses_closure and has_stuck_card(deal, real, position):
        return LOST
    _start_dive(work, ROOT)
    return UNDECIDED


@subroutine
def search(work: Workspace) -> int:
    """Go on to a verdict, or until the search must pause. Every step here can be repeated on resuming."""
    deal, progress, stack = work.deal[0], work.progress[0], work.stack
    real = work.games[progress.rung_count]
    while True:
        # 1. Unless a question to the ladder is half answered, choose the next one.
        if progress.depth == 0:
            if progress.top == 0:
                if not progress.used_buckets:
                    return LOST
                _start_dive(work, parking.take(work))
            raise_best(stack, stack[progress.top - 1].first_sibling, progress.top)
            if work.entries[stack[progress.top - 1].entry].status == SUPERSEDED:
                progress.top -= 1
                continue
            progress.switching_on = real.nodes >= work.games[progress.rungs_on].start_after

        # 2. Ask. A rung that is being switched on is asked about the start instead.
        if progress.switching_on or (progress.rungs_on):
            if progress.switching_on:
                level, position = progress.rungs_on, unpack(deal, work.entries[ROOT].key)
            else:
                level, position = progress.rungs_on - 1, load(stack[progress.top - 1])
            answer = ladder.ask(work, level, position)
            if answer >= PAUSED or (answer == LOST and progress.switching_on):
                return answer
            if progress.switching_on:
                progress.rungs_on += 1
                continue
            if answer == LOST:
                progress.top -= 1
                continue

        # 3. Expand.
        if progress.nodes >= progress.pause_at:
            return PAUSED
        outcome = _expand_top(work, real)
        if outcome != UNDECIDED:
            return outcome

        # 4. After a few dead ends, leave the rest of this dive for later.
        if progress.dead_ends >= progress.dead_ends_per_dive:
            for place in range(progress.top):
                parking.park(work, stack[place])
            progress.top = 0


@inlined
def _start_dive(work: Workspace, number: int) -> None:
    progress, waiting = work.progress[0], work.stack[0]
    store(waiting, unpack(work.deal[0], work.entries[number].key))
    waiting.entry, waiting.first_sibling = number, 0
    progress.top, progress.dead_ends = 1, 0


@inlined
def _expand_top(work: Workspace, real: Level) -> int:
    """Replace the position on top of the stack with its new children."""
    progress, stack = work.progress[0], work.stack
    base = progress.top - 1
    parent = stack[base].entry
    end = expand(work.deal[0], real, stack, base, base + 1)
    if end >= STACK_FULL:
        return OVERFLOWED
    if progress.entry_count + end - base > progress.room:
        return CROWDED
    progress.nodes += 1
    real.nodes += 1

    kept = base
    for place in range(base + 1, end):
        child = stack[place]
        cell = table.cell_if_new(work, real, child.key)
        if cell == table.NO_CELL:
            continue
        child.entry = table.add(work, real, child.key, cell)
        work.entries[child.entry].parent = parent
        if is_won(real, load(child)):
            progress.winning_entry = child.entry
            return WON
        copy_waiting(child, stack[kept])
        stack[kept].first_sibling = base
        kept += 1
    score_all(work.deal[0], real, stack, base, kept)
    progress.top = kept
    progress.dead_ends += kept == base
    return UNDECIDED
