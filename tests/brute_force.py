"""A search on the rules model with no pruning: the yardstick for every proof of loss."""


class TooLarge(Exception):
    """The position has more successors than the caller will wait for."""


def can_win(board, max_positions=None):
    """Try every legal move. Positions that differ only in the order of their columns count as one."""
    board = board.copy()
    seen = {_identity(board)}
    untried = [_moves(board)]
    while not board.is_won():
        while not untried[-1]:
            untried.pop()
            if not untried:
                return False
            board.pop()
        board.push(untried[-1].pop())
        if (identity := _identity(board)) in seen:
            board.pop()
            continue
        seen.add(identity)
        if max_positions and len(seen) > max_positions:
            raise TooLarge
        untried.append(_moves(board))
    return True


def _identity(board):
    columns, face_down, *rest = board.key()
    return frozenset(zip(columns, face_down, strict=True)), *rest


def _moves(board):
    """The promising ones last, as they are taken from the end."""
    return sorted(
        board.legal_moves(), key=lambda move: (move.target == "foundation", move.source != "foundation")
    )
