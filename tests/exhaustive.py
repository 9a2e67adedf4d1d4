"""What a search that knows only the rules model finds in a small position."""

import heapq
import itertools
import math

from brute_force import TooLarge


def reachable(board, max_positions=1500):
    """Every position that legal moves lead to, but for the order of the columns."""
    boards, seen = [board], {_key(board)}
    for known in boards:
        for move in known.legal_moves():
            known.push(move)
            if (key := _key(known)) not in seen:
                seen.add(key)
                boards.append(known.copy())
            known.pop()
        if len(boards) > max_positions:
            raise TooLarge
    return boards


def shortest_length(board, max_positions=1500):
    """Breadth first over every legal move, by moves made plus cards not yet home. ``None`` if it is lost."""
    order = itertools.count(0, -1)
    queue = [(0, next(order), 0, board.copy())]
    lengths = {_key(board): 0}
    while queue:
        _, _, length, known = heapq.heappop(queue)
        if known.is_won():
            return length
        for move in known.legal_moves():
            known.push(move)
            longer = length + (move.kind != "recycle")
            if longer < lengths.get(key := _key(known), math.inf):
                lengths[key] = longer
                away = 52 - sum(known.foundations.values())
                heapq.heappush(queue, (longer + away, next(order), longer, known.copy()))
            known.pop()
        if len(lengths) > max_positions:
            raise TooLarge
    return None


def _key(board):
    columns, face_down, *rest = board.key()
    return frozenset(zip(columns, face_down, strict=True)), *rest
