"""The cards that lose nothing by going home. docs/internals/search.md has the argument."""

from klondike.compiled.card_sets import ALL_CARDS, other_chain, to_parents, whole_kinds
from klondike.compiled.decorators import inlined


@inlined
def safe_cards(home: int, worry_back: bool) -> int:
    """The cards that no winning line needs in the tableau, once they are next for home or are there."""
    incomplete = ALL_CARDS & ~whole_kinds(home)
    # The other colour two ranks down, and the same colour three down, both lie in the other chain.
    needed = other_chain((incomplete << 8) | (incomplete << 12))
    if not worry_back:
        needed &= to_parents(incomplete)
    return ALL_CARDS & ~needed
