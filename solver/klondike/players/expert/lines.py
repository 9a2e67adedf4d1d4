"""From what an expert has decided to its moves, and from those to the dealer's next position."""

from klondike.jit.decorators import kernel
from klondike.jit.records import Words
from klondike.players.expert.ways import MAX_STEPS, Walk, find_finish, write_line
from klondike.players.kernels.dealer import Dealer, play_move
from klondike.players.kernels.position import NO_MOVE, Setting, load_position, store_position

MOST_HOME, WIN = -1, -2  # in place of a way: a line that shows no more cards


@kernel
def follow(root: Words, setting: Setting, walk: Walk, way: int, line: Words) -> int:
    """Write the moves of one of the ways that ``walk`` found from ``root``. Returns their number."""
    position = load_position(root)
    if way >= 0:
        step, last = walk.last_step[way], walk.last_move[way]
    else:
        step, last = find_finish(position, setting, walk, MAX_STEPS, way == WIN), NO_MOVE
    return write_line(position, setting, walk, step, last, line) if step >= 0 else 0


@kernel
def play_line(root: Words, setting: Setting, line: Words, length: int, deal: Dealer) -> None:
    """Move ``root`` on, with the cards that the line shows."""
    position = load_position(root)
    for place in range(length):
        position = play_move(position, setting, deal, line[place])
    store_position(root, position)
