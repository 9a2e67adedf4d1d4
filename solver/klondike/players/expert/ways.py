"""The move generator: the ways to turn up the next card, and the way to win once none is face down.

Nothing is learned between two turned cards, so a whole line of moves up to the next one, a *way*, is one
decision. A move that can wait until more is known is left out of the line: making it later loses nothing.
Throughout, ``covers`` is ``covering_cards`` of the position where the walk began.
"""

from typing import Annotated

from klondike.compiled.bits import (
    bits_below,
    count_bits,
    highest_index,
    lowest_index,
    scatter,
    without_lowest,
)
from klondike.compiled.card_sets import (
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
from klondike.compiled.decorators import inlined, subroutine
from klondike.compiled.records import Record, Words
from klondike.compiled.safe_cards import safe_cards
from klondike.players.kernels.position import (
    NO_MOVE,
    POSITION_WORDS,
    TO_HOME,
    Position,
    Setting,
    after_move,
    covering_cards,
    free_cards,
    load_position,
    placeable_in,
    reachable_among,
    store_position,
    tableau_to_home,
    unseen_cards,
)

MAX_STEPS = 1 << 14
MAX_WAYS = 64
MAX_LINE = 2 * MAX_STEPS  # a move for each step, and a safe move for each of those and for each card
_MAX_BRANCHES = 64  # more moves than one position has
_ROOM = MAX_STEPS + _MAX_BRANCHES
_STEP_BITS = 16


class Walk(Record):
    """A search of the positions between two turned cards. Each position is a *step*, numbered from 0."""

    serial: int  # of this walk, among those that have used the record
    nodes: int  # the steps of all those walks
    # By step:
    positions: Annotated[Words, _ROOM, POSITION_WORDS]
    parent: Annotated[Words, _ROOM]
    move: Annotated[Words, _ROOM]  # from the parent, without the safe moves that follow
    known_to_tableau: Annotated[Words, _ROOM]  # cards whose turning move a step before it already had
    known_to_home: Annotated[Words, _ROOM]
    # By way:
    last_step: Annotated[Words, MAX_WAYS]
    last_move: Annotated[Words, MAX_WAYS]
    stack: Annotated[Words, _ROOM]
    cells: Annotated[Words, 4 * MAX_STEPS]  # a hash table of steps; ``serial`` marks those in use


@subroutine
def find_ways(position: Position, setting: Setting, walk: Walk, breadth: int, max_steps: int) -> int:
    """List the ways, shortest first, from about ``breadth`` steps, or up to ``max_steps`` if those give none.

    Assumes that a card is face down. Returns the number of ways.
    """
    covers = covering_cards(position)
    start = _settled(position, setting, covers)
    worth_walking = _has_more_to_turn(start, setting, covers)
    freely_returning = 0
    while True:
        _start(walk, start, breadth)
        count, expanded = 1, 0 if worth_walking else 1
        while expanded < count < breadth:
            count = _expand(setting, walk, expanded, count, covers, breadth, freely_returning)
            expanded += 1
        ways = _collect_ways(walk, count, covers)
        if ways:
            return ways
        if expanded < count and breadth < max_steps:
            breadth = min(8 * breadth, max_steps)
        elif setting.worry_back and not freely_returning and max_steps == MAX_STEPS:
            freely_returning = ALL_CARDS  # the last resort before giving up a game
        else:
            return 0


@inlined
def after_way(setting: Setting, walk: Walk, way: int) -> Position:
    """The position at the end of a way, in which a card is about to be turned up."""
    return after_move(load_position(walk.positions[walk.last_step[way]]), setting, walk.last_move[way])


@subroutine
def find_win(position: Position, setting: Setting, walk: Walk, max_steps: int) -> int:
    """A step that is won, or -1 if none is among ``max_steps``, depth first. Assumes no face-down card."""
    _start(walk, _settled(position, setting, 0), max_steps)
    walk.stack[0] = 0
    waiting = count = 1
    while waiting and count < max_steps:
        waiting -= 1
        step = walk.stack[waiting]
        if load_position(walk.positions[step]).home == ALL_CARDS:
            return step
        first = count
        count = _expand(setting, walk, step, count, 0, max_steps, 0)
        for child in range(count - 1, first - 1, -1):
            walk.stack[waiting] = child
            waiting += 1
    return -1


@inlined
def write_line(position: Position, setting: Setting, walk: Walk, step: int, moves: Words) -> int:
    """Write the moves from ``position``, where the walk began, to ``step``. Returns their number."""
    length = 0
    while step >= 0:
        walk.stack[length] = walk.move[step]
        length += 1
        step = walk.parent[step]
    covers = covering_cards(position)
    count = 0
    for place in range(length - 1, -1, -1):
        move = walk.stack[place] if place < length - 1 else _safe_move(position, setting, covers)
        while move != NO_MOVE:
            moves[count] = move
            count += 1
            position = after_move(position, setting, move)
            move = _safe_move(position, setting, covers)
    return count


@inlined
def _safe(position: Position) -> int:
    """The cards that lose nothing by going home, by the stricter test, which holds under all rules."""
    return safe_cards(position.home, True)


@inlined
def _collect_ways(walk: Walk, step_count: int, covers: int) -> int:
    """List each turning move at the first step that has it: a later one only postpones it."""
    ways = 0
    for step in range(step_count):
        to_tableau, to_home = _turning_moves(load_position(walk.positions[step]), covers)
        to_tableau &= ~walk.known_to_tableau[step]
        to_home &= ~walk.known_to_home[step]
        for cards, target in ((to_tableau, 0), (to_home, TO_HOME)):
            while cards and ways < MAX_WAYS:
                walk.last_step[ways], walk.last_move[ways] = step, lowest_index(cards) | target
                ways += 1
                cards = without_lowest(cards)
    return ways


@inlined
def _turning_moves(position: Position, covers: int) -> tuple[int, int]:
    """The cards that turn one up by going to the tableau, and by going home. A safe one is the only one."""
    to_home = covers & tableau_to_home(position)
    forced = to_home & _safe(position)
    if forced:
        return 0, forced & -forced
    return covers & placeable_in(position), to_home


@inlined
def _has_more_to_turn(position: Position, setting: Setting, covers: int) -> bool:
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
def _start(walk: Walk, position: Position, breadth: int) -> None:
    walk.serial += 1
    _add_step(walk, 0, position, -1, NO_MOVE, 0, 0, breadth)


@subroutine
def _expand(
    setting: Setting, walk: Walk, step: int, count: int, covers: int, breadth: int, freely_returning: int
) -> int:
    """Add to the ``count`` steps those that follow ``step`` without turning a card. Returns the new count."""
    position = load_position(walk.positions[step])
    turning_to_tableau, turning_home = _turning_moves(position, covers)
    if turning_home & _safe(position):
        return count  # a safe card that turns one up has no rival
    to_tableau, to_home = _useful_moves(position, setting, covers, freely_returning)
    while to_home or to_tableau:
        if to_home:
            move = lowest_index(to_home) | TO_HOME
            to_home = without_lowest(to_home)
        else:
            move = highest_index(to_tableau)
            to_tableau ^= 1 << move
        child = _settled(after_move(position, setting, move), setting, covers)
        count = _add_step(walk, count, child, step, move, turning_to_tableau, turning_home, breadth)
    return count


@inlined
def _useful_moves(
    position: Position, setting: Setting, covers: int, freely_returning: int
) -> tuple[int, int]:
    """The cards worth moving to the tableau, and home, before the next card is turned up.

    Every move out of an ordered stock is, since it changes which cards come round. Any other must lead to
    one of those or to a turned card, but a card in ``freely_returning`` may worry back just to bare another.
    """
    home, face_up, pinned, stock, _, _ = position
    placeable, next_home = placeable_in(position), next_for_home(home)
    returning = home & ~predecessors(home) & ~_safe(position) if setting.worry_back else 0
    at_hand = stock | returning
    goals = covers | (returning & freely_returning) | (stock if setting.draw > 1 else 0)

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
def _safe_move(position: Position, setting: Setting, covers: int) -> int:
    """A move home that loses nothing and turns no card up, or ``NO_MOVE``."""
    cards = tableau_to_home(position) & ~covers
    if setting.draw == 1:  # at other draws, taking a stock card changes which come round
        cards |= position.stock & next_for_home(position.home)
    cards &= _safe(position)
    return lowest_index(cards) | TO_HOME if cards else NO_MOVE


@inlined
def _settled(position: Position, setting: Setting, covers: int) -> Position:
    """The position after its safe moves, in the one form that the walk stores."""
    move = _safe_move(position, setting, covers)
    while move != NO_MOVE:
        position = after_move(position, setting, move)
        move = _safe_move(position, setting, covers)
    # A waste of whole draws, or of the whole stock, reaches what an empty one does.
    home, face_up, pinned, stock, cursor, piles = position
    if holds(setting.stride, cursor) or cursor == count_bits(stock):
        cursor = 0
    return Position(home, face_up, pinned, stock, cursor, piles)


@inlined
def _add_step(
    walk: Walk,
    count: int,
    position: Position,
    parent: int,
    move: int,
    known_to_tableau: int,
    known_to_home: int,
    breadth: int,
) -> int:
    """Store ``position`` as step ``count``, unless the walk has met it. Returns the new count."""
    home, _, pinned, stock, cursor, _ = position
    # A narrow walk keeps to the first cells, which stay in the processor's cache.
    bits = highest_index(breadth + _MAX_BRANCHES) + 2
    cell = (scatter(home) ^ (scatter((stock << 5) | cursor) >> 1) ^ (scatter(pinned) >> 2)) >> (63 - bits)
    while walk.cells[cell] >> _STEP_BITS == walk.serial:
        step = walk.cells[cell] & bits_below(_STEP_BITS)
        met = load_position(walk.positions[step])
        if met.home == home and met.pinned == pinned and met.stock == stock and met.cursor == cursor:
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
