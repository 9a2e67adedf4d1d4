"""Describe a position to the network, as a list of rows of its first layer.

Each row stands for a small pattern, such as "a nine on four face-down cards, whose place on the tableau
needs a stock card that is out of reach". No pattern names a suit or a column, so positions that differ only
in those look alike. A change here needs newly fitted weights.

Each ``_list`` function appends to the ``count`` rows so far, and returns the new count. A pattern's row is
its first row plus its parts, read as the digits of a number in the bases that ``_SHAPES`` gives.
"""

import itertools
import math

from klondike.bitboards.card_sets import (
    ACES,
    FIRST_TWINS,
    KINGS,
    count_kinds,
    extend_down_suits,
    extend_up_chains,
    holds,
    kinds_of,
    parents_of,
)
from klondike.bitboards.tableau import COLUMN_COUNT, count_slots, empty_columns
from klondike.jit.bits import count_bits, lowest_index, without_lowest
from klondike.jit.decorators import inlined, subroutine
from klondike.jit.records import Words
from klondike.players.expert.outlook import (
    Grades,
    Outlook,
    grade_of,
    graded_below_two,
    graded_zero,
    outlook_of,
    twins_grade,
)
from klondike.players.kernels.position import (
    NO_CARD,
    SeenPosition,
    Setting,
    column_of,
    count_face_down,
    covering_cards,
    free_cards,
    pile_card,
    pile_depth,
    turning_column,
    unseen_cards,
)

# The patterns, each with the number of values that its parts take.
_SHAPES = (
    (22, 7),  # face-down cards; depth of the pile being turned, or 0 before a draw
    (25, 7),  # stock cards; draw
    (4, 3, 3, 3, 3),  # empty columns; columns that can be emptied; kings: covering, unseen, in the stock
    (22, 4, 4),  # face-down cards; cards that can be turned at once; and soon
    (9, 9, 4),  # stock cards that are stuck; that can be taken; that can be taken at once
    (13, 36, 3),  # a kind: rank; whereabouts of the twins; slots
    (6, 10, 15),  # rank; which twins need a place; where their parents are
    (7, 13, 7),  # a pinned card: depth; rank; placing
    (7, 7, 3, 7),  # depth; placing; unseen parents; homing
    (4, 7, 8, 2),  # depth; placing; whereabouts of its twin; free
    (7, 11, 3, 4),  # depth; face-down cards; unseen parents; playability
    (13, 7, 3, 2),  # an unseen card: rank; placing; unseen parents; whether its twin needs a place too
    (13, 7, 4),  # rank; homing; placing
    (13, 7, 2),  # another tableau card: rank; homing; free
    (13, 7, 5, 2),  # a stock card: rank; placing; access; wanted on the tableau
    (13, 7, 3, 3),  # rank; homing; cards that must go from before it; cards that can
    (24, 4, 5, 2),  # place; playability; access; wanted at all
    (24, 13),  # place; rank
    (3, 4, 4, 4),  # cards that must go from before it; playability of it and the two before it
    # With unlimited passes only. A *stand-in* is a twin's area and homing:
    (25, 15, 4, 3),  # a moved card: stand-in; its children's areas; the homing of one that has moved; its own
    (25, 7, 4, 3),  # a pinned card: stand-in; depth; rank; slots for it
)
(
    _TURNING,
    _STOCK_SIZE,
    _KINGS,
    _PROSPECTS,
    _STOCK_PROSPECTS,
    _KIND,
    _SUPPLY,
    _PINNED_RANK,
    _PINNED_EXITS,
    _PINNED_TWIN,
    _PINNED_ODDS,
    _UNSEEN_PLACING,
    _UNSEEN_HOMING,
    _MOVED,
    _STOCK_PLACING,
    _STOCK_HOMING,
    _STOCK_ACCESS,
    _STOCK_RANK,
    _STOCK_NEIGHBOURS,
    _MOVED_STAND_IN,
    _PINNED_STAND_IN,
    FEATURE_COUNT,
) = itertools.accumulate(map(math.prod, _SHAPES), initial=0)
KIND_ROWS = slice(_KIND, _SUPPLY)  # which every position has some of
MAX_FEATURES = 512  # of one position, with those that a pass limit adds


@subroutine
def list_features(position: SeenPosition, setting: Setting, rows: Words) -> int:
    """Fill ``rows`` for a position at the end of a way. Returns how many there are."""
    covers = covering_cards(position)
    outlook = outlook_of(position, setting, covers, count_spaces(position))
    return _list_stand_ins(position, outlook, rows, list_shared(position, setting, covers, outlook, rows))


@inlined
def prospects_in(rows: Words) -> int:
    """From listed features, about how many other cards could be turned up at once, or soon."""
    digits = rows[3] - _PROSPECTS
    return ((digits >> 2) & 3) + (digits & 3)


