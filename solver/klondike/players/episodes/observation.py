"""What an agent is shown. It is made from the seen position alone: nothing here is given the dealer.

An observation is eight planes of 52 bytes, by card code, and then four counts.
"""

import numpy as np
from numpy.typing import NDArray

from klondike.bitboards.card_sets import BIT_OF_CODE, holds
from klondike.bitboards.tableau import COLUMN_COUNT, empty_columns
from klondike.jit.decorators import inlined
from klondike.jit.records import Bytes
from klondike.players.episodes.actions import CODE_OF_BIT
from klondike.players.kernels.position import SeenPosition, Setting, free_cards, pile_card, pile_depth

Ranks = NDArray[np.uint32]  # the same memory as bytes by card code, taken a rank at a time

RANK_COUNT = 13
PLANE_SIZE = 52
HOME, FACE_UP, PINNED, FREE, IN_STOCK, IN_REACH, DEPTH, PLACE, PLANE_COUNT = range(9)
_COUNTS = PLANE_COUNT * PLANE_SIZE
OBSERVATION_SIZE = _COUNTS + 4

# For the 8 bits of an odd rank and the next, the 4 bytes of each.
_SPREAD = ((np.arange(256)[:, np.newaxis] >> BIT_OF_CODE[:8]) & 1).astype(np.uint8, order="C").view(np.uint32)


@inlined
def write_plane(ranks: Ranks, plane: int, cards: int) -> None:
    for rank in range(RANK_COUNT):
        ranks[RANK_COUNT * plane + rank] = _SPREAD[(cards >> (8 * (rank >> 1))) & 0xFF, rank & 1]


@inlined
def observe(position: SeenPosition, setting: Setting, in_reach: int, shown: Bytes, ranks: Ranks) -> None:
    write_plane(ranks, HOME, position.home)
    write_plane(ranks, FACE_UP, position.face_up)
    write_plane(ranks, PINNED, position.pinned)
    write_plane(ranks, FREE, free_cards(position))
    write_plane(ranks, IN_STOCK, position.stock)
    write_plane(ranks, IN_REACH, in_reach)
    write_plane(ranks, DEPTH, 0)
    write_plane(ranks, PLACE, 0)
    for column in range(COLUMN_COUNT):
        depth = pile_depth(position, column)
        if depth:
            shown[PLANE_SIZE * DEPTH + CODE_OF_BIT[pile_card(position, column)]] = depth
    place = 0
    for dealt in range(setting.order_length):
        is_there = holds(position.stock, setting.order[dealt])
        place += is_there
        shown[PLANE_SIZE * PLACE + CODE_OF_BIT[setting.order[dealt]]] = place * is_there
    shown[_COUNTS] = position.cursor
    shown[_COUNTS + 1] = setting.undrawn
    shown[_COUNTS + 2] = position.recycles + 1
    shown[_COUNTS + 3] = empty_columns(position.face_up, position.pinned)
