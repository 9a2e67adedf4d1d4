"""The memory that kernels work in. Python allocates it, once a solver."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.compiled.deposit import CHUNK_BITS, STOCK_CHUNKS
from klondike.compiled.records import Bytes, Int16, Int32, Record, Records, Words

PILES = 7
NO_CARD = 255
MAX_GAMES = 6
WEIGHT_COUNT = 25
BUCKETS = 29  # one for each number of cards still pinned or face down
CHAINS = 63
STACK_SIZE = 1 << 17
MAX_FRAMES = 1 << 14

# A step of the search gives a verdict code, or one of these.
PAUSED = 3  # the budget of positions is spent
CROWDED = 4  # the table must grow
OVERFLOWED = 5  # a stack is full


class Deal(Record):
    """What the search knows of one deal. Arrays of 52 go by a card's bit."""

    worry_back: bool
    forces_reversible: bool
    compares_cursors: bool
    merges_twins: bool
    may_be_safe: int  # every card, or none with that dominance off
    stride: int  # bits 0, draw, 2 * draw, ...
    max_recycles: int
    pinnable: int  # the cards dealt to piles, but for a king at the bottom
    awkward: int  # the cards dealt above one of their own parents
    beneath: Annotated[Words, 52]  # the card dealt directly under this one, as a set
    all_beneath: Annotated[Words, 52]
    pile_key: Annotated[Words, 52]  # what the key loses when this card leaves its pile
    stock_key: Annotated[Words, 52]  # this card's bit in the key's stock
    burden: Annotated[Words, 52]  # what the move order gains when this card leaves its pile
    pile_cards: Annotated[Bytes, PILES, PILES + 1]  # the pinned card of a pile, by its height
    stock_cards: Annotated[Words, STOCK_CHUNKS, 1 << CHUNK_BITS]  # from stock bits to cards, by chunks
    supply_stack: Annotated[Words, 64]


class Level(Record):
    """One rung of the ladder, or the real game, which comes last."""

    level: int
    is_rung: bool
    counts_passes: bool
    ordered: int  # the stock bits that keep their order
    loose_ranks: int
    start_after: int
    weights: Annotated[Words, WEIGHT_COUNT]
    # These depend on the deal.
    reserve: int
    loose: int
    swappable: int
    component: int  # the newest entry on this rung's stack of open positions
    nodes: int


class Node(Record):
    """A position on the stack, waiting to be tried."""

    home: int
    face_up: int
    pinned: int
    stock: int
    key: int
    move: int
    merit: Int32
    score: Int32
    first_sibling: Int32
    entry: Int32


class Frame(Record):
    """A position that a rung is searching below. It lies at ``place`` on the stack, under its children."""

    level: int
    entry: int
    lowest: int
    place: int
    expanded: bool


class Entry(Record):
    """A position in the table."""

    key: int
    parent: Int32  # in the real game
    link: Int32  # the next entry in its bucket, or on its rung's component stack
    level: Int16
    status: Int16


class Progress(Record):
    """Where the search of one deal stands, so that it can stop and go on."""

    rung_count: int
    uses_closure: bool
    dead_ends_per_dive: int
    max_nodes: int
    max_entries: int
    # The part of a game in progress that a deck does not show.
    start_home: int
    start_cursor: int
    start_recycles: int
    # The loop over deals.
    deal_index: int
    under_way: bool
    started_at: int
    # The table.
    entry_count: int
    room: int
    index_bits: int
    cleared: int
    indexed: int
    rebuilding: bool
    # The search.
    nodes: int
    pause_at: int
    top: int
    depth: int
    answer: int
    rungs_on: int
    switching_on: bool
    dead_ends: int
    winning_entry: int
    dives: int
    last_bucket: int
    used_buckets: int
    used_chains: Annotated[Words, BUCKETS]
    chain_heads: Annotated[NDArray[np.int32], BUCKETS, CHAINS]


class Workspace(NamedTuple):
    """``deal`` and ``progress`` hold one record each."""

    deal: Records[Deal]
    progress: Records[Progress]
    games: Records[Level]
    stack: Records[Node]
    frames: Records[Frame]
    entries: Records[Entry]
    cells: NDArray[np.int32]
