"""The built-in players' names, the rules that each supports, the tips, and the expert's networks."""

import re

from klondike.errors import KlondikeError
from klondike.model.rules import Rules, SupportedRules

PLAYERS_VERSION = 4  # raised whenever a player's decisions change, so that stored runs are not mixed

# The advice that people give: the game's help shows it, and the ``tips`` player follows it.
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
_OWN_NETWORKS = {(3, None): "draw-3", (1, None): "draw-1", (3, 3): "vegas-draw-3", (1, 1): "vegas-draw-1"}
SUPPORTED_RULES = {
    name: SupportedRules(
        f"the {name} player",
        {
            "draw": range(1, 8),
            "passes": (None, *range(1, 8)),
            "worry_back": (True, False),
            "build": ("alternate",),
            "spaces": ("kings",),
        },
    )
    for name in ("random", "tips", "expert")
}


def check_name(name: str) -> None:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise KlondikeError(
            f"no player is called {name!r:.40}; "
            "choose random, tips, expert, or tips-N for all tips but N (1 to 9)"
        )


def check_player(name: str, rules: Rules) -> None:
    """Raise ``KlondikeError`` unless there is such a player and it supports ``rules``."""
    check_name(name)
    SUPPORTED_RULES[name.partition("-")[0]].require(rules)


def network_for(rules: Rules) -> str:
    """The name of the expert's weights. Rules with none of their own share a network, which is told them."""
    shared = "other-draws" if rules.passes is None else "other-limits"
    return _OWN_NETWORKS.get((rules.draw, rules.passes), shared)


def tips_followed(name: str) -> set[int]:
    """The numbers of the tips that a ``tips`` player of this name follows.

    >>> sorted(tips_followed("tips-3-7"))
    [1, 2, 4, 5, 6, 8, 9]
    """
    return TIPS.keys() - map(int, name.split("-")[1:])
