"""Reads rules back from the text and the JSON that results show them in."""

import dataclasses
import re
from typing import Any

from klondike.errors import UnreadableError
from klondike.notation.text_files import quoted
from klondike.rules import Rules

_WORRY_BACK = {"worry back allowed": True, "worry back": True, "no worry back": False}


def rules_from_text(text: str) -> Rules:
    """The inverse of ``str(rules)``. What is left out has its default.

    >>> rules_from_text("Draw 1, 3 passes")
    Rules(draw=1, passes=3, worry_back=True)
    """
    stated: dict[str, Any] = {}
    for part in re.split("[,;]", text.lower().rstrip(".")):
        phrase = " ".join(part.replace("y-b", "y b").split())
        if draw := re.fullmatch("draw ([0-9]{1,9})", phrase):
            stated["draw"] = int(draw[1])
        elif passes := re.fullmatch("([0-9]{1,9}) pass(?:es)?", phrase):
            stated["passes"] = int(passes[1])
        elif phrase in _WORRY_BACK:
            stated["worry_back"] = _WORRY_BACK[phrase]
        elif phrase not in ("", "unlimited passes"):
            raise UnreadableError(
                f"{quoted(phrase)} is not a rule; write as in 'draw 1, 3 passes, no worry back'"
            )
    return Rules(**stated)


def rules_from_json(fields: object) -> Rules:
    """The inverse of ``Rules.to_json``."""
    names = [field.name for field in dataclasses.fields(Rules)]
    if not isinstance(fields, dict):
        raise UnreadableError(f'"rules" must be an object with {", ".join(names)}')
    stated: dict[str, Any] = {}
    for name, value in fields.items():
        if name not in names:
            raise UnreadableError(f'"rules" has {quoted(name)}; the rules are {", ".join(names)}')
        if number := re.fullmatch(r"([0-9]{1,9})(?:\.0)?", str(value)):
            stated[name] = int(number[1])
        elif isinstance(value, bool | None):
            stated[name] = value
        else:
            raise UnreadableError(f"the rule {name} cannot be {quoted(str(value))}")
    return Rules(**stated)
