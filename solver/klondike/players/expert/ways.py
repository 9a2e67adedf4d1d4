"""The move generator: the ways to see the next card, and the best finish without seeing another.

Nothing is learned between two cards shown, so a whole line of moves up to the next one, a *way*, is one
decision. It ends by turning a card up, or by drawing unseen ones. A move that can wait until more is known is
left out of the line: making it later loses nothing.
"""

from typing import Annotated

from klondike.bitboards.card_sets import (
    ALL_CARDS,
    KINGS,
    children_of,
    extend_down_chains,
    extend_down_suits,
    extend_up_chains,
    extend_up_suits,
    holds,
    kinds_of,
    next_for_home,
    parents_of,
    predecessors,
)
from klondike.bitboards.tableau import safe_cards
from klondike.jit.bits import (
    bits_below,
    count_bits,
    highest_index,
    lowest_index,
    scatter,
    without_lowest,
)
from klondike.jit.decorators import inlined, subroutine
from klondike.jit.records import Record, Words
from klondike.players.kernels.position import (
    DRAW,
    NO_MOVE,
    POSITION_WORDS,
    TO_HOME,
    UNLIMITED,
    SeenPosition,
    Setting,
    after_move,
    covering_cards,
    free_cards,
    is_free_stock,
    load_position,
    placeable_in,
    reachable_among,
    store_position,
    tableau_to_home,
    unseen_cards,
    waste_top_among,
)

MAX_STEPS = 1 << 14
MAX_WAYS = 64
MAX_LIMITED_WAYS = 256  # under a pass limit, where what else a line takes from the stock matters more
MAX_LINE = 2 * MAX_STEPS  # a move for each step, and a safe move for each of those and for each card
OUTER, INNER, SPARE = range(3)  # an expert's walks: of the decision, of its lookahead, and of a finish
_MAX_BRANCHES = 64  # more moves than one position has
_ROOM = MAX_STEPS + _MAX_BRANCHES
_STEP_BITS = 16
_STEPS_PER_TRY = 32  # with unlimited passes, a walk makes any one move once for so many steps of its breadth


class Walk(Record):
    """A search of the positions between two cards shown. Each position is a *step*, numbered from 0."""

    serial: int  # of this walk, among those that have used the record
    nodes: int  # the steps of all those walks
    breadth: int  # about the most steps that this one may have
    tries_left: Annotated[Words, DRAW]  # by move, the steps that it may still add
    is_narrowed: bool  # whether a move has been passed over for lack of those
    covers: int  # ``covering_cards`` of its first position
    wants_stock: bool  # whether every move out of the stock is worth trying
    freely_returning: int  # the cards that may worry back just to bare another
    # By step:
    positions: Annotated[Words, _ROOM, POSITION_WORDS]
    parent: Annotated[Words, _ROOM]
    move: Annotated[Words, _ROOM]  # from the parent, without the safe moves that follow
    known_to_tableau: Annotated[Words, _ROOM]  # cards whose turning move a step before it already had
    known_to_home: Annotated[Words, _ROOM]
    # By way:
    last_step: Annotated[Words, MAX_LIMITED_WAYS]
    last_move: Annotated[Words, MAX_LIMITED_WAYS]
    stack: Annotated[Words, _ROOM]
    cells: Annotated[Words, 4 * MAX_STEPS]  # a hash table of steps; ``serial`` marks those in use


