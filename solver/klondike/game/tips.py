"""The tips in the game's help, ordered and worded by what each was measured to be worth."""

import json
from pathlib import Path

from klondike.model.rules import Rules
from klondike.players import TIPS

_WORTH = Path(__file__).with_name("tip_worth.json")  # written by experiments/players/tip_worth.py


def tips_heading(rules: Rules) -> str:
    return (
        f"Tips, best first. Wins in 100 standard games at draw {_measured_draw(rules)}, by a computer player"
    )


def ranked_tips(rules: Rules) -> list[str]:
    """
    >>> ranked_tips(Rules())[0]
    'Be slow to send cards up: 4.1 more wins.'
    """
    worth = {
        int(tip): wins for tip, wins in json.loads(_WORTH.read_bytes())[str(_measured_draw(rules))].items()
    }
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
