"""Between the rules model and the search: a board as a deck, and a winning line as a player's moves."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from klondike.board import Board
from klondike.cards import DECK, Card
from klondike.compiled.card_sets import ALL_CARDS, CARD_AT_BIT, cards_in, set_of
from klondike.moves import Move
from klondike.replay import put_on_tableau, send_home
from klondike.search.kernels.dealing import FIRST_STOCK_PLACE, place_in_deck
from klondike.search.kernels.make_move import GOES_HOME, card_of
from klondike.search.kernels.records import NO_CARD, Progress


def pack(board: Board, progress: Progress) -> NDArray[np.uint8]:
    """The board as ``read_deck`` takes it. What a deck cannot show goes into ``progress``."""
    deck = np.full(len(DECK), NO_CARD, np.uint8)
    for pile, column in enumerate(board.columns):
        for depth, card in enumerate(column[: board.face_down[pile] + 1]):
            deck[place_in_deck(pile, depth)] = card.code
    for place, card in enumerate(board.stock_order(), FIRST_STOCK_PLACE):
        deck[place] = card.code
    progress.start_home = set_of(board.home_cards())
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
            for card in reversed(cards_in(supplied)):
                put_on_tableau(game, card)
            home &= ~supplied
            card = CARD_AT_BIT[card_of(move)]
            if move & GOES_HOME:
                send_home(game, [Card(rank, card.suit) for rank in range(1, card.rank + 1)])
            else:
                put_on_tableau(game, card)
        send_home(game, cards_in(home_after & ~home))
        home = home_after
    send_home(game, DECK)
    return game.history[len(board.history) :]
