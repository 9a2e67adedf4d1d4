"""What the network is told under a pass limit, beyond the features of ``expert``.

Its weights have the rows of that network, then a second output, then a row for each pattern here.
"""

import itertools
import math

from klondike.bitboards.card_sets import (
    ALL_CARDS,
    holds,
    lower_in_suit,
    next_for_home,
    parents_of,
    successors,
)
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import count_bits, lowest_index, without_lowest
from klondike.jit.decorators import inlined, subroutine
from klondike.jit.records import Words
from klondike.players.expert import network
from klondike.players.expert.features import (
    count_spaces,
    list_shared,
    unseen_parents,
    wanted_cards,
    whereabouts_of,
)
from klondike.players.expert.outlook import (
    Grades,
    Outlook,
    grade_of,
    graded_below_two,
    graded_zero,
    outlook_of,
)
from klondike.players.expert.pass_limit.sweep import Sweep, sweep_of
from klondike.players.kernels.position import (
    NO_CARD,
    SeenPosition,
    Setting,
    count_face_down,
    covering_cards,
    free_cards,
    pile_card,
    pile_depth,
    places_in_reach,
    turning_column,
    unseen_cards,
)

HOME_OUTPUT = network.ROW_COUNT

# A phase is the recycles that are left, up to 3, and whether any card is undrawn.
# A stage is the recycles that are left, up to 2, or 3 while a card is undrawn.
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
    # From the sweep:
    (8, 25),  # phase; stock cards that are never played
    (8, 24),  # phase; cards that it brings home beyond the harvest
    (8, 4, 4, 4),  # phase; covering cards that move at once; later in this pass; in a later one
    (8, 3, 9),  # phase; covering cards that move; eighths of the unseen cards that could
    (4, 13, 9, 9),  # a suit's first card that it leaves: stage; rank; its whereabouts; the next card's
    (4, 7, 5, 3),  # a pinned card: stage; depth; when it moves; unseen parents
    (4, 13, 5, 2),  # stage; rank; when it moves; whether it covers a card
    (4, 13, 4, 4, 2),  # a stock card: stage; rank; when it shows; when it moves; wanted
    (4, 3, 3, 4, 2, 4),  # stage; cards that must go from before it; that can in this pass; ...
    # ... playability; wanted; playability of the card before it
    # A card of the waste in the last pass, which only the cards above it can uncover:
    (13, 8, 4, 2),  # rank; how hard those are to play; homing; wanted
    (4, 13, 3, 2, 4),  # depth; rank; parents beneath it; whether a lower card of its suit is; placing
    (4, 5, 3, 3, 2, 4),  # depth; undrawn; unseen parents; parents beneath it; such a lower card; playability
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
    _LEFT_IN_STOCK,
    _SWEPT_HOME,
    _SWEPT_COVERS,
    _SWEPT_UNSEEN,
    _SWEPT_SUIT,
    _PINNED_DEPTH,
    _PINNED_RANK,
    _STOCK_TIMING,
    _STOCK_SHIFT,
    _BURIED,
    _BLOCKED_RANK,
    _BLOCKED_ODDS,
    ROW_COUNT,
) = itertools.accumulate(map(math.prod, _SHAPES), initial=HOME_OUTPUT + 1)
_MOVED, _COVERED = 2, 8  # whereabouts: of a moved card, and one more for such a card under a run
_MAX_BURDEN = 7


@subroutine
def list_features(position: SeenPosition, setting: Setting, harvested: int, rows: Words) -> int:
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
    whereabouts = whereabouts_of(position, covers, outlook)
    sweep = sweep_of(position, setting, covers, outlook)
    stage = 3 if setting.undrawn else min(position.recycles, 2)
    count = _list_suits(position, whereabouts, harvested, rows, count + 6)
    count = _list_hoped_for(position, setting, outlook, wanted, rows, count)
    count = _list_stock(position, setting, outlook, wanted, phase, rows, count)
    count = _list_swept_totals(position, covers, outlook, sweep, harvested, phase, rows, count)
    count = _list_swept_tableau(position, outlook, sweep, whereabouts, harvested, stage, rows, count)
    if position.recycles or not setting.undrawn:
        count = _list_swept_stock(position, setting, outlook, sweep, wanted, stage, rows, count)
    return count if position.recycles else _list_buried(position, setting, outlook, wanted, rows, count)


@inlined
def _whereabouts(position: SeenPosition, whereabouts: Grades, card: int) -> int:
    """The grade of ``card``, a set of one, or 0 if it is empty."""
    if not card:
        return 0
    grade = grade_of(whereabouts, lowest_index(card))
    return _COVERED if grade == _MOVED and not card & free_cards(position) else grade


@inlined
def _list_suits(position: SeenPosition, whereabouts: Grades, harvested: int, rows: Words, count: int) -> int:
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
    position: SeenPosition, setting: Setting, outlook: Outlook, wanted: int, rows: Words, count: int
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
    position: SeenPosition,
    setting: Setting,
    outlook: Outlook,
    wanted: int,
    phase: int,
    rows: Words,
    count: int,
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


