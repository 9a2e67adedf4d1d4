"""In which of the passes that are left each card could first be played, if no more cards were shown.

Like the outlook, it judges as if slots were never used up. Unlike it, it keeps to the order of the stock:
a card is no help to one that came round before it, until the next pass.
"""

from typing import NamedTuple

from klondike.bitboards.card_sets import holds
from klondike.jit.bits import bits_below, highest_index, lowest_index, without_lowest
from klondike.jit.decorators import inlined
from klondike.players.expert.outlook import Grades, Outlook, graded_zero, playable_through
from klondike.players.kernels.position import SeenPosition, Setting, free_cards, places_in_reach

NEVER = 3  # the grade after those of the passes that are swept; 0 is this pass


class Sweep(NamedTuple):
    shown: Grades  # the pass in which a stock card can first be on top of the waste
    played: Grades  # and in which a card, of the stock or not, can first move
    homed: int  # the cards that can go home in the end


@inlined
def sweep_of(position: SeenPosition, setting: Setting, covers: int, outlook: Outlook) -> Sweep:
    """``in_stock``, ``waiting``, ``gone`` and ``to_come`` have a bit for each index of the order."""
    free, bare = free_cards(position), position.pinned & ~covers
    placed, homed = playable_through(0, graded_zero(outlook.placing), graded_zero(outlook.homing), free, bare)
    in_stock = 0
    for index in range(setting.order_length):
        in_stock |= holds(position.stock, setting.order[index]) << index
    this_pass = places_in_reach(position, setting, False)
    waiting, shown, taken = in_stock, 0, 0
    shown_grades = played_grades = Grades(0, 0, 0)
    for number in range(NEVER):
        if number <= position.recycles:
            to_come, gone = in_stock, in_stock & ~waiting
            place = overshoot = shift = 0
            while to_come:
                index = lowest_index(to_come)
                to_come = without_lowest(to_come)
                overshoot = 0 if overshoot + 1 == setting.draw else overshoot + 1
                # Each card taken from before it in an earlier pass may move a card up by one place.
                is_last = (to_come | setting.undrawn) == 0
                comes_up = holds(this_pass, place) != 0 if number == 0 else (shift >= overshoot) | is_last
                place += 1
                shift += holds(gone, index)
                while comes_up:
                    card = 1 << setting.order[index]
                    shown |= card
                    if not card & (placed | homed):
                        break
                    if not card & taken:
                        taken |= card
                        waiting &= ~(1 << index)
                        placed, homed = playable_through(taken, placed, homed, free, bare)
                    beneath = waiting & bits_below(index)
                    comes_up, index = beneath != 0, highest_index(beneath | 1)
        shown_grades = _one_later(shown_grades, ~shown)
        played_grades = _one_later(played_grades, ~(taken | ((placed | homed) & ~position.stock)))
    return Sweep(shown_grades, played_grades, homed & (taken | free))


@inlined
def _one_later(grades: Grades, cards: int) -> Grades:
    """Add one to the grades of ``cards``, which are below three."""
    return Grades(grades.ones ^ cards, grades.twos | (grades.ones & cards), 0)
