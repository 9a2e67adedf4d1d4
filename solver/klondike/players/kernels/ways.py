"""The ways to turn up the next card, and the way to win once none is left face down.

Nothing is learned between two turned cards, so a whole line of moves up to the next one is one decision.
A move that can wait until more is known is left out of the line: making it later loses nothing.
"""

from typing import NamedTuple

from klondike.compiled.bits import count_bits, highest_index, lowest_index, scatter, without_lowest
from klondike.compiled.card_sets import (
    ALL_CARDS,
    KINGS,
    extend_up_suits,
    kinds_of,
)
from klondike.compiled.decorators import inlined, subroutine
from klondike.players.kernels.card_sets import (
    children,
    down_the_runs,
    down_the_suits,
    holds,
    parents,
    predecessors,
    up_the_runs,
)
from klondike.players.kernels.view import (
    HOME,
    NO_MOVE,
    VIEW_WORDS,
    Game,
    View,
    Words,
    after_move,
    covering,
    landing,
    load_view,
    next_home,
    open_kinds,
    reachable_among,
    safe,
    store_view,
    tableau_to_home,
    unseen,
)

MOST_STEPS = 1 << 14
MOST_WAYS = 64
_MOST_MOVES = 64  # more than one position has

# A step is a row: a view, how it was reached, and the turning moves that a step before it already had.
_PARENT, _MOVE, _HAD_LANDING, _HAD_HOME = range(VIEW_WORDS, VIEW_WORDS + 4)
STEP_SHAPE = (MOST_STEPS + _MOST_MOVES, VIEW_WORDS + 4)
TABLE_SIZE = 4 * MOST_STEPS
_STEP_BITS = 16
WALKS, STEPS_TAKEN = range(2)


class Walk(NamedTuple):
    """Room for the positions between two turned cards."""

    steps: Words
    table: Words  # a hash table of steps, each marked with its walk so that it never needs clearing
    ways: Words  # rows of a step and the move from it that turns up a card
    pending: Words  # the steps that a depth-first walk has yet to leave
    counters: Words


@subroutine
def find_ways(view: View, game: Game, walk: Walk, breadth: int, most_steps: int) -> int:
    """Fill ``walk.ways``, shortest first, from about ``breadth`` positions, or more if those give none."""
    dug = 0
    while True:
        count, finished = _walk_breadth_first(view, game, walk, breadth, dug)
        if count:
            return count
        if not finished and breadth < most_steps:
            breadth = min(8 * breadth, most_steps)
        elif game.worry_back and not dug and most_steps == MOST_STEPS:
            dug = ALL_CARDS  # the last resort before giving up a game: dig into the foundations
        else:
            return 0


@inlined
def view_after_way(game: Game, walk: Walk, way: int) -> View:
    return after_move(load_view(walk.steps, walk.ways[way, 0]), game, walk.ways[way, 1])


@subroutine
def find_win(view: View, game: Game, walk: Walk, most_steps: int) -> int:
    """With every card seen: a step that is won, or -1 if there is none among ``most_steps``."""
    _start(view, game, walk, 0, most_steps)
    walk.pending[0] = 0
    waiting = count = 1
    while waiting and count < most_steps:
        waiting -= 1
        step = walk.pending[waiting]
        if walk.steps[step, 0] == ALL_CARDS:
            return step
        first = count
        count = _branch(game, walk, step, count, 0, most_steps, 0)
        for child in range(count - 1, first - 1, -1):
            walk.pending[waiting] = child
            waiting += 1
    return -1


@subroutine
def write_line(view: View, game: Game, walk: Walk, step: int, moves: Words, count: int) -> int:
    """Append the moves from ``view``, where the walk began, to ``step``. Returns the new count."""
    length = 0
    while step >= 0:
        walk.pending[length] = walk.steps[step, _MOVE]
        length += 1
        step = walk.steps[step, _PARENT]
    covers = covering(view)
    for place in range(length - 1, -1, -1):
        move = walk.pending[place] if place < length - 1 else _safe_move(view, game, covers)
        while move != NO_MOVE:
            moves[count] = move
            count += 1
            view = after_move(view, game, move)
            move = _safe_move(view, game, covers)
    return count


