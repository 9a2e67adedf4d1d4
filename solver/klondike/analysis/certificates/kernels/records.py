"""What the search for claims keeps in memory."""

from typing import Annotated, NamedTuple

from klondike.jit.decorators import inlined
from klondike.jit.records import Record, Records, Words

ALL_CARDS = (1 << 52) - 1
UNLIMITED = 99  # recycles
NO_ENTRY = 0  # entries count from 1. As an answer, this says that the position is won
MAX_RUNGS = 7
MAX_DEPTH = 64  # each frame has a card fewer in the piles and the stock, or is a rung lower
MAX_SUPPLIES = 5_000  # tried for one move
STEP_ROOM = 10_000

FINISHED, PAUSED, STORE_FULL, TOO_MANY_STEPS = range(4)
GO_ON = -1

ByCard = Annotated[Words, 52]


class ClaimSets(NamedTuple):
    """A position or a claim, as the checker's ``Claim``."""

    piles: int
    stock: int
    built: int
    home: int
    reserve: int
    floating: int
    reach: int
    recycles: int


class ClaimEntry(Record):
    """A position under study, and later the won position or the claim that it became."""

    sets: Annotated[Words, 8]
    level: int
    examined: int  # the cards whose steps have been followed
    next: int  # in its group, or among the wins with its hash
    weight: int  # a guess at the size of its proof
    number: int  # in the certificate, if it is needed there


class ClaimStore(NamedTuple):
    """The arrays that grow."""

    entries: Records[ClaimEntry]
    sieve: Words  # finds the claims that may cover a position; it takes under four words an entry
    wins: Words  # the newest won position with each hash
    proof: Words  # the entries of the certificate, in order
    hints: Words  # for each of those in turn, the numbers of its hints and then 0


class ClaimFrame(Record):
    """A group of positions that is being proven lost. They have the same piles and stock."""

    first: int
    last: int
    member: int  # whose steps are being followed
    level: int
    phase: int
    blamed: int
    kept: int  # stock cards that need not keep their order, but may not float
    weight: int
    first_step: int
    next_step: int
    end_step: int
    ask_at: int  # the count of positions from which the rung below is asked
    wins_below: int


class ClaimWork(Record):
    # The rules.
    draw: int
    worry_back: bool
    supplies_home: bool
    kings_jam: bool
    fillers: int
    parents: ByCard
    children: ByCard
    kind: ByCard
    lower: ByCard
    higher: ByCard
    safe_after: ByCard  # once these are gone, all that could lie on the card, or on those, can go home
    # The start.
    feet: int
    start_stock: int
    stock_size: int
    order: ByCard  # the stock's cards
    place: ByCard  # of each in that order
    pile: ByCard  # the cards of the same pile
    above: ByCard  # those that lie on it in its pile, or come after it in the stock
    # The ladder. Its last rung is as hard as the real game.
    last_level: int
    ordered: Annotated[Words, MAX_RUNGS]  # the prefix of the stock that keeps its order
    counts_passes: Annotated[Words, MAX_RUNGS]
    floats: Annotated[Words, MAX_RUNGS]  # the cards that float as soon as they could go home, safe or not
    wins_below: Annotated[Words, MAX_RUNGS]  # how often the rung below was asked in vain
    # The search.
    next_level: int  # the rung to ask next
    answer: int
    nodes: int
    depth: int
    entry_count: int
    overflowed: bool
    # The certificate.
    proof_size: int
    listed: int  # its claims that have their hints
    hint_count: int
    kept: int  # this and the next two are as in ``ProofOutline``
    movers: int
    stepping: int
    # Stacks.
    step_count: int
    steps: Annotated[Words, STEP_ROOM]
    supplies: Annotated[Words, MAX_SUPPLIES]
    sieve_rows: ByCard


@inlined
def load(words: Words) -> ClaimSets:
    return ClaimSets(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7])


@inlined
def save(words: Words, claim: ClaimSets) -> None:
    for index in range(8):
        words[index] = claim[index]
