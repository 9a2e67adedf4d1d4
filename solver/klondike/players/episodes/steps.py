"""One step of every game."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.bitboards.card_sets import ALL_CARDS, BIT_OF_CODE
from klondike.bitboards.stock import STOCK_SIZE
from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import count_bits
from klondike.jit.decorators import inlined, kernel
from klondike.jit.records import Bytes, Records, Words
from klondike.players.episodes.actions import (
    DRAW_ACTION,
    END_ACTION,
    Episode,
    cards_in_reach,
    is_progress,
    movable_cards,
    move_of,
    note_progress,
    note_worry_back,
)
from klondike.players.episodes.observation import Ranks, observe, write_plane
from klondike.players.kernels.dealer import Dealer, play_move, turn_up
from klondike.players.kernels.position import (
    CARD_BITS,
    NO_CARD,
    PILE_BITS,
    SeenPosition,
    Setting,
    load_position,
    set_order,
    store_position,
)

# In place of an action: deal the game's deck, or leave the game as it is.
DEAL, WAIT = -1, -2
_PILES_FACE_DOWN = sum(
    (((column + 1) << CARD_BITS) | NO_CARD) << (PILE_BITS * column) for column in range(COLUMN_COUNT)
)


class Games(NamedTuple):
    """A row a game."""

    decks: Bytes  # card codes, in the order of ``Board.from_deck``
    dealers: Records[Dealer]
    settings: Records[Setting]
    episodes: Records[Episode]


class StepRows(NamedTuple):
    """A row a game: the action that it is given, and what comes of it."""

    actions: Words
    rewards: NDArray[np.float64]
    ended: NDArray[np.bool_]
    illegal: NDArray[np.bool_]
    observations: Bytes
    observation_ranks: Ranks
    masks: NDArray[np.int8]
    mask_ranks: Ranks


@kernel
def step_games(games: Games, step: StepRows, recycles: int) -> None:
    """A new game has ``recycles`` left. An action that the mask forbids ends its game."""
    for index in range(len(step.actions)):
        action = step.actions[index]
        if action == WAIT:
            continue
        dealer, setting, episode = games.dealers[index], games.settings[index], games.episodes[index]
        before = position = load_position(episode.position)
        is_illegal = action != DEAL and not step.masks[index, action]
        has_ended = is_illegal or action == END_ACTION
        reward = 0
        if action == DEAL:
            position = _deal(games.decks[index], dealer, setting, recycles)
            note_progress(episode)
        elif not has_ended:
            move = move_of(action)
            position = play_move(before, setting, dealer, move)
            gain = count_bits(position.home) - count_bits(before.home)
            if is_progress(before, setting, move):
                note_progress(episode)
            elif gain < 0:
                note_worry_back(episode, position.home)
            has_ended = position.home == ALL_CARDS
            reward = gain if setting.best_score else int(has_ended)
        store_position(episode.position, position)
        step.rewards[index], step.ended[index], step.illegal[index] = reward, has_ended, is_illegal

        in_reach = cards_in_reach(position, setting)
        observe(position, setting, in_reach, step.observations[index], step.observation_ranks[index])
        to_tableau, to_home = (0, 0) if has_ended else movable_cards(position, setting, episode, in_reach)
        may_draw = setting.undrawn > 0 and not has_ended
        write_plane(step.mask_ranks[index], 0, to_tableau)
        write_plane(step.mask_ranks[index], 1, to_home)
        step.masks[index, DRAW_ACTION] = may_draw
        step.masks[index, END_ACTION] = not (to_tableau | to_home or may_draw)


@inlined
def _deal(deck: Bytes, dealer: Dealer, setting: Setting, recycles: int) -> SeenPosition:
    dealt = stock = 0
    for row in range(COLUMN_COUNT):
        for column in range(row, COLUMN_COUNT):
            dealer.face_down[column, row] = BIT_OF_CODE[deck[dealt]]
            dealt += 1
    for place in range(STOCK_SIZE):
        dealer.order[place] = BIT_OF_CODE[deck[dealt + place]]
        stock |= 1 << dealer.order[place]
    set_order(setting, dealer.order, dealer.undrawn)
    position = SeenPosition(0, 0, 0, 0 if dealer.undrawn else stock, 0, _PILES_FACE_DOWN, recycles)
    for _ in range(COLUMN_COUNT):
        position = turn_up(position, dealer)
    return position
