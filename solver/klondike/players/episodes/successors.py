"""Where each action leads, unseen cards and all. It is for the teacher, and no observation uses it."""

from klondike.bitboards.stock import STOCK_SIZE
from klondike.jit.bits import lowest_index, without_lowest
from klondike.jit.decorators import inlined, kernel
from klondike.jit.records import Record, Records, Words
from klondike.players.episodes.actions import (
    CODE_OF_BIT,
    DRAW_ACTION,
    FIRST_HOME_ACTION,
    cards_in_reach,
    is_progress,
    movable_cards,
    move_of,
)
from klondike.players.episodes.steps import Games
from klondike.players.kernels.position import (
    DRAW,
    SeenPosition,
    Setting,
    after_move,
    load_position,
    unseen_cards,
)

# Twins for seven slots or kings for a column, four cards home, and a draw.
MAX_SUCCESSORS = 2 * 7 + 2 + 4 + 1


class Successor(Record):
    game: int
    action: int
    is_progress: bool
    home: int
    piles: int  # the face-down cards and the pinned ones
    stock: int  # with the waste, and the undrawn cards
    waste: int
    recycles_left: int


@kernel
def list_successors(games: Games, successors: Records[Successor], indexes: Words, homes: Words) -> int:
    """List them for the games at ``indexes``, and return their number.

    Each game is taken as it would be after reversible moves that leave its set of ``homes`` at home.
    """
    count = 0
    for row in range(len(indexes)):
        game, home = indexes[row], homes[row]
        setting, episode = games.settings[game], games.episodes[game]
        home_now, face_up, pinned, stock, cursor, piles, recycles = load_position(episode.position)
        position = SeenPosition(home, (face_up | home_now) & ~home, pinned, stock, cursor, piles, recycles)
        undrawn = 0
        for place in range(setting.order_length, STOCK_SIZE):
            undrawn |= 1 << games.dealers[game].order[place]
        to_tableau, to_home = movable_cards(position, setting, episode, cards_in_reach(position, setting))
        for cards, first_action in ((to_home, FIRST_HOME_ACTION), (to_tableau, 0)):
            while cards:
                action = first_action + CODE_OF_BIT[lowest_index(cards)]
                _describe(successors[count], game, action, position, setting, undrawn)
                cards, count = without_lowest(cards), count + 1
        if undrawn:
            _describe(successors[count], game, DRAW_ACTION, position, setting, undrawn)
            count += 1
    return count


@inlined
def _describe(
    successor: Successor, game: int, action: int, position: SeenPosition, setting: Setting, undrawn: int
) -> None:
    move = move_of(action)
    after = position if move == DRAW else after_move(position, setting, move)
    successor.game, successor.action, successor.is_progress = (
        game,
        action,
        is_progress(position, setting, move),
    )
    successor.home, successor.stock = after.home, after.stock | undrawn
    successor.piles = (unseen_cards(after) & ~undrawn) | after.pinned
    successor.waste = after.cursor + (min(setting.draw, setting.undrawn) if move == DRAW else 0)
    successor.recycles_left = after.recycles
