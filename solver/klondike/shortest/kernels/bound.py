"""A lower bound on the moves that are left. Its terms count different moves, so they add up.

docs/internals/shortest.md says why each is a bound.
"""

from klondike.bitboards.card_sets import ALL_CARDS
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import bits_below, count_bits, lowest_index, without_lowest
from klondike.jit.decorators import inlined, kernel
from klondike.shortest.kernels.building import alike, count_whole_kinds, possible_parents
from klondike.shortest.kernels.position import (
    Arrangement,
    Puzzle,
    cards_in_stock,
    indexes_of,
    lying_on,
    pile_height,
)
from klondike.shortest.kernels.stock_bound import StockCosts, draws_through, sorting_moves

HOPELESS = 1 << 14  # the length of a line that cannot win


@kernel
def tabulate_detours(puzzle: Puzzle, start_heights: int) -> None:
    """Fill ``puzzle.detours``: for all heights of the piles, the fewest cards that cannot go straight home.

    This solves a game in which the top of any pile may be put aside for one move, or for none if no
    lower card of its suit is in a pile. Assumes that the rest of ``puzzle`` is filled in.
    """
    for heights in range(1, start_heights + 1):
        waiting = puzzle.blocked
        for pile in range(COLUMN_COUNT):
            height = pile_height(heights, pile)
            if height > pile_height(start_heights, pile):
                break
            waiting |= puzzle.pile_blocks[pile, height]
        else:
            fewest = HOPELESS
            for pile in range(COLUMN_COUNT):
                top = puzzle.pile_top[pile, pile_height(heights, pile)]
                if top:
                    after = puzzle.detours[heights - puzzle.pile_unit[pile]]
                    fewest = min(fewest, after + count_bits(top & waiting))
            puzzle.detours[heights] = fewest


@inlined
def _run_holds(position: Arrangement, card: int, cards: int) -> bool:
    """Whether one of ``cards`` is certainly in the run that lies on ``card``."""
    while cards & position.built & bits_below(card):
        child = lying_on(position, card) & ~position.undecided
        if not child or child & cards:
            return child != 0
        card = lowest_index(child)
    return False


@inlined
def _moves_off_piles(puzzle: Puzzle, position: Arrangement) -> int:
    """The fewest moves that take a card from a pile's column to another."""
    moves, heights = 0, position.heights
    tops = position.pinned & position.covered & ~puzzle.blocked
    while tops:
        card = lowest_index(tops)
        tops = without_lowest(tops)
        pile = puzzle.pile_of[card]
        # A run must move if it holds a card that cannot go home before one beneath it.
        if _run_holds(position, card, puzzle.pile_blocks[pile, puzzle.height_of[card] - 1]):
            moves += 1
            heights -= puzzle.pile_unit[pile]
    return moves + puzzle.detours[heights]


@inlined
def _missing_parents(puzzle: Puzzle, position: Arrangement) -> int:
    """The kinds of which a card must yet enter the tableau, for blocked cards to have somewhere to go."""
    if puzzle.footers == ALL_CARDS:
        return 0
    absent = ~alike(puzzle, position.built | position.piled)
    missing = 0
    added = possible_parents(puzzle, position.piled & puzzle.blocked) & absent
    while added:
        missing |= added
        added = possible_parents(puzzle, added) & absent
    return missing


@inlined
def moves_to_advance(puzzle: Puzzle, costs: StockCosts, position: Arrangement) -> int:
    """A weaker bound, without the moves home, that no preparation changes."""
    draws = draws_through(puzzle, position.stock & ~position.waste)
    return puzzle.detours[position.heights] + draws + sorting_moves(puzzle, costs, position, 0)


@inlined
def least_moves_if_recycling(puzzle: Puzzle, position: Arrangement) -> int:
    """A bound for the solutions that turn the waste over before they take from the stock again."""
    draws = puzzle.draws_for[count_bits(position.stock & ~position.waste)] + draws_through(
        puzzle, position.stock
    )
    return count_bits(puzzle.goal & ~position.home) + puzzle.detours[position.heights] + draws


@inlined
def least_moves_left(puzzle: Puzzle, costs: StockCosts, position: Arrangement, enough: int) -> int:
    """No solution from ``position`` is shorter than this. It stops counting at ``enough``."""
    moves = count_bits(puzzle.goal & ~position.home) + _moves_off_piles(puzzle, position)
    moves += draws_through(puzzle, position.stock & ~position.waste)
    entering = sorting_moves(puzzle, costs, position, 0) if moves < enough else 0
    missing = _missing_parents(puzzle, position) if moves + entering < enough else 0
    if missing:
        in_stock = missing & cards_in_stock(position)
        only_at_home = missing & ~alike(puzzle, in_stock)
        if only_at_home and not puzzle.worry_back:
            return HOPELESS
        moves += 2 * count_whole_kinds(puzzle, only_at_home)
        others = sorting_moves(puzzle, costs, position, indexes_of(puzzle, in_stock))
        entering = max(entering, others + count_whole_kinds(puzzle, missing & ~only_at_home))
    return moves + entering
