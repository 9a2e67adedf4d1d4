"""The spellings in which rules may be stated. docs/deals.md lists them."""

import re
from collections.abc import Callable
from typing import Any

from klondike.errors import UnreadableError
from klondike.text import in_digits, quoted

_N = "([0-9]{1,9})"
_REDEALS = "re ?deals?"
_NO_LIMIT = "(?:unlimited|infinite|null)"
_WORRY_BACK = "worry(?:ing)? ?back"
_BUILD = "build(?: policy| down)?(?: in| by)?"
_SPACES = "(?:spaces?(?: policy)?|empty columns?)"

# For each field, its phrases with the value that each states: as it stands, or from the phrase's number.
_PHRASES: dict[str, dict[str, object | Callable[[int], int]]] = {
    "draw": {
        f"(?:draw(?: ?count)?|turn|flip) {_N}(?: cards?)?(?: at a time)?": int,
        f"{_N} cards? (?:draw|at a time)": int,
    },
    "passes": {
        f"{_N} (?:pass(?:es)?|times? through the (?:stock|deck))": int,
        f"(?:max )?passes {_N}": int,
        f"{_NO_LIMIT} (?:passes|{_REDEALS})|(?:passes|{_REDEALS}) {_NO_LIMIT}": None,
        f"no {_REDEALS}": 1,
        f"{_N} {_REDEALS}(?: allowed)?": lambda redeals: redeals + 1,
    },
    "worry_back": {
        f"no {_WORRY_BACK}|{_WORRY_BACK} (?:no|off|false|not allowed)": False,
        f"{_WORRY_BACK}(?: yes| on| true| allowed)?": True,
    },
    "build": {
        f"{_BUILD} (?:alternat(?:e|ing)(?: colou?rs?)?|red black)": "alternate",
        f"(?:{_BUILD} )?any suit": "any-suit",
        f"(?:{_BUILD} )?same suit|build(?: down)? (?:in|by) suit": "same-suit",
    },
    "spaces": {
        f"{_SPACES} kings(?: only)?|kings only": "kings",
        f"{_SPACES} any(?: card)?|any card in (?:an? )?{_SPACES}": "any",
        f"{_SPACES} (?:none|cannot be filled)|no spaces": "none",
    },
}
_BETWEEN_PHRASES = r"(?:(?:,|rules?|klondike|solitaire|and|with) )*"


def rules_in(text: str) -> dict[str, Any] | None:
    """The fields of ``Rules`` that ``text`` states, or ``None`` if it says anything else.

    >>> rules_in("Klondike: draw one, no redeals"), rules_in("not draw 3")
    ({'draw': 1, 'passes': 1}, None)
    """
    stated: dict[str, Any] = {}
    rest = _words_of(text)
    while rest := re.sub(f"^{_BETWEEN_PHRASES}", "", rest):
        if not (phrase := _phrase_at(rest)):
            return None
        name, value, rest = phrase
        if stated.setdefault(name, value) != value:
            raise UnreadableError(f"{quoted(text)} gives {name} twice")
    return stated


def _words_of(text: str) -> str:
    """Each word, number and comma with a space after it. Any sign that could change the sense stays."""
    text = re.sub(r"[,;] ?(?=(?:[0-9]+|yes|no|true|false)$)", " ", in_digits(text))  # two cells of a table
    words = re.findall(r"[a-z]+|(?:(?<![a-z0-9])-)?[0-9]+|[^\s:=()\[\]\"._/|-]", text.replace(";", ","))
    return "".join(f"{word} " for word in words)


def _phrase_at(words: str) -> tuple[str, object, str] | None:
    """The field and the value that ``words`` start with, and the words after them."""
    for name, phrases in _PHRASES.items():
        for phrase, value in phrases.items():
            if match := re.match(f"(?:{phrase}) ", words):
                return name, value(int(match[1])) if callable(value) else value, words[match.end() :]
    return None