@inlined
def write_way(view: View, game: Game, walk: Walk, way: int, moves: Words, count: int) -> int:
    count = write_line(view, game, walk, walk.ways[way, 0], moves, count)
    moves[count] = walk.ways[way, 1]
    return count + 1


@subroutine
def _walk_breadth_first(view: View, game: Game, walk: Walk, breadth: int, dug: int) -> tuple[int, bool]:
    """Returns the number of ways, and whether a broader walk could find no more."""
    covers = covering(view)
    _start(view, game, walk, covers, breadth)
    count, left = 1, 0
    if not _has_more_to_turn(load_view(walk.steps, 0), game, covers):
        left = 1
    while left < count < breadth:
        count = _branch(game, walk, left, count, covers, breadth, dug)
        left += 1
    found = 0
    for step in range(count):
        to_tableau, to_home = _turning_moves(load_view(walk.steps, step), covers)
        found = _add_ways(walk, found, step, to_tableau & ~walk.steps[step, _HAD_LANDING], 0)
        found = _add_ways(walk, found, step, to_home & ~walk.steps[step, _HAD_HOME], HOME)
    return found, left == count


@inlined
def _add_ways(walk: Walk, found: int, step: int, cards: int, target: int) -> int:
    while cards and found < MOST_WAYS:
        walk.ways[found, 0] = step
        walk.ways[found, 1] = lowest_index(cards) | target
        found += 1
        cards = without_lowest(cards)
    return found


@inlined
def _turning_moves(view: View, covers: int) -> tuple[int, int]:
    """The cards that turn one up by going to the tableau, and by going home. A safe one is the only one."""
    to_home = covers & tableau_to_home(view)
    forced = to_home & safe(view.home)
    if forced:
        return 0, forced & -forced
    return covers & landing(view), to_home


@inlined
def _has_more_to_turn(view: View, game: Game, covers: int) -> bool:
    """Whether any further turning move would come about if no slot were used up and no card out of reach."""
    homing = extend_up_suits(next_home(view), ~(unseen(view) | covers))
    leaving = homing & view.face_up & ~view.pinned
    at_hand = view.stock | (view.home if game.worry_back else 0)
    lands = down_the_runs(landing(view) | kinds_of(leaving), at_hand)
    if view.pinned & ~covers & (lands | homing):
        lands = down_the_runs(lands | KINGS, at_hand)
    return (covers & (lands & ~landing(view) | homing & ~tableau_to_home(view))) != 0


@inlined
def _start(view: View, game: Game, walk: Walk, covers: int, breadth: int) -> None:
    walk.counters[WALKS] += 1
    _add_step(walk, 0, _settled(view, game, covers), -1, NO_MOVE, 0, 0, breadth)


@subroutine
def _branch(game: Game, walk: Walk, step: int, count: int, covers: int, breadth: int, dug: int) -> int:
    """Add the steps that follow ``step`` without turning a card. Returns the new count."""
    view = load_view(walk.steps, step)
    had_landing, had_home = _turning_moves(view, covers)
    if had_home & safe(view.home):
        return count
    to_tableau, to_home = _useful_moves(view, game, covers, dug)
    while to_home or to_tableau:
        if to_home:
            move = lowest_index(to_home) | HOME
            to_home = without_lowest(to_home)
        else:
            move = highest_index(to_tableau)
            to_tableau ^= 1 << move
        child = _settled(after_move(view, game, move), game, covers)
        count = _add_step(walk, count, child, step, move, had_landing, had_home, breadth)
    return count


