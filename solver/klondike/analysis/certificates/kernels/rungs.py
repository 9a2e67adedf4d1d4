"""The easier games in which a loss is looked for first. A position in one covers the real one."""

from klondike.analysis.certificates.kernels.records import UNLIMITED, ClaimSets, ClaimWork
from klondike.analysis.certificates.kernels.steps import row_of, tops_of
from klondike.jit.bits import count_bits, lowest_index, without_lowest
from klondike.jit.decorators import inlined

_SUIT = (1 << 13) - 1


@inlined
def in_rung(work: ClaimWork, position: ClaimSets, level: int) -> ClaimSets:
    """Loosen the stock as the rung does, let safe cards float, and send free ones home."""
    piles, stock, built, home, reserve, floating, reach, recycles = position
    ordered = work.ordered[level]
    stock, reserve, reach = stock & ordered, reserve | (stock & ~ordered), reach & ordered
    recycles = recycles if work.counts_passes[level] else UNLIMITED
    while True:
        gone, tops = home | floating, tops_of(work, piles)
        ready = _next_or_gone(gone)
        last, fresh = row_of(work, stock, 0)
        at_hand = home | built | reserve | tops
        if recycles == UNLIMITED and not reach & ~(fresh | last):
            at_hand |= last  # taking it shifts no other card, and costs no place in the pass
        leaving = _safe(work, ready & at_hand, gone) | (ready & at_hand & work.floats[level])
        if leaving:
            piles, stock, built, home = piles & ~leaving, stock & ~leaving, built & ~leaving, home & ~leaving
            reserve, reach, floating = reserve & ~leaving, reach & ~leaving, floating | leaving
            continue
        reach |= fresh if recycles == UNLIMITED else 0
        candidates = built & ready if work.supplies_home else 0
        free = _first_uncovered(work, candidates, built | (tops & work.feet), built | tops | floating)
        if not free:
            return ClaimSets(piles, stock, built, home, reserve, floating, reach, recycles)
        built, home = built ^ free, home | free


@inlined
def is_at_goal(work: ClaimWork, position: ClaimSets, level: int) -> bool:
    """An easier game may err toward a win. It stops with no card face down, unless kings can jam it."""
    if level == work.last_level or work.kings_jam:
        return position.piles | position.stock == 0
    return position.piles == tops_of(work, position.piles)


@inlined
def _next_or_gone(gone: int) -> int:
    """The cards whose lower cards are all ``gone``."""
    cards = 0
    for shift in range(0, 52, 13):
        suit = (gone >> shift) & _SUIT
        cards |= ((suit ^ (suit + 1)) & _SUIT) << shift
    return cards


@inlined
def _safe(work: ClaimWork, cards: int, gone: int) -> int:
    """Those on which nothing need lie: it could go home instead."""
    safe = 0
    while cards:
        card = lowest_index(cards)
        if not work.safe_after[card] & ~gone or not (work.worry_back or work.children[card] & ~gone):
            safe |= 1 << card
        cards = without_lowest(cards)
    return safe


@inlined
def _first_uncovered(work: ClaimWork, cards: int, built: int, face_up: int) -> int:
    while cards:
        card = lowest_index(cards)
        children = work.children[card] & built
        if count_bits(children) < count_bits(work.kind[card] & face_up):
            return 1 << card
        cards = without_lowest(cards)
    return 0
