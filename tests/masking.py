"""Small positions with unseen cards, and what the rules model alone says of them."""

import itertools
import random

from brute_force import TooLarge


def with_unseen(board, seed, in_stock=True):
    """A copy in which two or three of the cards that do not show are unseen."""
    chance, board = random.Random(seed), board.copy()
    hidden = [
        card for column, count in zip(board.columns, board.face_down, strict=True) for card in column[:count]
    ]
    hidden += board.stock * in_stock
    board.unknown = frozenset(chance.sample(hidden, min(len(hidden), chance.choice([2, 3, 3]))))
    return board


def layouts_of(board):
    """Every board with no unseen card that this one may be."""
    layouts = []
    for order in itertools.permutations(sorted(board.unknown)):
        layout, card_for = board.copy(), dict(zip(sorted(board.unknown), order, strict=True))
        for pile in (*layout.columns, layout.stock):
            pile[:] = [card_for.get(card, card) for card in pile]
        layout.unknown = frozenset()
        layouts.append(layout)
    return layouts


def can_show_a_card(board, max_positions):
    boards, seen = [board.copy()], {board.key()}
    for known in boards:
        for move in known.legal_moves():
            known.push(move)
            if known.unnamed():
                return True
            if known.key() not in seen:
                seen.add(known.key())
                boards.append(known.copy())
            known.pop()
        if len(boards) > max_positions:
            raise TooLarge
    return False


def shows_a_card_last(board, moves):
    """The board refuses a move while an unseen card shows."""
    board = board.copy()
    for move in moves:
        board.push(move)
    return bool(board.unnamed())
