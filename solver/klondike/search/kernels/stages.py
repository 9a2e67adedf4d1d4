"""Any suit with no spaces, played backward. docs/internals/search.md argues it, under "The backward search".

Moves to and from the foundations can all be undone, so a *stage* stands for all the positions that they
join. One step back puts one free card on its pile again, or in the stock.
"""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from klondike.bitboards.card_sets import ACES, ALL_CARDS, SUIT_CARDS, extend_up_suits, predecessors
from klondike.jit.bits import bits_below, count_bits, lowest_bit, lowest_index, scatter, widen, without_lowest
from klondike.jit.decorators import inlined, kernel
from klondike.jit.records import Records
from klondike.search.kernels.building import children_in, kinds_in, without_parent
from klondike.search.kernels.make_move import unpin
from klondike.search.kernels.position import Position, face_down, load
from klondike.search.kernels.records import Cards, Deal, Level, Stage, Workspace
from klondike.search.kernels.stock import dealt_places, reachable_cards, reached_by_taking

ANY_CURSOR = (1 << 25) - 1
_SUIT_ORDERS = np.array(list(permutations(SUIT_CARDS))).T.copy()
_ORDER_COUNT = 24
_OUT_OF_REACH = -1
_TIE_BITS = 24


@kernel
def step_back(
    work: Workspace, later: Records[Stage], earlier: Records[Stage], count: int, buckets: NDArray[np.int32]
) -> int:
    """Add the stages that lead to ``later`` to the ``count`` in ``earlier``, while they fit. Return how many.

    ``buckets`` holds their numbers from 1. Its size is a power of two, and more than that of ``earlier``.
    """
    deal, real, start = work.deal[0], work.levels[work.state[0].real_level], load(work.start[0])
    piles = start.pinned | face_down(start)
    feet = piles & ~_cards_on(deal, piles, ALL_CARDS)
    for index in range(len(later)):
        stage = later[index]
        pinned = piles & ~stage.free & ~_cards_under(deal, piles & ~stage.free)
        fixed_after = _fixed_ranks(deal, stage.free, pinned)
        cards = stage.free & (start.stock | feet | _cards_on(deal, piles & stage.free, pinned))
        while cards:
            card, bit = lowest_index(cards), lowest_bit(cards)
            cards ^= bit
            free, was_pinned, cursors = stage.free ^ bit, pinned, widen(stage.cursors)
            if bit & piles:
                was_pinned ^= bit | deal.beneath[card]
            else:
                cursors = _cursors_before_taking(deal, start.stock & ~free, card, cursors)
            could_be_home = _could_be_home(free)
            fixed_before, latest = _fixed_ranks(deal, free, was_pinned), -1
            # A card at the foot of a column gains nothing by leaving it, except to go home.
            for goes_home in range(1 if bit & feet else 0, 1 if predecessors(bit) & ~could_be_home else 2):
                needs = _needs_of_move(deal, free, was_pinned, bit, goes_home)
                if not cursors or count_bits(needs) > len(SUIT_CARDS):
                    continue
                step_up = bit | predecessors(bit) if goes_home else 0
                # The suits must reach what they are to meet, and leave the later stage's fixed cards on top.
                orders = 0
                for order in range(_ORDER_COUNT):  # with no branch, this compiles to vector instructions
                    tops = _tops_in_order(deal, needs, order)
                    wrong = (tops & ~could_be_home) | (step_up & ~(tops | bit))
                    orders |= 0 if wrong | (((tops ^ step_up) & fixed_after) ^ stage.fixed) else 1 << order
                while orders:
                    tops, orders = _tops_in_order(deal, needs, lowest_index(orders)), without_lowest(orders)
                    if tops & fixed_before == latest:
                        continue
                    latest = tops & fixed_before
                    bucket = _bucket_of(earlier, buckets, free, latest)
                    if buckets[bucket]:
                        earlier[buckets[bucket] - 1].cursors |= cursors
                    elif count < len(earlier):
                        rounds = _rounds_to_free(deal, real, start, feet, free)
                        if rounds == _OUT_OF_REACH:
                            break
                        new = earlier[count]
                        new.free, new.fixed, new.cursors = free, latest, cursors
                        new.distance = (rounds << _TIE_BITS) | (scatter(free) >> (63 - _TIE_BITS))
                        count += 1
                        buckets[bucket] = count
                    if not fixed_before:  # every other order gives the same stage
                        break
    return count


