"""Whether the review blames only what deserves it. Prints a row of a table in experiments/README.md.

By default it reviews whole games that follow ``advise``. Then it swaps each move that shows a card with its
neighbour, where both orders reach the same position, and judges that.

With ``--tips`` it reviews games of that player. The expert plays on from each mistake and from its better
line, on the same shuffles of the unseen cards, to see what the mistakes really cost.
"""

import math
import random
import statistics
from collections import Counter
from collections.abc import Iterator

import click
import numpy as np
from numpy.typing import NDArray

import klondike
from klondike import Board, KlondikeError, Move
from klondike.analysis.review import review
from klondike.analysis.review.judge import Judge, as_seen, shows_a_card
from klondike.cli.options import RuleFlags, rule_options
from klondike.model.cards import DECK
from klondike.model.vegas import vegas_score
from klondike.players import Player


def advised_game(board: Board, best_score: bool) -> Board:
    while ranking := klondike.advise(board, best_score=best_score):
        board = board.followed_by(ranking[0].moves)
    return board


def swaps(game: Board) -> Iterator[tuple[str, list[tuple[Board, list[Move]]]]]:
    """Whether a swap makes a move "earlier" or "later" than a card shows, and the lines that it changes."""
    moves, start = game.history, 0
    for place in range(len(moves) - 1):
        board, first, second = game.after(place), moves[place], moves[place + 1]
        shows = shows_a_card(board, first)
        try:
            is_same = first != second and board.followed_by([second, first]) == game.after(place + 2)
        except KlondikeError:
            is_same = False
        if is_same and (shows or shows_a_card(board, second)):
            swapped = [*moves[start:place], second, first, *moves[place + 2 :]]
            yield "earlier" if shows else "later", lines_of(game.after(start), swapped, place + 2 - start)
        start = place + 1 if shows else start


def lines_of(board: Board, moves: list[Move], count: int) -> list[tuple[Board, list[Move]]]:
    """The lines that hold the first ``count`` moves, each with the position before it as it was seen."""
    lines: list[tuple[Board, list[Move]]] = []
    is_open = False
    for place, move in enumerate(moves):
        if not is_open:
            if place >= count:
                break
            lines.append((as_seen(board), []))
        is_open = not shows_a_card(board, move)
        lines[-1][1].append(move)
        board = board.followed_by([move])
    return lines


def shuffled(seen: Board, shuffler: random.Random) -> Board:
    unseen, board = sorted(seen.unknown), seen.copy()
    swap = dict(zip(unseen, shuffler.sample(unseen, len(unseen)), strict=True))
    for pile in (*board.columns, board.stock):
        pile[:] = [swap.get(card, card) for card in pile]
    board.unknown = frozenset()
    return board


def outcomes(boards: list[Board], line: list[Move], best_score: bool) -> NDArray[np.float64]:
    expert = Player("expert", boards[0].rules, best_score)
    home = expert.play_boards([board.followed_by(line) for board in boards]).home
    return np.array(
        [vegas_score(count) if best_score else count == len(DECK) for count in home.tolist()], float
    )


def advice_cells(deals: list[Board], best_score: bool) -> list[str]:
    judge, tried, blamed = Judge(deals[0].rules, best_score, None), Counter[str](), Counter[str]()
    for deal in deals:
        game = advised_game(deal, best_score)
        found = review(game, best_score=best_score)
        tried["advised"] += len(found.lines)
        blamed["advised"] += len(found.mistakes)
        for kind, lines in swaps(game):
            tried[kind] += 1
            blamed[kind] += any(judge.judge(seen, played).better for seen, played in lines)
    return [f"{blamed[kind]} of {tried[kind]}" for kind in ("advised", "later", "earlier")]


def tips_cells(deals: list[Board], best_score: bool, shuffles: int) -> list[str]:
    tips, shuffler = Player("tips", deals[0].rules), random.Random(1)
    costs, losses = [], []
    for deal in deals:
        game = deal.followed_by(tips.play(deal))
        for number, played, better, cost in review(game, best_score=best_score).mistakes:
            boards = [shuffled(as_seen(game.after(number - 1)), shuffler) for _ in range(shuffles)]
            costs.append(cost)
            losses.extend(outcomes(boards, better, best_score) - outcomes(boards, played, best_score))
    if not costs:
        return ["0"]
    scale, margin = 1 if best_score else 100, 1.96 * statistics.stdev(losses) / math.sqrt(len(losses))
    played_out = f"{scale * statistics.mean(losses):.0f} ± {scale * margin:.0f}"
    return [str(len(costs)), f"{scale * statistics.mean(costs):.0f}", played_out]


@click.command(help=__doc__)
@click.option("--deals", type=click.IntRange(1), default=30, show_default=True, help="Deals 1 to this.")
@click.option("--tips", is_flag=True, help="Play out the mistakes of the tips player.")
@click.option("--shuffles", type=click.IntRange(2), default=50, show_default=True, help="For each mistake.")
@click.option("--best-score", is_flag=True, help="Judge by the Vegas score.")
@rule_options
def main(deals: int, tips: bool, shuffles: int, best_score: bool, rule_flags: RuleFlags) -> None:
    rules = rule_flags.over()
    boards = [klondike.deal(number, rules) for number in range(1, deals + 1)]
    cells = tips_cells(boards, best_score, shuffles) if tips else advice_cells(boards, best_score)
    click.echo(f"| {rules} | {deals} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
