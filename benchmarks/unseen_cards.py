"""How long ``solve`` takes, once loaded, on positions with unseen cards.

Each deal gives one position: a player's view after a random part of a game of ``tips``. Under rules which
that player lacks, the moves are random.
"""

import random
import statistics
import time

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
    print("| Rules | Median, ms | Worst, ms | Unknown | Their median ms | Positions | Moves |")
    for rules in RULES:
        klondike.solve(position(0, rules))
        times, unknown = [], []
        for board in [position(number, rules) for number in range(1, deals + 1)]:
            started = time.process_time()
            result = klondike.solve(board)
            times.append(1000 * (time.process_time() - started))
            if result.verdict == klondike.Verdict.UNKNOWN:
                unknown.append((times[-1], result.nodes + result.extra_nodes, len(result.moves)))
        medians = " | ".join(f"{statistics.median(column):,.0f}" for column in zip(*unknown, strict=True))
        of_all = f"{statistics.median(times):.0f} | {max(times):.0f}"
        print(f"| {rules} | {of_all} | {len(unknown)} of {deals} | {medians} |")


if __name__ == "__main__":
    main()
