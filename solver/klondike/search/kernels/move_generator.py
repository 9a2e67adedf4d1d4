"""Move generation, by masks, for the real game and every easier one."""

from klondike.compiled.bits import bits_below, count_bits, lowest_bit, lowest_index, without_lowest
from klondike.compiled.card_sets import (
    FIRST_TWINS,
    KINGS,
    SUIT_CARDS,
    count_kinds,
    extend_down_chains,
    kinds_of,
    kinds_short,
    next_for_home,
    suit_of,
    to_parents,
    whole_kinds,
)
from klondike.compiled.decorators import inlined, subroutine
from klondike.compiled.records import Records
from klondike.compiled.safe_cards import safe_cards
from klondike.compiled.tableau import count_slots, empty_columns, placeable_cards
from klondike.search.kernels.make_move import (
    CARD_SHIFT,
    GOES_HOME,
    homeward_cards,
    play,
    settle,
    undecided_twins,
)
from klondike.search.kernels.move_order import score
from klondike.search.kernels.position import Position, load, store
from klondike.search.kernels.records import STACK_SIZE, Deal, Level, Node
from klondike.search.kernels.stock import reachable_cards

# A stack that has reached this may have lost moves. The rest is room for one position's plain moves.
STACK_FULL = STACK_SIZE - 256


@subroutine
def expand(deal: Deal, game: Level, stack: Records[Node], parent: int, first: int) -> int:
    """Write the children of ``stack[parent]``, settled, from ``first`` on. Return their end."""
    position = load(stack[parent])
    end = _list_moves(deal, game, position, stack, first)
    for place in range(first, end):
        waiting = stack[place]
        store(waiting, settle(deal, game, play(deal, game, position, waiting.move)))
    return end


@inlined
def score_all(deal: Deal, game: Level, stack: Records[Node], first: int, end: int) -> None:
    """Scoring is the dearest step, so it waits until known positions are dropped and a choice remains."""
    if end - first == 1:
        return
    for place in range(first, end):
        stack[place].score = score(deal, game, load(stack[place]))


@inlined
def raise_best(stack: Records[Node], first: int, end: int) -> None:
    """Swap the best scored of these positions to the top."""
    best = end - 1
    best_score = stack[best].score
    for place in range(first, end - 1):
        if stack[place].score > best_score:
            best, best_score = place, stack[place].score
    if best == end - 1:
        return
    chosen, top = stack[best], stack[end - 1]
    position, entry = load(chosen), chosen.entry
    copy_waiting(top, chosen)
    store(top, position)
    top.score, top.entry = best_score, entry


@inlined
def copy_waiting(source: Node, target: Node) -> None:
    store(target, load(source))
    target.score, target.entry = source.score, source.entry


@inlined
def _list_moves(deal: Deal, game: Level, position: Position, stack: Records[Node], end: int) -> int:
    slots = count_slots(position.face_up, position.pinned)
    uncovered = kinds_of(slots)
    placeable = placeable_cards(position.face_up, position.pinned)
    safe = safe_cards(position.home, deal.worry_back) & deal.may_be_safe
    reachable = reachable_cards(deal, game, position.key)

    # 1. The cards that would like to go home, and to the tableau. One that is next for home goes there
    #    if it is safe or can come back.
    to_home = (
        homeward_cards(game, position) & (position.face_up | reachable) & ~undecided_twins(game, position)
    )
    ready = reachable | (uncovered & position.face_up)
    better_home = next_for_home(position.home) & ready & (-1 if deal.forces_reversible else safe)
    to_tableau = (position.pinned | reachable) & ~better_home

    # 2. Those that can go as the tableau stands.
    end = _list_plain(to_tableau & placeable, 0, stack, end)
    end = _list_plain(to_home & ready, GOES_HOME, stack, end)

    # 3. Those for which a slot can be supplied.
    supply = (position.stock & game.reserve) | (position.home & ~safe if deal.worry_back else 0)
    supplied_kinds = kinds_of(supply)
    placeable_later = extend_down_chains(placeable, supplied_kinds)
    supply &= placeable_later
    to_tableau &= placeable_later & ~placeable
    to_home &= ~ready & kinds_of(supply)
    while to_tableau | to_home:
        card = lowest_index(to_tableau | to_home)
        needs = kinds_of(1 << card) & FIRST_TWINS
        if (to_tableau >> card) & 1:
            to_tableau ^= 1 << card
            move, needs = card << CARD_SHIFT, to_parents(needs)
        else:
            to_home ^= 1 << card
            move = (card << CARD_SHIFT) | GOES_HOME
        end = _list_supplied(deal, game, position, slots, supply, move, needs, stack, end)
    return end


@inlined
def _list_plain(cards: int, destination: int, stack: Records[Node], end: int) -> int:
    while cards:
        stack[end].move = (lowest_index(cards) << CARD_SHIFT) | destination
        end += 1
        cards = without_lowest(cards)
    return end


@inlined
def _list_supplied(
    deal: Deal,
    game: Level,
    position: Position,
    slots: int,
    supply: int,
    move: int,
    needs: int,
    stack: Records[Node],
    end: int,
) -> int:
    """List ``move`` with each way to make the slot that it ``needs``, adding no card without a need."""
    alike = whole_kinds(position.stock & game.swappable)
    pending = deal.supply_stack
    pending[0] = 0
    count = 1
    while count and end < STACK_FULL:
        count -= 1
        chosen = pending[count]
        if count_bits(chosen & KINGS) > empty_columns(position.face_up, position.pinned):
            continue
        short = kinds_short(to_parents(count_kinds(chosen)) + needs, slots + count_kinds(chosen))
        if not short:
            stack[end].move = move | chosen
            end += 1
            continue
        options = kinds_of(lowest_bit(short)) & supply & ~chosen
        if options & alike:
            options = lowest_bit(options)
        while options:
            card = lowest_index(options)
            # A foundation card brings the cards on top of it down too.
            above = position.home & SUIT_CARDS[suit_of(card)] & ~bits_below(card)
            pending[count] = chosen | (1 << card) | above
            count += 1
            options = without_lowest(options)
    return end
