"""The players that look no further than one move: ``random`` and ``tips``. Neither worries back."""

from klondike.compiled.bits import count_bits, lowest_index, scatter, without_lowest
from klondike.compiled.card_sets import KINGS, kinds_of
from klondike.compiled.decorators import inlined, subroutine
from klondike.players.kernels.card_sets import children, holds
from klondike.players.kernels.view import (
    HOME,
    NO_MOVE,
    Game,
    View,
    column_of,
    covering,
    landing,
    next_home,
    pile_depth,
    place_in_stock,
    reachable_among,
    tableau_to_home,
)

_ACES_AND_TWOS = 0xFF
_GRADE_BITS = 3  # each preference grades a move from 0 to 7
_LOT_BITS = 24


@subroutine
def random_move(view: View, game: Game, seed: int) -> int:
    """Any move that cannot be taken back; failing that, any tableau card home."""
    to_tableau, to_home = _moves(view, game)
    lasting = to_home & (view.pinned | view.stock | KINGS)
    if to_tableau or lasting:
        to_home = lasting
    best, highest = NO_MOVE, -1
    for cards, target in ((to_tableau, 0), (to_home, HOME)):
        while cards:
            move = lowest_index(cards) | target
            if _lot(seed, move) > highest:
                best, highest = move, _lot(seed, move)
            cards = without_lowest(cards)
    return best


@subroutine
def tips_move(view: View, game: Game, tips: int, seed: int) -> int:
    """The move that the tips prefer, each deciding only what those before it leave open.

    Bit ``n`` of ``tips`` is set if tip ``n`` is followed.
    """
    # Tip 7 only chooses the column, once a card is to be turned up. Otherwise it would stand in for tip 6.
    move = _preferred_move(view, game, tips & ~(1 << 7), seed)
    if holds(tips, 7) and move != NO_MOVE and holds(covering(view), move & ~HOME):
        return _preferred_move(view, game, tips | 1 << 6, seed)
    return move


@subroutine
def _preferred_move(view: View, game: Game, tips: int, seed: int) -> int:
    to_tableau, to_home = _moves(view, game)
    best, highest = NO_MOVE, -1
    for cards, target in ((to_tableau, 0), (to_home, HOME)):
        while cards:
            move = lowest_index(cards) | target
            merit = _merit(view, game, tips, move, to_tableau & KINGS) << _LOT_BITS | _lot(seed, move)
            if merit > highest:
                best, highest = move, merit
            cards = without_lowest(cards)
    return best


@inlined
def _moves(view: View, game: Game) -> tuple[int, int]:
    lands, homing = landing(view), next_home(view)
    reachable = reachable_among(view, game, lands | homing)
    return (view.pinned | reachable) & lands, tableau_to_home(view) | reachable & homing


@inlined
def _lot(seed: int, move: int) -> int:
    """A random number for a move. Players that differ in a tip draw the same lots until they part."""
    mixed = scatter(seed ^ scatter(move + 1))
    return scatter(mixed ^ mixed >> 31) >> 63 - _LOT_BITS


@subroutine
def _merit(view: View, game: Game, tips: int, move: int, movable_kings: int) -> int:
    card, goes_home = move & ~HOME, move >= HOME
    bit = 1 << card
    from_stock = (view.stock & bit) != 0
    depth = pile_depth(view, column_of(view, card)) if view.pinned & bit else 0
    low = goes_home and (bit & _ACES_AND_TWOS) != 0
    unneeded = goes_home and (children(bit) & ~view.home) == 0
    # Tip 2 speaks for aces and twos: from the waste they are neither hurried nor held back.
    by_tip_2 = low and holds(tips, 2) != 0
    by_tip_3 = unneeded and not by_tip_2 and holds(tips, 3) != 0
    held_back = goes_home and not (by_tip_2 or by_tip_3) and holds(tips, 4) != 0
    empties = (view.pinned & bit) != 0 and depth == 0 and not (by_tip_2 or by_tip_3)
    too_early = empties and holds(tips, 9) != 0 and not _king_is_ready(view, game)
    needs_drawing = from_stock and place_in_stock(view, game, card) != view.cursor - 1
    outdone_king = not goes_home and (bit & KINGS) != 0 and _is_outdone(view, bit, movable_kings)

    merit = int(not too_early)
    for grade in (
        holds(tips, 1) * int(not (needs_drawing or held_back)),
        int(by_tip_2 and not from_stock),
        int(by_tip_3),
        int(not held_back),
        holds(tips, 5) * int(not from_stock),
        holds(tips, 6) * int(depth > 0),
        holds(tips, 7) * depth,
        holds(tips, 8) * int(not outdone_king),
    ):
        merit = merit << _GRADE_BITS | grade
    return merit


@inlined
def _king_is_ready(view: View, game: Game) -> bool:
    """Whether a king that could move has no empty column yet."""
    return ((covering(view) | reachable_among(view, game, KINGS)) & KINGS & ~landing(view)) != 0


@inlined
def _is_outdone(view: View, king: int, movable_kings: int) -> bool:
    """Whether a king of the other colour can move, and more is waiting for it."""
    rivals = movable_kings & ~kinds_of(king)
    return rivals != 0 and _waiting_for(view, rivals) > _waiting_for(view, king)


@inlined
def _waiting_for(view: View, kings: int) -> int:
    """Pinned queens count double; pinned jacks, and queens in the stock, single."""
    queens = children(kings)
    return 2 * count_bits(queens & view.pinned) + count_bits(
        queens & view.stock | children(queens) & view.pinned
    )