@subroutine
def find_ways(position: SeenPosition, setting: Setting, walk: Walk, breadth: int, max_steps: int) -> int:
    """List the ways, shortest first, from about ``breadth`` steps, or up to ``max_steps`` if those give none.

    Stock moves that can come in any order would fill a walk with their combinations. So with unlimited passes
    each gets only a few tries, and the steps go to long lines. Assumes that a card is unseen. Returns the
    number of ways.
    """
    covers = covering_cards(position)
    start = _settled(position, setting, covers)
    worth_walking = setting.undrawn > 0 or _has_more_to_turn(start, setting, covers)
    # Taking a card out of an ordered stock changes which cards come round.
    walk.covers, walk.wants_stock, walk.freely_returning = covers, not is_free_stock(position, setting), 0
    while True:
        _start(walk, start, breadth, breadth // _STEPS_PER_TRY if position.recycles == UNLIMITED else breadth)
        count, expanded = 1, 0 if worth_walking else 1
        while expanded < count < breadth:
            count = _expand(setting, walk, expanded, count)
            expanded += 1
        ways = _collect_ways(setting, walk, count)
        if ways:
            return ways
        if (expanded < count or walk.is_narrowed) and breadth < max_steps:
            breadth = min(8 * breadth, max_steps)
        elif setting.worry_back and not walk.freely_returning and max_steps == MAX_STEPS:
            walk.freely_returning = ALL_CARDS  # the last resort before giving up a game
        else:
            return 0


@inlined
def after_way(setting: Setting, walk: Walk, way: int) -> SeenPosition:
    """The position at the end of a way, in which a card is about to be turned up or drawn."""
    position, move = load_position(walk.positions[walk.last_step[way]]), walk.last_move[way]
    return position if move == DRAW else after_move(position, setting, move)


@subroutine
def find_finish(position: SeenPosition, setting: Setting, walk: Walk, max_steps: int, only_win: bool) -> int:
    """Search depth first, among ``max_steps``, for the best line that shows no card. Returns its last step.

    That is the step with the most cards home ``after_harvest``; or, with ``only_win``, a won step or -1.
    """
    covers = covering_cards(position)
    walk.covers, walk.freely_returning = covers, 0
    walk.wants_stock = not (only_win and is_free_stock(position, setting))
    _start(walk, _settled(position, setting, covers), max_steps, max_steps)
    enough = count_bits(ALL_CARDS) if only_win else home_bound(position, covers)
    walk.stack[0] = 0
    waiting = count = 1
    best = most = -1
    while waiting and count < max_steps:
        waiting -= 1
        step = walk.stack[waiting]
        reached = load_position(walk.positions[step])
        home = count_bits(reached.home if only_win else after_harvest(reached, setting, covers).home)
        if home == enough:
            return step
        if home > most and not only_win:
            best, most = step, home
        first = count
        count = _expand(setting, walk, step, count)
        for child in range(count - 1, first - 1, -1):
            walk.stack[waiting] = child
            waiting += 1
    return best


@inlined
def home_bound(position: SeenPosition, covers: int) -> int:
    """No more cards than this can be home before another card is shown."""
    known = ~(unseen_cards(position) | covers)
    return count_bits(position.home | (extend_up_suits(next_for_home(position.home) & known, known) & known))


@inlined
def after_harvest(position: SeenPosition, setting: Setting, covers: int) -> SeenPosition:
    """The position once tableau cards, but for ``covers``, have gone home for as long as one can."""
    while True:
        move = _harvest_move(position, covers)
        if move == NO_MOVE:
            return position
        position = after_move(position, setting, move)


@subroutine
def write_line(
    position: SeenPosition, setting: Setting, walk: Walk, step: int, last: int, moves: Words
) -> int:
    """Write the moves from ``position``, where the walk began, to ``step``. Returns their number.

    They are followed by the move ``last``, or by those of ``after_harvest`` if that is ``NO_MOVE``.
    """
    length = 0
    while step >= 0:
        walk.stack[length] = walk.move[step]
        length += 1
        step = walk.parent[step]
    count = 0
    for place in range(length - 1, -1, -1):
        move = walk.stack[place] if place < length - 1 else _safe_move(position, setting, walk.covers)
        while move != NO_MOVE:
            moves[count] = move
            count += 1
            position = after_move(position, setting, move)
            move = _safe_move(position, setting, walk.covers)
    if last != NO_MOVE:
        moves[count] = last
        return count + 1
    while True:
        moves[count] = _harvest_move(position, walk.covers)
        if moves[count] == NO_MOVE:
            return count
        position = after_move(position, setting, moves[count])
        count += 1


@inlined
def _harvest_move(position: SeenPosition, covers: int) -> int:
    cards = tableau_to_home(position) & ~covers
    return lowest_index(cards) | TO_HOME if cards else NO_MOVE


@inlined
def _safe(position: SeenPosition) -> int:
    """The cards that lose nothing by going home, by the stricter test, which holds under all rules."""
    return safe_cards(position.home, True)


@inlined
def _collect_ways(setting: Setting, walk: Walk, step_count: int) -> int:
    """List each turning move at the first step that has it: a later one only postpones it."""
    ways = 0
    most = MAX_WAYS if load_position(walk.positions[0]).recycles == UNLIMITED else MAX_LIMITED_WAYS
    for step in range(step_count):
        position = load_position(walk.positions[step])
        if setting.undrawn and ways < most:
            # Only a move out of the waste cannot wait until after a draw.
            parent = walk.parent[step]
            if parent < 0 or load_position(walk.positions[parent]).stock != position.stock:
                walk.last_step[ways], walk.last_move[ways] = step, DRAW
                ways += 1
        to_tableau, to_home = _turning_moves(position, walk.covers)
        to_tableau &= ~walk.known_to_tableau[step]
        to_home &= ~walk.known_to_home[step]
        for cards, target in ((to_tableau, 0), (to_home, TO_HOME)):
            while cards and ways < most:
                walk.last_step[ways], walk.last_move[ways] = step, lowest_index(cards) | target
                ways += 1
                cards = without_lowest(cards)
    return ways


@inlined
def _turning_moves(position: SeenPosition, covers: int) -> tuple[int, int]:
    """The cards that turn one up by going to the tableau, and by going home. A safe one is the only one."""
    to_home = covers & tableau_to_home(position)
    forced = to_home & _safe(position)
    if forced:
        return 0, forced & -forced
    return covers & placeable_in(position), to_home


@inlined
def _has_more_to_turn(position: SeenPosition, setting: Setting, covers: int) -> bool:
    """Whether any further turning move would come about if no slot were used up and no card out of reach."""
    homeward = extend_up_suits(next_for_home(position.home), ~(unseen_cards(position) | covers))
    leaving = homeward & position.face_up & ~position.pinned
    at_hand = kinds_of(position.stock | (position.home if setting.worry_back else 0))
    placeable = extend_down_chains(placeable_in(position) | kinds_of(leaving), at_hand)
    if position.pinned & ~covers & (placeable | homeward):
        placeable = extend_down_chains(placeable | KINGS, at_hand)
    gained = (placeable & ~placeable_in(position)) | (homeward & ~tableau_to_home(position))
    return (covers & gained) != 0


@inlined
def _start(walk: Walk, position: SeenPosition, breadth: int, tries: int) -> None:
    walk.serial += 1
    walk.breadth, walk.is_narrowed = breadth, False
    for move in range(DRAW):
        walk.tries_left[move] = tries
    _add_step(walk, 0, position, -1, NO_MOVE, 0, 0)


@subroutine
def _expand(setting: Setting, walk: Walk, step: int, count: int) -> int:
    """Add to the ``count`` steps those that follow ``step`` without turning a card. Returns the new count."""
    position, covers = load_position(walk.positions[step]), walk.covers
    turning_to_tableau, turning_home = _turning_moves(position, covers)
    if turning_home & _safe(position):
        return count  # a safe card that turns one up has no rival
    to_tableau, to_home = _useful_moves(position, setting, walk)
    while to_home or to_tableau:
        if to_home:
            move = lowest_index(to_home) | TO_HOME
            to_home = without_lowest(to_home)
        else:
            move = highest_index(to_tableau)
            to_tableau ^= 1 << move
        if walk.tries_left[move]:
            child = _settled(after_move(position, setting, move), setting, covers)
            before, count = count, _add_step(walk, count, child, step, move, turning_to_tableau, turning_home)
            walk.tries_left[move] -= count - before
        else:
            walk.is_narrowed = True
    return count


@inlined
def _useful_moves(position: SeenPosition, setting: Setting, walk: Walk) -> tuple[int, int]:
    """The cards worth moving to the tableau, and home, before the next card is shown.

    A move must lead to a goal: a turned card, or one of those that the walk says are worth trying.
    """
    home, face_up, pinned, stock, _, _, _ = position
    covers, freely_returning = walk.covers, walk.freely_returning
    placeable, next_home = placeable_in(position), next_for_home(home)
    returning = home & ~predecessors(home) & ~_safe(position) if setting.worry_back else 0
    if setting.undrawn:  # a draw ends the way, so nothing need be prepared for the cards that it brings
        stock = waste_top_among(position, setting, stock)
    at_hand = stock | returning
    goals = covers | (returning & freely_returning) | (stock if walk.wants_stock else 0)

    # Kinds on which a slot is wanted: to take a card, or to take over the run that lies on a twin.
    stranded = kinds_of(at_hand & ~placeable)
    wanted = parents_of(goals & ~placeable) | kinds_of(face_up & next_home & ~free_cards(position))
    wanted = extend_up_chains(wanted, stranded)
    leaving = 0  # the cards that empty a column, if a king wants one
    if (goals | (wanted & at_hand)) & KINGS & ~placeable:
        leaving = (pinned & ~covers) | (face_up & ~pinned & KINGS)
        wanted = extend_up_chains(wanted | parents_of(leaving & ~placeable), stranded)

    freeing = children_of(wanted) & face_up & ~pinned
    worth_sending = extend_down_suits(goals | leaving | freeing, ~unseen_cards(position))
    reachable = reachable_among(position, setting, placeable | next_home)
    to_home = (reachable & next_home) | (tableau_to_home(position) & ~covers)
    from_stock = reachable & (wanted | goals) & ~(next_home & _safe(position))
    to_tableau = from_stock | (returning & (wanted | freely_returning)) | (leaving & pinned)
    return to_tableau & placeable, to_home & worth_sending


@inlined
def _safe_move(position: SeenPosition, setting: Setting, covers: int) -> int:
    """A move home that loses nothing and turns no card up, or ``NO_MOVE``."""
    cards = tableau_to_home(position) & ~covers
    cards &= _safe(position)
    from_stock = position.stock & next_for_home(position.home) & _safe(position)
    if is_free_stock(position, setting):
        cards |= from_stock
    elif setting.draw == 1 or position.recycles == 0:  # otherwise it changes which cards come round
        cards |= waste_top_among(position, setting, from_stock)
    return lowest_index(cards) | TO_HOME if cards else NO_MOVE


@inlined
def _settled(position: SeenPosition, setting: Setting, covers: int) -> SeenPosition:
    """The position after its safe moves, in the one form that the walk stores."""
    move = _safe_move(position, setting, covers)
    while move != NO_MOVE:
        position = after_move(position, setting, move)
        move = _safe_move(position, setting, covers)
    # With passes to spare, a waste of whole draws, or of the whole stock, reaches what an empty one does.
    home, face_up, pinned, stock, cursor, piles, recycles = position
    if recycles == UNLIMITED and (holds(setting.stride, cursor) or cursor == count_bits(stock)):
        cursor = 0
    return SeenPosition(home, face_up, pinned, stock, cursor, piles, recycles)


@inlined
def _add_step(
    walk: Walk,
    count: int,
    position: SeenPosition,
    parent: int,
    move: int,
    known_to_tableau: int,
    known_to_home: int,
) -> int:
    """Store ``position`` as step ``count``, unless the walk has met it. Returns the new count."""
    home, _, pinned, stock, cursor, _, recycles = position
    # A narrow walk keeps to the first cells, which stay in the processor's cache.
    bits = highest_index(walk.breadth + _MAX_BRANCHES) + 2
    cell = (scatter(home) ^ (scatter((stock << 5) | cursor) >> 1) ^ (scatter(pinned) >> 2)) >> (63 - bits)
    while walk.cells[cell] >> _STEP_BITS == walk.serial:
        step = walk.cells[cell] & bits_below(_STEP_BITS)
        met = load_position(walk.positions[step])
        same_stock = met.stock == stock and met.cursor == cursor and met.recycles == recycles
        if same_stock and met.home == home and met.pinned == pinned:
            if step > parent:  # else it may be an ancestor, whose ways these moves only postpone
                walk.known_to_tableau[step] |= known_to_tableau
                walk.known_to_home[step] |= known_to_home
            return count
        cell = (cell + 1) & bits_below(bits)
    walk.cells[cell] = (walk.serial << _STEP_BITS) | count
    walk.nodes += 1
    store_position(walk.positions[count], position)
    walk.parent[count], walk.move[count] = parent, move
    walk.known_to_tableau[count], walk.known_to_home[count] = known_to_tableau, known_to_home
    return count + 1
