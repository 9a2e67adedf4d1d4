"""Restarts of the real game's search, which keep it from spending all its time under one early mistake.

What was proven lost stays in the table, and a move that is given up goes back on its list. So nothing is
skipped, and since the stretches between restarts grow, the search ends.
"""

from klondike.jit.bits import scatter
from klondike.jit.decorators import inlined
from klondike.search.kernels import table
from klondike.search.kernels.codes import ABANDONED
from klondike.search.kernels.move_order import weigh_piles
from klondike.search.kernels.records import NO_LEVEL, Frame, Level, Workspace

_GROWTH_SHIFT = 6  # the interval grows by a 64th of the positions so far
_DEFERRED = 1 << 20  # taken off the score of a move that is put back: more than any score


@inlined
def schedule(work: Workspace, real: Level) -> None:
    """Set the time of the next restart, in positions of the real game."""
    state = work.state[0]
    state.restart_at = real.nodes + state.restart_interval + (real.nodes >> _GROWTH_SHIFT)
    state.restart_at = min(state.restart_at, work.levels[real.below + 1].start_after)


@inlined
def first_to_ask(level: Level) -> int:
    return level.below if level.beside == NO_LEVEL else level.beside


@inlined
def switch_on_rung(work: Workspace, real: Level) -> None:
    """From now on the real game asks the next rung up the ladder, about the frames on its path too."""
    real.below += 1
    rung = work.levels[real.below]
    if rung.comes_with != NO_LEVEL:
        real.beside = rung.comes_with
    for index in (rung.index, rung.beside, rung.comes_with):
        if index != NO_LEVEL:
            weigh_piles(work.deal[0], work.levels[index], work.weights[index])
    for depth in range(work.state[0].depth):
        work.frames[depth].to_ask, work.frames[depth].ask_at = first_to_ask(real), 0


@inlined
def restart(work: Workspace, real: Level) -> None:
    """Switch on the next rung if it is due, or else give up the end of the path."""
    state, frames = work.state[0], work.frames
    last = state.depth - 1
    if real.nodes >= work.levels[real.below + 1].start_after:
        switch_on_rung(work, real)
    elif last:
        # Go back to a pseudo-random frame that has another move. The choice is the same for every deal.
        kept = (scatter(scatter(real.nodes) >> 20) >> 40) % last
        while kept < last and frames[kept].end_move == frames[kept].first_move:
            kept += 1
        if kept < last:
            table.close(work, real, frames[kept + 1].entry, ABANDONED, 0)
            _put_back(work, frames[kept])
            state.depth = kept + 1
    schedule(work, real)


@inlined
def defer_move(work: Workspace, frame: Frame) -> bool:
    """The move being tried leads to an abandoned position. Put it off once, if there is another to try."""
    if frame.end_move == frame.first_move or frame.score < -_DEFERRED // 2:
        return False
    _put_back(work, frame)
    return True


@inlined
def _put_back(work: Workspace, frame: Frame) -> None:
    work.moves[frame.end_move].move, work.moves[frame.end_move].score = frame.move, frame.score - _DEFERRED
    frame.end_move += 1
