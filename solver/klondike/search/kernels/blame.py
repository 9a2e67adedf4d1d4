"""Which cards a loss depends on. docs/internals/search.md has the argument, under "Blame".

A card *floats* if it needs no slot. A lost position's *blame* is a set of cards such that it stays lost
when all its unpinned, reserve and foundation cards outside that set float.
"""

from klondike.bitboards import card_sets
from klondike.bitboards.card_sets import ALL_CARDS, KINGS, extend_up_suits, lower_in_suit, other_chain
from klondike.jit.decorators import inlined
from klondike.jit.records import Records
from klondike.search.kernels.building import floating_cards, kinds_below, kinds_in, parents_in, usable_columns
from klondike.search.kernels.make_move import GOES_HOME, card_of, homeward_cards
from klondike.search.kernels.move_generator import find_candidates
from klondike.search.kernels.position import Position, load, undecided_twins
from klondike.search.kernels.records import Cards, Deal, Frame, Level, ScoredMove
from klondike.search.kernels.stock import keeps_order, reached_earlier


@inlined
def own_blame(deal: Deal, level: Level, position: Position, reachable: Cards) -> Cards:
    """The cards whose floating would give a settled position a move that it does not have."""
    home, face_up, pinned = position.home, position.face_up, position.pinned
    to_tableau, to_home, placeable, uncovered, unsafe_home = find_candidates(deal, level, position, reachable)
    supply = (position.stock & level.reserve) | (unsafe_home if deal.worry_back else 0)

    # 1. The kinds of which a slot is needed, and there is none.
    undecided = undecided_twins(deal, level, position)
    covered = kinds_in(deal, to_home & ~uncovered & ~undecided)
    unreleased = kinds_in(deal, undecided & homeward_cards(deal, level, position)) if undecided else 0
    unplaced = to_tableau & ~placeable & ~floating_cards(deal, level)
    needed = parents_in(deal, unplaced) | covered | (unreleased & kinds_in(deal, unsafe_home))

    # 2. The cards that could supply one, or would come down with those. Any without a place needs a slot too.
    suppliers = known = 0
    while needed != known:
        known = needed
        suppliers = needed & supply
        if suppliers & home:
            suppliers |= extend_up_suits(suppliers & home, home) & home
        needed |= parents_in(deal, suppliers & ~placeable)
    blame = suppliers & ~placeable
    if not deal.worry_back:
        blame |= needed & unsafe_home  # a card that floats may come back even so

    # 3. The cards that hold the needed slots, or keep undecided twins from being released.
    blame |= kinds_below(deal, needed | unreleased) & face_up & ~pinned

    # 4. All four kings compete for the columns, and one move may supply a king of each colour.
    columns_needed = 2 if suppliers & KINGS & other_chain(card_sets.kinds_of(suppliers)) else 1
    if not (suppliers | to_tableau) & KINGS:
        columns_needed = 0
    if columns_needed > usable_columns(deal, face_up, pinned):
        blame |= KINGS & ((face_up & ~pinned) | suppliers)

    # 5. Twins that may be undecided are blamed together.
    return blame | (kinds_in(deal, blame & level.swappable) & level.swappable) | level.always_blamed


@inlined
def backjumps(deal: Deal, level: Level, frame: Frame, moves: Records[ScoredMove], blame: Cards) -> bool:
    """The move being tried is lost with ``blame``. Return whether the frame's position is lost with it.

    If no card that moved is blamed, the child is lost even though the move had cost no slot.
    """
    position, move = load(frame), frame.move
    card = card_of(move)
    waited_for = lower_in_suit(card) & ~position.home if move & GOES_HOME else 0
    if blame & ((1 << card) | (move & ALL_CARDS) | waited_for):
        return False
    taken = position.ordered & deal.stock_bit[card]
    if not taken:
        return level.backjumps_past_waiting or level.newest_open == frame.entry
    if not keeps_order(deal, level, position, taken):
        return False
    # Only the draws were a cost, so what is left to try is taking a card that needs fewer.
    frame.reachable &= reached_earlier(deal, level, position, taken)
    proven_lost = position.stock & ~level.reserve & ~frame.reachable
    kept = frame.first_move
    for place in range(frame.first_move, frame.end_move):
        moves[kept].move, moves[kept].score = moves[place].move, moves[place].score
        kept += 1 - ((proven_lost >> card_of(moves[place].move)) & 1)
    frame.end_move = kept
    return not frame.reachable
