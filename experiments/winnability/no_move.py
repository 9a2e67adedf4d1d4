"""Deals with no move at all at draw 3. Their share is known exactly, so this checks the shuffle."""

import math
import sys

import numpy as np
import published
import study
from matplotlib.figure import Figure
from numpy.typing import NDArray

import klondike

FACE_UP = [0, 7, 13, 18, 22, 25, 27]  # the first card of each row
IN_SIGHT = [*FACE_UP, *range(30, 52, 3)]  # and every third card of the stock
DEALS_A_STEP = 100_000
SAMPLE = 2_000

CARDS = sorted((klondike.Card(rank, suit) for rank in range(1, 14) for suit in "CDHS"), key=lambda c: c.code)
BIT = np.array([1 << card.code for card in CARDS])
ACES = sum(1 << card.code for card in CARDS if card.rank == 1)
TAKES = np.array([sum(1 << card.code for card in CARDS if card.fits_on(under)) for under in CARDS])


def has_no_move(decks: NDArray[np.uint8]) -> NDArray[np.bool_]:
    playable = ACES | np.bitwise_or.reduce(TAKES[decks[:, FACE_UP]], axis=1)
    return playable & np.bitwise_or.reduce(BIT[decks[:, IN_SIGHT]], axis=1) == 0


def has_no_move_on_the_rules_model(number: int) -> bool:
    board = klondike.deal(number, klondike.Rules(draw=3))
    while board.recycles == 0:
        moves = board.legal_moves()
        if any(move.kind == "card" for move in moves):
            return False
        board.push(moves[0])
    return True


def figure_of(stuck: NDArray[np.bool_]) -> Figure:
    figure, [axes] = study.new_figure(1)
    exact = published.NO_MOVE_AT_DRAW_3
    deals = np.geomspace(max(1, len(stuck) // 100), len(stuck), 400).round().astype(int)
    margin = 1.96 * np.sqrt(exact * (1 - exact) / deals)
    band = 100 * (exact - margin), 100 * (exact + margin)
    axes.fill_between(
        deals, *band, color="C1", alpha=0.25, lw=0, label="Where a fair shuffle is, 95% of the time"
    )
    axes.axhline(100 * exact, color="C1", label="Exact")
    axes.plot(deals, 100 * np.cumsum(stuck)[deals - 1] / deals, label="Measured")
    axes.set(title="Deals with no move at draw 3", xscale="log", xlabel="Deals", ylabel="Share, %")
    axes.legend(frameon=False)
    return figure


def main() -> None:
    options = study.option_parser(__doc__, deals=10_000_000).parse_args()
    deals = range(1, options.deals + 1)
    steps = (deals[start : start + DEALS_A_STEP] for start in range(0, len(deals), DEALS_A_STEP))
    stuck = np.concatenate([has_no_move(klondike.decks(step)) for step in steps])

    sample = {*deals[:SAMPLE], *(np.flatnonzero(stuck)[:SAMPLE] + 1).tolist()}
    if wrong := [number for number in sample if has_no_move_on_the_rules_model(number) != stuck[number - 1]]:
        sys.exit(f"The rules model disagrees on deals {wrong}")

    count, expected = int(stuck.sum()), published.NO_MOVE_AT_DRAW_3 * len(deals)
    summary = {
        "deals": len(deals),
        "no_move": count,
        "expected": expected,
        "standard_deviations": (count - expected) / math.sqrt(expected * (1 - published.NO_MOVE_AT_DRAW_3)),
        "checked_on_rules_model": len(sample),
    }
    study.write(options, "no-move", summary, figure_of(stuck))
    print(summary)


if __name__ == "__main__":
    main()
