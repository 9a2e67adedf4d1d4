"""How hard each card is to play, judged as if slots were never used up. The features are built on this."""

from typing import NamedTuple

from klondike.bitboards.card_sets import (
    KINGS,
    children_of,
    extend_down_chains,
    extend_up_suits,
    holds,
    kinds_of,
    next_for_home,
    successors,
    to_children,
)
from klondike.bitboards.stock import reachable_places
from klondike.bitboards.tableau import open_kinds
from klondike.jit.bits import count_bits
from klondike.jit.decorators import inlined
from klondike.players.kernels.position import (
    SeenPosition,
    Setting,
    free_cards,
    is_free_stock,
    places_in_reach,
    unseen_cards,
)

_ROUNDS_OF_ACCESS = 4
_EVERY_CARD = -1


class Grades(NamedTuple):
    """A number from 0 to 7 for every card, a word for each of its bits."""

    ones: int
    twos: int
    fours: int


class Outlook(NamedTuple):
    """Grades from 0 (at once) up. A stock card is *accessible* if taking others can bring it into reach."""

    placing: Grades  # through reachable stock cards; accessible ones; any; an empty column; a turned card
    homing: Grades  # the same three; then after one, two or more turned cards
    access: Grades  # in every pass; in this one; after one round of stock moves; after more; not
    playability: Grades  # at once; through accessible stock cards; after one turned card; later
    accessible: int
    removable: int  # the accessible cards that have somewhere to go


@inlined
def grade_of(grades: Grades, card: int) -> int:
    return holds(grades.ones, card) + 2 * holds(grades.twos, card) + 4 * holds(grades.fours, card)


@inlined
def twins_grade(grades: Grades, first_twin: int) -> int:
    """One number for the two twins' grades, whichever has which."""
    first, second = grade_of(grades, first_twin), grade_of(grades, first_twin + 1)
    higher = max(first, second)
    return ((higher * (higher + 1)) >> 1) + min(first, second)


@inlined
def graded_zero(grades: Grades) -> int:
    return ~(grades.ones | grades.twos | grades.fours)


@inlined
def graded_below_two(grades: Grades) -> int:
    return ~(grades.twos | grades.fours)


@inlined
def outlook_of(position: SeenPosition, setting: Setting, covers: int, spaces: int) -> Outlook:
    """``covers`` is ``covering_cards``, and ``spaces`` counts the columns that are truly empty."""
    home, face_up, pinned, stock, _, _, _ = position
    unseen, free, bare = unseen_cards(position), free_cards(position), pinned & ~covers
    placed_now = to_children(open_kinds(face_up, pinned)) | (KINGS if spaces else 0)
    homed_now = next_for_home(home)

    every_pass, this_pass = _reachable(position, setting)
    placed_soon, homed_soon = playable_through(this_pass, placed_now, homed_now, free, bare)
    placed, homed = placed_soon, homed_soon
    one_round = accessible = this_pass
    for round_number in range(0 if is_free_stock(position, setting) else _ROUNDS_OF_ACCESS):
        more = accessible | _within_shift(position, setting, accessible & (placed | homed))
        if more == accessible:
            break
        accessible = more
        if round_number == 0:
            one_round = more
        placed, homed = playable_through(accessible, placed, homed, free, bare)

    placed_known = extend_down_chains(placed, kinds_of(stock | (home if setting.worry_back else 0)))
    placed_by_king = extend_down_chains(placed_known | KINGS, kinds_of(stock))
    placed_by_luck = extend_down_chains(placed_by_king | children_of(unseen), kinds_of(stock))
    homed_known = extend_up_suits(homed, ~unseen)
    homed_by_luck = extend_up_suits(homed_known | successors(homed_known), ~unseen)
    homed_by_more_luck = extend_up_suits(homed_by_luck | successors(homed_by_luck), ~unseen)
    hopeful = placed_known | homed_by_luck | children_of(unseen)
    return Outlook(
        _graded(placed_now, placed_soon, placed, placed_known, placed_by_king, placed_by_luck),
        _graded(homed_now, homed_soon, homed, homed_known, homed_by_luck, homed_by_more_luck),
        _graded(every_pass, this_pass, one_round, accessible, _EVERY_CARD, _EVERY_CARD),
        _graded(placed_now | homed_now, placed | homed, hopeful, _EVERY_CARD, _EVERY_CARD, _EVERY_CARD),
        accessible,
        accessible & (placed | homed),
    )


@inlined
def _graded(set0: int, set1: int, set2: int, set3: int, set4: int, set5: int) -> Grades:
    """Give each card the number of the first set that holds it, or 6. Each set includes the one before."""
    return Grades(set0 ^ set1 ^ set2 ^ set3 ^ set4 ^ set5, (set3 & ~set1) | ~set5, ~set3)


@inlined
def playable_through(at_hand: int, placed: int, homed: int, free: int, bare: int) -> tuple[int, int]:
    """Add the cards that could be placed, and that could go home, with the help of those ``at_hand``.

    ``bare`` is the pinned cards with nothing under them, each of which leaves a column for a king.
    """
    homed = extend_up_suits(homed, at_hand | free)
    placed = extend_down_chains(placed, kinds_of(at_hand))
    if bare & (placed | (homed & free)):
        placed = extend_down_chains(placed | KINGS, kinds_of(at_hand))
    return placed, homed


@inlined
def _reachable(position: SeenPosition, setting: Setting) -> tuple[int, int]:
    """The stock cards that a fresh pass would show; and those with what the rest of this one does."""
    if is_free_stock(position, setting):
        return position.stock, position.stock
    places_always = (
        reachable_places(setting.stride, 0, count_bits(position.stock), True) if position.recycles else 0
    )
    places_now = places_in_reach(position, setting, True)
    always = now = place = 0
    for card in setting.order:
        present = holds(position.stock, card)
        always |= (present & (places_always >> place)) << card
        now |= (present & (places_now >> place)) << card
        place += present
    return always, now


@inlined
def _within_shift(position: SeenPosition, setting: Setting, removable: int) -> int:
    """The stock cards that come into reach if the right ones of ``removable`` are taken."""
    cards = taken = overshoot = previous = 0
    for card in setting.order:
        if holds(position.stock, card):
            overshoot = 0 if overshoot + 1 == setting.draw else overshoot + 1
            shifts = position.recycles != 0 and taken >= overshoot
            cards |= (shifts << card) | (previous * holds(removable, card))
            taken += holds(removable, card)
            previous = 1 << card
    return cards
