"""Which move to try first: a weighted sum over the move and where it leads. No verdict depends on it."""

from klondike.bitboards.card_sets import ALL_CARDS, KINGS, lower_in_suit, next_for_home, twins_of, up_to_rank
from klondike.jit.bits import count_bits, lowest_index, without_lowest
from klondike.jit.decorators import inlined
from klondike.jit.records import Records
from klondike.search.kernels.building import (
    cards_with_place,
    children_in,
    kinds_in,
    parents_in,
    usable_columns,
)
from klondike.search.kernels.make_move import GOES_HOME, card_of, play
from klondike.search.kernels.position import ONE_RECYCLE, WASTE_SIZE, Position, face_down
from klondike.search.kernels.records import Cards, Deal, Frame, Level, Play, ScoredMove, Weights
from klondike.search.kernels.stock import reachable_cards

_LOW = up_to_rank(4)


@inlined
def weigh_piles(deal: Deal, level: Level, weights: Weights) -> None:
    """Fill in how good it is to get each card off those that it was dealt on."""
    cards = deal.pinnable
    while cards:
        card = lowest_index(cards)
        beneath = deal.all_beneath[card]
        level.burden[card] = (
            weights.burden
            + weights.burden_depth * count_bits(beneath)
            + weights.burden_bottom * (beneath == 0)
            + weights.burden_rank * (card >> 2) // 4
            + weights.burden_over_parent * count_bits(beneath & parents_in(deal, 1 << card))
            + weights.burden_over_own_suit * ((beneath & lower_in_suit(card)) != 0)
            + weights.burden_over_low_cards * count_bits(beneath & _LOW)
            + weights.burden_king * ((KINGS >> card) & 1)
        )
        cards = without_lowest(cards)


@inlined
def score_move(
    deal: Deal, level: Level, weights: Weights, parent: Position, reachable: Cards, move: Play
) -> int:
    """``reachable`` is the parent's."""
    card, supplied = card_of(move), move & ALL_CARDS
    taken = parent.ordered & deal.stock_bit[card]
    placed = supplied if move & GOES_HOME else supplied | (1 << card)
    score = (
        level.burden[card] * ((parent.pinned >> card) & 1)
        + weights.takes_ordered * (taken != 0)
        + weights.takes_last * (2 * taken > parent.ordered)
        + weights.place_taken * count_bits(parent.ordered & max(taken - 1, 0)) // 4
        + weights.goes_home * (move & GOES_HOME != 0)
        + weights.supplied * count_bits(supplied)
        + weights.buried_twin * count_bits(twins_of(placed) & face_down(parent))
    )
    if not level.looks_ahead:
        return score
    child = play(deal, level, parent, move)
    if taken:
        reachable = reachable_cards(deal, level, child)
    return score + _score_position(deal, level, weights, child, reachable)


@inlined
def _score_position(deal: Deal, level: Level, weights: Weights, child: Position, reachable: Cards) -> int:
    """The forced moves have not been made: they would cost more than all this."""
    home, face_up, pinned, stock, _, cursor, _ = child
    placeable = cards_with_place(deal, level, face_up, pinned, home, stock)
    next_cards = next_for_home(home)
    buried = face_down(child) | pinned
    ordered = stock & ~level.reserve
    placeable_soon = children_in(deal, (reachable | (stock & level.reserve)) & placeable) & ~placeable
    twin_took_slot = kinds_in(deal, face_up & ~pinned) & ~placeable
    return (
        weights.home * count_bits(home)
        + weights.in_stock * count_bits(stock)
        + weights.pinned_can_move * count_bits(pinned & placeable)
        + weights.pinned_parent_playable * count_bits(pinned & placeable_soon)
        + weights.reachable_can_move * count_bits(reachable & placeable)
        + weights.reachable_can_go_home * count_bits(reachable & next_cards)
        + weights.reachable_parent_playable * count_bits(reachable & placeable_soon)
        + weights.buried_twin_took_slot * count_bits(buried & twin_took_slot)
        + weights.awkward_twin_took_slot * count_bits(buried & twin_took_slot & deal.awkward)
        + weights.stock_twin_took_slot * count_bits(ordered & twin_took_slot)
        + weights.empty_column * (usable_columns(deal, face_up, pinned) > 0)
        + weights.reachable * count_bits(reachable)
        + weights.recycles_used * (cursor // ONE_RECYCLE)
        + weights.in_waste * (cursor & WASTE_SIZE)
        + weights.blocked_twin_took_slot * count_bits(buried & twin_took_slot & deal.blocked)
    )


@inlined
def take_best_move(frame: Frame, moves: Records[ScoredMove]) -> None:
    """Take the best of a frame's untried moves off its list, as the one being tried. There must be one."""
    last = best = frame.end_move - 1
    best_score = moves[last].score
    for place in range(frame.first_move, last):
        if moves[place].score > best_score:
            best, best_score = place, moves[place].score
    frame.move, frame.score, frame.end_move = moves[best].move, best_score, last
    moves[best].move, moves[best].score = moves[last].move, moves[last].score