@inlined
def list_shared(position: SeenPosition, setting: Setting, covers: int, outlook: Outlook, rows: Words) -> int:
    """The features that count with or without a pass limit."""
    whereabouts = whereabouts_of(position, covers, outlook)
    count = _list_totals(position, setting, covers, outlook, rows)
    count = _list_kinds(position, whereabouts, rows, count)
    count = _list_supply(position, outlook, rows, count)
    count = _list_pinned(position, setting, outlook, whereabouts, rows, count)
    count = _list_other_tableau(position, outlook, rows, count)
    return _list_stock(position, setting, covers, outlook, rows, count)


@inlined
def count_spaces(position: SeenPosition) -> int:
    """The empty columns, but for one in which a card is about to be turned up."""
    return empty_columns(position.face_up, position.pinned) - (turning_column(position) >= 0)


@inlined
def wanted_cards(position: SeenPosition, covers: int, outlook: Outlook) -> tuple[int, int]:
    """The cards that would help a covering card to move by going to the tableau, and by going anywhere."""
    stranded = ~graded_zero(outlook.placing)
    for_tableau = extend_up_chains(parents_of(covers & stranded), kinds_of(position.stock & stranded))
    return for_tableau, for_tableau | extend_down_suits(covers & stranded, ~unseen_cards(position))


@inlined
def whereabouts_of(position: SeenPosition, covers: int, outlook: Outlook) -> Grades:
    """0 home, 1 unseen, 2 moved, 3 on nothing, 4 covering; stock: 5 reachable, 6 accessible, 7 stuck."""
    bare, moved = position.pinned & ~covers, position.face_up & ~position.pinned
    reachable = position.stock & graded_below_two(outlook.access)
    stuck = position.stock & ~outlook.accessible
    return Grades(
        unseen_cards(position) | bare | reachable | stuck,
        moved | bare | (position.stock & ~reachable),
        covers | position.stock,
    )


@inlined
def _list_totals(position: SeenPosition, setting: Setting, covers: int, outlook: Outlook, rows: Words) -> int:
    pinned, stock, unseen = position.pinned, position.stock, unseen_cards(position)
    face_down, turning = count_face_down(position, setting), turning_column(position)
    at_once, soon = graded_zero(outlook.playability), graded_below_two(outlook.playability)
    columns = min(count_spaces(position), 3) * 3 + min(count_bits(pinned & ~covers & soon), 2)
    for cards in (covers, unseen, stock):
        columns = columns * 3 + min(count_bits(cards & KINGS), 2)
    prospects = min(count_bits(covers & at_once), 3) * 4 + min(count_bits(covers & soon & ~at_once), 3)
    stuck, removable = count_bits(stock & ~outlook.accessible), count_bits(outlook.removable)
    ready = count_bits(stock & at_once & graded_below_two(outlook.access))
    rows[0] = _TURNING + face_down * 7 + (pile_depth(position, turning) if turning >= 0 else 0)
    rows[1] = _STOCK_SIZE + count_bits(stock) * 7 + setting.draw - 1
    rows[2] = _KINGS + columns
    rows[3] = _PROSPECTS + face_down * 16 + prospects
    rows[4] = _STOCK_PROSPECTS + (min(stuck, 8) * 9 + min(removable, 8)) * 4 + min(ready, 3)
    return 5


@inlined
def _list_kinds(position: SeenPosition, whereabouts: Grades, rows: Words, count: int) -> int:
    slots = count_slots(position.face_up, position.pinned)
    for card in range(0, 52, 2):
        rank = card >> 2
        rows[count] = _KIND + (rank * 36 + twins_grade(whereabouts, card)) * 3 + ((slots >> card) & 3)
        count += 1
    return count


@inlined
def _list_supply(position: SeenPosition, outlook: Outlook, rows: Words, count: int) -> int:
    """The outlook lets two twins share one slot; these patterns show where they must compete."""
    _, face_up, pinned, stock, _, _, _ = position
    unseen, stuck = unseen_cards(position), stock & ~outlook.accessible
    one_of_two = count_slots(face_up, pinned) & FIRST_TWINS & (face_up >> 1)
    slots = free_cards(position) & ~one_of_two
    demand = Grades(unseen | stock, pinned | stock, 0)
    supply = Grades(slots | (stock & ~stuck), unseen | (stock & ~stuck), stuck)
    for card in range(4, 48, 2):
        need = twins_grade(demand, card)
        rows[count] = _SUPPLY + ((card >> 3) * 10 + need) * 15 + twins_grade(supply, card + 4)
        count += need > 0
    return count


@inlined
def unseen_parents(position: SeenPosition, card: int) -> int:
    first_parent = (card & ~1) + 4
    return (count_kinds(unseen_cards(position)) >> first_parent) & 3


