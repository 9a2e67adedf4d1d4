"""The expert's thinking about one view, in pieces that Python can stop between."""

from klondike.compiled.decorators import kernel
from klondike.players.kernels.lookahead import Mind, grow, plant
from klondike.players.kernels.view import Game, View, Words
from klondike.players.kernels.ways import MOST_STEPS, find_ways, find_win, write_line, write_way


@kernel
def plant_ways(view: View, game: Game, mind: Mind) -> int:
    """Start a tree with the ways to turn up a card. Returns their number."""
    ways = find_ways(view, game, mind.walk, mind.effort.breadth, MOST_STEPS)
    plant(game, mind, ways)
    return ways


@kernel
def grow_ways(game: Game, mind: Mind, ways: int, size: int) -> int:
    """Sharpen the ways' chances. Returns the tree's new size."""
    return grow(game, mind, ways, size, mind.effort.growths, False)


@kernel
def moves_of_way(view: View, game: Game, mind: Mind, way: int, moves: Words) -> int:
    return write_way(view, game, mind.walk, way, moves, 0)


@kernel
def moves_to_win(view: View, game: Game, mind: Mind, moves: Words) -> int:
    """With every card seen, write a winning line. Returns its length, or 0 if none is found."""
    step = find_win(view, game, mind.walk, MOST_STEPS)
    return write_line(view, game, mind.walk, step, moves, 0) if step >= 0 else 0
