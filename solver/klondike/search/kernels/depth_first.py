"""The depth-first search, for the real game and every rung, in one loop with one stack of frames.

A level asks the one below about a position that is proving costly. Moves can form cycles, so positions are
marked lost a strongly connected component at a time (Tarjan), with entry numbers as the order of discovery.
"""

from klondike.jit.bits import count_bits
from klondike.jit.decorators import inlined, subroutine
from klondike.model.verdict import LOST, WON
from klondike.search.kernels import restarts, table
from klondike.search.kernels.blame import backjumps, own_blame
from klondike.search.kernels.goals import is_reached, sure_to_go_home
from klondike.search.kernels.make_move import carry_over, play, settle
from klondike.search.kernels.move_generator import MAX_PLAIN_MOVES, list_moves
from klondike.search.kernels.move_order import score_move, take_best_move, weigh_piles
from klondike.search.kernels.position import Position, load, store
from klondike.search.kernels.records import (
    NO_ENTRY,
    NO_LEVEL,
    PAUSED,
    STACK_FULL,
    TABLE_FULL,
    Frame,
    Level,
    Workspace,
)
from klondike.search.kernels.stock import reachable_cards
from klondike.search.kernels.table import ABANDONED, NEW, OPEN

_UNANSWERED, _EXPANDED = -1, -2
_ASKING = -1  # as ``Frame.ask_at``: the frame waits for an easier level's answer


@inlined
def begin(work: Workspace, start: Position) -> None:
    """Forget the last search, and keep ``start`` as the real game sees it in ``work.start``."""
    deal, progress = work.deal[0], work.progress[0]
    table.clear(work)
    progress.depth = 0
    for index in range(len(work.levels)):
        level = work.levels[index]
        level.newest_open, level.nodes = NO_ENTRY, 0
    real = work.levels[progress.real_level]
    real.below = real.beside = NO_LEVEL
    weigh_piles(deal, real, work.weights[real.index])
    restarts.schedule(work, real)
    store(work.start[0], carry_over(deal, real, start))


@subroutine
def search(work: Workspace, top: int, start: Position) -> int:
    """``WON`` or ``LOST`` for ``start`` at level ``top``. After any other outcome, call again to go on.

    A win in the real game leaves its line in ``work.line``.
    """
    deal, progress, frames, moves = work.deal[0], work.progress[0], work.frames, work.moves
    level = work.levels[top]
    position = carry_over(deal, level, start)
    answer, blame = NEW if progress.depth else _UNANSWERED, 0  # a search stops only before an expansion
    while True:
        # 1. Look the position up, and open a frame for it if it is new.
        if answer == _UNANSWERED:
            answer, blame = _enter(work, level, position)
        if progress.depth == 0:
            return answer
        frame = frames[progress.depth - 1]
        level = work.levels[frame.level]

        # 2. Expand a new frame, or take in the answer that the frame was waiting for.
        if answer == NEW:
            outcome = _expand(work, level, frame)
            if outcome != _EXPANDED:
                return outcome
        elif answer == LOST and (frame.ask_at == _ASKING or backjumps(deal, level, frame, moves, blame)):
            table.close(work, level, frame.entry, LOST, blame)
            progress.depth -= 1
            continue
        elif frame.ask_at == _ASKING:
            # The easier game gave no proof. After the one beside, the rung below is asked at once.
            frame.to_ask = level.below if frame.to_ask == level.beside else NO_LEVEL
            frame.ask_at = 0
        elif answer == WON:
            if not level.is_rung:
                return WON
            _close_as_won(work, level)
            continue
        else:
            frame.blame |= blame

        if not level.is_rung and level.nodes >= progress.restart_at:
            restarts.restart(work, level)
            frame = frames[progress.depth - 1]

        # 3. Close the frame, ask an easier level about it, or try its next move.
        answer = _UNANSWERED
        if frame.end_move == frame.first_move:
            blame = frame.blame | own_blame(deal, level, load(frame), frame.reachable)
            answer = _close_without_win(work, level, frame, blame)
        elif progress.nodes >= frame.ask_at and frame.to_ask != NO_LEVEL:
            frame.ask_at = _ASKING
            level = work.levels[frame.to_ask]
            position = carry_over(deal, level, load(frame))
        else:
            take_best_move(frame, moves)
            position = play(deal, level, load(frame), frame.move)


