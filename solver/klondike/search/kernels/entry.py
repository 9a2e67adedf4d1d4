"""The kernels that Python calls: the loop over deals, and the winning line."""

import numpy as np
from numpy.typing import NDArray

from klondike.compiled.clock import nanoseconds
from klondike.compiled.decorators import kernel
from klondike.compiled.records import Bytes, Words
from klondike.search.kernels import dives, table
from klondike.search.kernels.dealing import read_deck
from klondike.search.kernels.move_generator import expand
from klondike.search.kernels.position import store, unpack
from klondike.search.kernels.records import (
    CROWDED,
    PAUSED,
    Workspace,
)
from klondike.verdict import LOST, UNDECIDED, WON

FINISHED = -1
_SET_UP_COST = 10  # in positions


@kernel
def decide_decks(
    work: Workspace,
    decks: Bytes,
    verdicts: NDArray[np.int8],
    nodes: Words,
    seconds: NDArray[np.float64],
    budget: int,
) -> int:
    """Go on from ``progress.deal_index`` for about ``budget`` positions. Return why it stopped."""
    progress = work.progress[0]
    while progress.deal_index < len(decks):
        if budget <= 0:
            return PAUSED
        outcome = UNDECIDED
        if not progress.under_way:
            progress.under_way, progress.started_at = True, nanoseconds()
            outcome = dives.begin(work, read_deck(work, decks[progress.deal_index]))
            budget -= _SET_UP_COST

        while outcome == UNDECIDED:
            if progress.rebuilding:
                table.rebuild_some(work, max(budget, 1))
                if progress.rebuilding:
                    return PAUSED
            before = progress.nodes
            progress.pause_at = min(before + budget, progress.max_nodes)
            outcome = dives.search(work)
            budget -= progress.nodes - before
            if outcome == CROWDED and table.can_grow(work):
                table.start_growing(progress)
                outcome = UNDECIDED
        if outcome != WON and outcome != LOST:
            return outcome

        verdicts[progress.deal_index] = outcome
        nodes[progress.deal_index] = progress.nodes
        seconds[progress.deal_index] = (nanoseconds() - progress.started_at) * 1e-9
        progress.deal_index += 1
        progress.under_way = False
    return FINISHED


@kernel
def trace_win(work: Workspace, line: Words) -> int:
    """Write the win just found, last step first, as rows of a move and the cards at home after it.

    The final row stands for the start, and has no move. Return the number of rows, even if they do not fit.
    """
    deal, progress, stack = work.deal[0], work.progress[0], work.stack
    real = work.games[progress.rung_count]
    number, rows = progress.winning_entry, 0
    while number != table.NO_ENTRY:
        key, parent = work.entries[number].key, work.entries[number].parent
        move = 0
        if parent != table.NO_ENTRY:
            store(stack[0], unpack(deal, work.entries[parent].key))
            for place in range(1, expand(deal, real, stack, 0, 1)):
                if stack[place].key == key:
                    move = stack[place].move
        if rows < len(line):
            line[rows, 0], line[rows, 1] = move, unpack(deal, key).home
        number, rows = parent, rows + 1
    return rows
