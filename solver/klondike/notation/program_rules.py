"""The rules that other programs play by. Each function is called as ``Rules`` is, with the stated fields."""

from collections.abc import Callable
from typing import Any

from klondike.model.rules import Rules

ProgramRules = Callable[..., Rules]


def drawing_one(**stated: Any) -> Rules:
    stated.setdefault("draw", 1)
    return Rules(**stated)


def kpat_rules(**stated: Any) -> Rules:
    """KPat draws one card, and lets none leave a foundation when it draws three.

    >>> print(kpat_rules(draw=3))
    draw 3, unlimited passes, no worry back
    """
    return drawing_one(**{"worry_back": stated.get("draw") != 3} | stated)
