"""The actions, and which of them a position allows. docs/environment.md argues that they lose no win.

An action is a card's code, for its move to the tableau; that plus ``FIRST_HOME_ACTION``; a draw; or the end.
"""

from typing import Annotated

import numpy as np

from klondike.bitboards.card_sets import BIT_OF_CODE, SUIT_CARDS, holds, next_for_home, predecessors
from klondike.bitboards.tableau import safe_cards
from klondike.jit.bits import count_bits, lowest_bit, widen, without_lowest
from klondike.jit.decorators import inlined
from klondike.jit.records import Record, Words
from klondike.players.kernels.position import (
    CARD_MASK,
    DRAW,
    POSITION_WORDS,
    TO_HOME,
    SeenPosition,
    Setting,
    placeable_in,
    reachable_among,
    tableau_to_home,
    unseen_cards,
    waste_top_among,
)

FIRST_HOME_ACTION = 52
DRAW_ACTION = 104
END_ACTION = 105
ACTION_COUNT = 106
CODE_OF_BIT = np.argsort(BIT_OF_CODE).astype(np.int64)

_HEIGHTS = 14  # that a foundation can have
_WORD_SHIFT = 6
_PLACE_IN_WORD = (1 << _WORD_SHIFT) - 1


class Episode(Record):
    """Between two steps of progress only the foundations change, so their heights name a position."""

    position: Annotated[Words, POSITION_WORDS]
    has_worried: bool  # since the last progress
    worried_to: Annotated[Words, (_HEIGHTS**4 >> _WORD_SHIFT) + 1]  # a bit for each position that it led to


@inlined
def move_of(action: int) -> int:
    """The players' move for any action but the end."""
    if action == DRAW_ACTION:
        return DRAW
    return widen(BIT_OF_CODE[action % FIRST_HOME_ACTION]) | (TO_HOME if action >= FIRST_HOME_ACTION else 0)


@inlined
def is_progress(position: SeenPosition, setting: Setting, move: int) -> bool:
    """Whether ``move`` cannot be taken back."""
    if move == DRAW or not setting.worry_back:
        return True
    return holds(position.pinned | position.stock, move & CARD_MASK) != 0


@inlined
def cards_in_reach(position: SeenPosition, setting: Setting) -> int:
    if setting.undrawn:  # the way to any other card leads through unseen ones
        return waste_top_among(position, setting, position.stock)
    return reachable_among(position, setting, position.stock)


@inlined
def movable_cards(
    position: SeenPosition, setting: Setting, episode: Episode, in_reach: int
) -> tuple[int, int]:
    """The cards that an action may take to the tableau, and those that it may take home."""
    movable = position.pinned | in_reach
    placeable, home = placeable_in(position), position.home
    if setting.worry_back and position.stock | unseen_cards(position):
        tops = home & ~predecessors(home) & placeable & ~safe_cards(home, True)
        while tops:
            top = lowest_bit(tops)
            movable |= 0 if _has_worried_to(episode, home ^ top) else top
            tops = without_lowest(tops)
    return movable & placeable, tableau_to_home(position) | (in_reach & next_for_home(home))


@inlined
def note_worry_back(episode: Episode, home: int) -> None:
    place = _place_of(home)
    episode.worried_to[place >> _WORD_SHIFT] |= 1 << (place & _PLACE_IN_WORD)
    episode.has_worried = True


@inlined
def note_progress(episode: Episode) -> None:
    if episode.has_worried:
        episode.has_worried = False
        for word in range(len(episode.worried_to)):
            episode.worried_to[word] = 0


@inlined
def _has_worried_to(episode: Episode, home: int) -> bool:
    place = _place_of(home)
    return (
        episode.has_worried and holds(episode.worried_to[place >> _WORD_SHIFT], place & _PLACE_IN_WORD) != 0
    )


@inlined
def _place_of(home: int) -> int:
    place = 0
    for suit in range(len(SUIT_CARDS)):
        place = place * _HEIGHTS + count_bits(home & SUIT_CARDS[suit])
    return place
