"""From an engine's moves to a player's.

An engine says only that a card goes home or into the tableau. This adds the draws, the choice of column,
and the shifts of runs that uncover a card or empty a column. The rules model judges every move.
"""

import functools
from collections.abc import Sequence

from klondike.model.board import Board
from klondike.model.cards import DECK, Card
from klondike.model.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, WASTE, card_move
from klondike.model.rules import Rules


def put_on_tableau(board: Board, card: Card) -> None:
    """Move ``card`` onto the leftmost parent, or else to the leftmost empty column."""
    if not try_tableau(board, card):
        raise RuntimeError(f"the search's line places {card}, which no column takes")


def send_home(board: Board, cards: Sequence[Card], *, stock_from_last: bool = False) -> None:
    """Send home those of ``cards`` that are not there yet, in an order that works.

    With ``stock_from_last``, a card of the stock or waste waits until it is the last of them.
    """
    while cards:
        held_back = board.stock_order()[:-1] if stock_from_last else ()
        left = []
        for card in cards:
            if card in held_back or not (try_home(board, card) or card.rank <= board.foundations[card.suit]):
                left.append(card)
        if len(left) == len(cards):
            raise RuntimeError(f"the search's line sends {left[0]} home, which cannot go")
        cards = left


def try_tableau(board: Board, card: Card) -> bool:
    """``put_on_tableau``, if the card has somewhere to go. Say whether it went."""
    target = _open_parent(board, card) or _space_for(board, card)
    if not target:
        return False
    if (index := _column_of(board, card)) is not None:
        source = COLUMNS[index]
    elif card.rank <= board.foundations[card.suit]:
        source = FOUNDATION
    elif draw_to(board, card):
        source = WASTE
    else:
        return False
    board.push(card_move(card, source, target))
    return True


def try_home(board: Board, card: Card) -> bool:
    """Send ``card`` home if it can go now, and say whether it went. If not, nothing has moved."""
    if card.rank != board.foundations[card.suit] + 1:
        return False
    if (index := _column_of(board, card)) is None:
        if not draw_to(board, card):
            return False
        board.push(card_move(card, WASTE, FOUNDATION))
        return True
    if (column := board.columns[index])[-1] == card:
        board.push(card_move(card, COLUMNS[index], FOUNDATION))
        return True
    depth = column.index(card)
    return depth >= board.face_down[index] and try_tableau(board, column[depth + 1]) and try_home(board, card)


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


def _column_of(board: Board, card: Card) -> int | None:
    for index, column in enumerate(board.columns):
        if card in column:
            return index
    return None


def _open_parent(board: Board, card: Card) -> str | None:
    """The leftmost column that ends in a parent of ``card``."""
    parents = _parents_by_card(board.rules.build)[card]
    for index, column in enumerate(board.columns):
        if column and column[-1] in parents:
            return COLUMNS[index]
    return None


def _space_for(board: Board, card: Card) -> str | None:
    """An empty column that ``card`` may enter. Where any card may, one is emptied if need be."""
    if not board.rules.may_enter_empty_column(card):
        return None
    if [] in board.columns:
        return COLUMNS[board.columns.index([])]
    for index, column in enumerate(board.columns if board.rules.spaces == "any" else ()):
        if not board.face_down[index] and (target := _open_parent(board, column[0])):
            board.push(card_move(column[0], COLUMNS[index], target))
            return COLUMNS[index]
    return None


@functools.cache
def _parents_by_card(build: str) -> dict[Card, tuple[Card, ...]]:
    """The cards that each card may lie on, under a building rule."""
    rules = Rules(build=build)
    return {card: tuple(other for other in DECK if rules.may_lie_on(card, other)) for card in DECK}
