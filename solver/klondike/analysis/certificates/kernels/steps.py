"""The checker's covering and steps, by the lemmas of docs/certificates.md, and the blame for a missing step.

A step is one word: its supply, then its card, then whether that goes home.
"""

from klondike.analysis.certificates.kernels.records import (
    MAX_SUPPLIES,
    STEP_ROOM,
    UNLIMITED,
    ClaimSets,
    ClaimWork,
)
from klondike.jit.bits import count_bits, lowest_index, without_lowest
from klondike.jit.decorators import inlined, subroutine

_COLUMNS = 7
_FITS = -1


@inlined
def parts_of(step: int) -> tuple[int, int, int]:
    return (step >> 1) & 63, step & 1, step >> 7


@subroutine
def tops_of(work: ClaimWork, piles: int) -> int:
    tops, rest = 0, piles
    while rest:
        card = lowest_index(rest)
        tops |= (work.above[card] & piles == 0) << card
        rest = without_lowest(rest)
    return tops


@subroutine
def row_of(work: ClaimWork, stock: int, cursor: int) -> tuple[int, int]:
    """The last of these stock cards, and what whole draws turn up with ``cursor`` of them in the waste."""
    last, reach, ahead = 0, 0, cursor if cursor else work.draw
    for place in range(work.stock_size if stock else 0):
        card = 1 << work.order[place]
        if card & stock:
            last, ahead = card, ahead - 1
            if not ahead:
                reach, ahead = reach | card, work.draw
    return last, reach


@inlined
def covers(work: ClaimWork, claim: ClaimSets, other: ClaimSets) -> bool:
    better_off = (
        ((other.piles & ~claim.floating) ^ claim.piles)
        | (other.floating & ~claim.floating)
        | (claim.built & ~other.built)
        | ((other.reserve | other.stock) & ~(claim.stock | claim.reserve | claim.floating))
        | (0 if work.supplies_home else claim.home & ~other.home)
        | (claim.stock & ~other.stock)
    )
    if better_off or claim.recycles < other.recycles:
        return False
    return not claim.stock or _covers_stock(work, claim, other)


@subroutine
def _covers_stock(work: ClaimWork, claim: ClaimSets, other: ClaimSets) -> bool:
    last, fresh = row_of(work, claim.stock, 0)
    can_recycle = claim.recycles == UNLIMITED or claim.recycles > other.recycles
    reach, is_reached = claim.reach | (fresh if can_recycle else 0), True
    for place in range(work.place[lowest_index(last)]):
        card = 1 << work.order[place]
        if card & claim.stock:
            is_reached = card & reach != 0
        elif card & other.stock and work.draw > 1:  # a gap would shift the draws
            return False
        if card & other.reach and not is_reached:
            return False
    return True


@subroutine
def movers_of(work: ClaimWork, claim: ClaimSets, tops: int) -> int:
    last, fresh = row_of(work, claim.stock, 0)
    movers = tops | claim.built | claim.reach | last | (fresh if claim.recycles else 0)
    rest = claim.home if work.worry_back and not work.supplies_home else 0
    while rest:
        card = lowest_index(rest)
        movers |= (work.higher[card] & claim.home == 0) << card
        rest = without_lowest(rest)
    return movers


@subroutine
def push_steps(work: ClaimWork, claim: ClaimSets, tops: int, card: int) -> int:
    """Put a mover's steps on the stack. Return the cards that would give it others by floating."""
    bit, blame = 1 << card, 0
    built = claim.built | (tops & work.feet)
    face_up = built | tops | claim.floating
    at_hand = claim.reserve | (claim.home if work.supplies_home else 0)
    lower = work.lower[card]
    if not bit & claim.home and not lower & ~(claim.home | claim.reserve | claim.floating):
        blame |= _push_supplied(work, 2 * card + 1, built, face_up & ~bit, tops, at_hand & ~lower, claim.home)
    if not bit & built:
        blame |= _push_supplied(work, 2 * card, built | bit, face_up, tops, at_hand, claim.home)
    return blame


@subroutine
def _push_supplied(
    work: ClaimWork, move: int, built: int, face_up: int, tops: int, at_hand: int, home: int
) -> int:
    """Push ``move`` with each supply that gives every card a place, the smallest first."""
    first_step, tried, count, blame = work.step_count, 0, 1, 0
    work.supplies[0] = 0
    while tried < count:
        supply, tried = work.supplies[tried], tried + 1
        is_needless = False
        for index in range(first_step, work.step_count):
            is_needless |= (work.steps[index] >> 7) & ~supply == 0
        if is_needless:
            continue
        lacking, culprits = _lacking(work, built | supply, face_up | supply, tops)
        blame |= culprits
        if work.step_count == STEP_ROOM or count + 52 > MAX_SUPPLIES:
            work.overflowed = True
            break
        if lacking == _FITS:
            work.steps[work.step_count] = supply << 7 | move
            work.step_count += 1
            continue
        parents = lacking & at_hand & ~supply
        while parents:
            parent = lowest_index(parents)
            larger, index = supply | 1 << parent | (home & work.higher[parent]), tried
            while index < count and work.supplies[index] != larger:
                index += 1
            work.supplies[index], count = larger, max(count, index + 1)
            parents = without_lowest(parents)
    return blame


@inlined
def _lacking(work: ClaimWork, built: int, face_up: int, tops: int) -> tuple[int, int]:
    """The parents of which one must turn up before the tableau fits, and the cards to blame for that."""
    columns, wanted, blame, rest = _COLUMNS - count_bits(tops & ~work.feet), 0, tops, built
    while rest:
        card = lowest_index(rest)
        rivals, parents = built & work.kind[card], work.parents[card]
        extra = count_bits(rivals) - count_bits(face_up & parents)
        if extra > 0:
            if not rivals & work.fillers:
                return parents, rivals | (parents & ~face_up)
            columns, wanted, blame = columns - extra, wanted | parents, blame | rivals | (parents & ~face_up)
        rest &= ~rivals
    return (wanted, blame) if columns < 0 else (_FITS, 0)


@subroutine
def after(work: ClaimWork, claim: ClaimSets, step: int) -> ClaimSets:
    card, homeward, supply = parts_of(step)
    piles, stock, built, home, reserve, floating, reach, recycles = claim
    bit = 1 << card
    if bit & stock:
        if recycles != UNLIMITED and not bit & (reach | row_of(work, stock, 0)[0]):
            recycles -= 1
        stock ^= bit
        reach = row_of(work, stock, count_bits(stock & prefix_to(work, card)))[1]
    built, home, reserve = built | supply, home & ~supply, reserve & ~supply
    if homeward:
        lower = reserve & work.lower[card]
        built, home, reserve = built & ~bit, home | bit | lower, reserve ^ lower
    else:
        built, home = built | bit, home & ~bit
    return ClaimSets(piles & ~bit, stock, built, home, reserve, floating, reach, recycles)


@inlined
def prefix_to(work: ClaimWork, card: int) -> int:
    """The stock of the start, as far as ``card``."""
    return work.start_stock & ~work.above[card]
