"""A position as a fair player knows it, and the moves that change it.

It says how many cards lie face down in each column. The cards that it mentions nowhere are the unseen ones.

    piles:  seven fields of nine bits, a column each:  | face-down count (3) | the card on them (6) |
    move:   a card, plus ``TO_HOME`` if it goes to its foundation; otherwise it goes to the tableau.
            Under a pass limit, also ``DRAW``: one draw, or the recycle
"""

from typing import Annotated, NamedTuple

from klondike.bitboards.card_sets import ALL_CARDS, KINGS, holds, next_for_home
from klondike.bitboards.stock import STOCK_SIZE, reachable_places
from klondike.bitboards.tableau import COLUMN_COUNT, open_kinds, placeable_cards
from klondike.jit.bits import bits_below, count_bits, lowest_index, without_lowest
from klondike.jit.decorators import inlined
from klondike.jit.records import Record, Words

PILE_BITS = 9
CARD_BITS = 6
CARD_MASK = (1 << CARD_BITS) - 1
NO_CARD = CARD_MASK  # on face-down cards, it means that the top one is about to be turned up
TO_HOME = 1 << CARD_BITS
DRAW = 2 << CARD_BITS
NO_MOVE = -1
UNLIMITED = -1


class SeenPosition(NamedTuple):
    home: int
    face_up: int
    pinned: int
    stock: int  # its seen cards, the waste included
    cursor: int
    piles: int
    recycles: int  # that are left, or UNLIMITED


POSITION_WORDS = len(SeenPosition._fields)


class Setting(Record):
    """The rules, the goal and what is known of the stock's order, which no move of a card changes."""

    draw: int
    stride: int  # see ``stride_of``
    worry_back: bool
    best_score: bool  # whether the goal is cards home rather than a win
    undrawn: int  # the stock's unseen cards. While there are any, every seen one is in the waste
    order_length: int
    order: Annotated[Words, STOCK_SIZE]  # the stock's seen cards, first drawn first, padded with NO_CARD
    earlier: Annotated[Words, NO_CARD + 1]  # by card of the stock, the set of those before it


@inlined
def set_order(setting: Setting, order: Words, undrawn: int) -> None:
    """Take in all of ``order``, which is padded with NO_CARD, but its last ``undrawn`` cards."""
    length = -undrawn
    for card in order:
        length += card != NO_CARD
    cards = 0
    for place in range(STOCK_SIZE):
        card = setting.order[place] = order[place] if place < length else NO_CARD
        if card != NO_CARD:
            setting.earlier[card] = cards
            cards |= 1 << card
    setting.order_length, setting.undrawn = length, undrawn


@inlined
def load_position(words: Words) -> SeenPosition:
    return SeenPosition(words[0], words[1], words[2], words[3], words[4], words[5], words[6])


@inlined
def store_position(words: Words, position: SeenPosition) -> None:
    words[0], words[1], words[2], words[3], words[4], words[5], words[6] = position


@inlined
def unseen_cards(position: SeenPosition) -> int:
    return ALL_CARDS & ~(position.home | position.face_up | position.stock)


@inlined
def count_face_down(position: SeenPosition, setting: Setting) -> int:
    return count_bits(unseen_cards(position)) - setting.undrawn


@inlined
def pile_card(position: SeenPosition, column: int) -> int:
    """The card that was turned up last in this column. It is still there only if it is pinned."""
    return (position.piles >> (PILE_BITS * column)) & CARD_MASK


@inlined
def pile_depth(position: SeenPosition, column: int) -> int:
    """The number of face-down cards in this column."""
    return ((position.piles >> (PILE_BITS * column)) & bits_below(PILE_BITS)) >> CARD_BITS


@inlined
def column_of(position: SeenPosition, card: int) -> int:
    """The column of ``card``, which must be pinned."""
    column = 0
    while pile_card(position, column) != card:
        column += 1
    return column


@inlined
def turning_column(position: SeenPosition) -> int:
    """The column in which a card is about to be turned up, or -1. It counts as empty meanwhile."""
    for column in range(COLUMN_COUNT):
        if pile_card(position, column) == NO_CARD and pile_depth(position, column):
            return column
    return -1


@inlined
def covering_cards(position: SeenPosition) -> int:
    """The face-up cards that lie on face-down ones."""
    cards = 0
    for column in range(COLUMN_COUNT):
        if pile_depth(position, column) and pile_card(position, column) != NO_CARD:
            cards |= 1 << pile_card(position, column)
    return cards


@inlined
def placeable_in(position: SeenPosition) -> int:
    return placeable_cards(position.face_up, position.pinned)


