"""The player that rates deals: it follows the tips, but overlooks some, at random, at each decision."""

from klondike.bitboards.card_sets import ALL_CARDS
from klondike.jit.bits import scatter
from klondike.jit.decorators import kernel
from klondike.jit.records import Words
from klondike.players.kernels.dealer import Dealer, play_move, start_game
from klondike.players.kernels.greedy import MAX_MOVES, choose_move, seed_of, tie_break
from klondike.players.kernels.position import DRAW, NO_MOVE, Setting


@kernel
def count_wins(deal: Dealer, setting: Setting, tips: int, games: int, moves: Words) -> int:
    """Play ``deal`` so many times, each with random choices of its own, and return the games won.

    ``moves`` is left with those of the last game, and its count of decisions in ``deal.nodes``.
    """
    wins = 0
    for game in range(games):
        position = start_game(setting, deal)  # which also forgets the cards that the last game drew
        first_seed, count = seed_of(position, setting) + game * MAX_MOVES, 0
        while True:
            seed = scatter(first_seed + count)
            # Two random words, by numbers that are no move's. Both have a tip's bit one time in four.
            overlooked = tie_break(seed, DRAW + 1) & tie_break(seed, DRAW + 2)
            move = choose_move(position, setting, tips & ~overlooked, seed)
            if move == NO_MOVE:
                break
            moves[count] = move
            count += 1
            position = play_move(position, setting, deal, move)
        deal.nodes = count
        wins += position.home == ALL_CARDS
    return wins
