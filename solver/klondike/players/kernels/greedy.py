"""The players that look no further than one move: ``random`` and ``tips``. Neither worries back.

``tips`` is a set: bit ``n`` says that tip ``n`` of ``klondike.players.TIPS`` is followed.
"""

from klondike.bitboards.card_sets import (
    KINGS,
    children_of,
    extend_up_suits,
    holds,
    kinds_of,
    next_for_home,
    up_to_rank,
)
from klondike.jit.bits import count_bits, lowest_index, scatter, without_lowest
from klondike.jit.decorators import inlined, kernel
from klondike.jit.records import Records, Words
from klondike.players.kernels.dealer import Dealer, play_move, start_game
from klondike.players.kernels.position import (
    CARD_MASK,
    DRAW,
    NO_MOVE,
    TO_HOME,
    UNLIMITED,
    SeenPosition,
    Setting,
    can_draw,
    column_of,
    covering_cards,
    free_cards,
    pile_depth,
    place_in_stock,
    placeable_in,
    reachable_among,
    tableau_to_home,
    waste_top_among,
)

RANDOM = -1  # in place of a set of tips
MAX_MOVES = 2 * 52 + 7 * 25  # a card moves at most twice; and the draws and recycles of seven passes

(
    _MOVE_BEFORE_DRAWING,
    _LOW_CARDS_UP,
    _UNNEEDED_CARDS_UP,
    _SLOW_TO_SEND_UP,
    _TABLEAU_FIRST,
    _TURN_A_CARD,
    _DEEPEST_PILE,
    _KINGS_COLOUR,
    _KING_BEFORE_SPACE,
) = (1 << number for number in range(1, 10))

_ACES_AND_TWOS = up_to_rank(2)
_GRADE_BITS = 3  # each preference grades a move from 0 to 7
_TIE_BREAK_BITS = 24
_WAITS = -1  # the merit of a move that is worse than a draw


@kernel
def play_games(deals: Records[Dealer], setting: Setting, tips: int, moves: Words) -> None:
    """Play every deal, counting its decisions as nodes. ``moves`` is left with those of the last game."""
    for index in range(len(deals)):
        deal = deals[index]
        position = start_game(setting, deal)
        seed = seed_of(position, setting)
        count = 0
        while True:
            move = choose_move(position, setting, tips, scatter(seed + count))
            if move == NO_MOVE:
                break
            moves[count] = move
            count += 1
            position = play_move(position, setting, deal, move)
        deal.home_count, deal.nodes = count_bits(position.home), count


@kernel
def next_move(first: Dealer, now: Dealer, setting: Setting, tips: int, count: int) -> int:
    """The move of ``play_games`` at the start of ``now``, ``count`` moves after that of ``first``."""
    seed = seed_of(start_game(setting, first), setting)
    return choose_move(start_game(setting, now), setting, tips, scatter(seed + count))


@inlined
def seed_of(position: SeenPosition, setting: Setting) -> int:
    """A game's seed is made from what is seen, so that no random choice depends on an unseen card."""
    seed = scatter(position.piles) ^ position.face_up
    for card in setting.order:
        seed = scatter(seed ^ (seed >> 31) ^ card)
    return seed >> 1


@inlined
def choose_move(position: SeenPosition, setting: Setting, tips: int, seed: int) -> int:
    """The move that the tips prefer, each deciding only what those before it leave open, or ``NO_MOVE``."""
    placeable, next_home = placeable_in(position), next_for_home(position.home)
    is_limited = position.recycles != UNLIMITED
    may_draw = is_limited and can_draw(position, setting)  # with no limit, draws come with a card's move
    if is_limited:
        at_hand = waste_top_among(position, setting, placeable | next_home)
    else:
        at_hand = reachable_among(position, setting, placeable | next_home)
    covers = covering_cards(position)
    to_tableau = (position.pinned | at_hand) & placeable
    to_home = tableau_to_home(position) | (at_hand & next_home)
    if tips == RANDOM:
        # Any move that cannot be taken back; failing that, any tableau card home.
        lasting = to_home & (position.pinned | position.stock | KINGS)
        if to_tableau or lasting or may_draw:
            to_home = lasting
        tips = 0

    # Tip 7 only chooses the column, once a card is to be turned up. Otherwise it would stand in for tip 6.
    applied = tips & ~_DEEPEST_PILE
    while True:
        best, highest, luckiest = NO_MOVE, -1, -1
        for cards, target in ((to_tableau, 0), (to_home, TO_HOME)):
            while cards:
                move = lowest_index(cards) | target
                cards = without_lowest(cards)
                merit = (
                    _merit(position, setting, applied, move, to_tableau & KINGS, may_draw) if applied else 0
                )
                if merit != _WAITS:
                    luck = tie_break(seed, move)
                    luckiest = max(luckiest, luck)
                    if (merit << _TIE_BREAK_BITS) | luck > highest:
                        best, highest = move, (merit << _TIE_BREAK_BITS) | luck
        if may_draw and best == NO_MOVE:
            return DRAW
        if may_draw and not _follows(tips, _MOVE_BEFORE_DRAWING) and tie_break(seed, DRAW) > luckiest:
            return DRAW  # without tip 1, a draw is as likely as any one move
        if not (tips & ~applied and holds(covers, best & CARD_MASK)):
            return best
        applied = tips | _TURN_A_CARD


