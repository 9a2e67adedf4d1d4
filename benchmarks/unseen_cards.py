"""How long ``solve`` takes, once loaded, on positions with unseen cards.

Each deal gives one position: a player's view after a random part of a game of ``tips``. Under rules which
that player lacks, the moves are random.
"""

import random
import statistics
import time
from collections import Counter

import click

import klondike
from klondike import Board, Rules
from klondike.players import SUPPORTED_RULES

RULES = [Rules(), Rules(draw=1), Rules(passes=3), Rules(build="same-suit"), Rules(spaces="none")]


def position(number: int, rules: Rules) -> Board:
    board, chance = klondike.deal(number, rules), random.Random(number)
    player = None if SUPPORTED_RULES["tips"].unsupported(rules) else klondike.player("tips")
    for _ in range(chance.randrange(100)):
        legal = board.legal_moves()
        move = player(board.view()) if player else chance.choice(legal) if legal else None
        if not move or sum(board.face_down) <= 2:
            break
        board.push(move)
    return Board.from_view(board.view())


@click.command()
@click.option("--deals", default=60, show_default=True)
def main(deals: int) -> None:
    print("| Rules | Proven lost | Median | Worst | Median positions | Median moves |")
    for rules in RULES:
        klondike.solve(position(0, rules))
        seconds, results = [], []
        for board in [position(number, rules) for number in range(1, deals + 1)]:
            started = time.process_time()
            results.append(klondike.solve(board))
            seconds.append(time.process_time() - started)
        lost = Counter(result.verdict for result in results)[klondike.Verdict.UNWINNABLE]
        nodes = statistics.median(result.nodes + result.extra_nodes for result in results)
        moves = statistics.median(len(result.moves) for result in results if result.moves)
        print(
            f"| {rules} | {lost} of {deals} | {statistics.median(seconds):.2f} s | {max(seconds):.2f} s "
            f"| {nodes:,.0f} | {moves:g} |"
        )


if __name__ == "__main__":
    main()
