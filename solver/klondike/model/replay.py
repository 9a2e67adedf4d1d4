"""From an engine's moves to a player's.

An engine says only that a card goes home or into the tableau. This adds the draws, the choice of column,
and the shifts of runs that uncover a card or empty a column. The rules model judges every move.
"""

import functools
from collections.abc import Callable, Iterable

from klondike.model.board import Board
from klondike.model.cards import DECK, Card
from klondike.model.legality import pile_of
from klondike.model.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, WASTE, card_move
from klondike.model.rules import Rules

# Given a board, a card, and the indexes of two or more columns that take it: the one to use.
ColumnChoice = Callable[[Board, Card, list[int]], int]


def put_on_tableau(board: Board, card: Card, choose: ColumnChoice | None = None) -> None:
    """Move ``card`` onto a parent, or else to an empty column: the leftmost, unless ``choose`` picks."""
    if not try_tableau(board, card, choose):
        raise RuntimeError(f"the search's line places {card}, which no column takes")


def send_home(board: Board, cards: Iterable[Card]) -> None:
    """Send home those of ``cards`` that are not there yet, in an order that works."""
    waiting = [card for card in cards if card.rank > board.foundations[card.suit]]
    while waiting:
        left = [card for card in waiting if not try_home(board, card)]
        if len(left) == len(waiting):
            raise RuntimeError(f"the search's line sends {left[0]} home, which cannot go")
        waiting = left


def try_tableau(board: Board, card: Card, choose: ColumnChoice | None = None) -> bool:
    """``put_on_tableau``, if the card has somewhere to go. Say whether it went."""
    columns = columns_taking(board, card) or _make_space(board, card)
    if not columns or not draw_to(board, card):
        return False
    column = choose(board, card, columns) if choose and len(columns) > 1 else columns[0]
    source = WASTE if board.waste and board.waste[-1] == card else pile_of(board, card)
    board.push(card_move(card, source, COLUMNS[column]))
    return True


def try_home(board: Board, card: Card) -> bool:
    """Send ``card`` home if it can go now, and say whether it went. If not, nothing has moved."""
    if card.rank != board.foundations[card.suit] + 1:
        return False
    for index, column in enumerate(board.columns):
        if column and column[-1] == card:
            board.push(card_move(card, COLUMNS[index], FOUNDATION))
            return True
    for index, column in enumerate(board.columns):
        if card not in column:
            continue
        depth = column.index(card)
        if depth < board.face_down[index] or not try_tableau(board, column[depth + 1]):
            return False
        return try_home(board, card)
    if not draw_to(board, card):
        return False
    board.push(card_move(card, WASTE, FOUNDATION))
    return True


def cards_in_reach(board: Board) -> list[Card]:
    """The top of the waste, and the cards that draws and recycles alone bring there, soonest first."""
    cards, draw = board.stock_order(), board.rules.draw
    waste_sizes = [*range(len(board.waste), len(cards), draw), len(cards)]
    if board.recycles_left != 0:
        waste_sizes += range(0, len(cards), draw)
    return [cards[size - 1] for size in dict.fromkeys(waste_sizes) if size]


def draw_to(board: Board, card: Card) -> bool:
    """Bring a card of the stock or waste to the top of the waste, or say that drawing cannot.

    Any other card needs no draws.
    """
    draw = board.rules.draw
    if card in board.stock:
        ahead = len(board.stock) - board.stock.index(card)
        turns_up_now = ahead % draw == 0 or ahead == len(board.stock)
        place = len(board.waste) + ahead
    elif card in board.waste[:-1]:
        turns_up_now, place = False, board.waste.index(card) + 1
    else:
        return True
    if not turns_up_now and (place % draw or board.recycles_left == 0):
        return False
    while not board.waste or board.waste[-1] != card:
        board.push(DRAW if board.stock else RECYCLE)
    return True


def columns_taking(board: Board, card: Card) -> list[int]:
    """The columns that end in a parent of ``card``, or else the empty ones that it may enter."""
    if columns := _open_parents(board, card):
        return columns
    may_enter = board.rules.may_enter_empty_column(card)
    return [index for index, column in enumerate(board.columns) if may_enter and not column]


def _open_parents(board: Board, card: Card) -> list[int]:
    parents = parents_by_card(board.rules.build)[card]
    return [index for index, column in enumerate(board.columns) if column and column[-1] in parents]


def _make_space(board: Board, card: Card) -> list[int]:
    """Where any card may fill a space: empty a column for ``card``, by moving all of one onto a parent."""
    if board.rules.spaces != "any":
        return []
    for index, column in enumerate(board.columns):
        if not board.face_down[index] and (targets := _open_parents(board, column[0])):
            board.push(board.move_of(column[0], COLUMNS[targets[0]]))
            return [index]
    return []


@functools.cache
def parents_by_card(build: str) -> dict[Card, tuple[Card, ...]]:
    """The cards that each card may lie on, under a building rule."""
    rules = Rules(build=build)
    return {card: tuple(other for other in DECK if rules.may_lie_on(card, other)) for card in DECK}
