"""The steps that are worth trying.

An *advance* takes a card from a pile or the stock. Every other step waits until an advance needs it, and
those that come before one are its *preparation*. An ``Arrangement`` notes what its preparation still owes:

``sent``            built cards that went home, which no later step has needed yet (7)
``sent_from_foot``  those that emptied a column in going
``next_in_order``   the built cards that may go home next (7)
``worried``         cards that came back, which no later step has needed yet (6)
``uncovered``       after a shift: the card that must now go home (2)
``emptied``         after a shift: whether a column must now be filled (2)

The numbers in brackets are those of the prunings in docs/internals/shortest.md.
"""

from klondike.bitboards.card_sets import (
    ALL_CARDS,
    children_of,
    holds,
    next_for_home,
    predecessors,
    successors,
)
from klondike.bitboards.deposit import deposit
from klondike.bitboards.stock import reachable_places
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import count_bits, highest_index, lowest_bit, lowest_index, without_lowest
from klondike.jit.decorators import inlined
from klondike.shortest.kernels.building import alike, possible_children, possible_parents
from klondike.shortest.kernels.position import (
    Arrangement,
    Puzzle,
    cards_at,
    cards_in_stock,
    indexes_of,
    lying_on,
)
from klondike.shortest.kernels.steps import EMPTY_COLUMN, HOME, TARGETS, free_cards, open_cards


@inlined
def begin_preparation(position: Arrangement) -> None:
    position.step_count = position.sent = position.sent_from_foot = 0
    position.worried = position.uncovered = position.emptied = 0
    position.next_in_order = ALL_CARDS


@inlined
def cards_in_reach(puzzle: Puzzle, position: Arrangement, safe: int, may_recycle: bool) -> int:
    """The cards that draws can bring to the top of the waste. At draw 1 they stop at a ``safe`` one (5)."""
    stock, waste = position.stock, position.waste
    can_recycle = may_recycle and position.recycles > 0
    places = reachable_places(puzzle.stride, count_bits(waste), count_bits(stock), can_recycle)
    indexes = deposit(places, stock)
    stops = indexes_of(puzzle, safe & cards_in_stock(position)) if puzzle.draw == 1 else 0
    if stops:
        top = (1 << (highest_index(waste) + 1)) >> 1
        if stops & ~waste:
            indexes &= top | (~waste & (2 * lowest_bit(stops & ~waste) - 1))
        else:
            indexes &= top | ~waste | (2 * lowest_bit(stops) - 1)
    return cards_at(puzzle, indexes)


@inlined
def forced_advances(puzzle: Puzzle, position: Arrangement, safe: int) -> int:
    """The cards with whose going home some shortest solution starts (5)."""
    forced = safe & position.pinned & free_cards(position)
    if puzzle.draw == 1 and position.waste:
        forced |= safe & (1 << puzzle.stock_card[highest_index(position.waste)])
    return forced


@inlined
def _buried(puzzle: Puzzle, position: Arrangement) -> int:
    """The cards that a shift would let go home."""
    return next_for_home(position.home) & puzzle.goal & position.covered & ~free_cards(position)


@inlined
def _lying_on_any(position: Arrangement, parents: int) -> int:
    cards = position.undecided & children_of(parents)
    while parents:
        cards |= lying_on(position, lowest_index(parents))
        parents = without_lowest(parents)
    return cards


@inlined
def _wanted_back(puzzle: Puzzle, position: Arrangement, users: int, safe: int) -> int:
    """The tops of the foundations that could be a parent for one of the ``users``, or help one down (6)."""
    unsafe = position.home & ~safe
    wanted, known = unsafe & possible_parents(puzzle, users), 0
    while wanted != known:  # a wanted card needs those above it to come down, and a parent
        known = wanted
        wanted |= unsafe & (successors(wanted) | possible_parents(puzzle, wanted))
    return wanted & ~predecessors(position.home) & ~position.sent


@inlined
def promising_steps(puzzle: Puzzle, position: Arrangement, reach: int, safe: int) -> tuple[int, int, int]:
    """The cards to send home, to lay on a parent, and to put in an empty column."""
    home = position.home
    homeward = next_for_home(home) & puzzle.goal & (reach | free_cards(position))
    if position.uncovered:
        return homeward & position.uncovered, 0, 0
    homeward &= position.next_in_order | ~position.built

    at_hand = (position.pinned | reach) & ~safe
    buried = _buried(puzzle, position)
    in_the_way = _lying_on_any(position, buried)
    if puzzle.worry_back:
        at_hand |= _wanted_back(puzzle, position, at_hand | in_the_way | position.footed, safe)
    has_space = count_bits(position.pinned | position.footed) < COLUMN_COUNT
    to_column = (at_hand | in_the_way) & puzzle.footers if has_space else 0
    to_parent = at_hand | _lying_on_any(position, buried & position.next_in_order)
    to_parent |= 0 if has_space else position.footed
    to_parent &= possible_children(puzzle, open_cards(position))

    if position.worried:  # it must be used now, unless another card comes back first
        homeward = 0
        to_column &= home
        to_parent &= home | position.footed | possible_children(puzzle, position.worried)
    return (0, 0, to_column) if position.emptied else (homeward, to_parent, to_column)


@inlined
def still_owed(puzzle: Puzzle, position: Arrangement, card: int, target: int) -> tuple[int, int]:
    """``sent`` and ``worried``, less the cards whose moves this step may need."""
    moved = 1 << card
    sent, worried = position.sent, position.worried
    if not sent | worried:
        return 0, 0
    if target == HOME:
        return sent & ~(predecessors(moved) | possible_children(puzzle, moved)), worried
    if position.home & moved:
        worried &= ~successors(moved)
    if target == EMPTY_COLUMN:
        return sent & ~position.sent_from_foot, worried
    return sent & ~alike(puzzle, moved), worried & ~possible_parents(puzzle, moved)


@inlined
def note_step(puzzle: Puzzle, position: Arrangement, card: int, target: int) -> None:
    """Note a step of a preparation, before it is taken."""
    moved = 1 << card
    position.sent, position.worried = still_owed(puzzle, position, card, target)
    position.step, position.step_count = card * TARGETS + target, position.step_count + 1
    position.next_in_order = -moved if target == HOME else ALL_CARDS
    position.uncovered = position.emptied = 0
    if target == HOME:
        position.sent |= moved
        position.sent_from_foot |= moved & position.footed
    elif holds(position.home, card):
        position.worried |= moved
    elif holds(position.footed, card):
        position.emptied = 1
    else:
        position.uncovered = _buried(puzzle, position) & possible_parents(puzzle, moved)


@inlined
def moves_owed(puzzle: Puzzle, position: Arrangement) -> int:
    """The moves home, and two for each card that must yet come back: it can use two others, and is one."""
    return count_bits(puzzle.goal & ~position.home) + 2 * count_bits(without_lowest(position.worried))
