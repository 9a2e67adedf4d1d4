"""The cards that can never leave their piles, as the verdict engine proves them."""

from klondike.analysis.budget import Budget
from klondike.model.board import Board
from klondike.model.moves import COLUMNS
from klondike.model.verdict import Verdict

# A question gets the first number of positions, and the second only while no card has been found.
NODES_PER_CARD = (30_000, 300_000)


def find_fixed_heights(board: Board, budget: Budget) -> list[int]:
    """How many cards of each column never leave it.

    A card that stays holds all beneath it, so each pile is bisected for the highest such card.
    """
    heights = [0] * len(COLUMNS)
    unsettled = list(range(len(COLUMNS)))
    for attempt, nodes in enumerate(NODES_PER_CARD):
        for index in unsettled.copy():
            if attempt and any(heights):
                break
            heights[index], is_settled = _fixed_height(board, index, heights[index], budget, nodes)
            if is_settled:
                unsettled.remove(index)
    return heights


def _fixed_height(board: Board, index: int, fixed: int, budget: Budget, nodes: int) -> tuple[int, bool]:
    """How many cards of a pile never move, given that ``fixed`` do not; and whether no answer was unknown."""
    pile, is_settled = board.pile(index), True
    # A foot that may stand in an empty column has no need to move, so the first question is about the next.
    lowest = 2 if pile and board.rules.may_enter_empty_column(pile[0]) else 1
    height, free = max(fixed + 1, lowest), len(pile) + 1  # the lowest comes first: most piles can be cleared
    while lowest <= height < free and fixed < height:
        verdict = budget.can_move(board, pile[height - 1], nodes).verdict
        if verdict == Verdict.UNWINNABLE:
            fixed = height
        else:
            free, is_settled = height, is_settled and verdict == Verdict.WINNABLE
        height = (fixed + free + 1) // 2
    return fixed, is_settled