@inlined
def _useful_moves(view: View, game: Game, covers: int, dug: int) -> tuple[int, int]:
    """The cards worth moving to the tableau, and home, before the next card is turned up.

    Every move out of an ordered stock is, since it changes which cards come round. Any other must
    lead to one of those or to a turned card, but the cards ``dug`` may leave a foundation to bare another.
    """
    lands, uncovered, homing = landing(view), open_kinds(view), next_home(view)
    tops = view.home & ~predecessors(view.home)
    returning = tops & ~safe(view.home) if game.worry_back else 0
    at_hand = view.stock | returning
    goals = covers | returning & dug | (view.stock if game.draw > 1 else 0)

    # Kinds on which a slot is wanted: to take a card, or to take over the run that lies on a twin.
    wanted = parents(goals & ~lands) | kinds_of(view.face_up & homing & ~uncovered)
    wanted = up_the_runs(wanted, at_hand & ~lands)
    leaving = 0
    if (goals | wanted & at_hand) & KINGS & ~lands:
        leaving = view.pinned & ~covers | view.face_up & ~view.pinned & KINGS
        wanted = up_the_runs(wanted | parents(leaving & ~lands), at_hand & ~lands)

    freeing = children(wanted) & view.face_up & ~view.pinned
    worth_sending = down_the_suits(goals | leaving | freeing, ~unseen(view))
    reachable = reachable_among(view, game, lands | homing)
    to_home = (reachable & homing | tableau_to_home(view) & ~covers) & worth_sending
    from_stock = reachable & (wanted | goals) & ~(homing & safe(view.home))
    return (from_stock | returning & (wanted | dug) | leaving & view.pinned) & lands, to_home


@inlined
def _safe_move(view: View, game: Game, covers: int) -> int:
    cards = tableau_to_home(view) & ~covers
    if game.draw == 1:
        cards |= view.stock & next_home(view)
    cards &= safe(view.home)
    return lowest_index(cards) | HOME if cards else NO_MOVE


@inlined
def _settled(view: View, game: Game, covers: int) -> View:
    move = _safe_move(view, game, covers)
    while move != NO_MOVE:
        view = after_move(view, game, move)
        move = _safe_move(view, game, covers)
    # A waste of whole draws, or of the whole stock, reaches what an empty one does.
    if holds(game.drawn_places << 1, view.cursor) or view.cursor == count_bits(view.stock):
        return View(view.home, view.face_up, view.pinned, view.stock, 0, view.piles)
    return view


@inlined
def _add_step(
    walk: Walk,
    count: int,
    view: View,
    parent: int,
    move: int,
    had_landing: int,
    had_home: int,
    breadth: int,
) -> int:
    steps, mark = walk.steps, walk.counters[WALKS]
    # A narrow walk keeps to the start of the table, which stays in the processor's cache.
    bits = highest_index(breadth + _MOST_MOVES) + 2
    mixed = scatter(view.home) ^ scatter(view.stock << 5 | view.cursor) >> 1 ^ scatter(view.pinned) >> 2
    slot = mixed >> 63 - bits
    while walk.table[slot] >> _STEP_BITS == mark:
        step = walk.table[slot] & (1 << _STEP_BITS) - 1
        known = load_view(steps, step)
        if (known.home, known.pinned, known.stock, known.cursor) == (
            view.home,
            view.pinned,
            view.stock,
            view.cursor,
        ):
            if step > parent:  # else it may be an ancestor, whose ways these moves only postpone
                steps[step, _HAD_LANDING] |= had_landing
                steps[step, _HAD_HOME] |= had_home
            return count
        slot = slot + 1 & (1 << bits) - 1
    walk.table[slot] = mark << _STEP_BITS | count
    walk.counters[STEPS_TAKEN] += 1
    store_view(steps, count, view)
    steps[count, _PARENT], steps[count, _MOVE] = parent, move
    steps[count, _HAD_LANDING], steps[count, _HAD_HOME] = had_landing, had_home
    return count + 1
