"""Which cards of the stock can be brought to the top of the waste.

The stock and the waste are one row of cards, in the order in which a pass turns them. A *place* counts
the cards that are left in that row, from 0, and the *cursor* is how many of them are in the waste.
"""

from klondike.jit.bits import bits_below
from klondike.jit.decorators import inlined

STOCK_SIZE = 24


@inlined
def stride_of(draw: int) -> int:
    """The bits 0, ``draw``, 2 * ``draw``, and so on: the cursors of a fresh pass."""
    stride = 0
    for cursor in range(0, STOCK_SIZE + 1, draw):
        stride |= 1 << cursor
    return stride


@inlined
def turned_up_from(stride: int, cursor: int) -> int:
    """The places that whole draws bring to the top in the rest of a pass, the present top included."""
    return (stride << cursor) >> 1


@inlined
def reachable_places(stride: int, cursor: int, size: int, can_recycle: bool) -> int:
    """The places, among ``size`` cards, that drawing alone can reach. A pass always ends on the last.

    >>> bin(reachable_places(stride_of(3), 2, 7, False)), bin(reachable_places(stride_of(3), 2, 7, True))
    ('0b1010010', '0b1110110')
    """
    places = turned_up_from(stride, cursor) | (turned_up_from(stride, 0) if can_recycle else 0)
    return (places & bits_below(size)) | ((1 << size) >> 1)
