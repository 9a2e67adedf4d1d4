"""Kinds, slots and columns under every building and empty-column rule.

``bitboards/`` knows only standard Klondike. Each function here takes the deal, and follows its rules. For a
plain ``Deal`` they are constants, so the other branches are compiled away.

    any suit     a kind is a rank: four bits
    alternate    a kind is a rank and a colour: two bits
    same suit    a kind is one card, which lies on its successor
"""

from typing import Any

from klondike.bitboards import card_sets, tableau
from klondike.bitboards.card_sets import ALL_CARDS, FIRST_TWINS, KINGS, other_chain, twins_of
from klondike.jit.bits import count_bits
from klondike.jit.decorators import by_type, inlined
from klondike.search.kernels.records import (
    ALTERNATE,
    ANY_SPACES,
    ANY_SUIT,
    KING_SPACES,
    NO_SPACES,
    SAME_SUIT,
    Cards,
    Deal,
    Level,
)

_FIRST_OF_RANK = 0x1111111111111


@by_type(lambda deal: (lambda deal: deal.build) if "build" in deal.fields else (lambda deal: ALTERNATE))
def build_of(deal: Any) -> int:
    return deal.build if "build" in deal.dtype.names else ALTERNATE


@by_type(lambda deal: (lambda deal: deal.spaces) if "spaces" in deal.fields else (lambda deal: KING_SPACES))
def spaces_of(deal: Any) -> int:
    return deal.spaces if "spaces" in deal.dtype.names else KING_SPACES


@inlined
def kinds_in(deal: Deal, cards: Cards) -> Cards:
    """All the cards of every kind that has a card in the set."""
    build = build_of(deal)
    if build == SAME_SUIT:
        return cards
    pairs = card_sets.kinds_of(cards)
    return pairs | other_chain(pairs) if build == ANY_SUIT else pairs


@inlined
def lowest_of_each_kind(deal: Deal, cards: Cards) -> Cards:
    build = build_of(deal)
    if build == SAME_SUIT:
        return cards
    firsts = card_sets.one_of_each_kind(cards)
    return firsts & ~(((firsts | (firsts >> 1)) & _FIRST_OF_RANK) * 0b1100) if build == ANY_SUIT else firsts


@inlined
def parents_in(deal: Deal, cards: Cards) -> Cards:
    """The cards that any of ``cards`` may lie on."""
    return card_sets.to_parents(other_chain(cards) if build_of(deal) == SAME_SUIT else kinds_in(deal, cards))


@inlined
def children_in(deal: Deal, cards: Cards) -> Cards:
    """The cards that may lie on any of ``cards``."""
    return kinds_below(deal, kinds_in(deal, cards))


@inlined
def kinds_below(deal: Deal, kinds: Cards) -> Cards:
    """From whole kinds, or a tally, to the kinds that may lie on them."""
    return card_sets.to_children(other_chain(kinds) if build_of(deal) == SAME_SUIT else kinds)


@inlined
def extend_down_kinds(deal: Deal, kinds: Cards, through: Cards) -> Cards:
    """``kinds``, and the kinds below each for as long as the one above has a card in ``through``."""
    if build_of(deal) == SAME_SUIT:
        return card_sets.extend_down_suits(kinds, through)
    return card_sets.extend_down_chains(kinds, kinds_in(deal, through))


@inlined
def _tally(deal: Deal, cards: Cards) -> int:
    """For each kind that has n cards in the set, its lowest n bits."""
    build = build_of(deal)
    if build == SAME_SUIT:
        return cards
    one, two = (cards | twins_of(cards)) & FIRST_TWINS, cards & twins_of(cards) & FIRST_TWINS
    if build == ALTERNATE:
        return one | (two << 1)
    # Add the two pairs of a rank.
    low_one, low_two = one & _FIRST_OF_RANK, two & _FIRST_OF_RANK
    high_one, high_two = (one >> 2) & _FIRST_OF_RANK, (two >> 2) & _FIRST_OF_RANK
    return (
        (low_one | high_one)
        | ((low_two | high_two | (low_one & high_one)) << 1)
        | (((low_two & high_one) | (low_one & high_two)) << 2)
        | ((low_two & high_two) << 3)
    )


