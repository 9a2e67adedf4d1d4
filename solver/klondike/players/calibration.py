"""From the expert's raw estimates to the figures that advice gives.

The networks learned from play without lookahead, which is weaker than the expert's, so most of their
estimates run low. experiments/players/calibration.py fits the constants here, and checks the result.
"""

from klondike.model.board import Board
from klondike.model.cards import DECK, KING
from klondike.model.rules import Rules
from klondike.players.names import network_for

# By network, a factor on the odds of a win.
_ODDS = {
    "draw-3": 1.17,
    "draw-1": 1.07,
    "other-draws": 1.17,
    "vegas-draw-3": 1.2,
    "vegas-draw-1": 1.1,
    "other-limits": 1.2,
}
# With unlimited passes, the cards home in a lost game: a factor for each of ``loss_terms``.
_LOSS_FACTORS = {
    "draw-3": (1.99, 0.37, 0.32, 7.88),
    "draw-1": (0.99, 0.42, 0.39, 8.26),
    "other-draws": (2.64, 0.51, 0.18, 9.04),
}


def scale_odds(share: float, factor: float) -> float:
    """The share whose odds are ``factor`` times those of ``share``.

    >>> scale_odds(0.5, 3.0), scale_odds(0.0, 3.0), scale_odds(1.0, 3.0)
    (0.75, 0.0, 1.0)
    """
    return factor * share / (factor * share + 1 - share)


def corrected(chance: float, mean_home: float, rules: Rules) -> tuple[float, float]:
    """Both figures, once the correction has turned some average losses into wins."""
    better = scale_odds(chance, _ODDS[network_for(rules)])
    turned = (better - chance) / (1 - chance) if chance < 1 else 0.0
    return better, mean_home + turned * (len(DECK) - mean_home)


def loss_terms(chance: float, board: Board) -> tuple[float, ...]:
    """What a lost game's cards home are estimated from. The unseen cards of ``board`` are ``unknown``."""
    in_sight = 0  # the cards that could go home if no seen card were in the way
    for suit in board.foundations:
        in_sight += min((card.rank - 1 for card in board.unknown if card.suit == suit), default=KING)
    return 1.0, len(board.home_cards()), in_sight, chance


def unlimited_mean_home(chance: float, board: Board) -> float:
    """The mean cards home with unlimited passes, where the network gives only a chance of winning."""
    factors = _LOSS_FACTORS[network_for(board.rules)]
    in_loss = sum(term * factor for term, factor in zip(loss_terms(chance, board), factors, strict=True))
    in_loss = min(max(in_loss, len(board.home_cards())), len(DECK) - 1)
    return chance * len(DECK) + (1 - chance) * in_loss
