"""Describe a view to the network, as a list of rows of its first layer.

Each row stands for a small pattern, such as "a nine on four face-down cards, whose place on the tableau
needs a stock card that is out of reach". No pattern names a suit or a column, so views that differ only
in those look alike. A change here needs newly fitted weights.
"""

import itertools
import math
from typing import NamedTuple

from klondike.compiled.bits import count_bits, lowest_index, without_lowest
from klondike.compiled.card_sets import (
    FIRST_TWINS,
    KINGS,
    count_kinds,
    extend_up_suits,
    successors,
)
from klondike.compiled.decorators import inlined, subroutine
from klondike.players.kernels.card_sets import (
    children,
    down_the_runs,
    down_the_suits,
    holds,
    parents,
    up_the_runs,
)
from klondike.players.kernels.view import (
    COLUMN_COUNT,
    NO_CARD,
    Game,
    View,
    Words,
    covering,
    empty_columns,
    next_home,
    open_kinds,
    pile_card,
    pile_depth,
    reachable_places,
    slot_counts,
    turning_column,
    unseen,
)

# The patterns, each with the number of values that its parts take.
_SHAPES = (
    (22, 7),  # unseen cards; depth of the pile being turned
    (25, 7),  # stock cards; draw
    (4, 3, 3, 3, 3),  # empty columns; columns that can be emptied; kings: covering, unseen, in the stock
    (22, 4, 4),  # unseen cards; cards that can be turned at once; and soon
    (9, 9, 4),  # stock cards that are stuck; that can be taken; that can be taken at once
    (13, 36, 3),  # a kind: rank; whereabouts of the twins; slots
    (6, 10, 15),  # rank; which twins need a place; where their parents are
    (7, 13, 7),  # a pinned card: depth; rank; landing
    (7, 7, 3, 7),  # depth; landing; unseen parents; homing
    (4, 7, 8, 2),  # depth; landing; whereabouts of its twin; uncovered
    (7, 11, 3, 4),  # depth; unseen cards; unseen parents; playability
    (13, 7, 3, 2),  # an unseen card: rank; landing; unseen parents; whether its twin needs a place too
    (13, 7, 4),  # rank; homing; landing
    (13, 7, 2),  # another tableau card: rank; homing; uncovered
    (13, 7, 5, 2),  # a stock card: rank; landing; access; wanted on the tableau
    (13, 7, 3, 3),  # rank; homing; cards that must go from before it; cards that can
    (24, 4, 5, 2),  # place; playability; access; wanted at all
    (24, 13),  # place; rank
    (3, 4, 4, 4),  # cards that must go from before it; playability of it and the two before it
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
    _UNSEEN_LANDING,
    _UNSEEN_HOMING,
    _MOVED,
    _STOCK_LANDING,
    _STOCK_HOMING,
    _STOCK_ACCESS,
    _STOCK_RANK,
    _STOCK_NEIGHBOURS,
    FEATURE_COUNT,
) = itertools.accumulate(map(math.prod, _SHAPES), initial=0)
MOST_FEATURES = 288
_ROUNDS_OF_ACCESS = 4


class _Grades(NamedTuple):
    """A number from 0 to 7 for every card, a word for each of its bits."""

    ones: int
    twos: int
    fours: int


class _Outlook(NamedTuple):
    """How hard each card is to play, from 0 (at once) up, if slots were never used up."""

    landing: _Grades  # through reachable stock cards; accessible ones; any; an empty column; a turned card
    homing: _Grades  # the same three; then after one, two or more turned cards
    access: _Grades  # in every pass; in this one; after one round of stock moves; after more; not
    playability: _Grades  # at once; through accessible stock cards; after one turned card; later
    accessible: int
    removable: int


