"""The easier games, as oracles with a memory: is this position still winnable in yours?

Each rung answers by a depth-first search, and asks the rung below about a position before expanding it.
All rungs share one loop and one stack of frames. Moves can form cycles, so positions are marked lost a
strongly connected component at a time (Tarjan), with entry numbers as the order of discovery.
"""

from klondike.compiled.decorators import inlined
from klondike.search.kernels import table
from klondike.search.kernels.make_move import carry_over, is_won
from klondike.search.kernels.move_generator import STACK_FULL, copy_waiting, expand, raise_best, score_all
from klondike.search.kernels.position import Position, load, store
from klondike.search.kernels.records import (
    CROWDED,
    MAX_FRAMES,
    MAX_GAMES,
    OVERFLOWED,
    PAUSED,
    Frame,
    Level,
    Workspace,
)
from klondike.search.kernels.table import NO_ENTRY, OPEN
from klondike.verdict import LOST, WON


@inlined
def ask(work: Workspace, level: int, position: Position) -> int:
    """``WON`` or ``LOST`` in the rung at ``level``. After any other outcome, ask the same again."""
    progress = work.progress[0]
    answer = progress.answer
    entering = is_foreign = progress.depth == 0
    while True:
        # 1. Look a position up, and open a frame for it if it is new.
        if entering:
            answer = _enter(work, level, position, is_foreign)
            entering = is_foreign = False
        if progress.depth == 0:
            return answer
        if progress.entry_count > progress.room:
            progress.answer = answer
            return CROWDED
        frame = work.frames[progress.depth - 1]
        level = frame.level
        game = work.games[level]

        # 2. The answer is the rung below's, on this frame's own position: expand it unless it is lost.
        if not frame.expanded and answer == WON:
            if progress.nodes >= progress.pause_at:
                progress.answer = answer
                return PAUSED
            answer = _expand(work, game, frame)
            if answer == OVERFLOWED:
                return OVERFLOWED

        # 3. The answer is about a child.
        if answer == WON:
            _close_as_won(work, game)
        elif progress.top == frame.place + 1:
            answer = _close_without_win(work, game, frame)
        else:
            raise_best(work.stack, frame.place + 1, progress.top)
            progress.top -= 1
            position, entering = load(work.stack[progress.top]), True


@inlined
def _enter(work: Workspace, level: int, position: Position, is_foreign: bool) -> int:
    """Open frames for a position in this rung and those below, until one knows it. Return what it knows."""
    deal, progress = work.deal[0], work.progress[0]
    while level >= 0:
        game = work.games[level]
        if is_foreign:
            position = carry_over(deal, game, position)
        if is_won(game, position):
            return WON
        cell = table.find_cell(work, game.level, position.key)
        known = work.cells[cell]
        if known != NO_ENTRY:
            if work.entries[known].status == OPEN:
                parent = work.frames[progress.depth - 1]
                parent.lowest = min(parent.lowest, known)
            return work.entries[known].status
        number = table.add(work, game, position.key, cell)
        work.entries[number].link = game.component
        game.component = number
        frame = work.frames[progress.depth]
        frame.level, frame.entry, frame.lowest = level, number, number
        frame.place, frame.expanded = progress.top, False
        store(work.stack[progress.top], position)
        progress.top += 1
        progress.depth += 1
        level -= 1
        is_foreign = True
    return WON


@inlined
def _expand(work: Workspace, game: Level, frame: Frame) -> int:
    """Stack the children that are not known to be lost. Return ``WON`` if one is known to be won."""
    progress, stack = work.progress[0], work.stack
    progress.nodes += 1
    game.nodes += 1
    frame.expanded = True
    kept = frame.place + 1
    end = expand(work.deal[0], game, stack, frame.place, kept)
    if end >= STACK_FULL or progress.depth + MAX_GAMES >= MAX_FRAMES:
        return OVERFLOWED
    for place in range(kept, end):
        known = work.cells[table.find_cell(work, game.level, stack[place].key)]
        status = OPEN if known == NO_ENTRY else work.entries[known].status
        if status == WON:
            return WON
        if status != LOST:
            copy_waiting(stack[place], stack[kept])
            kept += 1
    score_all(work.deal[0], game, stack, frame.place + 1, kept)
    progress.top = kept
    return LOST


@inlined
def _close_as_won(work: Workspace, game: Level) -> None:
    """Every open position of this rung leads to the win just found."""
    progress = work.progress[0]
    _mark_component(work, game, 0, WON)
    while progress.depth and work.frames[progress.depth - 1].level == game.level:
        progress.depth -= 1
    progress.top = work.frames[progress.depth].place


@inlined
def _close_without_win(work: Workspace, game: Level, frame: Frame) -> int:
    """The frame has no child left. It is lost, unless it can get back to a position that is still open."""
    progress = work.progress[0]
    progress.depth -= 1
    progress.top = frame.place
    if frame.lowest == frame.entry:
        _mark_component(work, game, frame.entry, LOST)
        return LOST
    parent = work.frames[progress.depth - 1]
    parent.lowest = min(parent.lowest, frame.lowest)
    return OPEN


@inlined
def _mark_component(work: Workspace, game: Level, oldest: int, status: int) -> None:
    number = game.component
    while number >= oldest:
        work.entries[number].status = status
        number = work.entries[number].link
    game.component = number
