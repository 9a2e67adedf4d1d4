"""Between the rules model and the kernels: boards into records, moves into steps, and steps into moves."""

import functools
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from klondike.bitboards.card_sets import CARD_AT_BIT, bit_index, higher_in_suit, set_of
from klondike.bitboards.stock import stride_of
from klondike.jit.records import new_record
from klondike.model.board import Board
from klondike.model.cards import KING, Card
from klondike.model.moves import COLUMNS, FOUNDATION, Move
from klondike.model.replay import put_on_tableau, send_home
from klondike.shortest.kernels.bound import tabulate_detours
from klondike.shortest.kernels.frontier import STAGES
from klondike.shortest.kernels.move_generator import HOMEWARD
from klondike.shortest.kernels.position import PILE_SHIFTS, FixedPart, PricedPosition, kind_of, tie_between


def records_of(board: Board) -> tuple[FixedPart, PricedPosition]:
    """The deal that a search from ``board`` works with, and its first position."""
    deal, position = new_record(FixedPart), new_record(PricedPosition)
    deal.draw, deal.stride = board.rules.draw, stride_of(board.rules.draw)
    deal.worry_back = board.rules.worry_back
    deal.recycle_cost = board.recycles_left is not None
    position.recycles = 1 if board.recycles_left is None else board.recycles_left
    position.home = set_of(board.home_cards())

    for index, card in enumerate(map(bit_index, board.stock_order())):
        deal.stock_card[index], deal.stock_index[card] = card, index
        position.stock |= 1 << index
    position.cursor = len(board.waste)

    for pile, column in enumerate(board.columns):
        height = len(board.pile(pile))
        _describe_pile(deal, pile, column[:height])
        position.heights |= height << PILE_SHIFTS[pile]
        position.piled |= deal.pile_cards[pile, height]
        position.pinned |= deal.pile_top[pile, height]
        position.built |= set_of(column[height:])
        for parent, child in pairwise(map(bit_index, board.face_up(pile))):
            position.ties |= tie_between(child, parent)
    tabulate_detours(deal, int(position.heights))
    return deal, position


def steps_of(moves: Iterable[Move]) -> list[int]:
    return [bit_index(move.card) | (HOMEWARD * (move.target == FOUNDATION)) for move in moves if move.card]


def moves_of(board: Board, steps: Sequence[int]) -> list[Move]:
    """Play the winning ``steps`` on a copy of ``board``, and return a player's moves."""
    played = board.copy()
    for index, step in enumerate(steps):
        card = CARD_AT_BIT[step & ~HOMEWARD]
        if step & HOMEWARD:
            send_home(played, [card])
        else:
            put_on_tableau(played, card, functools.partial(_sparing_a_shift, steps[index + 1 :]))
    if not played.is_won():
        raise RuntimeError("the search took a line for a win that is not one")
    return played.history[len(board.history) :]


def corridor_of(board: Board, steps: Sequence[int], leeway: int) -> list[int]:
    """For each stage, the cards that may move: all but those that ``steps`` move ``leeway`` stages later."""
    waiting = set_of(chain(board.stock_order(), *map(board.pile, range(len(COLUMNS)))))
    first_moved = dict.fromkeys(1 << (step & ~HOMEWARD) for step in steps)
    last_first = [card for card in reversed(first_moved) if card & waiting]
    return [~sum(last_first[: max(0, stage - leeway)]) for stage in range(STAGES)]


def _describe_pile(deal: FixedPart, pile: int, cards: list[Card]) -> None:
    deal.pile_unit[pile] = 1 << PILE_SHIFTS[pile]
    blocks = 0
    for height, card in enumerate(map(bit_index, cards), 1):
        deal.blocked |= blocks & (1 << card)
        blocks |= higher_in_suit(card)
        deal.pile_of[card], deal.height_of[card] = pile, height
        deal.pile_cards[pile, height] = set_of(cards[:height])
        deal.pile_top[pile, height] = 1 << card
        deal.pile_blocks[pile, height] = blocks


def _sparing_a_shift(later_steps: Sequence[int], board: Board, card: Card, columns: list[int]) -> int:
    """Of two ``columns`` that take ``card``, the one that needs no shift when its first parent goes home."""
    if card.rank == KING:
        return columns[0]
    column_of = {bit_index(board.columns[column][-1]): column for column in columns}
    child = bit_index(card)
    built = {child}  # of the card and its twin
    for step in later_steps:
        moved = step & ~HOMEWARD
        if kind_of(moved) == kind_of(child):
            built = built - {moved} if step & HOMEWARD else built | {moved}
        elif step & HOMEWARD and moved in column_of:
            leaving = column_of.pop(moved)
            return column_of.popitem()[1] if child in built else leaving
        if not built:
            break
    return columns[0]