@subroutine
def list_features(view: View, game: Game, rows: Words) -> int:
    """Fill ``rows`` for a view in which a card is about to be turned up. Returns how many there are."""
    covers = covering(view)
    outlook = _outlook(view, game, covers)
    whereabouts = _whereabouts(view, covers, outlook)
    count = _list_totals(view, game, covers, outlook, rows)
    count = _list_kinds(view, whereabouts, rows, count)
    count = _list_supply(view, outlook, rows, count)
    count = _list_pinned(view, outlook, whereabouts, rows, count)
    count = _list_other_tableau(view, outlook, rows, count)
    return _list_stock(view, game, covers, outlook, rows, count)


@inlined
def _grade(grades: _Grades, card: int) -> int:
    return holds(grades.ones, card) + 2 * holds(grades.twos, card) + 4 * holds(grades.fours, card)


@inlined
def _graded(set0: int, set1: int, set2: int, set3: int, set4: int, set5: int) -> _Grades:
    """Give each card the number of the first set that holds it, or 6. Each set includes the one before."""
    return _Grades(set0 ^ set1 ^ set2 ^ set3 ^ set4 ^ set5, set3 & ~set1 | ~set5, ~set3)


@inlined
def _easiest(grades: _Grades) -> int:
    return ~(grades.ones | grades.twos | grades.fours)


@inlined
def _reached(access: _Grades) -> int:
    return ~(access.twos | access.fours)


@inlined
def _twins_grade(grades: _Grades, first_twin: int) -> int:
    """A number for the two twins' grades, whichever has which."""
    first, second = _grade(grades, first_twin), _grade(grades, first_twin + 1)
    higher = max(first, second)
    return (higher * (higher + 1) >> 1) + min(first, second)


@inlined
def _outlook(view: View, game: Game, covers: int) -> _Outlook:
    hidden, uncovered = unseen(view), open_kinds(view)
    lands_now = uncovered >> 4 | (KINGS if empty_columns(view) > 1 else 0)
    homes_now = next_home(view)
    free = view.face_up & uncovered
    bare = view.pinned & ~covers

    every_pass, this_pass = _reachable(view, game)
    lands_soon, homes_soon = _playable_through(this_pass, lands_now, homes_now, free, bare)
    lands, homes = lands_soon, homes_soon
    one_round = accessible = this_pass
    for round_number in range(_ROUNDS_OF_ACCESS if game.draw > 1 else 0):
        more = accessible | _within_shift(view, game, accessible & (lands | homes))
        if more == accessible:
            break
        accessible = more
        if round_number == 0:
            one_round = more
        lands, homes = _playable_through(accessible, lands, homes, free, bare)

    lands_known = down_the_runs(lands, view.stock | (view.home if game.worry_back else 0))
    lands_by_king = down_the_runs(lands_known | KINGS, view.stock)
    lands_by_luck = down_the_runs(lands_by_king | children(hidden), view.stock)
    homes_known = extend_up_suits(homes, ~hidden)
    homes_by_luck = extend_up_suits(homes_known | successors(homes_known), ~hidden)
    homes_by_more_luck = extend_up_suits(homes_by_luck | successors(homes_by_luck), ~hidden)
    hopeful = lands_known | homes_by_luck | children(hidden)
    return _Outlook(
        _graded(lands_now, lands_soon, lands, lands_known, lands_by_king, lands_by_luck),
        _graded(homes_now, homes_soon, homes, homes_known, homes_by_luck, homes_by_more_luck),
        _graded(every_pass, this_pass, one_round, accessible, -1, -1),
        _graded(lands_now | homes_now, lands | homes, hopeful, -1, -1, -1),
        accessible,
        accessible & (lands | homes),
    )


@inlined
def _playable_through(at_hand: int, lands: int, homes: int, free: int, bare: int) -> tuple[int, int]:
    """Add the cards that could land, and that could go home, with the help of those ``at_hand``."""
    homes = extend_up_suits(homes, at_hand | free)
    lands = down_the_runs(lands, at_hand)
    if bare & (lands | homes & free):
        lands = down_the_runs(lands | KINGS, at_hand)
    return lands, homes