@inlined
def _cards_on(deal: Deal, cards: Cards, others: Cards) -> Cards:
    """Those of ``cards`` that were dealt directly on one of ``others``."""
    found = 0
    for card in range(52):
        found |= 1 << card if deal.beneath[card] & others else 0
    return found & cards


@inlined
def _cards_under(deal: Deal, cards: Cards) -> Cards:
    found = 0
    for card in range(52):
        found |= deal.beneath[card] & -((cards >> card) & 1)
    return found


@inlined
def _could_be_home(free: Cards) -> Cards:
    return extend_up_suits(ACES, free) & free


@inlined
def _fixed_ranks(deal: Deal, free: Cards, pinned: Cards) -> Cards:
    """The ranks from the lowest that has as many needs, at or above it, as suits that could reach it."""
    needs, could_be_home = without_parent(deal, free | pinned, pinned), _could_be_home(free)
    while needs:
        rank = kinds_in(deal, lowest_bit(needs))
        if count_bits(needs) == count_bits(could_be_home & rank):
            return -lowest_bit(rank)
        needs &= ~rank
    return 0


@inlined
def _needs_of_move(deal: Deal, free: Cards, pinned: Cards, bit: Cards, goes_home: int) -> int:
    """A bit, in its rank, for each foundation that must end there as this card is freed."""
    face_up = free | pinned
    if not goes_home:
        return without_parent(deal, face_up, pinned) | without_parent(deal, face_up | bit, pinned & ~bit)
    needs, below = without_parent(deal, face_up & ~bit, pinned & ~bit), predecessors(bit)
    return needs if needs & kinds_in(deal, below) else needs | below


@inlined
def _tops_in_order(deal: Deal, needs: int, order: int) -> Cards:
    """The top cards of the foundations that meet ``needs``, when the suits take them in this order."""
    tops = 0
    for place in range(len(SUIT_CARDS)):
        tops |= kinds_in(deal, lowest_bit(needs)) & _SUIT_ORDERS[place, order]
        needs = without_lowest(needs)
    return tops


@inlined
def _cursors_before_taking(deal: Deal, stock: Cards, card: int, cursors_after: int) -> int:
    """The cursors that reach ``card``, if taking it leaves one of ``cursors_after``."""
    ordered, taken = dealt_places(deal, stock), deal.stock_bit[card]
    place, draw = count_bits(ordered & (taken - 1)), lowest_index(deal.stride >> 1) + 1
    if not (cursors_after >> place) & 1:
        return 0
    if ordered < 2 * taken or (place + 1) % draw == 0:
        return ANY_CURSOR
    return (deal.stride << ((place + 1) % draw)) & bits_below(place + 2)


@inlined
def _bucket_of(stages: Records[Stage], buckets: NDArray[np.int32], free: Cards, fixed: Cards) -> int:
    """The bucket that holds this stage, or the empty one in which it belongs."""
    bucket = scatter(free + scatter(fixed)) >> (63 - lowest_index(len(buckets)))
    while buckets[bucket]:
        stage = stages[buckets[bucket] - 1]
        if stage.free == free and stage.fixed == fixed:
            break
        bucket = (bucket + 1) & (len(buckets) - 1)
    return bucket


@inlined
def _rounds_to_free(deal: Deal, real: Level, start: Position, feet: Cards, wanted: Cards) -> int:
    """How soon ``start`` could free all of ``wanted`` and nothing else, if no card took up a slot."""
    pinned, at_hand = start.pinned, reachable_cards(deal, real, start)
    free, rounds = start.home | (start.face_up & ~pinned), 0
    while free != wanted:
        has_place = (children_in(deal, free | pinned) & ~feet) | extend_up_suits(ACES, free)
        moving = (pinned | at_hand) & has_place & wanted & ~free
        if not moving:
            return _OUT_OF_REACH
        free, rounds = free | moving, rounds + 1
        _, pinned = unpin(deal, 0, pinned, moving & pinned)
        if moving & start.stock:
            at_hand |= reached_by_taking(deal, real, start, start.stock & ~free)
    return rounds
