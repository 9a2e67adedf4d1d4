"""The tips in the game's help, ordered and worded by what each was measured to be worth."""

from klondike.model.rules import Rules
from klondike.players import TIPS

# By draw, then tip: the extra wins in 100 games, from docs/results.md. 0 is within the margin of error.
WORTH = {
    3: {1: 1.4, 2: 0.0, 3: 0.1, 4: 4.1, 5: 0.0, 6: 0.6, 7: 1.4, 8: 0.1, 9: 1.6},
    1: {1: -0.4, 2: 0.9, 3: 0.3, 4: 3.3, 5: 0.1, 6: 1.6, 7: 3.6, 8: 0.7, 9: 1.3},
}


def tips_heading(rules: Rules) -> str:
    return (
        f"Tips, best first. Wins in 100 standard games at draw {_measured_draw(rules)}, by a computer player"
    )


def ranked_tips(rules: Rules) -> list[str]:
    """
    >>> ranked_tips(Rules())[0]
    'Be slow to send cards up: 4.1 more wins.'
    """
    worth = WORTH[_measured_draw(rules)]
    return [_worded(TIPS[tip], worth[tip]) for tip in sorted(TIPS, key=lambda tip: -worth[tip])]


def _measured_draw(rules: Rules) -> int:
    return 1 if rules.draw == 1 else 3


def _worded(tip: str, worth: float) -> str:
    tip = tip.removeprefix("Otherwise ")  # it no longer follows the tip that it qualifies
    tip = tip[0].upper() + tip[1:]
    if worth > 0:
        return f"{tip}: {worth} more wins."
    finding = f"costs {-worth} wins" if worth else "makes no measurable difference"
    return f'"{tip}" is often advised, but {finding}.'
