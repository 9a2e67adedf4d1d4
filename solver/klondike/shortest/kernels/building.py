"""What each building rule makes of parents, children and safe cards. A *kind* has the same parents."""

from klondike.bitboards.card_sets import (
    ALL_CARDS,
    kinds_of,
    other_chain,
    predecessors,
    successors,
    to_children,
    to_parents,
)
from klondike.bitboards.tableau import safe_cards
from klondike.jit.bits import bits_below, count_bits, lowest_index
from klondike.jit.decorators import inlined
from klondike.shortest.kernels.position import ALTERNATE, CARDS_PER_RANK, SAME_SUIT, Puzzle


@inlined
def alike(puzzle: Puzzle, cards: int) -> int:
    """All the cards of the kinds of ``cards``."""
    if puzzle.build == SAME_SUIT:
        return cards
    twins = kinds_of(cards)
    return twins if puzzle.build == ALTERNATE else twins | other_chain(twins)


@inlined
def count_whole_kinds(puzzle: Puzzle, cards: int) -> int:
    return count_bits(cards) >> (1 if puzzle.build == ALTERNATE else 0 if puzzle.build == SAME_SUIT else 2)


@inlined
def possible_parents(puzzle: Puzzle, cards: int) -> int:
    return successors(cards) if puzzle.build == SAME_SUIT else to_parents(alike(puzzle, cards))


@inlined
def possible_children(puzzle: Puzzle, cards: int) -> int:
    return predecessors(cards) if puzzle.build == SAME_SUIT else to_children(alike(puzzle, cards))


@inlined
def safe_for_goal(puzzle: Puzzle, home: int) -> int:
    """The cards that no shortest line needs in the tableau, once they are next for home or are there."""
    if puzzle.build == ALTERNATE:
        return puzzle.goal & safe_cards(home, puzzle.worry_back)
    if puzzle.build == SAME_SUIT:
        return puzzle.goal
    in_whole_ranks = lowest_index(~home) & ~3
    return puzzle.goal & ALL_CARDS & bits_below(in_whole_ranks + 2 * CARDS_PER_RANK)
