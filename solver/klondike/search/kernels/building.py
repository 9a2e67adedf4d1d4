"""Kinds, slots and columns under every building and empty-column rule.

These stand in for their namesakes in ``bitboards/``, which know only standard Klondike. A ``VariantDeal``
says which rules apply. For a plain ``Deal`` they are constants, so the other branches are compiled away.

    any suit     a kind is a rank: four bits
    alternate    a kind is a rank and a colour: two bits
    same suit    a kind is one card, which lies on its successor
"""

from typing import Any

from numba import types
from numba.extending import overload

from klondike.bitboards import card_sets, tableau
from klondike.bitboards import tableau as standard
from klondike.bitboards.card_sets import ALL_CARDS, FIRST_TWINS, KINGS, other_chain, twins_of
from klondike.jit.bits import count_bits, lowest_bit
from klondike.jit.decorators import inlined
from klondike.search.kernels.records import (
    ALTERNATE,
    ANY_CARD,
    ANY_SUIT,
    KINGS_ONLY,
    NOTHING,
    SAME_SUIT,
    Deal,
    Level,
)

_FIRST_OF_RANK = 0x1111111111111


def variant_of(deal: Any) -> tuple[int, int]:
    """The building rule and the empty-column rule."""
    return (deal.build, deal.spaces) if "build" in deal.dtype.names else (ALTERNATE, KINGS_ONLY)


@overload(variant_of, jit_options={"forceinline": True}, strict=False)  # type: ignore[untyped-decorator]
def _variant_by_type(deal: types.Record) -> Any:
    if "build" in deal.fields:
        return lambda deal: (deal.build, deal.spaces)
    return lambda deal: (ALTERNATE, KINGS_ONLY)


@inlined
def kinds_of(deal: Deal, cards: int) -> int:
    """All the cards of every kind that has a card in the set."""
    build, _ = variant_of(deal)
    if build == SAME_SUIT:
        return cards
    pairs = card_sets.kinds_of(cards)
    return pairs | other_chain(pairs) if build == ANY_SUIT else pairs


@inlined
def one_of_each_kind(deal: Deal, cards: int) -> int:
    """The lowest."""
    build, _ = variant_of(deal)
    if build == SAME_SUIT:
        return cards
    firsts = card_sets.one_of_each_kind(cards)
    return firsts & ~(((firsts | (firsts >> 1)) & _FIRST_OF_RANK) * 0b1100) if build == ANY_SUIT else firsts


@inlined
def parents_of(deal: Deal, cards: int) -> int:
    """The cards that any of ``cards`` may lie on."""
    return card_sets.to_parents(
        other_chain(cards) if variant_of(deal)[0] == SAME_SUIT else kinds_of(deal, cards)
    )


@inlined
def children_of(deal: Deal, cards: int) -> int:
    """The cards that may lie on any of ``cards``."""
    return to_children(deal, kinds_of(deal, cards))


@inlined
def to_children(deal: Deal, kinds: int) -> int:
    """From whole kinds, or a tally, to the kinds that may lie on them."""
    return card_sets.to_children(other_chain(kinds) if variant_of(deal)[0] == SAME_SUIT else kinds)


@inlined
def extend_down_chains(deal: Deal, kinds: int, through: int) -> int:
    """``kinds``, and the kinds below each for as long as the one above has a card in ``through``."""
    if variant_of(deal)[0] == SAME_SUIT:
        return card_sets.extend_down_suits(kinds, through)
    return card_sets.extend_down_chains(kinds, kinds_of(deal, through))


@inlined
def _tally(deal: Deal, cards: int) -> int:
    """For each kind that has n cards in the set, its lowest n bits."""
    build, _ = variant_of(deal)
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
def floating_cards(deal: Deal, level: Level) -> int:
    """The cards that take up no slot. Floating rungs are argued only for columns that take no card."""
    return level.floating if variant_of(deal)[1] == NOTHING else 0


@inlined
def gates_of(deal: Deal, level: Level) -> int:
    """No card, but in the filler rung."""
    return level.gates if variant_of(deal)[1] == NOTHING else 0


@inlined
def high_cards(deal: Deal, level: Level) -> int:
    """The gates, and the cards of higher ranks."""
    return ALL_CARDS & -lowest_bit(gates_of(deal, level))


@inlined
def reversible_cards(deal: Deal, level: Level) -> int:
    """The cards that lose nothing by going home from a slot, since they could come straight back."""
    return ~gates_of(deal, level) if deal.forces_reversible else 0


@inlined
def with_parent_in_sight(deal: Deal, level: Level, face_up: int, home: int, stock: int) -> int:
    """The floating cards that may enter the tableau: a parent is there, at home or in the reserve."""
    return floating_cards(deal, level) & children_of(deal, face_up | home | (stock & level.reserve))


@inlined
def needless_parents(deal: Deal, level: Level) -> int:
    """The cards whose children all float, so that they serve them as well from outside the tableau."""
    floating = floating_cards(deal, level)
    return floating | card_sets.to_parents(floating)


@inlined
def open_kinds(deal: Deal, level: Level, face_up: int, pinned: int) -> int:
    """The kinds that have a slot, once every card that can lie on a parent does."""
    build, spaces = variant_of(deal)
    pinned |= floating_cards(deal, level)  # neither sort holds a slot
    if build == ALTERNATE and spaces != ANY_CARD:
        return tableau.open_kinds(face_up, pinned)
    children = _tally(deal, face_up & ~pinned)
    held = card_sets.to_parents(other_chain(children) if build == SAME_SUIT else children)
    return kinds_of(deal, _tally(deal, face_up) & ~held)


@inlined
def without_parent(deal: Deal, face_up: int, pinned: int) -> int:
    """A bit, in its kind, for each unpinned card that finds no parent, and so holds a column."""
    return _tally(deal, face_up & ~pinned) & ~to_children(deal, _tally(deal, face_up))


@inlined
def empty_columns(deal: Deal, face_up: int, pinned: int) -> int:
    """Those that a card may enter."""
    _, spaces = variant_of(deal)
    if spaces == ANY_CARD:
        return tableau.COLUMN_COUNT - count_bits(pinned) - count_bits(without_parent(deal, face_up, pinned))
    return 0 if spaces == NOTHING else tableau.empty_columns(face_up, pinned)


@inlined
def column_cards(deal: Deal) -> int:
    """The cards that may enter an empty column."""
    _, spaces = variant_of(deal)
    return ALL_CARDS if spaces == ANY_CARD else 0 if spaces == NOTHING else KINGS


@inlined
def placeable_cards(deal: Deal, level: Level, face_up: int, pinned: int, home: int, stock: int) -> int:
    """The cards for which the tableau has a place."""
    in_column = column_cards(deal) if empty_columns(deal, face_up, pinned) else 0
    afloat = with_parent_in_sight(deal, level, face_up, home, stock)
    return to_children(deal, open_kinds(deal, level, face_up, pinned)) | in_column | afloat


@inlined
def safe_cards(deal: Deal, level: Level, home: int) -> int:
    """The cards that no line needs in the tableau, once they are next for home or are there."""
    build, _ = variant_of(deal)
    if build == SAME_SUIT:
        cards = ALL_CARDS  # the only child is home already
    elif build == ANY_SUIT:
        cards = ~(kinds_of(deal, ALL_CARDS & ~home) << 8)  # every card two ranks down is home
    else:
        cards = standard.safe_cards(home, deal.worry_back)
    return (cards | needless_parents(deal, level)) & deal.may_be_safe & ~high_cards(deal, level)
