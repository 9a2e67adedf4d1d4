"""Where the tableau has room, from two sets: its face-up cards, and the pinned ones among them.

A card is *pinned* while it lies face up where it was dealt; a king with nothing under it is not. Every
other face-up card lies on a parent, or is a king in a column of its own.

Which twin a card lies on does not matter, because a run may move across whenever the other is uncovered.
What matters is each kind's number of *slots*: its face-up cards with nothing on them.
"""

from klondike.bitboards.card_sets import (
    ALL_CARDS,
    KINGS,
    count_kinds,
    kinds_of,
    other_chain,
    to_children,
    to_parents,
    whole_kinds,
)
from klondike.jit.bits import count_bits
from klondike.jit.decorators import inlined

COLUMN_COUNT = 7


@inlined
def count_slots(face_up: int, pinned: int) -> int:
    """Each kind's slots, as a count."""
    return count_kinds(face_up) - to_parents(count_kinds(face_up & ~pinned))


@inlined
def open_kinds(face_up: int, pinned: int) -> int:
    """Both twins of each kind that has a slot. Either can be uncovered, if it is face up."""
    return kinds_of(count_slots(face_up, pinned))


@inlined
def empty_columns(face_up: int, pinned: int) -> int:
    return COLUMN_COUNT - count_bits(pinned | (face_up & KINGS))


@inlined
def placeable_cards(face_up: int, pinned: int) -> int:
    """The cards for which the tableau has a place."""
    return to_children(open_kinds(face_up, pinned)) | (KINGS if empty_columns(face_up, pinned) else 0)


@inlined
def safe_cards(home: int, worry_back: bool) -> int:
    """The cards that no winning line needs in the tableau, once they are next for home or are there."""
    incomplete = ALL_CARDS & ~whole_kinds(home)
    # The other colour two ranks down, and the same colour three down, both lie in the other chain.
    needed = other_chain((incomplete << 8) | (incomplete << 12))
    if not worry_back:
        needed &= to_parents(incomplete)
    return ALL_CARDS & ~needed