@inlined
def _reachable(view: View, game: Game) -> tuple[int, int]:
    """The stock cards that every pass shows, and those together with what the rest of this one does."""
    if game.draw == 1:
        return view.stock, view.stock
    places_now = reachable_places(view, game)
    places_always = game.drawn_places | 1 << count_bits(view.stock) >> 1
    always = now = place = 0
    for card in game.order:
        present = holds(view.stock, card)
        always |= (present & places_always >> place) << card
        now |= (present & places_now >> place) << card
        place += present
    return always, now


@inlined
def _within_shift(view: View, game: Game, removable: int) -> int:
    """The stock cards that come into reach if the right ones of ``removable`` are taken."""
    cards = taken = overshoot = previous = 0
    for card in game.order:
        if holds(view.stock, card):
            overshoot = 0 if overshoot + 1 == game.draw else overshoot + 1
            cards |= (taken >= overshoot) << card | previous * holds(removable, card)
            taken += holds(removable, card)
            previous = 1 << card
    return cards


@inlined
def _whereabouts(view: View, covers: int, outlook: _Outlook) -> _Grades:
    """0 home, 1 unseen, 2 moved, 3 on nothing, 4 covering; stock: 5 reachable, 6 accessible, 7 stuck."""
    bare, moved = view.pinned & ~covers, view.face_up & ~view.pinned
    reachable = view.stock & _reached(outlook.access)
    stuck = view.stock & ~outlook.accessible
    return _Grades(
        unseen(view) | bare | reachable | stuck, moved | bare | view.stock & ~reachable, covers | view.stock
    )


@inlined
def _list_totals(view: View, game: Game, covers: int, outlook: _Outlook, rows: Words) -> int:
    hidden = unseen(view)
    at_once = _easiest(outlook.playability)
    soon = ~outlook.playability.twos
    columns = min(empty_columns(view) - 1, 3) * 3 + min(count_bits(view.pinned & ~covers & soon), 2)
    for cards in (covers, hidden, view.stock):
        columns = columns * 3 + min(count_bits(cards & KINGS), 2)
    prospects = min(count_bits(covers & at_once), 3) * 4 + min(count_bits(covers & soon & ~at_once), 3)
    rows[0] = _TURNING + count_bits(hidden) * 7 + pile_depth(view, turning_column(view))
    rows[1] = _STOCK_SIZE + count_bits(view.stock) * 7 + game.draw - 1
    rows[2] = _KINGS + columns
    rows[3] = _PROSPECTS + count_bits(hidden) * 16 + prospects
    stuck, removable = count_bits(view.stock & ~outlook.accessible), count_bits(outlook.removable)
    ready = count_bits(view.stock & at_once & _reached(outlook.access))
    rows[4] = _STOCK_PROSPECTS + (min(stuck, 8) * 9 + min(removable, 8)) * 4 + min(ready, 3)
    return 5


@inlined
def _list_kinds(view: View, whereabouts: _Grades, rows: Words, count: int) -> int:
    slots = slot_counts(view)
    for card in range(0, 52, 2):
        rows[count] = _KIND + ((card >> 2) * 36 + _twins_grade(whereabouts, card)) * 3 + (slots >> card & 3)
        count += 1
    return count


@inlined
def _list_supply(view: View, outlook: _Outlook, rows: Words, count: int) -> int:
    """The outlook lets two twins share one slot; these patterns show where they must compete."""
    hidden, stuck = unseen(view), view.stock & ~outlook.accessible
    one_of_two = slot_counts(view) & FIRST_TWINS & view.face_up >> 1
    free = view.face_up & open_kinds(view) & ~one_of_two
    demand = _Grades(hidden | view.stock, view.pinned | view.stock, 0)
    supply = _Grades(free | view.stock & ~stuck, hidden | view.stock & ~stuck, stuck)
    for card in range(4, 48, 2):
        need = _twins_grade(demand, card)
        rows[count] = _SUPPLY + ((card >> 3) * 10 + need) * 15 + _twins_grade(supply, card + 4)
        count += need > 0
    return count


