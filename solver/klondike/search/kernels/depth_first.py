"""The depth-first search, for the real game and every rung, in one loop with one stack of frames.

A level asks the one below about a position that is proving costly. Moves can form cycles, so positions are
marked lost a strongly connected component at a time (Tarjan), with entry numbers as the order of discovery.
"""

from klondike.jit.bits import count_bits
from klondike.jit.decorators import inlined, subroutine
from klondike.search.kernels import knots, restarts, table
from klondike.search.kernels.blame import backjumps, own_blame
from klondike.search.kernels.codes import (
    ABANDONED,
    LOST,
    NEW,
    OPEN,
    PAUSED,
    STACK_FULL,
    TABLE_FULL,
    UNDECIDED,
    WON,
    Code,
)
from klondike.search.kernels.goals import is_reached, needs_every_card, sure_to_go_home
from klondike.search.kernels.make_move import carry_over, play, settle
from klondike.search.kernels.move_generator import MAX_PLAIN_MOVES, list_plain_moves, list_supplied_moves
from klondike.search.kernels.move_order import score_move, take_best_move, weigh_piles
from klondike.search.kernels.position import Position, load, store
from klondike.search.kernels.records import NO_ENTRY, NO_LEVEL, Cards, Frame, Level, Workspace
from klondike.search.kernels.stock import reachable_cards


@inlined
def begin(work: Workspace, start: Position) -> None:
    """Forget the last search, and keep ``start`` as the real game sees it in ``work.start``."""
    deal, state = work.deal[0], work.state[0]
    table.clear(work)
    state.depth = 0
    for index in range(len(work.levels)):
        level = work.levels[index]
        level.newest_open, level.nodes, level.knot_count = NO_ENTRY, 0, 0
    real = work.levels[state.real_level]
    real.below = real.beside = NO_LEVEL
    weigh_piles(deal, real, work.weights[real.index])
    restarts.schedule(work, real)
    store(work.start[0], carry_over(deal, real, start))


@inlined
def keep_win(work: Workspace) -> None:
    """After a win in the real game, leave the table fit for another search from the same deck."""
    _close_as_won(work, work.levels[work.state[0].real_level])


@subroutine
def search(work: Workspace, top: int, start: Position) -> Code:
    """``WON`` or ``LOST`` for ``start`` at level ``top``. After any other outcome, call again to go on.

    A win in the real game leaves its line in ``work.line``. The loop carries out this recursion, with
    ``work.frames`` as its stack so that it can pause::

        def visit(level, position):
            position = settle(position)                      # 1. the forced moves
            if it is at the goal, or is known:
                return that                                  #    OPEN, if it closes a cycle
            for move in its moves, best first:               # 2. expand it
                if it is proving costly, and has a knot or visit(easier level, position) is LOST:
                    return LOST                              # 3. what an easier game loses is lost
                status, blame = visit(level, play(position, move))
                if status is WON:
                    return WON
                if status is LOST and the move had no part in the blame:
                    return LOST                              #    a backjump: no other move can do better
            return OPEN if it leads back to an open position, else LOST
    """
    deal, state, frames, moves = work.deal[0], work.state[0], work.frames, work.moves
    level = work.levels[top]
    position = carry_over(deal, level, start)
    status, blame = NEW if state.depth else UNDECIDED, 0  # a search stops only before an expansion
    while True:
        # 1. Look the position up, and open a frame for it if it is new.
        if status == UNDECIDED:
            status, blame = _enter(work, level, position)
        if state.depth == 0:
            return status
        frame = frames[state.depth - 1]
        level = work.levels[frame.level]

        # 2. Expand a new frame, or take in the answer of the visit that the frame was waiting for.
        if status == NEW:
            outcome = _expand(work, level, frame)
            if outcome != OPEN:
                return outcome
        elif status == LOST and (frame.is_asking or backjumps(deal, level, frame, moves, blame)):
            table.close(work, level, frame.entry, LOST, blame)
            state.depth -= 1
            continue
        elif frame.is_asking:
            _pass_on_question(work, level, frame)
        elif status == WON:
            if not level.is_rung:
                return WON
            _close_as_won(work, level)
            continue
        else:
            frame.blame |= blame

        if not level.is_rung and level.nodes >= state.restart_at:
            restarts.restart(work, level)
            frame = frames[state.depth - 1]

        if frame.may_have_knot and state.nodes >= frame.ask_at:
            blame = _look_for_knot(work, level, frame)
            if blame != knots.NO_KNOT:
                table.close(work, level, frame.entry, LOST, blame)
                status, state.depth = LOST, state.depth - 1
                continue

        # 3. Close the frame, ask an easier level about it, or try its next move.
        status = UNDECIDED
        if frame.end_move == frame.first_move and frame.puts_off_supplies:
            status = NEW
        elif frame.end_move == frame.first_move:
            blame = frame.blame | own_blame(deal, level, load(frame), frame.reachable)
            status = _close_without_win(work, level, frame, blame)
        elif state.nodes >= frame.ask_at and frame.to_ask != NO_LEVEL:
            frame.is_asking = True
            level = work.levels[frame.to_ask]
            position = carry_over(deal, level, load(frame))
        else:
            take_best_move(frame, moves)
            position = play(deal, level, load(frame), frame.move)


