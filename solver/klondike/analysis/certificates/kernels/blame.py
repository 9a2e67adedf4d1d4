"""Which cards must keep their places for a position to stay lost."""

from klondike.analysis.certificates.kernels.records import ALL_CARDS, ClaimSets, ClaimWork
from klondike.analysis.certificates.kernels.steps import (
    movers_of,
    prefix_to,
    push_steps,
    row_of,
    tops_of,
)
from klondike.jit.bits import count_bits, highest_index, lowest_bit, lowest_index, without_lowest
from klondike.jit.decorators import inlined, subroutine

NOT_A_KNOT = -1


@subroutine
def smallest_knot(work: ClaimWork, position: ClaimSets) -> int:
    """Cards that have no steps and blame only each other, or 0."""
    tops = tops_of(work, position.piles)
    knot, failed, rest = 0, 0, tops
    while rest:
        top = lowest_bit(rest)
        cards = with_causes(work, position, tops, top, 0, failed)
        if not cards:
            failed |= top
        elif not knot or count_bits(cards) < count_bits(knot):
            knot = cards
        rest ^= top
    return knot


@subroutine
def with_causes(work: ClaimWork, position: ClaimSets, tops: int, cards: int, done: int, failed: int) -> int:
    """``cards``, with all that must keep their places so that these get no new steps.

    Unless ``failed`` is ``NOT_A_KNOT``, it is 0 if that takes in one of those cards, or any that has a step.
    """
    in_play = position.piles | position.stock | position.built
    returning = position.home if work.worry_back and not work.supplies_home else 0
    movers = movers_of(work, position, tops)
    while cards & (in_play | returning) & ~done:
        card = lowest_index(cards & (in_play | returning) & ~done)
        bit = 1 << card
        done |= bit
        if bit & position.stock:
            cards |= _holding_in_stock(work, position, card)
        elif bit & position.piles:
            cards |= tops & work.pile[card]
        elif bit & returning:
            cards |= returning & work.higher[card]
        if bit & movers:
            steps, blame = _count_steps(work, position, tops, card)
            if failed != NOT_A_KNOT and (steps or bit & failed):
                return 0
            cards |= blame
            blockers = work.lower[card] & in_play  # any one of them keeps the card from going home
            if blockers and not blockers & cards:
                cards |= 1 << _cheapest(work, position, tops, blockers, cards)
    return cards


@inlined
def _count_steps(work: ClaimWork, position: ClaimSets, tops: int, card: int) -> tuple[int, int]:
    before = work.step_count
    blame = push_steps(work, position, tops, card)
    steps, work.step_count = work.step_count - before, before
    return steps, blame


@inlined
def _cheapest(work: ClaimWork, position: ClaimSets, tops: int, blockers: int, blamed: int) -> int:
    """The one of ``blockers`` that seems to bring the fewest steps with it."""
    buried = blockers & position.piles
    if not buried and blockers & position.built:
        return highest_index(blockers & position.built)
    best, least, rest = 0, 1 << 30, buried if buried else blockers
    while rest:
        card = lowest_index(rest)
        cost = work.place[card]
        if buried:
            top = tops & work.pile[card]
            cost = (top & blamed == 0) << 20 | _count_steps(work, position, tops, lowest_index(top))[0]
        if cost < least:
            best, least = card, cost
        rest = without_lowest(rest)
    return best


@inlined
def _holding_in_stock(work: ClaimWork, position: ClaimSets, card: int) -> int:
    """The stock as far as the first card in reach from ``card`` on. At draw 1, just that card."""
    reach, place = position.reach | row_of(work, position.stock, 0)[0], work.place[card]
    while not (1 << work.order[place]) & reach:
        place += 1
    end = work.order[place]
    return 1 << end if work.draw == 1 else position.stock & prefix_to(work, end)


@inlined
def blamed_by(claim: ClaimSets, position: ClaimSets) -> int:
    """The cards that must keep their places in ``position``, for ``claim`` to cover a step from it."""
    return ALL_CARDS & ~(claim.floating | (claim.reserve & position.stock))


@inlined
def claim_of(position: ClaimSets, blamed: int, kept: int) -> ClaimSets:
    """Leave the ``blamed`` cards in place, put other ``kept`` ones in reserve, and let the rest float."""
    piles, stock, built, home, reserve, floating, reach, recycles = position
    reserve, floating = (reserve & blamed) | (kept & ~blamed), floating | (ALL_CARDS & ~(blamed | kept))
    return ClaimSets(
        piles & blamed,
        stock & blamed,
        built & blamed,
        home & blamed,
        reserve,
        floating,
        reach & blamed,
        recycles,
    )
