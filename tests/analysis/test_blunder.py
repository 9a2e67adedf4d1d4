import random

import klondike
from brute_force import TooLarge, can_win
from positions import EVERY_KIND_OF_RULES, late_position


def play_at_random(board, seed, moves):
    chance = random.Random(seed)
    for _ in range(moves):
        if not board.is_won() and (legal := board.legal_moves()):
            board.push(chance.choice(legal))
    return board


def test_the_losing_move_loses_and_the_better_one_wins():
    blunders = lost_from_the_start = 0
    for seed in range(240):
        rules = EVERY_KIND_OF_RULES[seed % len(EVERY_KIND_OF_RULES)]
        board = play_at_random(late_position(seed, rules, cards_left=(11, 17)), seed, 12)
        result = klondike.solve(board, review=True)
        try:
            if result.blunder:
                number, move, better = result.blunder
                assert move == board.history[number - 1]
                assert not can_win(board.after(number), 800)
                before = board.after(number - 1)
                before.push(better)
                assert can_win(before, 800)
                blunders += 1
            elif result.verdict == "unwinnable" and board.history:
                assert result.verdict_at_start == "unwinnable"
                assert not can_win(board.after(0), 300)
                lost_from_the_start += 1
        except TooLarge:
            continue
    assert blunders >= 5
    assert lost_from_the_start >= 5


def test_no_move_is_blamed_without_proof():
    board = play_at_random(klondike.deal(4), 1, 60)
    full = klondike.solve(board, review=True)
    assert full.blunder
    assert klondike.solve(board).verdict_at_start is None

    cut_short = klondike.solve(board, review=True, max_nodes=full.nodes + 2)
    assert (cut_short.verdict, cut_short.verdict_at_start) == ("unwinnable", "unknown")
    assert cut_short.blunder is None

    at_start = klondike.solve(klondike.deal(4)).nodes
    cut_later = klondike.solve(board, review=True, max_nodes=full.nodes + at_start + 1)
    assert (cut_later.verdict_at_start, cut_later.blunder) == ("winnable", None)
