"""Between the rules model and the search: a board as a deck, and a winning line as a player's moves."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from klondike.board import Board
from klondike.cards import DECK, KING, Card
from klondike.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, Move
from klondike.search.kernels.cardsets import ALL_CARDS, CARD_AT_BIT, bit_index
from klondike.search.kernels.dealing import FIRST_STOCK_PLACE, place_in_deck
from klondike.search.kernels.play import GOES_HOME, card_of
from klondike.search.kernels.records import NO_CARD, Record


def pack(board: Board, progress: Record) -> NDArray[np.uint8]:
    """The board as ``read_deck`` takes it. What a deck cannot show goes into ``progress``."""
    deck = np.full(len(DECK), NO_CARD, np.uint8)
    for pile, column in enumerate(board.columns):
        for depth, card in enumerate(column[: board.face_down[pile] + 1]):
            deck[place_in_deck(pile, depth)] = card.code
    for place, card in enumerate([*board.waste, *reversed(board.stock)], FIRST_STOCK_PLACE):
        deck[place] = card.code
    progress.start_home = sum(
        1 << bit_index(card) for card in DECK if card.rank <= board.foundations[card.suit]
    )
    progress.start_cursor = len(board.waste)
    progress.start_recycles = min(board.recycles, (board.rules.passes or 1) - 1)
    return deck


def replay(board: Board, line: Iterable[tuple[int, int]]) -> list[Move]:
    """Play a winning line on a copy of ``board`` to the last card, and return a player's moves.

    Each step is a search move, or 0 for none, and the cards at home after the forced moves that follow.
    The rules model judges every move, so a faulty line raises an error here.
    """
    game = board.copy()
    home = 0
    for move, home_after in line:
        if move:
            supplied = move & ALL_CARDS
            for card in reversed(_cards_in(supplied)):
                put_on_tableau(game, card)
            home &= ~supplied
            card = CARD_AT_BIT[card_of(move)]
            if move & GOES_HOME:
                send_home(game, [Card(rank, card.suit) for rank in range(1, card.rank + 1)])
            else:
                put_on_tableau(game, card)
        send_home(game, _cards_in(home_after & ~home))
        home = home_after
    send_home(game, DECK)
    return game.history[len(board.history) :]


def _cards_in(cards: int) -> list[Card]:
    """Lowest rank first."""
    found = []
    while cards:
        found.append(CARD_AT_BIT[cards.bit_length() - 1])
        cards ^= 1 << (cards.bit_length() - 1)
    return found[::-1]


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
