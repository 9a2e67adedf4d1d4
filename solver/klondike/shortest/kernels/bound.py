"""A lower bound on the moves that are left. Its terms count different moves, so they add up.

docs/internals/shortest.md says why each is a bound.
"""

from klondike.bitboards.card_sets import higher_in_suit, holds, kinds_of, parents_of, whole_kinds
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import count_bits, lowest_index, without_lowest
from klondike.jit.decorators import inlined, kernel, subroutine
from klondike.shortest.kernels.position import (
    CARD_COUNT,
    CARDS_PER_RANK,
    CROSSED,
    UNDECIDED,
    FixedPart,
    PricedPosition,
    kind_of,
    pile_height,
)

HOPELESS = 1 << 20  # the length of a line that cannot win


@kernel
def tabulate_detours(deal: FixedPart, start_heights: int) -> None:
    """Fill ``deal.detours``: for all heights of the piles, the fewest cards that cannot go straight home.

    This solves a game in which the top of any pile may be put aside for one move, or for none if no
    lower card of its suit is in a pile. Assumes that the rest of ``deal`` is filled in.
    """
    for heights in range(1, start_heights + 1):
        waiting = 0
        for pile in range(COLUMN_COUNT):
            height = pile_height(heights, pile)
            if height > pile_height(start_heights, pile):
                break
            waiting |= deal.pile_blocks[pile, height]
        else:
            fewest = HOPELESS
            for pile in range(COLUMN_COUNT):
                top = deal.pile_top[pile, pile_height(heights, pile)]
                if top:
                    after = deal.detours[heights - deal.pile_unit[pile]]
                    fewest = min(fewest, after + count_bits(top & waiting))
            deal.detours[heights] = fewest


@inlined
def _run_holds(position: PricedPosition, card: int, cards: int) -> bool:
    """Whether one of ``cards`` is certainly in the run that lies on ``card``."""
    while card >= CARDS_PER_RANK:
        child_kind = kind_of(card) - CARDS_PER_RANK
        tie = (position.ties >> child_kind) & 3
        card = child_kind + ((card & 1) ^ (tie == CROSSED))
        if tie == UNDECIDED or not holds(position.built, card):
            break
        if holds(cards, card):
            return True
    return False


@inlined
def _moves_off_piles(deal: FixedPart, position: PricedPosition) -> int:
    """The fewest moves that take a card from a pile to another column."""
    moves, heights = 0, position.heights
    tops = position.pinned & ~deal.blocked
    while tops:
        card = lowest_index(tops)
        tops = without_lowest(tops)
        pile = deal.pile_of[card]
        # A run must move if it holds a card that cannot go home before one beneath it.
        if _run_holds(position, card, deal.pile_blocks[pile, deal.height_of[card] - 1]):
            moves += 1
            heights -= deal.pile_unit[pile]
    return moves + deal.detours[heights]


@inlined
def _missing_parents(deal: FixedPart, position: PricedPosition) -> int:
    """The kinds of which a card must yet enter the tableau, for blocked cards to have somewhere to go."""
    absent = ~kinds_of(position.built | position.piled)
    missing = 0
    added = parents_of(position.piled & deal.blocked) & absent
    while added:
        missing |= added
        added = parents_of(added) & absent
    return missing


@inlined
def _stock_moves(deal: FixedPart, position: PricedPosition, counted: int) -> int:
    """Draws, and moves from the waste to the tableau of cards other than the ``counted`` ones.

    The waste is a heap, and so is each draw to come. A card above a lower one of its suit in its heap
    either enters the tableau, or is drawn again with all beneath it. ``cost`` is in cards drawn.
    """
    draw = deal.draw
    cost = count_bits(position.stock) - position.cursor
    cost = (cost + draw - 1) // draw * draw
    heap_cost = depth = blocked = 0
    heap_size = position.cursor
    left = position.stock
    while left:
        card = deal.stock_card[lowest_index(left)]
        left = without_lowest(left)
        if depth == heap_size:
            cost += heap_cost
            heap_cost = depth = blocked = 0
            heap_size = draw
        depth += 1
        heap_cost += draw * holds(blocked, card)
        if position.recycles:
            heap_cost = min(heap_cost, depth)
        blocked |= higher_in_suit(card) & ~counted
    return (cost + heap_cost + draw - 1) // draw


@subroutine
def least_moves_left(deal: FixedPart, position: PricedPosition) -> int:
    """No solution from ``position`` is shorter than this."""
    missing = _missing_parents(deal, position)
    only_at_home = missing & whole_kinds(position.home)
    if only_at_home and not deal.worry_back:
        return HOPELESS
    homeward = CARD_COUNT - count_bits(position.home)
    entering = (count_bits(missing) + count_bits(only_at_home)) // 2  # both sets hold whole kinds
    return homeward + entering + _moves_off_piles(deal, position) + _stock_moves(deal, position, missing)
