"""Boards for the players' tests."""


def after(board, moves):
    board = board.copy()
    for move in moves:
        board.push(move)
    return board


def up_to_first_turn(board, moves):
    """``moves`` as far as the first that turns up a card."""
    board, face_down = board.copy(), sum(board.face_down)
    for count, move in enumerate(moves, 1):
        board.push(move)
        if sum(board.face_down) < face_down:
            return moves[:count]
    return moves


def with_unseen_cards_shuffled(board, shuffler, as_of=None):
    """``board`` with its unseen cards, the stock's too, shuffled; or those of the later ``as_of``."""
    unseen = (as_of or board).view().unseen_cards()
    swap = dict(zip(unseen, shuffler.sample(unseen, len(unseen)), strict=True))
    other = board.copy()
    for pile in (*other.columns, other.stock):
        pile[:] = [swap.get(card, card) for card in pile]
    return other


def shuffled_unseen(board, depths, shuffler):
    """``board`` with the deepest ``depths`` cards of its columns shuffled among themselves."""
    other = board.copy()
    places = [
        (column, row) for column, depth in zip(other.columns, depths, strict=True) for row in range(depth)
    ]
    cards = [column[row] for column, row in places]
    shuffler.shuffle(cards)
    for (column, row), card in zip(places, cards, strict=True):
        column[row] = card
    return other
