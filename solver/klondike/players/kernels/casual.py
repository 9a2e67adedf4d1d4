"""The player that rates deals: it follows the tips, but overlooks some, at random, at each decision."""

from klondike.compiled.bits import scatter
from klondike.compiled.card_sets import ALL_CARDS
from klondike.compiled.decorators import kernel
from klondike.players.kernels.dealer import Deal, play_move, start_game
from klondike.players.kernels.greedy import MAX_MOVES, _choose_move, _seed_of, _tie_break
from klondike.players.kernels.position import DRAW, NO_MOVE, Setting


@kernel
def count_wins(deal: Deal, setting: Setting, tips: int, games: int) -> int:
    """Play ``deal`` so many times, each with random choices of its own, and return the games won."""
    wins = 0
    for game in range(games):
        position = start_game(setting, deal)  # which also forgets the cards that the last game drew
        counter = _seed_of(position, setting) + game * MAX_MOVES
        while True:
            seed = scatter(counter)
            # Two random words, by numbers that are no move's. Both have a tip's bit one time in four.
            overlooked = _tie_break(seed, DRAW + 1) & _tie_break(seed, DRAW + 2)
            move = _choose_move(position, setting, tips & ~overlooked, seed)
            if move == NO_MOVE:
                break
            position = play_move(position, setting, deal, move)
            counter += 1
        wins += position.home == ALL_CARDS
    return wins
