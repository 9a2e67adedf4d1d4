"""Which move to try first: a weighted sum over the position that it leads to. No verdict depends on it."""

from klondike.compiled.bits import count_bits
from klondike.compiled.card_sets import (
    KINGS,
    SUIT_CARDS,
    kinds_of,
    next_for_home,
    suit_of,
    to_children,
    to_parents,
    twins_of,
    up_to_rank,
)
from klondike.compiled.decorators import inlined
from klondike.compiled.records import Words
from klondike.compiled.tableau import count_slots, empty_columns, placeable_cards
from klondike.search.kernels.position import CURSOR, ONE_RECYCLE, RECYCLES, Position, face_down
from klondike.search.kernels.records import Deal, Level
from klondike.search.kernels.stock import reachable_cards

# The names of the weights, in the order in which the two functions below use them.
FEATURES = (
    "burden",
    "burden_depth",
    "burden_bottom",
    "burden_rank",
    "burden_over_parent",
    "burden_over_own_suit",
    "burden_over_low_cards",
    "burden_king",
    "home",
    "in_stock",
    "high_in_stock",
    "pinned_can_move",
    "pinned_can_go_home",
    "pinned_parent_playable",
    "reachable_can_move",
    "reachable_can_go_home",
    "reachable_parent_playable",
    "next_is_covered",
    "buried_twin_took_slot",
    "awkward_twin_took_slot",
    "stock_twin_took_slot",
    "empty_column",
    "reachable",
    "recycles_used",
    "waste_under_limit",
)
_LOW = up_to_rank(4)
_HIGH = up_to_rank(13) - up_to_rank(9)


@inlined
def burden(weights: Words, card: int, beneath: int) -> int:
    """How good it is to get ``card`` off the cards that it was dealt on."""
    lower_in_suit = SUIT_CARDS[suit_of(card)] & ((1 << card) - 1)
    return (
        weights[0]
        + weights[1] * count_bits(beneath)
        + weights[2] * (beneath == 0)
        + weights[3] * (card >> 2) // 4
        + weights[4] * count_bits(beneath & to_parents(kinds_of(1 << card)))
        + weights[5] * ((beneath & lower_in_suit) != 0)
        + weights[6] * count_bits(beneath & _LOW)
        + weights[7] * ((KINGS >> card) & 1)
    )


@inlined
def score(deal: Deal, game: Level, position: Position) -> int:
    home, face_up, pinned, stock, key, merit = position
    weights = game.weights
    slots = count_slots(position.face_up, position.pinned)
    uncovered = kinds_of(slots)
    placeable = placeable_cards(position.face_up, position.pinned)
    next_cards = next_for_home(home)
    buried = face_down(position) | pinned
    reserve = stock & game.reserve
    ordered = stock ^ reserve
    reachable = reachable_cards(deal, game, key)
    at_hand = reachable | reserve
    placeable_soon = to_children(kinds_of(at_hand & placeable)) & ~placeable
    twin_took_slot = twins_of(face_up & ~pinned) & ~placeable
    has_column = empty_columns(position.face_up, position.pinned) > 0
    return (
        merit
        + weights[8] * count_bits(home)
        + weights[9] * count_bits(stock)
        + weights[10] * count_bits(ordered & _HIGH)
        + weights[11] * count_bits(pinned & placeable)
        + weights[12] * count_bits(pinned & next_cards)
        + weights[13] * count_bits(pinned & placeable_soon)
        + weights[14] * count_bits(reachable & placeable)
        + weights[15] * count_bits(reachable & next_cards)
        + weights[16] * count_bits(reachable & placeable_soon)
        + weights[17] * count_bits(next_cards & face_up & ~uncovered)
        + weights[18] * count_bits(buried & twin_took_slot)
        + weights[19] * count_bits(buried & twin_took_slot & deal.awkward)
        + weights[20] * count_bits(ordered & twin_took_slot)
        + weights[21] * has_column
        + weights[22] * count_bits(reachable)
        + weights[23] * ((key & RECYCLES) // ONE_RECYCLE)
        + weights[24] * (key & CURSOR if game.counts_passes else 0)
    )