@inlined
def _list_pinned(
    position: SeenPosition, setting: Setting, outlook: Outlook, whereabouts: Grades, rows: Words, count: int
) -> int:
    for column in range(COLUMN_COUNT):
        card, depth = pile_card(position, column), pile_depth(position, column)
        if card == NO_CARD or not holds(position.pinned, card):
            continue
        placing, homing = grade_of(outlook.placing, card), grade_of(outlook.homing, card)
        parents = unseen_parents(position, card)
        twin = grade_of(whereabouts, card ^ 1) * 2 + holds(free_cards(position), card)
        odds = (depth * 11 + (count_face_down(position, setting) >> 1)) * 3 + parents
        rows[count] = _PINNED_RANK + (depth * 13 + (card >> 2)) * 7 + placing
        rows[count + 1] = _PINNED_EXITS + ((depth * 7 + placing) * 3 + parents) * 7 + homing
        rows[count + 2] = _PINNED_TWIN + (((depth + 1) >> 1) * 7 + placing) * 16 + twin
        rows[count + 3] = _PINNED_ODDS + odds * 4 + grade_of(outlook.playability, card)
        count += 4
    return count


@inlined
def _list_other_tableau(position: SeenPosition, outlook: Outlook, rows: Words, count: int) -> int:
    cards = unseen_cards(position)
    rivals = cards | position.pinned
    while cards:
        card = lowest_index(cards)
        rank, placing, homing = card >> 2, grade_of(outlook.placing, card), grade_of(outlook.homing, card)
        company = unseen_parents(position, card) * 2 + holds(rivals, card ^ 1)
        rows[count] = _UNSEEN_PLACING + (rank * 7 + placing) * 6 + company
        rows[count + 1] = _UNSEEN_HOMING + (rank * 7 + homing) * 4 + ((placing + 1) >> 1)
        count += 2
        cards = without_lowest(cards)
    cards = position.face_up & ~position.pinned
    while cards:
        card = lowest_index(cards)
        rank, homing = card >> 2, grade_of(outlook.homing, card)
        rows[count] = _MOVED + (rank * 7 + homing) * 2 + holds(free_cards(position), card)
        count += 1
        cards = without_lowest(cards)
    return count


@inlined
def _list_stock(
    position: SeenPosition, setting: Setting, covers: int, outlook: Outlook, rows: Words, count: int
) -> int:
    for_tableau, wanted = wanted_cards(position, covers, outlook)
    place = overshoot = taken = neighbours = 0
    for card in setting.order:
        if not holds(position.stock, card):
            continue
        rank, access = card >> 2, grade_of(outlook.access, card)
        overshoot = 0 if overshoot + 1 == setting.draw else overshoot + 1
        shift = min(overshoot, 2)
        placing = (rank * 7 + grade_of(outlook.placing, card)) * 5 + access
        homing = (rank * 7 + grade_of(outlook.homing, card)) * 3 + shift
        rows[count] = _STOCK_PLACING + placing * 2 + holds(for_tableau, card)
        rows[count + 1] = _STOCK_HOMING + homing * 3 + min(taken, 2)
        count += 2
        if setting.draw > 1:
            playability = grade_of(outlook.playability, card)
            neighbours = (neighbours * 4 + playability) & 63
            rows[count] = _STOCK_ACCESS + ((place * 4 + playability) * 5 + access) * 2 + holds(wanted, card)
            rows[count + 1] = _STOCK_RANK + place * 13 + rank
            rows[count + 2] = _STOCK_NEIGHBOURS + shift * 64 + neighbours
            count += 3
            taken += holds(outlook.removable, card)
            place += 1
    return count


@inlined
def _list_stand_ins(position: SeenPosition, outlook: Outlook, rows: Words, count: int) -> int:
    """A card is freed if its twin takes over its run, or if the child on it goes home."""
    _, face_up, pinned, stock, _, _, _ = position
    moved, slots = face_up & ~pinned, count_slots(face_up, pinned)
    areas = Grades(unseen_cards(position) | pinned, face_up, stock)  # home, unseen, moved, pinned, stock
    ones, twos, fours = outlook.homing
    moved_homing = Grades(ones & moved, twos | ~moved, fours | ~moved)
    cards = pinned | (moved & ~ACES)
    while cards:
        card = lowest_index(cards)
        stand_in = grade_of(areas, card ^ 1) * 5 + min(grade_of(outlook.homing, card ^ 1), 4)
        if holds(pinned, card):
            depth, room = pile_depth(position, column_of(position, card)), (slots >> ((card & ~1) + 4)) & 3
            rows[count] = _PINNED_STAND_IN + ((stand_in * 7 + depth) * 4 + (card >> 4)) * 3 + room
        else:
            child = (card & ~1) - 4
            soonest = min(grade_of(moved_homing, child), grade_of(moved_homing, child + 1))
            children = (stand_in * 15 + twins_grade(areas, child)) * 4 + ((soonest + 1) >> 1)
            rows[count] = _MOVED_STAND_IN + children * 3 + min((grade_of(outlook.homing, card) + 1) >> 1, 2)
        count += 1
        cards = without_lowest(cards)
    return count
