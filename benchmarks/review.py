"""Time the review of whole games, and count the mistakes that it finds in the play of each player."""

import argparse
import statistics
import time

import klondike
from klondike import Board, Rules
from klondike.analysis.review import review
from klondike.players import Player

# With whether it is Vegas.
GAMES = ((Rules(), False), (Rules(draw=1), False), (Rules(passes=3), True), (Rules(draw=1, passes=1), True))
PLAYERS = ("expert", "tips", "solver")  # the solver peeks, so its games are long and full of gambles


def played(name: str, board: Board, best_score: bool) -> Board:
    if name == "solver":
        moves = klondike.solve(board, verdict_only=True, best_score=True).moves
    else:
        moves = Player(name, board.rules, best_score).play(board)
    for move in moves:
        board.push(move)
    return board


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=5, help="deals 1 to this")
    deals = range(1, parser.parse_args().deals + 1)
    print("| Rules | Player | Lines | Mistakes | Mean, s | Longest, s |\n|---|---|---|---|---|---|")
    for rules, best_score in GAMES:
        review(klondike.deal(1, rules), best_score=best_score)  # loads the kernels
        for name in PLAYERS:
            lines, mistakes, seconds = 0, 0, []
            for number in deals:
                game = played(name, klondike.deal(number, rules), best_score)
                started = time.process_time()
                found = review(game, best_score=best_score)
                seconds.append(time.process_time() - started)
                lines, mistakes = lines + len(found.lines), mistakes + len(found.mistakes)
            times = f"{statistics.mean(seconds):.1f} | {max(seconds):.1f}"
            print(f"| {rules} | {name} | {lines} | {mistakes} | {times} |", flush=True)


if __name__ == "__main__":
    main()