@inlined
def _enter(work: Workspace, own_level: Level, position: Position) -> tuple[int, int]:
    """A position's status and blame. What the levels below already know counts, but they search nothing."""
    deal, progress = work.deal[0], work.progress[0]
    level, own_position = own_level, position
    while True:
        position = settle(deal, level, position)
        is_won = is_reached(deal, progress, level, position)
        if not level.is_rung and (is_won or progress.maximises):
            is_won = _keep_if_best(work, level, position, is_won)
        status, found = (WON, 0) if is_won else table.probe(work, level, position)
        if status == LOST:
            return LOST, found
        if level.index == own_level.index:
            own_position = position
            if status == WON:
                return WON, 0
            if status == OPEN:
                parent = work.frames[progress.depth - 1]
                parent.oldest_reached = min(parent.oldest_reached, found)
                return OPEN, 0
            if (
                status == ABANDONED
                and progress.depth
                and restarts.defer_move(work, work.frames[progress.depth - 1])
            ):
                return ABANDONED, 0
        if status == WON or level.below == NO_LEVEL:
            _open_frame(work, own_level, own_position)
            return NEW, 0
        level = work.levels[level.below]
        position = carry_over(deal, level, position)


@inlined
def _keep_if_best(work: Workspace, real: Level, end: Position, is_at_goal: bool) -> bool:
    """Keep the real game's path to ``end`` if it is the best yet. Return whether that ends the search.

    If still more cards might go home, the goal rises instead. What was lost stays lost.
    """
    progress, frames, line = work.progress[0], work.frames, work.line
    home = sure_to_go_home(work.deal[0], real, end)
    if not is_at_goal and count_bits(home) <= count_bits(progress.line_home):
        return False
    line[0].move = 0
    for depth in range(progress.depth):
        line[depth].home, line[depth + 1].move = frames[depth].home, frames[depth].move
    line[progress.depth].home = end.home
    progress.line_length, progress.line_home = progress.depth + 1, home
    if is_at_goal and (progress.goal_card or count_bits(home) >= progress.home_bound):
        return True
    progress.goal_home = max(progress.goal_home, count_bits(home) + 1)
    return False


@inlined
def _open_frame(work: Workspace, level: Level, position: Position) -> None:
    progress = work.progress[0]
    frame = work.frames[progress.depth]
    store(frame, position)
    frame.level, frame.ask_at = level.index, progress.nodes + progress.patience
    frame.to_ask = restarts.first_to_ask(level)
    # One place is kept above a frame's list, so that the move being tried can be put back.
    frame.first_move = frame.end_move = work.frames[progress.depth - 1].end_move + 1 if progress.depth else 0
    progress.depth += 1


@inlined
def _expand(work: Workspace, level: Level, frame: Frame) -> int:
    """List and score a frame's moves. Return ``_EXPANDED``, or why that must wait, having changed nothing."""
    deal, progress, moves = work.deal[0], work.progress[0], work.moves
    if progress.nodes >= progress.pause_at:
        return PAUSED
    if progress.entry_count >= progress.room:
        return TABLE_FULL
    first = frame.first_move
    if first + MAX_PLAIN_MOVES >= len(moves) or progress.depth + len(work.levels) >= len(work.frames):
        return STACK_FULL
    position = load(frame)
    reachable = reachable_cards(deal, level, position)
    end = list_moves(deal, level, position, reachable, moves, first)
    if end == len(moves):
        return STACK_FULL
    if end - first > 1:
        for place in range(first, end):
            moves[place].score = score_move(
                deal, level, work.weights[level.index], position, reachable, moves[place].move
            )
    progress.nodes += 1
    level.nodes += 1
    frame.entry = frame.oldest_reached = table.add(work, level, position)
    frame.end_move, frame.blame, frame.reachable = end, 0, reachable
    return _EXPANDED


@inlined
def _close_as_won(work: Workspace, level: Level) -> None:
    """Every open position of this rung leads to the win just found."""
    progress = work.progress[0]
    table.close(work, level, 0, WON, progress.goal_home)
    while progress.depth and work.frames[progress.depth - 1].level == level.index:
        progress.depth -= 1


@inlined
def _close_without_win(work: Workspace, level: Level, frame: Frame, blame: int) -> int:
    """The frame has no move left. It is LOST, unless it leads back to a position that is still OPEN."""
    progress = work.progress[0]
    progress.depth -= 1
    if frame.oldest_reached == frame.entry:
        table.close(work, level, frame.entry, LOST, blame)
        return LOST
    parent = work.frames[progress.depth - 1]
    parent.oldest_reached = min(parent.oldest_reached, frame.oldest_reached)
    return OPEN
