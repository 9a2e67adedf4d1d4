"""What a move does to a position, and the forced moves that follow it.

A move takes one card home or onto the tableau. First it may *supply* cards, from the reserve or the
foundations, to make the slot that it needs. It fits one word::

    58         57     52 51        0
    | goes home | card   | supplied |
"""

from klondike.compiled.bits import bits_below, count_bits, lowest_index, without_lowest
from klondike.compiled.card_sets import (
    ALL_CARDS,
    FIRST_TWINS,
    SUIT_CARDS,
    extend_up_suits,
    kinds_of,
    next_for_home,
    one_of_each_kind,
    suit_of,
    twins_of,
)
from klondike.compiled.decorators import inlined
from klondike.compiled.safe_cards import safe_cards
from klondike.compiled.tableau import count_slots
from klondike.search.kernels.position import CURSOR, Position, home_key, stock_key_of
from klondike.search.kernels.records import Deal, Level
from klondike.search.kernels.stock import after_taking, with_cursor

CARD_SHIFT = 52
GOES_HOME = 1 << 58


@inlined
def card_of(move: int) -> int:
    return (move >> CARD_SHIFT) & 63


@inlined
def undecided_twins(game: Level, position: Position) -> int:
    """The pairs with one twin in the reserve and one in the tableau, which a rung does not tell apart."""
    return kinds_of(position.stock & game.swappable & twins_of(position.face_up))


@inlined
def homeward_cards(game: Level, position: Position) -> int:
    """The cards that are next for home, or will be once reserve cards have gone there."""
    next_cards = next_for_home(position.home)
    if not game.reserve:
        return next_cards
    return extend_up_suits(next_cards, (position.stock & game.reserve) | undecided_twins(game, position))


@inlined
def is_won(game: Level, position: Position) -> bool:
    """A rung may err toward a win, so it does not play out its stock."""
    return not position.pinned and (game.is_rung or count_bits(position.stock & ~game.reserve) <= 1)


@inlined
def play(deal: Deal, game: Level, position: Position, move: int) -> Position:
    home, face_up, pinned, stock, key, merit = position
    card = card_of(move)
    bit = 1 << card

    supplied = move & ALL_CARDS
    face_up |= supplied
    stock &= ~supplied
    home &= ~supplied
    while supplied:
        other = lowest_index(supplied)
        key = key - home_key(other) if (position.home >> other) & 1 else key ^ deal.stock_key[other]
        supplied = without_lowest(supplied)

    if stock & bit:
        key = after_taking(deal, game, key, card)
        stock ^= bit
    position = _unpin(deal, Position(home, face_up | bit, pinned, stock, key, merit), card)
    if move & GOES_HOME:
        position = _send_home(_send_predecessors_home(deal, position, card), card)
    return position


@inlined
def settle(deal: Deal, game: Level, position: Position) -> Position:
    """Make the forced moves until there are none."""
    while True:
        uncovered = kinds_of(count_slots(position.face_up, position.pinned)) & position.face_up
        undecided = 0
        if game.is_rung:
            undecided = undecided_twins(game, position)
            released = uncovered & game.loose
            if uncovered & undecided & ~released:
                released |= uncovered & undecided & kinds_of(homeward_cards(game, position))
            if released:
                position = _swap_with_reserve(deal, position, one_of_each_kind(released))
                continue

        safe = safe_cards(position.home, deal.worry_back) & deal.may_be_safe
        forced = safe & (uncovered | (position.stock & game.reserve & ~undecided))
        if deal.forces_reversible:
            forced |= uncovered & ~position.pinned  # it can come straight back
        forced &= next_for_home(position.home)
        if not forced:
            second_is_face_up = undecided & position.face_up & ~FIRST_TWINS
            return _swap_with_reserve(deal, position, kinds_of(second_is_face_up))
        card = lowest_index(forced)
        position = _send_home(_unpin(deal, position, card), card, deal.stock_key[card])


@inlined
def carry_over(deal: Deal, game: Level, position: Position) -> Position:
    """A position of a harder game, as ``game`` sees it."""
    home, face_up, pinned, stock, key, merit = position
    key = with_cursor(deal, game, key, key & CURSOR)
    return settle(deal, game, Position(home, face_up, pinned, stock, key, merit))


@inlined
def _unpin(deal: Deal, position: Position, card: int) -> Position:
    """If the card is pinned, take it off its pile and turn up the card beneath."""
    home, face_up, pinned, stock, key, merit = position
    if_pinned = -((pinned >> card) & 1)  # all ones or none: a branch here is mispredicted too often
    beneath = deal.beneath[card] & if_pinned
    pinned = (pinned & ~(1 << card)) | (beneath & deal.pinnable)
    key -= deal.pile_key[card] & if_pinned
    return Position(home, face_up | beneath, pinned, stock, key, merit + (deal.burden[card] & if_pinned))


@inlined
def _send_home(position: Position, card: int, stock_key: int = 0) -> Position:
    home, face_up, pinned, stock, key, merit = position
    bit = 1 << card
    return Position(
        home | bit, face_up & ~bit, pinned, stock & ~bit, (key & ~stock_key) + home_key(card), merit
    )


@inlined
def _send_predecessors_home(deal: Deal, position: Position, card: int) -> Position:
    """Send home the reserve cards that ``card`` waits for. An undecided twin stays in the other's place."""
    waited_for = SUIT_CARDS[suit_of(card)] & bits_below(card) & ~position.home
    if waited_for:
        position = _swap_with_reserve(deal, position, kinds_of(waited_for & position.face_up))
    while waited_for:
        other = lowest_index(waited_for)
        position = _send_home(position, other, deal.stock_key[other])
        waited_for = without_lowest(waited_for)
    return position


@inlined
def _swap_with_reserve(deal: Deal, position: Position, cards: int) -> Position:
    """Those of ``cards`` that are in the tableau go to the reserve, and the other way round."""
    home, face_up, pinned, stock, key, merit = position
    return Position(home, face_up ^ cards, pinned, stock ^ cards, key ^ stock_key_of(deal, cards), merit)