@inlined
def _enter(work: Workspace, own_level: Level, position: Position) -> tuple[Code, Cards]:
    """A position's status and blame. What the levels below already know counts, but they search nothing."""
    deal, state = work.deal[0], work.state[0]
    level, own_position = own_level, position
    while True:
        position = settle(deal, level, position)
        is_won = is_reached(deal, state, level, position)
        if not level.is_rung and (is_won or state.maximises):
            is_won = _keep_if_best(work, level, position, is_won)
        status, entry = (WON, NO_ENTRY) if is_won else table.probe(work, level, position)
        if status == LOST:
            return LOST, work.entries[entry].blame
        if level.index == own_level.index:
            own_position = position
            if status == WON:
                return WON, 0
            if status == OPEN:
                parent = work.frames[state.depth - 1]
                parent.oldest_reached = min(parent.oldest_reached, entry)
                return OPEN, 0
            if (
                status == ABANDONED
                and state.depth
                and restarts.defer_move(work, work.frames[state.depth - 1])
            ):
                return ABANDONED, 0
            blame = knots.recall(deal, level, position)
            if blame != knots.NO_KNOT:
                return LOST, blame
        if status == WON or level.below == NO_LEVEL:
            _open_frame(work, own_level, own_position)
            return NEW, 0
        level = work.levels[level.below]
        position = carry_over(deal, level, position)


@inlined
def _keep_if_best(work: Workspace, real: Level, end: Position, is_at_goal: bool) -> bool:
    """Keep the real game's path to ``end`` if it is the best yet. Return whether that ends the search.

    If still more cards might go home, the goal rises instead. What was lost stays lost, but no win stands.
    """
    state, frames, line = work.state[0], work.frames, work.line
    home = sure_to_go_home(work.deal[0], real, end)
    if not is_at_goal and count_bits(home) <= count_bits(state.line_home):
        return False
    line[0].move = 0
    for depth in range(state.depth):
        line[depth].home, line[depth + 1].move = frames[depth].home, frames[depth].move
    line[state.depth].home = end.home
    state.line_length, state.line_home = state.depth + 1, home
    if is_at_goal and (state.goal_cards or count_bits(home) >= state.home_bound):
        return True
    if count_bits(home) >= state.goal_home:
        state.goal_home, state.entries_before_goal = count_bits(home) + 1, state.entry_count
    return False


