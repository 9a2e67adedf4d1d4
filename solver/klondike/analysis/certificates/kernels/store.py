"""The claims that are proven and the positions that are won, and the certificate that is picked from them.

A claim covers positions far from where it was found, so no key will find it. Claims are sifted instead: for
each card and each place that it can be in, a word of the sieve has a bit for each claim which that rules out.
"""

from klondike.analysis.certificates.kernels.records import (
    NO_ENTRY,
    STEP_ROOM,
    ClaimSets,
    ClaimStore,
    ClaimWork,
    load,
    save,
)
from klondike.analysis.certificates.kernels.steps import (
    after,
    covers,
    movers_of,
    parts_of,
    push_steps,
    tops_of,
)
from klondike.jit.bits import lowest_index, scatter, without_lowest
from klondike.jit.decorators import inlined, subroutine

_UNMOVED, _BUILT, _HOME = range(3)  # the fourth place is in reserve or floating
_CLAIMS = 4 * 52  # the word that says which entries of a block are claims
_WIDTH = 63  # entries to a block, which leaves out the sign bit
_BLOCK = _CLAIMS + 1


@inlined
def new_entry(work: ClaimWork, store: ClaimStore, position: ClaimSets, level: int) -> int:
    work.nodes += 1
    work.entry_count += 1
    entry = store.entries[work.entry_count]
    save(entry.sets, position)
    entry.level, entry.examined, entry.next, entry.number = level, 0, NO_ENTRY, 0
    return work.entry_count


@inlined
def add_claim(store: ClaimStore, index: int) -> None:
    claim, block, bit = load(store.entries[index].sets), index // _WIDTH * _BLOCK, 1 << index % _WIDTH
    store.sieve[block + _CLAIMS] |= bit
    unmoved = claim.piles | claim.stock
    cards = unmoved | claim.built | claim.home
    while cards:
        card = lowest_index(cards)
        allowed = _UNMOVED if unmoved >> card & 1 else _BUILT
        for place in range(4):
            if place != allowed and not (place == _HOME and claim.home >> card & 1):
                store.sieve[block + 4 * card + place] |= bit
        cards = without_lowest(cards)


@subroutine
def covering(work: ClaimWork, store: ClaimStore, position: ClaimSets) -> int:
    """The covering claim that adds least to a proof."""
    rows, best, least = work.sieve_rows, NO_ENTRY, 1 << 62
    odd, high = position.built | position.reserve | position.floating, position.home | position.reserve
    for card in range(52):
        rows[card] = 4 * card + (odd >> card & 1) + 2 * ((high | position.floating) >> card & 1)
    for block in range(work.entry_count // _WIDTH + 1):
        left, tried = store.sieve[block * _BLOCK + _CLAIMS], 0
        while left and tried < 52:
            left, tried = left & ~store.sieve[block * _BLOCK + rows[tried]], tried + 1
        if tried > 1:  # neighbours are alike, so the card that emptied one block is tried sooner in the next
            rows[tried - 1], rows[tried // 4] = rows[tried // 4], rows[tried - 1]
        while left:
            index = _WIDTH * block + lowest_index(left)
            entry = store.entries[index]
            weight = 0 if entry.number else entry.weight
            if weight < least and covers(work, load(entry.sets), position):
                best, least = index, weight
            left = without_lowest(left)
    return best


@inlined
def add_win(store: ClaimStore, index: int) -> None:
    entry = store.entries[index]
    slot = _slot_of(store, load(entry.sets), entry.level)
    entry.next, store.wins[slot] = store.wins[slot], index


@inlined
def is_won(work: ClaimWork, store: ClaimStore, position: ClaimSets, level: int) -> bool:
    """Whether it is as good as a position that was won in the same rung."""
    index = store.wins[_slot_of(store, position, level)]
    while index:
        entry = store.entries[index]
        if entry.level == level and covers(work, position, load(entry.sets)):
            return True
        index = entry.next
    return False


@inlined
def _slot_of(store: ClaimStore, position: ClaimSets, level: int) -> int:
    return (scatter((position.piles | position.stock) << 3 | level) >> 32) % len(store.wins)


@inlined
def begin_proof(work: ClaimWork, store: ClaimStore, root: int) -> None:
    store.proof[0], store.entries[root].number = root, 1
    work.proof_size, work.kept, work.movers, work.stepping = 1, 0, 0, 0


@inlined
def forget_proof(work: ClaimWork, store: ClaimStore) -> None:
    for place in range(work.proof_size):
        store.entries[store.proof[place]].number = 0
    work.proof_size = work.listed = work.hint_count = 0


@inlined
def has_room(work: ClaimWork, store: ClaimStore) -> bool:
    return work.entry_count + 2 < len(store.entries) and work.hint_count + STEP_ROOM < len(store.hints)


@inlined
def list_hints(work: ClaimWork, store: ClaimStore) -> None:
    """Cover the steps of the certificate's next claim, with claims that it has already if they will do."""
    claim = load(store.entries[store.proof[work.listed]].sets)
    tops, first_hint = tops_of(work, claim.piles), work.hint_count
    movers = movers_of(work, claim, tops)
    work.kept |= claim.piles | claim.stock | claim.built | claim.home | claim.reserve
    work.movers |= movers
    work.step_count = 0
    while movers:
        push_steps(work, claim, tops, lowest_index(movers))
        movers = without_lowest(movers)
    for index in range(work.step_count):
        work.stepping |= 1 << parts_of(work.steps[index])[0]
        child, hint = after(work, claim, work.steps[index]), first_hint
        while hint < work.hint_count:
            if covers(work, load(store.entries[store.proof[store.hints[hint] - 1]].sets), child):
                break
            hint += 1
        if hint < work.hint_count:
            continue
        found = covering(work, store, child)
        if found and not store.entries[found].number:
            store.proof[work.proof_size] = found
            store.entries[found].number = work.proof_size = work.proof_size + 1
        if found:  # else there is a fault here, which the checker will name
            store.hints[hint], work.hint_count = store.entries[found].number, hint + 1
    store.hints[work.hint_count] = 0
    work.hint_count += 1
    work.listed += 1