@inlined
def free_cards(position: SeenPosition) -> int:
    """The face-up cards that have nothing on them, or whose run can move to their twin."""
    return position.face_up & open_kinds(position.face_up, position.pinned)


@inlined
def tableau_to_home(position: SeenPosition) -> int:
    """The tableau cards that can go home now."""
    return free_cards(position) & next_for_home(position.home)


@inlined
def place_in_stock(position: SeenPosition, setting: Setting, card: int) -> int:
    """The place of ``card``, which must be in the stock."""
    return count_bits(position.stock & setting.earlier[card])


@inlined
def is_free_stock(position: SeenPosition, setting: Setting) -> bool:
    """Whether every stock card is always at hand, so that their order does not matter."""
    return setting.draw == 1 and position.recycles == UNLIMITED


@inlined
def places_in_reach(position: SeenPosition, setting: Setting, may_recycle: bool) -> int:
    """The places that drawing brings to the top of the waste, in this pass or, if it may, in the next."""
    can_recycle = may_recycle and position.recycles != 0
    return reachable_places(setting.stride, position.cursor, count_bits(position.stock), can_recycle)


@inlined
def cards_at(position: SeenPosition, setting: Setting, places: int, cards: int) -> int:
    """Those of ``cards`` that lie at one of ``places`` in the stock."""
    cards &= position.stock
    found = 0
    while cards:
        card = lowest_index(cards)
        found |= holds(places, place_in_stock(position, setting, card)) << card
        cards = without_lowest(cards)
    return found


@inlined
def reachable_among(position: SeenPosition, setting: Setting, cards: int) -> int:
    """Those of ``cards`` that drawing brings to the top of the waste, without showing an unseen card."""
    if is_free_stock(position, setting):
        return cards & position.stock
    return cards_at(position, setting, places_in_reach(position, setting, setting.undrawn == 0), cards)


@inlined
def waste_top_among(position: SeenPosition, setting: Setting, cards: int) -> int:
    return cards_at(position, setting, (1 << position.cursor) >> 1, cards)


@inlined
def can_draw(position: SeenPosition, setting: Setting) -> bool:
    """Whether a draw or the recycle is legal."""
    ahead = setting.undrawn + count_bits(position.stock) - position.cursor
    return ahead > 0 or (position.stock != 0 and position.recycles != 0)


@inlined
def after_move(position: SeenPosition, setting: Setting, move: int) -> SeenPosition:
    """The position after a card's legal ``move``, and the draws that it needs. No card is turned up yet."""
    home, face_up, pinned, stock, cursor, piles, recycles = position
    card = move & CARD_MASK
    bit = 1 << card
    if stock & bit:
        cursor = place_in_stock(position, setting, card)
        if recycles > 0 and not holds(places_in_reach(position, setting, False), cursor):
            recycles -= 1
    if pinned & bit:
        piles |= NO_CARD << (PILE_BITS * column_of(position, card))
    if move & TO_HOME:
        return SeenPosition(home | bit, face_up & ~bit, pinned & ~bit, stock & ~bit, cursor, piles, recycles)
    return SeenPosition(home & ~bit, face_up | bit, pinned & ~bit, stock & ~bit, cursor, piles, recycles)


@inlined
def after_turning(position: SeenPosition, column: int, card: int) -> SeenPosition:
    """The position once the card that was about to be turned up in ``column`` has proved to be ``card``."""
    home, face_up, pinned, stock, cursor, piles, recycles = position
    depth = pile_depth(position, column) - 1
    bit = 1 << card
    pinned |= bit if depth else bit & ~KINGS
    shift = PILE_BITS * column
    piles = (piles & ~(bits_below(PILE_BITS) << shift)) | (((depth << CARD_BITS) | card) << shift)
    return SeenPosition(home, face_up | bit, pinned, stock, cursor, piles, recycles)


@inlined
def after_seeing(position: SeenPosition, setting: Setting, card: int) -> SeenPosition:
    """The position once the next undrawn card has proved to be ``card``, which ``setting`` takes in."""
    home, face_up, pinned, stock, cursor, piles, recycles = position
    setting.order[setting.order_length], setting.earlier[card] = card, stock
    setting.order_length += 1
    setting.undrawn -= 1
    return SeenPosition(home, face_up, pinned, stock | (1 << card), cursor + 1, piles, recycles)


@inlined
def forget_seen(setting: Setting, count: int) -> None:
    """Undo the last ``count`` calls of ``after_seeing``."""
    for _ in range(count):
        setting.order_length -= 1
        setting.undrawn += 1
        setting.order[setting.order_length] = NO_CARD
