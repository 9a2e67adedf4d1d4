"""What follows from a set of cards along a run or a suit, beyond what the search's ``cardsets`` has."""

from klondike.compiled.card_sets import (
    extend_down_chains,
    kinds_of,
    other_chain,
    to_children,
    to_parents,
)
from klondike.compiled.decorators import inlined


@inlined
def holds(cards: int, card: int) -> int:
    return cards >> card & 1


@inlined
def parents(cards: int) -> int:
    """The cards that any of ``cards`` may lie on."""
    return to_parents(kinds_of(cards))


@inlined
def children(cards: int) -> int:
    """The cards that may lie on any of ``cards``."""
    return to_children(kinds_of(cards))


@inlined
def predecessors(cards: int) -> int:
    return to_children(other_chain(cards))


@inlined
def down_the_runs(start: int, through: int) -> int:
    """``start`` (whole kinds), and the children of each kind reached that has a card in ``through``."""
    return extend_down_chains(start, kinds_of(through))


@inlined
def up_the_runs(start: int, through: int) -> int:
    """``start`` (whole kinds), and the parents of each kind reached that has a card in ``through``."""
    follows = parents(through)
    for stride in (4, 8, 16, 32):
        start |= start << stride & follows
        follows &= follows << stride
    return start


@inlined
def down_the_suits(start: int, through: int) -> int:
    """``start``, and the previous card in the suit of each card reached that is in ``through``."""
    follows = predecessors(through)
    start |= predecessors(start) & follows
    follows &= predecessors(follows)
    for stride in (8, 16, 32):
        start |= start >> stride & follows
        follows &= follows >> stride
    return start
