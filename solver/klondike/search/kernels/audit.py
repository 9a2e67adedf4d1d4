"""A test of the prunings on positions, which finds faults that almost never change a verdict.

Walk random lines of real moves, keeping the table as the search would. Wherever the level under test or
the closure calls a child lost, let the plain search try it. A win there is a fault.
"""

from klondike.bitboards.card_sets import ALL_CARDS
from klondike.jit.bits import scatter
from klondike.jit.decorators import inlined, kernel
from klondike.jit.records import Bytes, Records, Words
from klondike.search.kernels import restarts, table
from klondike.search.kernels.closure import closure
from klondike.search.kernels.codes import ABANDONED, LOST, TABLE_FULL, UNDECIDED, WON, Code
from klondike.search.kernels.dealing import read_deck
from klondike.search.kernels.depth_first import begin, search
from klondike.search.kernels.goals import is_reached
from klondike.search.kernels.make_move import play, settle
from klondike.search.kernels.move_generator import list_plain_moves, list_supplied_moves
from klondike.search.kernels.position import Position, load
from klondike.search.kernels.records import ScoredMove, Workspace
from klondike.search.kernels.stock import reachable_cards

_WALKS_PER_DEAL = 12
_LONGEST_WALK = 100
_POSITIONS_PER_DEAL = 3000


@kernel
def audit_deck(
    work: Workspace,
    top: int,
    plain: Workspace,
    deck: Bytes,
    budget: int,
    moves: Records[ScoredMove],
    seen: Words,
    tally: Words,
) -> None:
    """Count in ``tally``, by verdict code, what ``plain`` makes of the positions that ``top`` calls lost.

    It gets ``budget`` positions for each. ``moves`` is room for one list, and ``seen`` remembers hashes.
    """
    deal, state = work.deal[0], work.state[0]
    real = work.levels[state.real_level]
    read_deck(plain, deck)
    begin(work, read_deck(work, deck))
    while real.below + 1 < real.index:
        restarts.switch_on_rung(work, real)
    restarts.schedule(work, real)
    state.pause_at = state.nodes + _POSITIONS_PER_DEAL
    for walk in range(_WALKS_PER_DEAL):
        position = settle(deal, real, load(work.start[0]))
        for _ in range(_LONGEST_WALK):
            chosen, best_draw = position, -1
            reachable = reachable_cards(deal, real, position)
            end, _ = list_plain_moves(deal, real, position, reachable, moves, 0)
            for place in range(list_supplied_moves(deal, real, position, reachable, moves, end)):
                child = play(deal, real, position, moves[place].move)
                status = LOST if closure(deal, real, child).home != ALL_CARDS else _ask(work, top, child)
                hashed = _hash(child)
                if status == LOST and seen[hashed % len(seen)] != hashed:
                    seen[hashed % len(seen)] = hashed
                    begin(plain, child)
                    plain.state[0].pause_at = plain.state[0].nodes + budget
                    tally[min(_ask(plain, 0, child), UNDECIDED)] += 1
                elif status == WON and scatter(hashed ^ walk) > best_draw:
                    chosen, best_draw = child, scatter(hashed ^ walk)
                elif status != WON and status != LOST:
                    return
            position = settle(deal, real, chosen)
            if best_draw < 0 or is_reached(deal, state, real, position):
                break


@inlined
def _ask(work: Workspace, top: int, position: Position) -> Code:
    state = work.state[0]
    while True:
        status = search(work, top, position)
        if status != TABLE_FULL or not table.can_grow(work):
            table.close(work, work.levels[state.real_level], 0, ABANDONED, 0)
            state.depth = 0
            return status
        table.start_growing(state)
        table.rebuild_some(work, len(work.buckets))


@inlined
def _hash(position: Position) -> int:
    hashed = 0
    for part in position:
        hashed = scatter(hashed ^ (hashed >> 29) ^ part)
    return hashed ^ (hashed >> 29)
