"""A lower bound on the moves that the stock costs: draws, and cards that enter the tableau."""

from typing import Annotated

from klondike.bitboards.card_sets import holds
from klondike.bitboards.stock import STOCK_SIZE
from klondike.jit.bits import (
    bits_below,
    count_bits,
    highest_index,
    lowest_bit,
    lowest_index,
    scatter,
    without_lowest,
)
from klondike.jit.decorators import inlined, subroutine
from klondike.jit.records import Record, Words
from klondike.shortest.kernels.position import Arrangement, Puzzle

_CELL_BITS = 17
_VALUE_BITS = 6
_UNKNOWN = -1


class StockCosts(Record):
    """Remembers costs. A cell holds a whole key over its value, and the newest takes it."""

    cells: Annotated[Words, 1 << _CELL_BITS]
    pending: Annotated[Words, 2 * STOCK_SIZE + 2]  # the stack of ``_solve_sorting``


@inlined
def _recall(costs: StockCosts, key: int) -> int:
    """Key 0 has the value 0."""
    cell = costs.cells[scatter(key) >> (63 - _CELL_BITS)] if key else 0
    return cell & bits_below(_VALUE_BITS) if cell >> _VALUE_BITS == key else _UNKNOWN


@inlined
def _remember(costs: StockCosts, key: int, value: int) -> None:
    costs.cells[scatter(key) >> (63 - _CELL_BITS)] = key << _VALUE_BITS | value


@inlined
def _settled(puzzle: Puzzle, waste: int, undrawn: int) -> int:
    """Play the sorting game up to its next choice, and return that position's key.

    Assumes that no card of the waste lies above a lower one of its suit, and keeps that so.
    """
    while undrawn:
        while waste and not puzzle.lower_indexes[highest_index(waste)] & undrawn:
            waste ^= 1 << highest_index(waste)
        while waste and not puzzle.higher_indexes[lowest_index(waste)] & undrawn:
            waste = without_lowest(waste)  # at the bottom, it is in nobody's way, and nobody waits for it
        if waste:
            return waste << STOCK_SIZE | undrawn
        waste, undrawn = lowest_bit(undrawn), without_lowest(undrawn)
    return 0


@inlined
def _after_choice(puzzle: Puzzle, key: int, draws: bool) -> tuple[int, int]:
    """``_settled``, after a draw or after putting the top of the waste aside."""
    waste, undrawn = key >> STOCK_SIZE, key & bits_below(STOCK_SIZE)
    if not draws:
        cost, waste = 1, waste ^ (1 << highest_index(waste))
    else:
        cost = 1 if puzzle.lower_indexes[lowest_index(undrawn)] & waste else 0
        waste, undrawn = waste if cost else waste | lowest_bit(undrawn), without_lowest(undrawn)
    return _settled(puzzle, waste, undrawn), cost


@subroutine
def _solve_sorting(puzzle: Puzzle, costs: StockCosts, waste: int, undrawn: int) -> int:
    """The fewest cards put aside in a game of one pass at draw 1, in which all other cards are at hand."""
    blocked, left = 0, waste
    while left:
        blocked |= puzzle.higher_indexes[lowest_index(left)] & without_lowest(left)
        left = without_lowest(left)
    # Depth first. A pending entry is a key, over the best cost of the choices tried and their number.
    key = _settled(puzzle, waste & ~blocked, undrawn)
    value, depth = _recall(costs, key), 0
    while value == _UNKNOWN or depth:
        if value == _UNKNOWN:
            costs.pending[depth], depth = key << (_VALUE_BITS + 1), depth + 1
            key = _after_choice(puzzle, key, True)[0]
            value = _recall(costs, key)
            continue
        entry = costs.pending[depth - 1]
        key = entry >> (_VALUE_BITS + 1)
        if entry & 1:
            value = min(value + 1, (entry >> 1) & bits_below(_VALUE_BITS))
        else:
            value += _after_choice(puzzle, key, True)[1]
            if value > 1:
                costs.pending[depth - 1] = entry | value << 1 | 1
                key = _after_choice(puzzle, key, False)[0]
                value = _recall(costs, key)
                continue
        _remember(costs, key, value)
        depth -= 1
    return count_bits(blocked) + value


@subroutine
def _cost_of_heaps(puzzle: Puzzle, position: Arrangement, exempt: int) -> int:
    """The waste is a heap, and so is each draw to come.

    A card above a lower one of its suit in its heap either enters the tableau, or is drawn again with all
    beneath it. ``cost`` is in cards drawn.
    """
    draw = puzzle.draw
    cost = heap_cost = depth = blocked = 0
    heap_size = count_bits(position.waste)
    left = position.stock
    while left:
        index = lowest_index(left)
        left = without_lowest(left)
        if depth == heap_size:
            cost += heap_cost
            heap_cost = depth = blocked = 0
            heap_size = draw
        depth += 1
        heap_cost += draw * holds(blocked, index)
        if position.recycles:
            heap_cost = min(heap_cost, depth)
        blocked |= puzzle.higher_indexes[index] & ~exempt
    return (cost + heap_cost + draw - 1) // draw


@inlined
def draws_through(puzzle: Puzzle, undrawn: int) -> int:
    """The draws that turn these indexes, as far as the last card of the goal."""
    needed = bits_below(highest_index(undrawn & puzzle.goal_indexes) + 1)
    return puzzle.draws_for[count_bits(undrawn & needed)]


@inlined
def sorting_moves(puzzle: Puzzle, costs: StockCosts, position: Arrangement, exempt: int) -> int:
    """The draws of later passes, and moves into the tableau of cards other than the ``exempt`` indexes."""
    if puzzle.draw == 1:
        counted = position.stock & puzzle.goal_indexes & ~exempt
        waste, undrawn = counted & position.waste, counted & ~position.waste
        key = waste << STOCK_SIZE | undrawn
    else:
        waste = undrawn = 0
        key = (count_bits(position.waste) << 1 | (position.recycles > 0)) << STOCK_SIZE
        key = (key | exempt) << STOCK_SIZE | position.stock
    moves = _recall(costs, key)
    if moves == _UNKNOWN:
        if puzzle.draw == 1:
            moves = _solve_sorting(puzzle, costs, waste, undrawn)
        else:
            moves = _cost_of_heaps(puzzle, position, exempt)
        _remember(costs, key, moves)
    return moves
