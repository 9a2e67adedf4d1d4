"""A test of the easier games on positions, which finds faults that almost never change a verdict.

Walk random lines of real moves, keeping the rungs' memory as the search would. Wherever the ladder or the
closure calls a child lost, let the plain search try it. A win there is a fault.
"""

from klondike.compiled.bits import scatter
from klondike.compiled.decorators import inlined, kernel
from klondike.compiled.records import Bytes, Words
from klondike.search.kernels import dives, ladder, table
from klondike.search.kernels.closure import has_stuck_card
from klondike.search.kernels.dealing import read_deck
from klondike.search.kernels.make_move import is_won
from klondike.search.kernels.move_generator import STACK_FULL, expand
from klondike.search.kernels.position import Position, load, store, unpack
from klondike.search.kernels.records import CROWDED, Workspace
from klondike.verdict import LOST, UNDECIDED, WON

_WALKS_PER_DEAL = 12
_LONGEST_WALK = 100
_RUNG_POSITIONS_PER_DEAL = 3000


@kernel
def audit_deck(work: Workspace, plain: Workspace, deck: Bytes, budget: int, tally: Words) -> None:
    """Count in ``tally``, by verdict code, what the plain search makes of the positions called lost."""
    deal, progress, stack = work.deal[0], work.progress[0], work.stack
    real = work.games[progress.rung_count]
    read_deck(plain, deck)
    dives.begin(work, read_deck(work, deck))
    progress.pause_at = _RUNG_POSITIONS_PER_DEAL
    for walk in range(_WALKS_PER_DEAL):
        store(stack[0], unpack(deal, work.entries[dives.ROOT].key))
        for _ in range(_LONGEST_WALK):
            progress.top = end = expand(deal, real, stack, 0, 1)
            chosen, best_lot = 0, -1
            for place in range(1, end):
                child = load(stack[place])
                answer = _ask(work, child) if end < STACK_FULL else UNDECIDED
                if answer == LOST and _is_first_sight(work, child.key):
                    tally[_try_plain(plain, child.key, budget)] += 1
                elif answer == WON and scatter(scatter(child.key) ^ walk) > best_lot:
                    chosen, best_lot = place, scatter(scatter(child.key) ^ walk)
                elif answer != WON and answer != LOST:
                    return
            if not chosen or is_won(real, load(stack[chosen])):
                break
            store(stack[0], load(stack[chosen]))


@inlined
def _ask(work: Workspace, position: Position) -> int:
    progress = work.progress[0]
    if has_stuck_card(work.deal[0], work.games[progress.rung_count], position):
        return LOST
    while True:
        answer = ladder.ask(work, progress.rung_count - 1, position)
        if answer != CROWDED or not table.can_grow(work):
            return answer
        table.start_growing(progress)
        table.rebuild_some(work, len(work.cells))


@inlined
def _is_first_sight(work: Workspace, key: int) -> bool:
    progress = work.progress[0]
    cell = table.find_cell(work, progress.rung_count, key)
    if work.cells[cell] != table.NO_ENTRY or progress.entry_count >= progress.room:
        return False
    table.add(work, work.games[progress.rung_count], key, cell)
    return True


@inlined
def _try_plain(plain: Workspace, key: int, budget: int) -> int:
    outcome = dives.begin(plain, key)
    if outcome == UNDECIDED:
        plain.progress[0].pause_at = budget
        outcome = dives.search(plain)
    return min(outcome, UNDECIDED)