@inlined
def _open_frame(work: Workspace, level: Level, position: Position) -> None:
    state = work.state[0]
    frame = work.frames[state.depth]
    store(frame, position)
    frame.level, frame.ask_at = level.index, state.nodes + state.patience
    frame.to_ask, frame.is_asking = restarts.first_to_ask(level), False
    frame.may_have_knot, frame.puts_off_supplies = level.finds_knots and needs_every_card(state), False
    # One place is kept above a frame's list, so that the move being tried can be put back.
    frame.first_move = frame.end_move = work.frames[state.depth - 1].end_move + 1 if state.depth else 0
    state.depth += 1


@inlined
def _expand(work: Workspace, level: Level, frame: Frame) -> Code:
    """List and score a frame's moves. Return OPEN, or why that must wait, having changed nothing.

    If a card can leave its pile unaided, the moves with supplies are listed only once the others have failed.
    """
    deal, state, moves = work.deal[0], work.state[0], work.moves
    if state.nodes >= state.pause_at:
        return PAUSED
    if state.entry_count >= state.room:
        return TABLE_FULL
    first = frame.first_move
    if first + MAX_PLAIN_MOVES >= len(moves) or state.depth + len(work.levels) >= len(work.frames):
        return STACK_FULL
    position = load(frame)
    if frame.puts_off_supplies:
        reachable, end, movers = frame.reachable, first, 0
    else:
        reachable = reachable_cards(deal, level, position)
        end, movers = list_plain_moves(deal, level, position, reachable, moves, first)
    if not movers & position.pinned:
        end = list_supplied_moves(deal, level, position, reachable, moves, end)
        if end == len(moves):
            return STACK_FULL
    if end - first > 1:
        for place in range(first, end):
            moves[place].score = score_move(
                deal, level, work.weights[level.index], position, reachable, moves[place].move
            )
    if not frame.puts_off_supplies:
        state.nodes += 1
        level.nodes += 1
        frame.entry = frame.oldest_reached = table.add(work, level, position)
        frame.blame, frame.reachable = 0, reachable
    frame.end_move, frame.puts_off_supplies = end, movers & position.pinned != 0
    return OPEN


@inlined
def _look_for_knot(work: Workspace, level: Level, frame: Frame) -> Cards:
    """The blame of a knot in ``frame``. If it has none, nor have the earlier positions of the path."""
    blame = knots.find(work.deal[0], level, load(frame))
    for depth in range(work.state[0].depth - 1, -1, -1):
        earlier = work.frames[depth]
        if blame != knots.NO_KNOT or earlier.level != level.index or not earlier.may_have_knot:
            break
        earlier.may_have_knot = False
    return blame


@inlined
def _pass_on_question(work: Workspace, level: Level, frame: Frame) -> None:
    """The easier game gave no proof about ``frame``. After the one beside comes the rung below."""
    frame.is_asking, frame.ask_at = False, 0
    if frame.to_ask == level.beside:
        frame.to_ask = level.below
        return
    # It would win from the earlier positions of the path too, by way of this one.
    for depth in range(work.state[0].depth - 1, -1, -1):
        earlier = work.frames[depth]
        if earlier.level != level.index or earlier.to_ask == NO_LEVEL:
            break
        earlier.to_ask = NO_LEVEL


@inlined
def _close_as_won(work: Workspace, level: Level) -> None:
    """Every open position of this level leads to the win just found."""
    state = work.state[0]
    table.close(work, level, 0, WON, 0)
    while state.depth and work.frames[state.depth - 1].level == level.index:
        state.depth -= 1


@inlined
def _close_without_win(work: Workspace, level: Level, frame: Frame, blame: Cards) -> Code:
    """The frame has no move left. It is LOST, unless it leads back to a position that is still OPEN."""
    state = work.state[0]
    state.depth -= 1
    if frame.oldest_reached == frame.entry:
        table.close(work, level, frame.entry, LOST, blame)
        return LOST
    parent = work.frames[state.depth - 1]
    parent.oldest_reached = min(parent.oldest_reached, frame.oldest_reached)
    return OPEN
