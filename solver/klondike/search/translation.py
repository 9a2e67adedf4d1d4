"""Between the rules model and the search: a board as a deck, and a winning line as a player's moves."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from klondike.bitboards.card_sets import ALL_CARDS, CARD_AT_BIT, cards_in, set_of
from klondike.jit.records import dtype_of
from klondike.model.board import Board
from klondike.model.cards import CARDS_OF_SUIT, CODES, DECK, Card
from klondike.model.moves import COLUMNS, Move
from klondike.model.replay import put_on_tableau, send_home
from klondike.search.kernels.dealing import FIRST_STOCK_PLACE, place_in_deck
from klondike.search.kernels.make_move import GOES_HOME, card_of
from klondike.search.kernels.position import ONE_RECYCLE
from klondike.search.kernels.records import NO_CARD, LineStep, State

_PLACES = [[place_in_deck(pile, depth) for depth in range(pile + 1)] for pile in range(len(COLUMNS))]


def pack(board: Board, state: State, aside: frozenset[Card] = frozenset()) -> NDArray[np.uint8]:
    """The board, less ``aside``, as ``read_deck`` takes it. What a deck cannot show goes into ``state``."""
    if aside:
        board = _closed_up(board, aside)
    deck = bytearray([NO_CARD]) * len(DECK)
    for places, column, hidden in zip(_PLACES, board.columns, board.face_down, strict=True):
        for depth in range(hidden + 1 if column else 0):
            deck[places[depth]] = CODES[column[depth]]
    stock = board.stock_order()
    deck[FIRST_STOCK_PLACE : FIRST_STOCK_PLACE + len(stock)] = map(CODES.__getitem__, stock)
    state.start_home = set_of(board.home_cards())
    state.start_cursor = len(board.waste) + ONE_RECYCLE * min(board.recycles, (board.rules.passes or 1) - 1)
    return np.frombuffer(deck, np.uint8)


def _closed_up(board: Board, gone: frozenset[Card]) -> Board:
    """A copy whose columns, stock and waste lack some cards. It is fit only to be packed."""
    rest = board.copy()
    for pile in (*rest.columns, rest.stock, rest.waste):
        pile[:] = [card for card in pile if card not in gone]
    rest.face_down = [max(len(set(board.base(index)) - gone) - 1, 0) for index in range(len(COLUMNS))]
    return rest


def _start_of(board: Board, piles: list[Card], parent: int) -> tuple[int, ...]:
    """A row of ``Start`` from the first deck, of whose tableau ``piles`` have not moved."""
    stock = set_of(board.stock) | set_of(board.waste)
    return 0, parent, set_of(board.home_cards()), set_of(piles), stock, len(board.waste), board.recycles


def starts_after(board: Board, moves: Iterable[Move]) -> NDArray[np.int64]:
    """Rows of ``Start``: for ``board``, and then for where each of ``moves`` leads from it."""
    piles = [card for index in range(len(board.columns)) for card in board.base(index)]
    rows = [_start_of(board, piles, 0)]
    for move in moves:
        board.push(move)
        rows.append(_start_of(board, [card for card in piles if card != move.card], len(rows)))
        board.pop()
    return np.array(rows, np.int64)


class FoundLine:
    """A line's moves, replayed when they are first read, since that takes longer than most searches."""

    def __init__(self, board: Board, steps: bytes, home_at_end: int) -> None:
        self._board, self._steps, self._home_at_end = board, steps, home_at_end
        self._moves: list[Move] | None = None

    def __iter__(self) -> Iterator[Move]:
        if self._moves is None:
            steps = np.frombuffer(self._steps, dtype_of(LineStep)).tolist()
            self._moves = replay(self._board, steps, self._home_at_end)
        return iter(self._moves)


def until_unseen_shows(board: Board, moves: Iterable[Move]) -> Iterator[Move]:
    """The start of a line that was found with stand-ins. Up to there, no move depends on what they are."""
    game = board.copy()
    for move in moves:
        game.push(move)
        yield move
        if game.unnamed():
            return
    raise RuntimeError("the search's line shows no unseen card")


def replay(board: Board, line: Iterable[tuple[int, int]], home_at_end: int) -> list[Move]:
    """Play a line on a copy of ``board``, then send ``home_at_end`` home, and return a player's moves.

    Each step is a search move, or 0 for none, and the cards at home after the forced moves that follow.
    The rules model judges every move, so a faulty line raises an error here.
    """
    game = board.without_history()
    game.unknown = frozenset()
    is_ordered = game.rules.draw > 1 or game.rules.passes is not None
    home = 0
    for move, home_after in line:
        if move:
            if supplied := move & ALL_CARDS:
                for card in reversed(cards_in(supplied)):
                    put_on_tableau(game, card)
                home &= ~supplied
            card = CARD_AT_BIT[bit := card_of(move)]
            if move & GOES_HOME:
                send_home(game, CARDS_OF_SUIT[card.suit][game.foundations[card.suit] : card.rank])
            elif not (supplied >> bit) & 1:  # a supply can be a move of its own
                put_on_tableau(game, card)
        if forced := home_after & ~home:  # the search takes those in an ordered stock from the last back
            send_home(game, cards_in(forced), stock_from_last=is_ordered)
        home = home_after
    send_home(game, cards_in(home_at_end))
    return game.history
