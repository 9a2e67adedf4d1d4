"""The memory that kernels work in. Python allocates it, once a solver."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.bitboards.deposit import CHUNK_BITS, STOCK_CHUNKS
from klondike.bitboards.stock import STOCK_SIZE
from klondike.jit.records import Int16, Int32, Record, Records, Words

# What an ``int`` stands for, where it is not a count or an index.
Cards = int  # a set of cards; see bitboards/card_sets.py
Dealt = int  # a set of stock cards, with a bit for each of the 24 places that they were dealt to
Places = int  # a set of places among the ordered cards that are left; see bitboards/stock.py
Cursor = int  # the size of the waste and the recycles used; see position.py
Play = int  # a card, where it goes, and the cards supplied for it; see make_move.py
Byte = Annotated[int, np.uint8]

NO_CARD = 255  # in a deck: a place that a game in progress has emptied
NO_LEVEL = NO_ENTRY = -1
KNOTS_KEPT = 32  # by each level; more save too few positions to pay for comparing them

# The rules of a variant, as their places in ``rules.BUILDS`` and ``rules.SPACES``.
ALTERNATE, ANY_SUIT, SAME_SUIT = range(3)
KING_SPACES, ANY_SPACES, NO_SPACES = range(3)


class Deal(Record):
    """The rules, and what the search knows of one deal. Arrays of 52 go by a card's bit."""

    worry_back: bool
    stride: int  # see bitboards/stock.py
    max_recycles: int
    # The prunings, with those of ``Level``. They are switched off to cross-check and to measure them.
    merges_twins: bool
    compares_cursors: bool
    uses_covering: bool
    uses_closure: bool
    # The cards.
    aside: Cards  # unseen cards, each laid out as a pile of its own, which leaves no column when it goes
    pinnable: Cards  # those dealt to piles, but for one at the bottom that could enter an empty column
    awkward: Cards  # those dealt above one of their own parents
    blocked: Cards  # those dealt above a lower card of their suit
    beneath: Annotated[Words, 52]  # the card dealt directly under this one, as a set
    all_beneath: Annotated[Words, 52]
    stock_bit: Annotated[Words, 52]  # this card's bit in ``Position.ordered``
    dealt_card: Annotated[Words, STOCK_SIZE]  # from those bits back to cards
    stock_cards: Annotated[Words, STOCK_CHUNKS, 1 << CHUNK_BITS]  # the same, by chunks of bits
    pending_supplies: Annotated[Words, 2 * 128]  # the move generator's own stack


class Variant(Record):
    build: int
    spaces: int


class VariantDeal(Deal, Variant):
    """A deal under other rules. numba compiles anew for this type, so standard Klondike pays nothing for it.

    The fields of ``Variant`` come first. Were they last, numba could take this for a plain ``Deal``.
    """


class Level(Record):
    """One game of the ladder. The rungs come first, then the real game, floating rungs and a filler rung."""

    index: int
    is_rung: bool
    counts_passes: bool
    looks_ahead: bool  # whether a move's score counts the position that it leads to
    always_ordered: Dealt  # the first stock cards, which keep their order whatever they are
    high_cards: Cards  # these keep their order wherever they were dealt
    floating: Cards  # those, of the lowest ranks, that take up no slot
    gates: Cards  # none, but in the filler rung; see fillers.py
    # How far the prunings hold here.
    may_be_safe: Cards
    reversible: Cards  # those that lose nothing by going home from a slot, since they could come back
    home_for_good: Cards  # those that covering may not count on to come back
    always_blamed: Cards
    forces_last_card: bool
    finds_knots: bool
    backjumps_past_waiting: bool  # whether a backjump may close the newer positions that are still open
    # Its place in the ladder.
    start_after: int  # a rung is switched on after so many positions
    comes_with: int  # the filler rung, if it is switched on with this one, or NO_LEVEL
    beside: int  # the floating rung that a rung asks first, or the real game's filler rung, or NO_LEVEL
    below: int  # the level that this one asks, or NO_LEVEL; the real game's rises as rungs are switched on
    # These depend on the deal.
    ordered: Dealt  # all the stock cards that keep their order
    reserve: Cards  # the stock cards that are always at hand
    swappable: Cards  # ``reserve``, if this level need not tell its cards of one kind apart
    burden: Annotated[Words, 52]  # what the move order gains when this card leaves its pile
    newest_open: int  # the head of the list of this level's open entries
    nodes: int
    # Its latest knots, a field to an array so that they can be compared all at once. See knots.py.
    knot_count: int
    knot_stuck: Annotated[Words, KNOTS_KEPT]  # the cards that never leave their piles or the stock
    knot_held: Annotated[Words, KNOTS_KEPT]  # those that never leave their slots
    knot_kept_out: Annotated[Words, KNOTS_KEPT]  # those that never enter the tableau
    knot_decided: Annotated[Words, KNOTS_KEPT]  # those that may not be undecided twins
    knot_stock: Annotated[Words, KNOTS_KEPT]  # the places out of reach, those emptied, and the last pass
    knot_blame: Annotated[Words, KNOTS_KEPT]


