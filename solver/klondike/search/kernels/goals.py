"""What a search is after: a win, so many cards at home, or one of some cards off its pile.

A rung may err toward its goal, and the real game may not.
"""

from klondike.bitboards.card_sets import ALL_CARDS
from klondike.jit.bits import count_bits
from klondike.jit.decorators import inlined
from klondike.search.kernels.make_move import homeward_cards
from klondike.search.kernels.position import Position, cards_at_hand, face_down
from klondike.search.kernels.records import Cards, Deal, Level, State

WHOLE_DECK = 52


@inlined
def sure_to_go_home(deal: Deal, level: Level, position: Position) -> Cards:
    """The cards that are at home, or can go there with no further search.

    With no pile left the columns are runs, and then one ordered card is always in reach.
    """
    if not position.pinned and count_bits(position.ordered) <= 1:
        return ALL_CARDS
    return position.home | (homeward_cards(deal, level, position) & cards_at_hand(deal, level, position))


@inlined
def is_reached(deal: Deal, state: State, level: Level, position: Position) -> bool:
    if state.goal_cards:
        return state.goal_cards & ~(face_down(position) | position.pinned) != 0
    if position.pinned and state.goal_home == WHOLE_DECK:
        return False
    return count_bits(sure_to_go_home(deal, level, position)) >= state.goal_home


@inlined
def needs_every_card(state: State) -> bool:
    """Whether the goal is a win, so that one card which never moves is a loss."""
    return state.goal_home == WHOLE_DECK and not state.goal_cards