@inlined
def tie_break(seed: int, move: int) -> int:
    """A random number for a move. Players that differ in a tip get the same numbers until they part."""
    mixed = scatter(seed ^ scatter(move + 1))
    return scatter(mixed ^ (mixed >> 31)) >> (63 - _TIE_BREAK_BITS)


@inlined
def _merit(
    position: SeenPosition, setting: Setting, tips: int, move: int, movable_kings: int, may_draw: bool
) -> int:
    """A legal move's grades by each tip, as the digits of one number, or ``_WAITS``. Higher is better."""
    card, goes_home = move & CARD_MASK, move >= TO_HOME
    bit = 1 << card
    from_stock = (position.stock & bit) != 0
    depth = pile_depth(position, column_of(position, card)) if position.pinned & bit else 0
    # Tip 2 speaks for aces and twos: from the waste they are neither hurried nor held back.
    low = goes_home and (bit & _ACES_AND_TWOS) != 0 and _follows(tips, _LOW_CARDS_UP)
    childless = (children_of(bit) & ~position.home) == 0
    unneeded = goes_home and childless and not low and _follows(tips, _UNNEEDED_CARDS_UP)
    held_back = goes_home and not (low or unneeded) and _follows(tips, _SLOW_TO_SEND_UP)
    empties = (position.pinned & bit) != 0 and depth == 0 and not (low or unneeded)
    too_early = empties and _follows(tips, _KING_BEFORE_SPACE) and not _king_is_ready(position, setting)
    needs_drawing = from_stock and place_in_stock(position, setting, card) != position.cursor - 1
    outdone_king = not goes_home and (bit & KINGS) != 0 and _is_outdone(position, bit, movable_kings)
    if may_draw and (too_early or (held_back and not depth and not _serves_waste(position, setting, bit))):
        return _WAITS

    merit = int(not too_early)
    for grade in (
        int(_follows(tips, _MOVE_BEFORE_DRAWING) and not (needs_drawing or held_back)),
        int(low and not from_stock),
        int(unneeded),
        int(not held_back),
        int(_follows(tips, _TABLEAU_FIRST) and not from_stock),
        int(_follows(tips, _TURN_A_CARD) and depth > 0),
        _follows(tips, _DEEPEST_PILE) * depth,
        int(_follows(tips, _KINGS_COLOUR) and not outdone_king),
    ):
        merit = (merit << _GRADE_BITS) | grade
    return merit


@inlined
def _follows(tips: int, tip: int) -> bool:
    return (tips & tip) != 0


@inlined
def _serves_waste(position: SeenPosition, setting: Setting, card: int) -> bool:
    """Whether sending up ``card``, a set of one, takes the waste's top card home or clears its way there."""
    top = waste_top_among(position, setting, position.stock)
    return (extend_up_suits(card, free_cards(position) | top) & top) != 0


@inlined
def _king_is_ready(position: SeenPosition, setting: Setting) -> bool:
    """Whether a king that could move has no empty column yet."""
    movable = covering_cards(position) | reachable_among(position, setting, KINGS)
    return (movable & KINGS & ~placeable_in(position)) != 0


@inlined
def _is_outdone(position: SeenPosition, king: int, movable_kings: int) -> bool:
    """Whether a king of the other colour can move, and more is waiting for it."""
    rivals = movable_kings & ~kinds_of(king)
    return rivals != 0 and _waiting_for(position, rivals) > _waiting_for(position, king)


@inlined
def _waiting_for(position: SeenPosition, kings: int) -> int:
    """Pinned queens count double; pinned jacks, and queens in the stock, single."""
    queens = children_of(kings)
    singles = (queens & position.stock) | (children_of(queens) & position.pinned)
    return 2 * count_bits(queens & position.pinned) + count_bits(singles)
