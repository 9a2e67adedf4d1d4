"""Taking a *step*: one card's move, after the draws that bring it up.

The numbers in brackets are those of the prunings in docs/internals/shortest.md.
"""

from klondike.bitboards.card_sets import children_of, holds, kinds_of, parents_of, twins_of
from klondike.jit.bits import bits_below, count_bits, lowest_index
from klondike.jit.decorators import inlined
from klondike.shortest.kernels.position import (
    ALTERNATE,
    CARD_COUNT,
    CARDS_PER_RANK,
    Arrangement,
    Puzzle,
    parent_of,
)

HOME, EMPTY_COLUMN = CARD_COUNT, CARD_COUNT + 1  # any other target is a parent
TARGETS = 64  # a step is its card times this, plus its target


@inlined
def open_cards(position: Arrangement) -> int:
    """The face-up cards on which none is noted."""
    return (position.built | position.pinned) & ~position.covered


@inlined
def free_cards(position: Arrangement) -> int:
    """The face-up cards that have nothing on them, or may turn out to (3)."""
    uncovered = open_cards(position)
    return uncovered | (kinds_of(uncovered) & parents_of(position.undecided))


@inlined
def _take_from_stock(puzzle: Puzzle, position: Arrangement, card: int) -> None:
    """Take a card that is in reach. The earliest way is cheapest (1)."""
    index, draw = puzzle.stock_index[card], puzzle.draw
    size, drawn = count_bits(position.stock), count_bits(position.waste)
    position.stock ^= 1 << index
    position.waste = position.stock & bits_below(index)
    cursor = count_bits(position.waste) + 1  # with the card on top of the waste
    ahead = cursor - drawn
    draws = puzzle.draws_for[max(ahead, 0)]
    if ahead < 0 or (draws * draw != ahead and cursor != size):  # only the next pass turns it up
        draws = puzzle.draws_for[size - drawn] + puzzle.draws_for[cursor]
        position.recycles -= puzzle.recycle_cost
    position.length += draws


@inlined
def _take_from_pile(puzzle: Puzzle, position: Arrangement, card: int) -> None:
    """Take a pinned card, and turn up the one beneath."""
    pile, height = puzzle.pile_of[card], puzzle.height_of[card] - 1
    turned_up = puzzle.pile_top[pile, height]
    position.heights -= puzzle.pile_unit[pile]
    position.piled ^= 1 << card
    position.pinned ^= 1 << card
    if height == 1 and turned_up & puzzle.footers:
        position.heights -= puzzle.pile_unit[pile]
        position.piled ^= turned_up
        position.built |= turned_up
        position.footed |= turned_up
    else:
        position.pinned |= turned_up


@inlined
def _lift(position: Arrangement, card: int) -> None:
    """Take a built card."""
    if not holds(position.footed, card):
        position.covered ^= 1 << parent_of(position, card)
    others = ~(1 << card)
    position.built &= others
    position.footed &= others
    position.undecided &= others
    position.parent_bit_0 &= others
    position.parent_bit_1 &= others


@inlined
def lay_on(position: Arrangement, card: int, parent: int) -> None:
    position.built |= 1 << card
    position.covered |= 1 << parent
    position.parent_bit_0 |= (parent & 1) << card
    position.parent_bit_1 |= ((parent >> 1) & 1) << card


@inlined
def send_built_home(position: Arrangement, card: int) -> None:
    _lift(position, card)
    _put_home(position, card)
    position.length += 1


@inlined
def _put_home(position: Arrangement, card: int) -> None:
    position.home |= 1 << card
    undecided = position.undecided & children_of(1 << card)
    if undecided:  # it turns out to lie on the twin (3)
        child = lowest_index(undecided)
        _lift(position, child)
        lay_on(position, child, card ^ 1)


@inlined
def take_step(puzzle: Puzzle, position: Arrangement, card: int, target: int) -> None:
    """Assumes that the step is legal."""
    moved = 1 << card
    has_choice = position.undecided & twins_of(moved) != 0 or parents_of(moved) & ~open_cards(position) == 0
    position.length += 1
    if position.built & moved:
        _lift(position, card)
    elif position.pinned & moved:
        _take_from_pile(puzzle, position, card)
    elif position.home & moved:
        position.home ^= moved
    else:
        _take_from_stock(puzzle, position, card)

    if target == HOME:
        _put_home(position, card)
    elif target == EMPTY_COLUMN:
        position.built |= moved
        position.footed |= moved
    elif puzzle.build == ALTERNATE and has_choice:
        position.undecided |= moved  # between two parents the choice waits (3)
        lay_on(position, card, card + CARDS_PER_RANK)
    else:
        lay_on(position, card, target)