@inlined
def _list_swept_totals(
    position: SeenPosition,
    covers: int,
    outlook: Outlook,
    sweep: Sweep,
    harvested: int,
    phase: int,
    rows: Words,
    count: int,
) -> int:
    at_once, this_pass = graded_zero(outlook.playability), graded_zero(sweep.played)
    ever, unseen = ~(sweep.played.ones & sweep.played.twos), unseen_cards(position)
    moving = phase
    for cards in (at_once, this_pass & ~at_once, ever & ~this_pass):
        moving = moving * 4 + min(count_bits(covers & cards), 3)
    eighths = 8 * count_bits(unseen & ever) // count_bits(unseen)
    rows[count] = _LEFT_IN_STOCK + phase * 25 + count_bits(position.stock & ~ever)
    rows[count + 1] = _SWEPT_HOME + phase * 24 + min(count_bits(sweep.homed & ~harvested), 23)
    rows[count + 2] = _SWEPT_COVERS + moving
    rows[count + 3] = _SWEPT_UNSEEN + (phase * 3 + min(count_bits(covers & ever), 2)) * 9 + eighths
    return count + 4


@inlined
def _list_swept_tableau(
    position: SeenPosition,
    outlook: Outlook,
    sweep: Sweep,
    whereabouts: Grades,
    harvested: int,
    stage: int,
    rows: Words,
    count: int,
) -> int:
    cards = next_for_home(harvested | sweep.homed) & ALL_CARDS
    while cards:
        card, rank = cards & -cards, lowest_index(cards) >> 2
        first = _whereabouts(position, whereabouts, card)
        second = _whereabouts(position, whereabouts, successors(card))
        rows[count] = _SWEPT_SUIT + ((stage * 13 + rank) * 9 + first) * 9 + second
        count += 1
        cards = without_lowest(cards)
    for column in range(COLUMN_COUNT):
        card, depth = pile_card(position, column), pile_depth(position, column)
        if card == NO_CARD or not holds(position.pinned, card):
            continue
        when = grade_of(sweep.played, card) + (grade_of(outlook.playability, card) > 0)
        rows[count] = _PINNED_DEPTH + ((stage * 7 + depth) * 5 + when) * 3 + unseen_parents(position, card)
        rows[count + 1] = _PINNED_RANK + ((stage * 13 + (card >> 2)) * 5 + when) * 2 + (depth > 0)
        count += 2
    return count


@inlined
def _list_swept_stock(
    position: SeenPosition,
    setting: Setting,
    outlook: Outlook,
    sweep: Sweep,
    wanted: int,
    stage: int,
    rows: Words,
    count: int,
) -> int:
    overshoot = taken = before = 0
    for card in setting.order:
        if not holds(position.stock, card):
            continue
        played, playability = grade_of(sweep.played, card), grade_of(outlook.playability, card)
        timing = ((stage * 13 + (card >> 2)) * 4 + grade_of(sweep.shown, card)) * 4 + played
        rows[count] = _STOCK_TIMING + timing * 2 + holds(wanted, card)
        overshoot = 0 if overshoot + 1 == setting.draw else overshoot + 1
        shift = ((stage * 3 + min(overshoot, 2)) * 3 + min(taken, 2)) * 4 + playability
        rows[count + 1] = _STOCK_SHIFT + (shift * 2 + holds(wanted, card)) * 4 + before
        count += 1 + (position.recycles > 0)
        taken += played == 0
        before = playability
    return count


@inlined
def _list_buried(
    position: SeenPosition, setting: Setting, outlook: Outlook, wanted: int, rows: Words, count: int
) -> int:
    """The waste, from the top down. A card cannot be helped by one that lies beneath it."""
    depth = burden = 0
    for turn in range(setting.order_length - 1, -1, -1):
        card = setting.order[turn]
        beneath = position.stock & setting.earlier[card]
        if not holds(position.stock, card) or count_bits(beneath) >= position.cursor:
            continue
        rank, playability = card >> 2, grade_of(outlook.playability, card)
        parents = count_bits(parents_of(1 << card) & beneath)
        blocked = parents * 2 + (lower_in_suit(card) & beneath != 0)
        homing, placing = grade_of(outlook.homing, card), grade_of(outlook.placing, card)
        odds = (depth * 5 + (setting.undrawn + 5) // 6) * 3 + unseen_parents(position, card)
        rows[count] = _BURIED + ((rank * 8 + burden) * 4 + (homing + 1) // 2) * 2 + holds(wanted, card)
        rows[count + 1] = _BLOCKED_RANK + ((depth * 13 + rank) * 6 + blocked) * 4 + (placing + 1) // 2
        rows[count + 2] = _BLOCKED_ODDS + (odds * 6 + blocked) * 4 + playability
        count += 3
        depth = min(depth + 1, 3)
        is_stuck = blocked == 5
        burden = _MAX_BURDEN if is_stuck else min(burden + (placing > 0) * (1 + parents), _MAX_BURDEN)
    return count
