"""The players' names, and the rules that they accept."""

import re

from klondike.errors import KlondikeError
from klondike.rules import Rules

PLAYERS_VERSION = 2  # raised whenever a player's decisions change, so that stored runs are not mixed

TIPS = {
    1: "Look for useful moves before drawing",
    2: "Send aces and twos up at once, but think before taking them from the waste",
    3: "Send a card up when both cards that could lie on it are home",
    4: "Otherwise be slow to send cards up",
    5: "Prefer moves within the tableau to moves from the waste",
    6: "Prefer moves that turn a card up",
    7: "Turn up a card in the column with the most face down",
    8: "Choose a king's colour by the queens and jacks that are waiting",
    9: "Empty a column only when a king is ready for it",
}
_NAME = re.compile(r"random|expert|tips(-[1-9])*")


def check_player(name: str, rules: Rules) -> None:
    """Raise ``KlondikeError`` unless there is such a player and it can play fairly under ``rules``."""
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise KlondikeError(
            f"no player is called {name!r:.40}; "
            "choose random, tips, expert, or tips-N for all tips but N (1 to 9)"
        )
    if rules.passes is not None:
        raise KlondikeError(
            "fair play needs unlimited passes: it takes the stock's order as known, "
            "and under a pass limit looking through the stock is not free"
        )


def tips_followed(name: str) -> set[int]:
    """
    >>> sorted(tips_followed("tips-3-7"))
    [1, 2, 4, 5, 6, 8, 9]
    """
    return TIPS.keys() - map(int, name.split("-")[1:])