class Weights(Record):
    """What each feature adds to a move's score. move_order.py says what they count."""

    burden: int
    burden_depth: int
    burden_bottom: int
    burden_rank: int
    burden_over_parent: int
    burden_over_own_suit: int
    burden_over_low_cards: int
    burden_king: int
    takes_ordered: int
    takes_last: int
    place_taken: int
    goes_home: int
    supplied: int
    buried_twin: int
    home: int
    in_stock: int
    pinned_can_move: int
    pinned_parent_playable: int
    reachable_can_move: int
    reachable_can_go_home: int
    reachable_parent_playable: int
    buried_twin_took_slot: int
    awkward_twin_took_slot: int
    stock_twin_took_slot: int
    empty_column: int
    reachable: int
    recycles_used: int
    in_waste: int
    blocked_twin_took_slot: int


class ScoredMove(Record):
    move: Play
    score: int


class Frame(Record):
    """A position on the search's path. Its untried moves are ``moves[first_move:end_move]``."""

    home: Cards
    face_up: Cards
    pinned: Cards
    stock: Cards
    ordered: Dealt
    cursor: Cursor
    out_of_reach: Places
    level: int
    entry: int
    to_ask: int  # the easier level that is to be asked about it next, or NO_LEVEL
    ask_at: int  # the count of positions at which to ask
    may_have_knot: bool  # whether the closure is yet to be tried on it, at the same count
    is_asking: bool  # whether it waits for that level's answer, and not for a move's
    oldest_reached: int  # the oldest open entry that it leads back to: Tarjan's low link
    first_move: int
    end_move: int
    puts_off_supplies: bool  # whether the moves that need a supply are yet to be listed
    move: Play  # the one being tried
    score: int  # of that move
    blame: Cards  # of the moves tried so far
    reachable: Cards  # the stock cards in reach whose taking is not yet proven lost


class LineStep(Record):
    """One step of a line: a move, or 0 for none, and the cards at home after the forced moves that follow."""

    move: Play
    home: Cards


class Entry(Record):
    """An expanded position in the transposition table."""

    pinned: Cards
    face_up: Cards
    at_hand: Cards  # the reserve cards, and undecided twins
    blame: Cards  # once it is lost
    ordered: Int32  # with the level above the 24 bits of the stock
    next_in_bucket: Int32
    older_open: Int32  # while it is open
    out_of_reach: Int16
    cursor: Byte
    status: Byte


class Stage(Record):
    """Positions that differ only by moves to and from the foundations, and by the cursor. See stages.py."""

    free: Cards  # those that have left their piles and the stock
    fixed: Cards  # the top cards of the foundations that no such move can change
    cursors: Int32  # a bit for each cursor with which it is won
    distance: Int32  # a guess at how far it lies from the start


class Start(Record):
    """A position that play has reached from a deck."""

    deck: int  # its row in the decks
    parent: int  # how many starts back lies one that it is reached from, or 0
    home: Cards
    piles: Cards  # the cards of the tableau that still lie where the deck has them
    stock: Cards  # with the waste
    waste: int
    recycles: int


class Answer(Record):
    """What is known of one deal. The fields are those of ``Outcomes``."""

    verdict: int
    nodes: int
    seconds: float
    limit: int
    home: int
    home_bound: int


class State(Record):
    """Where the search stands, so that it can stop and go on."""

    real_level: int
    max_nodes: int
    max_entries: int
    restart_interval: int
    patience: int
    # The question.
    goal_cards: Cards  # any one of which is to leave its pile; or none, to get ``goal_home`` cards home
    goal_home: int
    maximises: bool  # whether a lost deal is searched again, for the most cards at home
    # The part of a game in progress that a deck does not show.
    start_home: Cards
    start_cursor: Cursor
    # The loop over deals.
    deal_index: int
    under_way: bool
    searches_again: bool  # the deal is lost, and its search for the most cards at home is yet to start
    keeps_table: bool  # the next start is from the same deck, and no entry is open
    started_at: int
    # The table.
    entry_count: int
    entries_before_goal: int  # those older than the present goal, which their wins fall short of
    room: int
    bucket_bits: int
    cleared: int
    indexed: int
    rebuilding: bool
    # The search.
    nodes: int
    pause_at: int
    restart_at: int
    depth: int
    line_length: int
    line_home: Cards  # the cards that can go home at the end of the line
    home_bound: int  # no line sends more cards home


class Workspace(NamedTuple):
    """``deal`` and ``state`` hold one record each. ``levels`` and ``weights`` go by level."""

    deal: Records[Deal]
    state: Records[State]
    levels: Records[Level]
    weights: Records[Weights]
    moves: Records[ScoredMove]
    start: Records[Frame]  # the position that the search set out from
    frames: Records[Frame]
    line: Records[LineStep]  # the best found, with room for as many steps as there are frames
    entries: Records[Entry]
    buckets: NDArray[np.int32]  # the newest entry of each
