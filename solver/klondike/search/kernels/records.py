"""The memory that kernels work in. Python allocates it, once a solver."""

from typing import Any, NamedTuple

import numpy as np

# One row of a structured array. numba passes it as a pointer.
Record = Any
Array = Any

PILES = 7
NO_CARD = 255
MAX_GAMES = 6
WEIGHT_COUNT = 25
CHUNK_BITS = 6
STOCK_CHUNKS = 4
BUCKETS = 29  # one for each number of cards still pinned or face down
LANES = 63
STACK_SIZE = 1 << 17
MAX_FRAMES = 1 << 14

# A step of the search gives a verdict code, or one of these.
PAUSED = 3  # the budget of positions is spent
CROWDED = 4  # the table must grow
OVERFLOWED = 5  # a stack is full

# What the search knows of one deal. Arrays of 52 go by a card's bit.
DEAL = np.dtype(
    [
        ("worry_back", "?"),
        ("forces_reversible", "?"),
        ("compares_cursors", "?"),
        ("merges_twins", "?"),
        ("may_be_safe", "i8"),  # every card, or none with that dominance off
        ("stride", "i8"),  # bits 0, draw, 2 * draw, ...
        ("max_recycles", "i8"),
        ("pinnable", "i8"),  # the cards dealt to piles, but for a king at the bottom
        ("awkward", "i8"),  # the cards dealt above one of their own parents
        ("beneath", "i8", 52),  # the card dealt directly under this one, as a set
        ("all_beneath", "i8", 52),
        ("pile_key", "i8", 52),  # what the key loses when this card leaves its pile
        ("stock_key", "i8", 52),  # this card's bit in the key's stock
        ("burden", "i8", 52),  # what the move order gains when this card leaves its pile
        ("pile_cards", "u1", (PILES, PILES + 1)),  # the pinned card of a pile, by its height
        ("stock_cards", "i8", (STOCK_CHUNKS, 1 << CHUNK_BITS)),  # from stock bits to cards, by chunks
        ("supply_stack", "i8", 64),
    ],
    align=True,
)

# One rung of the ladder, or the real game, which comes last.
GAME = np.dtype(
    [
        ("level", "i8"),
        ("is_rung", "?"),
        ("counts_passes", "?"),
        ("ordered", "i8"),  # the stock bits that keep their order
        ("loose_ranks", "i8"),
        ("start_after", "i8"),
        ("weights", "i8", WEIGHT_COUNT),
        # These depend on the deal.
        ("reserve", "i8"),
        ("loose", "i8"),
        ("swappable", "i8"),
        ("component", "i8"),  # the newest entry on this rung's stack of open positions
        ("nodes", "i8"),
    ],
    align=True,
)

# A position on the stack, waiting to be tried.
WAITING = np.dtype(
    [
        ("home", "i8"),
        ("face_up", "i8"),
        ("pinned", "i8"),
        ("talon", "i8"),
        ("key", "i8"),
        ("move", "i8"),
        ("merit", "i4"),
        ("score", "i4"),
        ("first_sibling", "i4"),
        ("entry", "i4"),
    ],
    align=True,
)

# A position that a rung is searching below. It lies at ``place`` on the stack, under its children.
FRAME = np.dtype(
    [("level", "i8"), ("entry", "i8"), ("lowest", "i8"), ("place", "i8"), ("expanded", "?")], align=True
)

# A position in the table.
ENTRY = np.dtype(
    [
        ("key", "i8"),
        ("parent", "i4"),  # in the real game
        ("link", "i4"),  # the next entry in its bucket, or on its rung's component stack
        ("level", "i2"),
        ("status", "i2"),
    ]
)

# Where the search of one deal stands, so that it can stop and go on.
PROGRESS = np.dtype(
    [
        ("rung_count", "i8"),
        ("uses_closure", "?"),
        ("dead_ends_a_dive", "i8"),
        ("max_nodes", "i8"),
        ("max_entries", "i8"),
        # The part of a game in progress that a deck does not show.
        ("start_home", "i8"),
        ("start_cursor", "i8"),
        ("start_recycles", "i8"),
        # The loop over deals.
        ("deal_index", "i8"),
        ("under_way", "?"),
        ("started_at", "i8"),
        # The table.
        ("entry_count", "i8"),
        ("room", "i8"),
        ("index_bits", "i8"),
        ("cleared", "i8"),
        ("indexed", "i8"),
        ("rebuilding", "?"),
        # The search.
        ("nodes", "i8"),
        ("pause_at", "i8"),
        ("top", "i8"),
        ("depth", "i8"),
        ("answer", "i8"),
        ("rungs_on", "i8"),
        ("switching_on", "?"),
        ("dead_ends", "i8"),
        ("winning_entry", "i8"),
        ("dives", "i8"),
        ("last_bucket", "i8"),
        ("used_buckets", "i8"),
        ("used_lanes", "i8", BUCKETS),
        ("lane_heads", "i4", (BUCKETS, LANES)),
    ],
    align=True,
)


class Workspace(NamedTuple):
    """``deal`` and ``progress`` hold one record each."""

    deal: Array
    progress: Array
    games: Array
    stack: Array
    frames: Array
    entries: Array
    slots: Array
