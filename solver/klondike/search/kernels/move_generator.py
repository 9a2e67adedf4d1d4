"""Move generation, by masks, for the real game and every rung."""

from typing import NamedTuple

from klondike.bitboards.card_sets import KINGS, higher_in_suit, next_for_home
from klondike.jit.bits import count_bits, lowest_bit, lowest_index, without_lowest
from klondike.jit.decorators import inlined
from klondike.jit.records import Records
from klondike.search.kernels.building import (
    build_of,
    cards_with_place,
    children_in,
    extend_down_kinds,
    floating_cards,
    kinds_below,
    kinds_in,
    kinds_with_slot,
    parents_in,
    safe_in,
    spaces_of,
    usable_columns,
    without_parent,
)
from klondike.search.kernels.make_move import CARD_SHIFT, GOES_HOME, homeward_cards
from klondike.search.kernels.position import Position, undecided_twins
from klondike.search.kernels.records import ANY_SPACES, ANY_SUIT, Cards, Deal, Level, Play, ScoredMove

MAX_PLAIN_MOVES = 2 * 52
MAX_MOVES = 1 << 16  # room for one whole list


class Candidates(NamedTuple):
    """The cards that would move if they could, and what stands in their way."""

    to_tableau: Cards
    to_home: Cards
    placeable: Cards  # as the tableau stands
    uncovered: Cards  # face up with a slot in its kind, or in reach in the stock
    unsafe_home: Cards  # the foundation cards that a line may want back


@inlined
def find_candidates(deal: Deal, level: Level, position: Position, reachable: Cards) -> Candidates:
    home, face_up, pinned = position.home, position.face_up, position.pinned
    safe = safe_in(deal, level, home)
    uncovered = (kinds_with_slot(deal, level, face_up, pinned) & face_up) | reachable
    # A card that can go home does so in place of going to the tableau, if it is safe or can come back.
    better_home = next_for_home(home) & uncovered & (safe | level.reversible)
    return Candidates(
        (pinned | reachable) & ~better_home & ~deal.aside,  # a card that lies aside covers nothing
        homeward_cards(deal, level, position) & (face_up | reachable),
        cards_with_place(deal, level, face_up, pinned, home, position.stock),
        uncovered,
        home & ~safe,
    )


@inlined
def list_plain_moves(
    deal: Deal, level: Level, position: Position, reachable: Cards, moves: Records[ScoredMove], end: int
) -> tuple[int, Cards]:
    """Write a settled position's moves that need no supply, from ``moves[end]`` on.

    Return their end, and the cards that they move. There must be room for ``MAX_PLAIN_MOVES``.
    """
    to_tableau, to_home, placeable, uncovered, _ = find_candidates(deal, level, position, reachable)
    to_tableau &= placeable
    to_home &= ~undecided_twins(deal, level, position)  # it may as well be the one in the reserve
    if spaces_of(deal) != ANY_SPACES or not usable_columns(deal, position.face_up, position.pinned):
        to_home &= uncovered
    movers = to_tableau | to_home
    while to_tableau | to_home:  # one loop, so that its end is mispredicted once
        cards = to_tableau or to_home
        moves[end].move = (lowest_index(cards) << CARD_SHIFT) | (0 if to_tableau else GOES_HOME)
        end += 1
        to_home = to_home if to_tableau else without_lowest(to_home)
        to_tableau = without_lowest(to_tableau)
    return end, movers


@inlined
def list_supplied_moves(
    deal: Deal, level: Level, position: Position, reachable: Cards, moves: Records[ScoredMove], end: int
) -> int:
    """Write its other moves, and return their end. An end of ``len(moves)`` means that some did not fit."""
    to_tableau, to_home, placeable, uncovered, unsafe_home = find_candidates(deal, level, position, reachable)
    face_up, pinned = position.face_up, position.pinned
    undecided = undecided_twins(deal, level, position)
    supply = (position.stock & level.reserve) | (unsafe_home if deal.worry_back else 0)
    build, spaces = build_of(deal), spaces_of(deal)

    # 1. The supplies that cannot be put off until a move needs them.
    standalone = 0
    if spaces == ANY_SPACES:  # a parent for a card that holds a column
        standalone = supply & parents_in(deal, without_parent(deal, face_up, pinned))
    elif build == ANY_SUIT:  # a foundation card to take over from an undecided twin that would go home
        standalone = (
            supply & position.home & kinds_in(deal, undecided & homeward_cards(deal, level, position))
        )

    # 2. The moves for which a slot can be supplied: by a parent, or by a twin that takes over a card's child.
    has_slot = kinds_with_slot(deal, level, face_up, pinned)
    placeable_later = extend_down_kinds(deal, placeable, supply)
    supply &= placeable_later
    to_tableau &= children_in(deal, supply) & ~kinds_below(deal, has_slot) & ~floating_cards(deal, level)
    to_tableau |= standalone & supply
    to_home &= ~(uncovered | undecided) & kinds_in(deal, supply)
    while to_tableau | to_home:
        card = lowest_index(to_tableau | to_home)
        move, needed, chosen = card << CARD_SHIFT, 0, 0
        if (to_tableau >> card) & 1:
            to_tableau ^= 1 << card
            if (standalone >> card) & 1:
                chosen = (1 << card) | (position.home & higher_in_suit(card))
            else:
                needed = parents_in(deal, 1 << card)
        else:
            to_home ^= 1 << card
            move, needed = move | GOES_HOME, kinds_in(deal, 1 << card)
        end = _list_supplied(deal, level, position, supply, move, needed & ~has_slot, chosen, moves, end)
    return end


@inlined
def _list_supplied(
    deal: Deal,
    level: Level,
    position: Position,
    supply: Cards,
    move: Play,
    needed: Cards,
    chosen: Cards,
    moves: Records[ScoredMove],
    end: int,
) -> int:
    """List ``move`` with each least way to make a ``needed`` slot, and to place the ``chosen`` cards.

    Needs are met from the lowest rank up, so no two cards of a kind are supplied: one slot a kind is enough.
    """
    has_slot = kinds_with_slot(deal, level, position.face_up, position.pinned)
    columns = usable_columns(deal, position.face_up, position.pinned)
    alike = position.stock & level.swappable
    # Each item is two words: the cards chosen so far, and those of them that go to empty columns.
    pending = deal.pending_supplies
    pending[0], pending[1] = chosen, 0
    top = 2
    while top and end < len(moves):
        top -= 2
        chosen, in_columns = pending[top], pending[top + 1]
        if count_bits((chosen & KINGS) | in_columns) > columns:
            continue
        short = (needed | parents_in(deal, chosen & ~in_columns)) & ~(has_slot | kinds_in(deal, chosen))
        if not short:
            moves[end].move = move | chosen
            end += 1
            continue
        kind = kinds_in(deal, lowest_bit(short))
        if spaces_of(deal) == ANY_SPACES:
            # A foundation card may take a column. A reserve card would gain nothing by that.
            worried_back = kinds_below(deal, kind) & chosen & position.home
            if worried_back:
                pending[top], pending[top + 1] = chosen, in_columns | worried_back
                top += 2
        options = kind & supply
        options = (options & ~alike) | lowest_bit(options & alike)
        while options:
            card = lowest_index(options)
            # A foundation card brings the cards on top of it down too.
            pending[top] = chosen | (1 << card) | (position.home & higher_in_suit(card))
            pending[top + 1] = in_columns
            top += 2
            options = without_lowest(options)
    return end
