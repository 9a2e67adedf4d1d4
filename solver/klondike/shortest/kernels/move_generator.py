"""The steps that are worth trying in a position, and taking one.

In a *step*, a card goes home or into the tableau, after the draws or the shift that this needs. A *shift*
moves a run from one twin to the other, so that the first can go home. The numbers of the prunings are
those of docs/internals/shortest.md.
"""

from klondike.bitboards.card_sets import (
    ACES,
    KINGS,
    children_of,
    holds,
    next_for_home,
    other_chain,
    parents_of,
    predecessors,
    successors,
    suit_of,
    twins_of,
)
from klondike.bitboards.deposit import deposit
from klondike.bitboards.stock import reachable_places
from klondike.bitboards.tableau import open_kinds, placeable_cards, safe_cards
from klondike.jit.bits import bits_below, count_bits, lowest_index, without_lowest
from klondike.jit.decorators import inlined, subroutine
from klondike.shortest.kernels.position import FixedPart, PricedPosition, kind_of, tie_between, twin_of

HOMEWARD = 64  # a step is a card, plus this if it goes home
NO_STEP = -1
_ODD_RANKS = 0xF0F0F0F0F0F0F


@inlined
def first_card(cards: int) -> int:
    """The card that is tried first: of the lowest rank, and then in the order of ``SUIT_CARDS``."""
    lowest = lowest_index((cards & _ODD_RANKS) | other_chain(cards & ~_ODD_RANKS))
    return (lowest & ~3) | suit_of(lowest)


@inlined
def _reach(deal: FixedPart, position: PricedPosition) -> int:
    """The cards that draws can bring to the top of the waste."""
    size = count_bits(position.stock)
    places = reachable_places(deal.stride, position.cursor, size, position.recycles > 0)
    indexes, cards = deposit(places, position.stock), 0
    while indexes:
        cards |= 1 << deal.stock_card[lowest_index(indexes)]
        indexes = without_lowest(indexes)
    return cards


@subroutine
def legal_steps(deal: FixedPart, position: PricedPosition) -> tuple[int, int, int]:
    """The cards that can go home, those that are worth placing in the tableau, and the stock's reach."""
    home, pinned = position.home, position.pinned
    face_up = position.built | pinned
    reach = _reach(deal, position)
    # Built cards are not at hand: a shift waits until a twin goes home (2), and a king stays put (4).
    at_hand = pinned | reach
    if deal.worry_back:
        at_hand |= home & ~predecessors(home)
    ready = next_for_home(home)
    homeward = ready & (reach | (face_up & open_kinds(face_up, pinned)))
    # Whatever would lie on a safe card can go home instead (5).
    safe = safe_cards(home, deal.worry_back) & (home | ready)
    return homeward, at_hand & placeable_cards(face_up, pinned) & ~safe, reach


@inlined
def promising_steps(deal: FixedPart, position: PricedPosition) -> tuple[int, int]:
    """The cards to send home and the cards to place: ``legal_steps``, less worrying back too early.

    A worry back commutes with every move that does not use it, so it waits for one that does (6).
    """
    homeward, placing, reach = legal_steps(deal, position)
    home = position.home
    if placing & home:
        could_go_home = next_for_home(home) & (position.built | position.pinned)
        users = (position.pinned | reach) & ~ACES
        wanted = home & (parents_of(users) | twins_of(could_go_home)) & ~safe_cards(home, deal.worry_back)
        known = 0
        while wanted != known:  # a wanted card needs those above it to come down, and a parent
            known = wanted
            wanted |= home & (successors(wanted) | parents_of(wanted))
        placing &= wanted | ~home
    if position.worried:  # it must be used now, unless another card comes back first
        homeward &= twins_of(position.worried) & ~reach
        placing &= home | children_of(position.worried)
    return homeward, placing


@inlined
def safe_step(deal: FixedPart, position: PricedPosition) -> int:
    """A step home that some shortest solution starts with (5), or NO_STEP.

    Whatever lies on a safe card is safe too, so the lowest one is uncovered.
    """
    face_up = position.built | position.pinned
    safe = next_for_home(position.home) & face_up & safe_cards(position.home, deal.worry_back)
    return (first_card(safe) | HOMEWARD) if safe else NO_STEP


@inlined
def _take_from_stock(deal: FixedPart, position: PricedPosition, card: int) -> int:
    """Take a card that is in reach, and return the number of draws. The earliest way is cheapest (1)."""
    index, draw = deal.stock_index[card], deal.draw
    size = count_bits(position.stock)
    cursor = count_bits(position.stock & bits_below(index + 1))  # with the card on top of the waste
    ahead = cursor - position.cursor
    draws = (ahead + draw - 1) // draw
    if ahead < 0 or (draws * draw != ahead and cursor != size):  # only the next pass turns it up
        draws = (size - position.cursor + draw - 1) // draw + cursor // draw
        position.recycles -= deal.recycle_cost
    position.stock ^= 1 << index
    position.cursor = cursor - 1
    return draws


@inlined
def _take_from_pile(deal: FixedPart, position: PricedPosition, card: int) -> None:
    """Take a pinned card, and turn up the one beneath."""
    pile, height = deal.pile_of[card], deal.height_of[card] - 1
    turned_up = deal.pile_top[pile, height]
    position.heights -= deal.pile_unit[pile]
    position.piled ^= 1 << card
    position.pinned ^= 1 << card
    if height == 1 and turned_up & KINGS:  # a king with nothing under it is built, not pinned
        position.heights -= deal.pile_unit[pile]
        position.piled ^= turned_up
        position.built |= turned_up
    else:
        position.pinned |= turned_up


@inlined
def _uncover(position: PricedPosition, card: int) -> int:
    """Put the child that may be on ``card`` on its twin, and return the number of shifts that this takes.

    Assumes that the card's kind has a slot, so that the twins carry one child at most.
    """
    children = position.built & children_of(1 << card)
    if not children:
        return 0
    child = lowest_index(children)
    shifts = 1 if position.ties & tie_between(child, card) else 0
    position.ties = (position.ties & ~(3 << kind_of(child))) | tie_between(child, twin_of(card))
    return shifts


@subroutine
def take_step(deal: FixedPart, position: PricedPosition, step: int) -> int:
    """Take a step, which must be legal, and return how many of a player's moves it is."""
    card = step & ~HOMEWARD
    face_up = position.built | position.pinned
    moves = 1
    position.worried = 0
    if not step & HOMEWARD:
        parents = face_up & parents_of(1 << card)
        if count_bits(parents) == 1:  # between two parents the choice waits (3)
            position.ties |= tie_between(card, lowest_index(parents))
    elif holds(face_up, card):
        moves += _uncover(position, card)

    if holds(position.built, card):
        position.built ^= 1 << card
        if not holds(position.built, twin_of(card)):
            position.ties &= ~(3 << kind_of(card))
    elif holds(position.pinned, card):
        _take_from_pile(deal, position, card)
    elif holds(position.home, card):
        position.home ^= 1 << card
        position.worried = 1 << card
    else:
        moves += _take_from_stock(deal, position, card)

    if step & HOMEWARD:
        position.home |= 1 << card
    else:
        position.built |= 1 << card
    return moves
