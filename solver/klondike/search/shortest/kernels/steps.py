"""Steps: a card goes home, or into the tableau. A step includes the draws or the shift that it needs.

A *shift* moves a run from one twin to the other, so that the first can go home.
"""

from klondike.compiled.bits import bits_below, count_bits, lowest_index, without_lowest
from klondike.compiled.decorators import inlined, subroutine
from klondike.search.shortest.kernels.position import (
    ACES,
    FIRST_KING,
    FIRST_TWINS,
    KINGS,
    NO_CARD,
    PILES,
    STRAIGHT,
    Record,
    child_lane,
    holds,
    lane_of,
    never_needed,
    next_for_home,
    other_colour,
    parent_lane,
    parents_of,
    twins_of,
    with_twins,
)

HOMEWARD = 64  # a step is a card, plus this if it goes home


@inlined
def _lane_counts(cards: int) -> int:
    return (cards & FIRST_TWINS) + (cards >> 1 & FIRST_TWINS)


@inlined
def _with_room(position: Record) -> int:
    """The lanes that have an uncovered card in the tableau."""
    covers = other_colour(position.built & ~KINGS) << 4
    return with_twins(_lane_counts(position.built | position.pinned) - _lane_counts(covers))


@inlined
def _reachable_stock(deal: Record, position: Record) -> int:
    """The cards that draws can bring to the top of the waste."""
    reachable = 0
    places, number = position.stock, 1
    this_pass, next_pass = position.cursor or deal.draw, deal.draw if position.recycles else 0
    while places:
        card = 1 << deal.stock_card[lowest_index(places)]
        places = without_lowest(places)
        if number in (this_pass, next_pass) or not places:
            reachable |= card
        this_pass += deal.draw if number == this_pass else 0
        next_pass += deal.draw if number == next_pass else 0
        number += 1
    return reachable


@subroutine
def legal_steps(deal: Record, position: Record) -> tuple[int, int, int]:
    """The cards that can go home, those that are worth building with, and those at hand in the stock."""
    home = position.home
    room = _with_room(position)
    stock = _reachable_stock(deal, position)
    fits = other_colour(room) >> 4
    if count_bits(position.pinned | position.built & KINGS) < PILES:
        fits |= KINGS
    at_hand = position.pinned | stock
    if deal.worry_back:
        at_hand |= home & ~(home >> 4)
    homeward = next_for_home(home) & (stock | (position.built | position.pinned) & room)
    safe = never_needed(deal, home) & (home | next_for_home(home))
    return homeward, at_hand & fits & ~safe, stock


@inlined
def promising_steps(deal: Record, position: Record) -> tuple[int, int]:
    """``legal_steps``, with cards leaving the foundations only just before they are used."""
    homeward, building, stock = legal_steps(deal, position)
    home = position.home
    if building & home:
        could_go_home = next_for_home(home) & (position.built | position.pinned)
        users = (position.pinned | stock) & ~ACES
        wanted = home & (parents_of(users) | twins_of(could_go_home)) & ~never_needed(deal, home)
        known = 0
        while wanted != known:
            known = wanted
            wanted |= home & (wanted << 4 | parents_of(wanted))
        building &= wanted | ~home
    if position.worried != NO_CARD:
        homeward &= twins_of(1 << position.worried) & ~stock
        building &= home | 3 << child_lane(position.worried)
    return homeward, building


@inlined
def _take_from_stock(deal: Record, position: Record, card: int) -> int:
    """Return the number of draws, by the shortest way."""
    place, draw = deal.stock_place[card], deal.draw
    size = count_bits(position.stock)
    number = count_bits(position.stock & bits_below(place + 1))
    ahead = number - position.cursor
    draws = (ahead + draw - 1) // draw
    if ahead < 0 or (draws * draw != ahead and number != size):
        draws = (size - position.cursor + draw - 1) // draw + number // draw
        position.recycles -= deal.recycle_cost
    position.stock ^= 1 << place
    position.cursor = number - 1
    return draws


@inlined
def _take_from_pile(deal: Record, position: Record, card: int) -> None:
    pile, height = deal.pile_of[card], deal.height_of[card] - 1
    turned_up = deal.pile_top[pile, height]
    position.heights -= deal.pile_unit[pile]
    position.piled ^= 1 << card
    position.pinned ^= 1 << card
    if height == 1 and turned_up & KINGS:
        position.heights -= deal.pile_unit[pile]
        position.piled ^= turned_up
        position.built |= turned_up
    else:
        position.pinned |= turned_up


@inlined
def tie_between(child: int, parent: int) -> int:
    """The tie that puts ``child`` on ``parent``, in the child's lane."""
    return STRAIGHT << ((child ^ parent) & 1) << lane_of(child)


@inlined
def _uncover(position: Record, card: int) -> int:
    """Let the card's twin carry their one child, if there is one. Return the number of shifts."""
    children = position.built & 3 << child_lane(card) if card >= 4 else 0
    if not children:
        return 0
    child = lowest_index(children)
    shifts = 1 if position.ties & tie_between(child, card) else 0
    position.ties = position.ties & ~(3 << lane_of(child)) | tie_between(child, card ^ 1)
    return shifts


@subroutine
def take_step(deal: Record, position: Record, step: int) -> int:
    """Take a legal step, and return how many of a player's moves it is."""
    card = step & ~HOMEWARD
    moves = 1
    position.worried = NO_CARD
    if step & HOMEWARD and holds(position.built | position.pinned, card):
        moves += _uncover(position, card)
    elif not step & HOMEWARD and card < FIRST_KING:
        parents = (position.built | position.pinned) & 3 << parent_lane(card)
        if count_bits(parents) == 1:
            position.ties |= tie_between(card, lowest_index(parents))

    if holds(position.built, card):
        position.built ^= 1 << card
        if not holds(position.built, card ^ 1):
            position.ties &= ~(3 << lane_of(card))
    elif holds(position.pinned, card):
        _take_from_pile(deal, position, card)
    elif holds(position.home, card):
        position.home ^= 1 << card
        position.worried = card
    else:
        moves += _take_from_stock(deal, position, card)

    if step & HOMEWARD:
        position.home |= 1 << card
    else:
        position.built |= 1 << card
    return moves


@inlined
def safe_step(deal: Record, position: Record) -> int:
    """A step home that some shortest solution starts with, or NO_CARD. The lowest is never covered."""
    face_up = position.built | position.pinned
    safe = next_for_home(position.home) & face_up & never_needed(deal, position.home)
    return lowest_index(safe) | HOMEWARD if safe else NO_CARD