@inlined
def _unseen_parents(view: View, card: int) -> int:
    return count_kinds(unseen(view)) >> (card & ~1) + 4 & 3


@inlined
def _list_pinned(view: View, outlook: _Outlook, whereabouts: _Grades, rows: Words, count: int) -> int:
    for column in range(COLUMN_COUNT):
        card, depth = pile_card(view, column), pile_depth(view, column)
        if card == NO_CARD or not holds(view.pinned, card):
            continue
        landing, homing = _grade(outlook.landing, card), _grade(outlook.homing, card)
        twin = _grade(whereabouts, card ^ 1) * 2 + holds(open_kinds(view), card)
        rows[count] = _PINNED_RANK + (depth * 13 + (card >> 2)) * 7 + landing
        rows[count + 1] = (
            _PINNED_EXITS + ((depth * 7 + landing) * 3 + _unseen_parents(view, card)) * 7 + homing
        )
        rows[count + 2] = _PINNED_TWIN + ((depth + 1 >> 1) * 7 + landing) * 16 + twin
        odds = (depth * 11 + (count_bits(unseen(view)) >> 1)) * 3 + _unseen_parents(view, card)
        rows[count + 3] = _PINNED_ODDS + odds * 4 + _grade(outlook.playability, card)
        count += 4
    return count


@inlined
def _list_other_tableau(view: View, outlook: _Outlook, rows: Words, count: int) -> int:
    cards = unseen(view)
    rivals = cards | view.pinned
    while cards:
        card = lowest_index(cards)
        rank, landing = card >> 2, _grade(outlook.landing, card)
        company = _unseen_parents(view, card) * 2 + holds(rivals, card ^ 1)
        rows[count] = _UNSEEN_LANDING + (rank * 7 + landing) * 6 + company
        rows[count + 1] = _UNSEEN_HOMING + (rank * 7 + _grade(outlook.homing, card)) * 4 + (landing + 1 >> 1)
        count += 2
        cards = without_lowest(cards)
    cards = view.face_up & ~view.pinned
    while cards:
        card = lowest_index(cards)
        homing = _grade(outlook.homing, card)
        rows[count] = _MOVED + ((card >> 2) * 7 + homing) * 2 + holds(open_kinds(view), card)
        count += 1
        cards = without_lowest(cards)
    return count


@inlined
def _list_stock(view: View, game: Game, covers: int, outlook: _Outlook, rows: Words, count: int) -> int:
    stranded = ~_easiest(outlook.landing)
    for_tableau = up_the_runs(parents(covers & stranded), view.stock & stranded)
    wanted = for_tableau | down_the_suits(covers & stranded, ~unseen(view))
    place = overshoot = taken = neighbours = 0
    for card in game.order:
        if not holds(view.stock, card):
            continue
        rank, access = card >> 2, _grade(outlook.access, card)
        overshoot = 0 if overshoot + 1 == game.draw else overshoot + 1
        shift = min(overshoot, 2)
        landing = (rank * 7 + _grade(outlook.landing, card)) * 5 + access
        homing = (rank * 7 + _grade(outlook.homing, card)) * 3 + shift
        rows[count] = _STOCK_LANDING + landing * 2 + holds(for_tableau, card)
        rows[count + 1] = _STOCK_HOMING + homing * 3 + min(taken, 2)
        count += 2
        if game.draw > 1:
            playability = _grade(outlook.playability, card)
            neighbours = (neighbours * 4 + playability) & 63
            rows[count] = _STOCK_ACCESS + ((place * 4 + playability) * 5 + access) * 2 + holds(wanted, card)
            rows[count + 1] = _STOCK_RANK + place * 13 + rank
            rows[count + 2] = _STOCK_NEIGHBOURS + shift * 64 + neighbours
            count += 3
            taken += holds(outlook.removable, card)
            place += 1
    return count
