"""Between the rules model and the kernels: boards into records, moves into steps, and steps into moves."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np

from klondike.board import Board
from klondike.cards import DECK, KING, Card
from klondike.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, Move
from klondike.search.shortest.kernels.bound import tabulate_detours
from klondike.search.shortest.kernels.frontier import STAGES
from klondike.search.shortest.kernels.position import (
    DEAL,
    NO_CARD,
    PILE_SHIFTS,
    POSITION,
    SUIT_ORDER,
    Record,
    higher_in_suit,
    lane_of,
    parent_lane,
)
from klondike.search.shortest.kernels.steps import HOMEWARD, tie_between

_BIT_OF = {card: 4 * (card.rank - 1) + SUIT_ORDER.index(card.suit) for card in DECK}
_CARD_AT = {bit: card for card, bit in _BIT_OF.items()}


def new_record(dtype: np.dtype) -> Record:
    return np.zeros(1, dtype).view(np.recarray)[0]


def records_of(board: Board) -> tuple[Record, Record]:
    """The deal that a search from ``board`` works with, and its first position."""
    deal, position = new_record(DEAL), new_record(POSITION)
    deal.draw, deal.worry_back = board.rules.draw, board.rules.worry_back
    deal.recycle_cost = board.recycles_left is not None
    position.recycles = 1 if board.recycles_left is None else board.recycles_left
    position.worried = NO_CARD
    position.home = _set_of(card for card in DECK if card.rank <= board.foundations[card.suit])

    for place, card in enumerate([*board.waste, *reversed(board.stock)]):
        deal.stock_card[place], deal.stock_place[_BIT_OF[card]] = _BIT_OF[card], place
        position.stock |= 1 << place
    position.cursor = len(board.waste)

    for pile, column in enumerate(board.columns):
        height = len(_pile_in(board, pile))
        _describe_pile(deal, pile, column[:height])
        position.heights |= height << PILE_SHIFTS[pile]
        position.piled |= deal.pile_cards[pile, height]
        position.pinned |= deal.pile_top[pile, height]
        position.built |= _set_of(column[height:])
        for parent, child in pairwise(board.face_up(pile)):
            position.ties |= tie_between(_BIT_OF[child], _BIT_OF[parent])
    tabulate_detours(deal, int(position.heights))
    return deal, position


def steps_of(moves: Iterable[Move]) -> list[int]:
    return [_BIT_OF[move.card] | HOMEWARD * (move.target == FOUNDATION) for move in moves if move.card]


def moves_of(board: Board, steps: Sequence[int]) -> list[Move]:
    """Play the winning ``steps`` on a copy of ``board``, with the draws and shifts that they need."""
    game = board.copy()
    for place, step in enumerate(steps):
        card = _CARD_AT[step & ~HOMEWARD]
        while card in game.stock or card in game.waste[:-1]:
            game.push(DRAW if game.stock else RECYCLE)
        if step & HOMEWARD:
            _uncover(game, card)
            target = FOUNDATION
        else:
            target = _best_column(game, card, steps[place + 1 :])
        game.push(game.move_of(card, target))
    assert game.is_won(), "the search took a line for a win that is not one"
    return game.history[len(board.history) :]


def corridor_of(board: Board, steps: Sequence[int], leeway: int) -> list[int]:
    """For each stage, all cards but those that ``steps`` still have not moved ``leeway`` stages later."""
    piles = (_pile_in(board, index) for index in range(len(COLUMNS)))
    waiting = _set_of(chain(board.stock, board.waste, *piles))
    first_moved = dict.fromkeys(1 << (step & ~HOMEWARD) for step in steps)
    last_first = [card for card in reversed(first_moved) if card & waiting]
    return [~sum(last_first[: max(0, stage - leeway)]) for stage in range(STAGES)]


def _pile_in(board: Board, index: int) -> list[Card]:
    pile = board.columns[index][: board.face_down[index] + 1]
    return [] if len(pile) == 1 and pile[0].rank == KING else pile


def _set_of(cards: Iterable[Card]) -> int:
    return sum(1 << _BIT_OF[card] for card in cards)


def _describe_pile(deal: Record, pile: int, cards: list[Card]) -> None:
    deal.pile_unit[pile] = 1 << PILE_SHIFTS[pile]
    blocks = 0
    for height, card in enumerate(cards, 1):
        bit = _BIT_OF[card]
        deal.blocked |= blocks & 1 << bit
        blocks |= higher_in_suit(bit)
        deal.pile_of[bit], deal.height_of[bit] = pile, height
        deal.pile_cards[pile, height] = _set_of(cards[:height])
        deal.pile_top[pile, height] = 1 << bit
        deal.pile_blocks[pile, height] = blocks


def _open_parents(game: Board, card: Card) -> dict[int, str]:
    tops = ((column[-1], name) for name, column in zip(COLUMNS, game.columns, strict=True) if column)
    return {_BIT_OF[top]: name for top, name in tops if card.fits_on(top)}


def _uncover(game: Board, card: Card) -> None:
    for column in game.columns:
        if card in column[:-1]:
            child = column[column.index(card) + 1]
            game.push(game.move_of(child, _open_parents(game, child)[_BIT_OF[card] ^ 1]))


def _best_column(game: Board, card: Card, later_steps: Sequence[int]) -> str:
    """Of two parents, the one that spares a shift when the first of them goes home."""
    if card.rank == KING:
        return COLUMNS[game.columns.index([])]
    parents = _open_parents(game, card)
    bit = _BIT_OF[card]
    built = {bit}
    for step in later_steps if len(parents) == 2 else ():
        moved = step & ~HOMEWARD
        if lane_of(moved) == lane_of(bit):
            built = built - {moved} if step & HOMEWARD else built | {moved}
        elif step & HOMEWARD and lane_of(moved) == parent_lane(bit):
            return parents[moved ^ 1 if bit in built else moved]
        if not built:
            break
    return next(iter(parents.values()))
