"""What a move does to a position, and the forced moves that follow it.

A move takes one card home or onto the tableau. First it may *supply* cards, from the reserve or the
foundations, to make the slot that it needs. It fits one word::

    58         57     52 51        0
    | goes home | card   | supplied |
"""

from klondike.bitboards.card_sets import ALL_CARDS, FIRST_TWINS, extend_up_suits, lower_in_suit, next_for_home
from klondike.bitboards.deposit import CHUNK_BITS
from klondike.jit.bits import highest_index, lowest_index, without_lowest
from klondike.jit.decorators import inlined
from klondike.search.kernels.building import (
    build_of,
    kinds_in,
    kinds_with_slot,
    lowest_of_each_kind,
    needless_parents,
    safe_in,
    with_parent_in_sight,
)
from klondike.search.kernels.position import Position, cards_at_hand, undecided_twins
from klondike.search.kernels.records import ANY_SUIT, Cards, Deal, Level, Play
from klondike.search.kernels.stock import reach_after_taking, reach_carried_over

CARD_SHIFT = 52
GOES_HOME = 1 << 58


@inlined
def card_of(move: Play) -> int:
    return (move >> CARD_SHIFT) & 63


@inlined
def homeward_cards(deal: Deal, level: Level, position: Position) -> Cards:
    """The cards that are next for home, or will be once reserve cards have gone there."""
    next_cards = next_for_home(position.home)
    if not level.reserve:
        return next_cards
    return extend_up_suits(next_cards, cards_at_hand(deal, level, position))


@inlined
def play(deal: Deal, level: Level, position: Position, move: Play) -> Position:
    """The position after a listed move, before the forced moves."""
    home, face_up, pinned, stock, ordered, cursor, out_of_reach = position
    card = card_of(move)
    bit = 1 << card
    taken = ordered & deal.stock_bit[card]
    if taken:
        home_after = home | (bit if move & GOES_HOME else 0)
        cursor, out_of_reach = reach_after_taking(deal, level, position, taken, home_after)
    # A mask of all ones or none stands in for each branch that would be mispredicted too often.
    turned_up = deal.beneath[card] & -((pinned >> card) & 1)
    pinned = (pinned & ~bit) | (turned_up & deal.pinnable)
    entering = (move & ALL_CARDS) | bit
    home &= ~entering
    face_up |= entering | turned_up
    stock &= ~entering

    # The reserve cards that it waits for go home with it. If one is an undecided twin in the tableau,
    # another takes its place.
    waited_for = lower_in_suit(card) & ~home if move & GOES_HOME else 0
    swapped = lowest_of_each_kind(deal, kinds_in(deal, waited_for & face_up) & stock & level.swappable)
    leaving = waited_for | (bit if move & GOES_HOME else 0)
    return Position(
        home | leaving,
        (face_up ^ swapped) & ~leaving,
        pinned,
        (stock ^ swapped) & ~leaving,
        ordered ^ taken,
        cursor,
        out_of_reach,
    )


@inlined
def settle(deal: Deal, level: Level, position: Position) -> Position:
    """Make the forced moves until there are none. docs/internals/search.md argues each under "Dominances"."""
    home, face_up, pinned, stock, ordered, cursor, out_of_reach = position
    while True:
        # It costs a floating card nothing to leave its pile.
        afloat = pinned & with_parent_in_sight(deal, level, face_up, home, stock)
        if afloat:
            face_up, pinned = unpin(deal, face_up, pinned, afloat)
            continue

        position = Position(home, face_up, pinned, stock, ordered, cursor, out_of_reach)
        uncovered = kinds_with_slot(deal, level, face_up, pinned) & face_up
        undecided = undecided_twins(deal, level, position)
        # If either twin could go home, the real game might now have neither in the tableau.
        released = uncovered & undecided
        if released:
            released = lowest_of_each_kind(
                deal, released & kinds_in(deal, homeward_cards(deal, level, position) & undecided)
            )
        if released:
            face_up ^= released
            stock ^= released
            continue

        # No line needs a safe card in the tableau.
        next_cards = next_for_home(home)
        safe = next_cards & safe_in(deal, level, home)
        # An unpinned card could come straight back. One slot uncovers only one of two twins.
        reversible = next_cards & ~pinned & level.reversible
        forced = lowest_of_each_kind(deal, uncovered & (safe | reversible)) | (
            safe & stock & level.reserve & ~undecided
        )
        # Taking the last ordered card shifts no other, and leaves the cursor where it is.
        if safe & stock & ~level.reserve and cursor == 0 and level.forces_last_card:
            last = highest_index(ordered)
            last_card = deal.stock_cards[last // CHUNK_BITS, 1 << (last % CHUNK_BITS)]
            if last_card & safe:
                forced |= last_card
                ordered ^= 1 << last
        if not forced:
            swapped = (undecided & face_up) ^ _lowest_twins(deal, undecided, face_up)
            return Position(home, face_up ^ swapped, pinned, stock ^ swapped, ordered, cursor, out_of_reach)

        home |= forced
        face_up &= ~forced
        stock &= ~forced
        face_up, pinned = unpin(deal, face_up, pinned, forced & pinned)


@inlined
def unpin(deal: Deal, face_up: Cards, pinned: Cards, cards: Cards) -> tuple[Cards, Cards]:
    """The face-up and the pinned cards, once the pinned ``cards`` have left their piles."""
    pinned ^= cards
    while cards:
        turned_up = deal.beneath[lowest_index(cards)]
        face_up |= turned_up
        pinned |= turned_up & deal.pinnable
        cards = without_lowest(cards)
    return face_up, pinned


@inlined
def _lowest_twins(deal: Deal, undecided: Cards, face_up: Cards) -> Cards:
    """The lowest undecided twins of each kind, as many as are in the tableau. They stand for any."""
    if build_of(deal) != ANY_SUIT:
        return undecided & FIRST_TWINS
    lowest, standing = 0, undecided & face_up
    while standing:
        one_each = lowest_of_each_kind(deal, standing)
        lowest |= lowest_of_each_kind(deal, kinds_in(deal, one_each) & undecided & ~lowest)
        standing ^= one_each
    return lowest


@inlined
def carry_over(deal: Deal, level: Level, position: Position) -> Position:
    """A position of a harder level as ``level`` sees it, before the forced moves."""
    home, face_up, pinned, stock, ordered, _, _ = position
    cursor, out_of_reach = reach_carried_over(deal, level, position)
    # Needless parents go back to the reserve, so that positions merge.
    idle = face_up & level.reserve & needless_parents(deal, level)
    return Position(home, face_up ^ idle, pinned, stock ^ idle, ordered & level.ordered, cursor, out_of_reach)
