"""What the network is told under a pass limit, beyond the features of ``expert``.

Its weights have the rows of that network, then a second output, then a row for each pattern here.
"""

import itertools
import math

from klondike.compiled.bits import count_bits, lowest_index, without_lowest
from klondike.compiled.card_sets import ALL_CARDS, holds, next_for_home, successors
from klondike.compiled.decorators import inlined, subroutine
from klondike.compiled.records import Words
from klondike.players.expert import network
from klondike.players.expert.features import count_spaces, list_shared, wanted_cards, whereabouts_of
from klondike.players.expert.outlook import (
    Grades,
    Outlook,
    grade_of,
    graded_below_two,
    graded_zero,
    outlook_of,
)
from klondike.players.kernels.position import (
    Position,
    Setting,
    count_face_down,
    covering_cards,
    free_cards,
    places_in_reach,
    turning_column,
    unseen_cards,
)

HOME_OUTPUT = network.ROW_COUNT

# A phase is the recycles that are left, up to 3, and whether any card is undrawn.
_SHAPES = (
    (8, 25, 2),  # phase; cards still to come in this pass; whether a card is about to be turned up
    (8, 7, 7),  # phase; draw; recycles left
    (8, 22),  # phase; face-down cards
    (22, 9),  # face-down cards; undrawn cards
    (53,),  # cards home after the harvest
    (9, 16, 2),  # undrawn cards; unseen cards that could be played at once; turning
    (13, 9, 9),  # a suit's first card that the harvest leaves: rank; its whereabouts; the next card's
    (3, 9, 9, 9),  # rank; the whereabouts of it and the next two
    (13, 5, 2, 2, 2),  # an unseen card that is soon playable: rank; undrawn; at once; home; wanted
    (8, 24, 4, 2),  # a stock card: phase; place from the cursor; playability; reached in this pass
    (3, 13, 4, 4, 2),  # recycles; rank; ahead, and reached in this pass; homing; wanted
    (3, 13, 4, 4),  # recycles; rank; depth in the waste; placing
)
(
    _TO_COME,
    _RULES,
    _FACE_DOWN,
    _UNSEEN,
    _HARVEST,
    _CHANCES,
    _SUIT_RANK,
    _SUIT_RUN,
    _HOPED_FOR,
    _STOCK_PLACE,
    _STOCK_HOMING,
    _STOCK_PLACING,
    ROW_COUNT,
) = itertools.accumulate(map(math.prod, _SHAPES), initial=HOME_OUTPUT + 1)
_MOVED, _COVERED = 2, 8  # whereabouts: of a moved card, and one more for such a card under a run


@subroutine
def list_features(position: Position, setting: Setting, harvested: int, rows: Words) -> int:
    """Fill ``rows`` for a way's end, whose ``after_harvest`` has ``harvested`` home. Returns the count."""
    covers = covering_cards(position)
    outlook = outlook_of(position, setting, covers, count_spaces(position))
    count = list_shared(position, setting, covers, outlook, rows)
    phase = 2 * min(position.recycles, 3) + (setting.undrawn > 0)
    is_turning, face_down = turning_column(position) >= 0, count_face_down(position, setting)
    to_come = setting.undrawn + count_bits(position.stock) - position.cursor
    undrawn_thirds = (setting.undrawn + 2) // 3
    playable = count_bits(unseen_cards(position) & graded_zero(outlook.playability))
    rows[count] = _TO_COME + (phase * 25 + to_come) * 2 + is_turning
    rows[count + 1] = _RULES + (phase * 7 + setting.draw - 1) * 7 + position.recycles
    rows[count + 2] = _FACE_DOWN + phase * 22 + face_down
    rows[count + 3] = _UNSEEN + face_down * 9 + undrawn_thirds
    rows[count + 4] = _HARVEST + count_bits(harvested)
    rows[count + 5] = _CHANCES + (undrawn_thirds * 16 + min(playable, 15)) * 2 + is_turning
    _, wanted = wanted_cards(position, covers, outlook)
    count = _list_suits(position, whereabouts_of(position, covers, outlook), harvested, rows, count + 6)
    count = _list_hoped_for(position, setting, outlook, wanted, rows, count)
    return _list_stock(position, setting, outlook, wanted, phase, rows, count)


@inlined
def _whereabouts(position: Position, whereabouts: Grades, card: int) -> int:
    """The grade of ``card``, a set of one, or 0 if it is empty."""
    if not card:
        return 0
    grade = grade_of(whereabouts, lowest_index(card))
    return _COVERED if grade == _MOVED and not card & free_cards(position) else grade


@inlined
def _list_suits(position: Position, whereabouts: Grades, harvested: int, rows: Words, count: int) -> int:
    """Where the next three cards of each suit lie, which says how many more are likely to go home."""
    cards = next_for_home(harvested) & ALL_CARDS
    while cards:
        card, rank = cards & -cards, lowest_index(cards) >> 2
        first = _whereabouts(position, whereabouts, card)
        second = _whereabouts(position, whereabouts, successors(card))
        third = _whereabouts(position, whereabouts, successors(successors(card)))
        rows[count] = _SUIT_RANK + (rank * 9 + first) * 9 + second
        rows[count + 1] = _SUIT_RUN + ((min(rank >> 1, 2) * 9 + first) * 9 + second) * 9 + third
        count += 2
        cards = without_lowest(cards)
    return count


@inlined
def _list_hoped_for(
    position: Position, setting: Setting, outlook: Outlook, wanted: int, rows: Words, count: int
) -> int:
    cards = unseen_cards(position) & graded_below_two(outlook.playability)
    at_once, homeward = graded_zero(outlook.playability), graded_below_two(outlook.homing)
    while cards:
        card = lowest_index(cards)
        uses = holds(at_once, card) * 4 + holds(homeward, card) * 2 + holds(wanted, card)
        rows[count] = _HOPED_FOR + ((card >> 2) * 5 + (setting.undrawn + 5) // 6) * 8 + uses
        count += 1
        cards = without_lowest(cards)
    return count


@inlined
def _list_stock(
    position: Position, setting: Setting, outlook: Outlook, wanted: int, phase: int, rows: Words, count: int
) -> int:
    this_pass, recycles = places_in_reach(position, setting, False), min(position.recycles, 2)
    place = 0
    for card in setting.order:
        if not holds(position.stock, card):
            continue
        ahead, reached = place - position.cursor, holds(this_pass, place)  # the waste's top card is at -1
        distance = min(max(ahead, -12), 11) + 12
        depth = 0 if ahead >= 0 else min(((-ahead) >> 1) + 1, 3)
        recycles_and_rank = recycles * 13 + (card >> 2)
        homing = (recycles_and_rank * 4 + 2 * (ahead >= 0) + reached) * 4 + min(
            grade_of(outlook.homing, card), 3
        )
        rows[count] = (
            _STOCK_PLACE + ((phase * 24 + distance) * 4 + grade_of(outlook.playability, card)) * 2 + reached
        )
        rows[count + 1] = _STOCK_HOMING + homing * 2 + holds(wanted, card)
        rows[count + 2] = (
            _STOCK_PLACING + (recycles_and_rank * 4 + depth) * 4 + min(grade_of(outlook.placing, card), 3)
        )
        count += 3
        place += 1
    return count