@inlined
def floating_cards(deal: Deal, level: Level) -> Cards:
    """The cards that take up no slot. Floating rungs are argued only for columns that take no card."""
    return level.floating if spaces_of(deal) == NO_SPACES else 0


@inlined
def with_parent_in_sight(deal: Deal, level: Level, face_up: Cards, home: Cards, stock: Cards) -> Cards:
    """The floating cards that may enter the tableau: a parent is there, at home or in the reserve."""
    return floating_cards(deal, level) & children_in(deal, face_up | home | (stock & level.reserve))


@inlined
def needless_parents(deal: Deal, level: Level) -> Cards:
    """The cards whose children all float, so that they serve them as well from outside the tableau."""
    floating = floating_cards(deal, level)
    return floating | card_sets.to_parents(floating)


@inlined
def kinds_with_slot(deal: Deal, level: Level, face_up: Cards, pinned: Cards) -> Cards:
    """The kinds that have a slot, once every card that can lie on a parent does."""
    build, spaces = build_of(deal), spaces_of(deal)
    pinned |= floating_cards(deal, level)  # neither sort holds a slot
    if build == ALTERNATE and spaces != ANY_SPACES:
        return tableau.open_kinds(face_up, pinned)
    children = _tally(deal, face_up & ~pinned)
    held = card_sets.to_parents(other_chain(children) if build == SAME_SUIT else children)
    return kinds_in(deal, _tally(deal, face_up) & ~held)


@inlined
def without_parent(deal: Deal, face_up: Cards, pinned: Cards) -> int:
    """A bit, in its kind, for each unpinned card that finds no parent, and so holds a column."""
    return _tally(deal, face_up & ~pinned) & ~kinds_below(deal, _tally(deal, face_up))


@inlined
def usable_columns(deal: Deal, face_up: Cards, pinned: Cards) -> int:
    """Those that a card may enter."""
    spaces, aside = spaces_of(deal), pinned & deal.aside
    if spaces == ANY_SPACES:
        in_use = count_bits(pinned ^ aside) + count_bits(without_parent(deal, face_up, pinned))
        return tableau.COLUMN_COUNT - in_use
    return 0 if spaces == NO_SPACES else tableau.empty_columns(face_up ^ aside, pinned ^ aside)


@inlined
def column_cards(deal: Deal) -> Cards:
    """The cards that may enter an empty column."""
    spaces = spaces_of(deal)
    return ALL_CARDS if spaces == ANY_SPACES else 0 if spaces == NO_SPACES else KINGS


@inlined
def cards_with_place(
    deal: Deal, level: Level, face_up: Cards, pinned: Cards, home: Cards, stock: Cards
) -> Cards:
    """The cards for which the tableau has a place."""
    in_column = column_cards(deal) if usable_columns(deal, face_up, pinned) else 0
    afloat = with_parent_in_sight(deal, level, face_up, home, stock)
    return kinds_below(deal, kinds_with_slot(deal, level, face_up, pinned)) | in_column | afloat


@inlined
def safe_in(deal: Deal, level: Level, home: Cards) -> Cards:
    """The cards that no line needs in the tableau, once they are next for home or are there."""
    build = build_of(deal)
    if build == SAME_SUIT:
        cards = ALL_CARDS  # the only child is home already
    elif build == ANY_SUIT:
        cards = ~(kinds_in(deal, ALL_CARDS & ~home) << 8)  # every card two ranks down is home
    else:
        cards = tableau.safe_cards(home, deal.worry_back)
    return (cards | needless_parents(deal, level)) & level.may_be_safe
