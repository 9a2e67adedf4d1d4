"""From an engine's moves to a player's.

An engine says only that a card goes home or into the tableau. This adds the draws, the choice of column,
and the shift of a run from one twin to the other. The rules model judges every move.
"""

from collections.abc import Iterable

from klondike.board import Board
from klondike.cards import KING, Card
from klondike.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE


def _draw_to(game: Board, card: Card) -> None:
    if card not in game.stock and card not in game.waste:
        return
    last_pass = game.recycles + 1
    while game.waste[-1:] != [card]:
        if not game.stock and game.recycles == last_pass:
            raise RuntimeError(f"the search's line takes {card}, which no draw turns up")
        game.push(DRAW if game.stock else RECYCLE)


def _column_taking(game: Board, card: Card) -> str | None:
    for name, column in zip(COLUMNS, game.columns, strict=True):
        if card.fits_on(column[-1]) if column else card.rank == KING:
            return name
    return None


def put_on_tableau(game: Board, card: Card) -> None:
    target = _column_taking(game, card)
    if target is None:
        raise RuntimeError(f"the search's line places {card}, which no column takes")
    _draw_to(game, card)
    game.push(game.move_of(card, target))


def send_home(game: Board, cards: Iterable[Card]) -> None:
    """Send home those of ``cards`` that are not there yet, in an order that works."""
    waiting = [card for card in cards if card.rank > game.foundations[card.suit]]
    while waiting:
        left = [card for card in waiting if not _try_home(game, card)]
        if len(left) == len(waiting):
            raise RuntimeError(f"the search's line sends {left[0]} home, which cannot go")
        waiting = left


def _try_home(game: Board, card: Card) -> bool:
    if card.rank != game.foundations[card.suit] + 1:
        return False
    for column, hidden in zip(game.columns, game.face_down, strict=True):
        if card not in column:
            continue
        depth = column.index(card)
        if depth < hidden:
            return False
        if card != column[-1]:  # the run on it must move across to its twin
            if _column_taking(game, column[depth + 1]) is None:
                return False
            put_on_tableau(game, column[depth + 1])
        break
    _draw_to(game, card)
    game.push(game.move_of(card, FOUNDATION))
    return True
