"""Finds the rules that a line of free text states, and those that it may only hint at."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from klondike.typed_moves import in_digits

_N = "([0-9]{1,9})"
_CARDS = "(?: cards?)?"
_NO_LIMIT = "(?:unlimited|infinite|no limit|null)"
_REDEALS = "(?:re ?deals?|recycles?)"
_THROUGH = "(?: through)?(?: the)?(?: stock| deck)?"
_WORRY_BACK = "worry(?:ing)? ?back"
_BUILD = "build(?:s|ing)?(?: policy)?(?: down)?(?: in| by| on)?(?: the)?"
_SPACES = "(?:spaces?|empty (?:columns?|piles?))"
_IN_SPACES = f"(?:in|into|to|on|fills?)(?: an?| the)? {_SPACES}"

# For each field, its phrases with the value that each states: as it stands, or from the phrase's number.
_PHRASES_BY_FIELD: dict[str, dict[str, object | Callable[[int], int]]] = {
    "draw": {
        f"(?:draw(?: ?count| size| mode| by)?|deal count|cards per draw) {_N}{_CARDS}(?: at a time)?": int,
        f"(?:turn|flip|deal|turning|drawing) {_N} cards?(?: at a time)?": int,
        "(?:turn|flip) ([13])(?: at a time)?": int,
        f"{_N}(?: cards? (?:draw|per draw)|{_CARDS} at a time)": int,
    },
    "passes": {
        f"(?:max |only |up to )?{_N} (?:pass(?:es)?|times? through){_THROUGH}(?: allowed| only)?": int,
        f"(?:max |number of )?(?:passes|pass limit)(?: allowed)? {_N}": int,
        f"{_NO_LIMIT} (?:passes|{_REDEALS})|(?:passes|pass limit|{_REDEALS}) {_NO_LIMIT}|no pass limit": None,
        f"no (?:{_REDEALS}|recycling)(?: allowed)?": 1,
        f"{_N} (?:re ?deals?(?: allowed)?|recycles? allowed)": lambda redeals: redeals + 1,
        f"(?:max {_REDEALS}|{_REDEALS} (?:allowed|limit)) {_N}": lambda redeals: redeals + 1,
    },
    "worry_back": {
        f"(?:no|without) {_WORRY_BACK}(?: allowed)?": False,
        f"{_WORRY_BACK}(?: is)?(?: allowed)? (?:not allowed|off|no|false|disabled|forbidden)": False,
        f"{_WORRY_BACK}(?: is)?(?: allowed)?(?: on| yes| true| enabled)?": True,
    },
    "build": {
        f"{_BUILD} (?:alternat(?:e|ing)|red black)(?: colou?rs?)?": "alternate",
        "alternat(?:e|ing) colou?rs": "alternate",
        f"(?:{_BUILD} )?any suit(?: build(?:ing)?)?": "any-suit",
        f"(?:{_BUILD} )?same suit(?: build(?:ing)?)?": "same-suit",
    },
    "spaces": {
        f"{_SPACES}(?: policy)? kings?(?: only)?|(?:only kings|kings only)(?: {_IN_SPACES})?": "kings",
        f"{_SPACES}(?: policy)? any(?: card)?|any card {_IN_SPACES}": "any",
        f"{_SPACES}(?: policy)? none|no spaces|no card {_IN_SPACES}": "none",
    },
}
_PHRASES = [
    (phrase, name, value) for name, values in _PHRASES_BY_FIELD.items() for phrase, value in values.items()
]
# Left for ``re`` to compile on first use, as most commands read no file.
_ANY_PHRASE = (
    r"\b(?:" + "|".join(f"(?P<phrase{index}>{phrase[0]})" for index, phrase in enumerate(_PHRASES)) + r")\b"
)
_FILLER = re.compile(
    r"klondike|solitaire|patience|game|rules?|variant|mode|settings|options|standard|classic|thoughtful"
    r"|this|is|a|the|with|and|playing|played|\|"
)
_DOUBT = re.compile(r"\b(?:not|no|never|without|instead|except|cannot|n t|can t|don t|isn t)\b|\bor [0-9]")

_MARKUP = re.compile(r"\[/?[biu]\]|</?(?:[biup]|em|strong|br|h[1-6])>|\*\*|`|^[*_#]++(?!.*##)|[*_]+$", re.I)
_SMALL = "(?:1?[0-9]|2[0-4])"
_DRAW_WORD = r"(?:draw\w*|tirage|pioche\w*|zieh\w*)"
_PASS_WORD = rf"(?:pass(?:es)?|{_REDEALS}|recycling|rounds|durchg\w*)"
_FEW_WORDS = r"(?: \w+){0,3}$"
_QUANTITY = rf"(?:{_SMALL}|no|only|limit\w*|unlimited|max\w*|allowed)"
# Words that may set a rule in a way that no phrase above covers.
_HINTS = {
    "draw": rf"^{_DRAW_WORD}{_FEW_WORDS}|{_DRAW_WORD}(?: \w+){{0,2}} {_SMALL}"
    rf"|{_SMALL}(?: \w+)? {_DRAW_WORD}|at a time"
    rf"|(?:by|in) (?:ones|twos|threes)|^dc? {_SMALL}$|dc {_SMALL}|klondike (?:exe d {_SMALL}|1$)"
    rf"|^(?:turn|flip)\w*(?: \w+)? [1-7]$|^[13] (?:cards?|cartes?|karten?)(?: \w+)?$",
    "passes": rf"^{_PASS_WORD}{_FEW_WORDS}|{_PASS_WORD}(?: \w+){{0,2}} {_QUANTITY}"
    rf"|{_QUANTITY}(?: \w+){{0,2}} {_PASS_WORD}"
    rf"|{_SMALL}(?: \w+)? through|through the (?:stock|deck)(?: \w+)? {_QUANTITY}|vegas",
    "worry_back": r"worry\w* ?back|^worry|(?:from|off|leave|out of)(?: the| a)? foundations?"
    r"|foundations?(?: \w+){0,3} (?:back|return|tableau|removable|down|locked)",
    "build": rf"^build\w*{_FEW_WORDS}|build\w*(?: \w+){{0,3}} (?:suit|colou?rs?)"
    r"|(?:by|in) suit|(?:same|any|of) colou?r",
    "spaces": rf"^{_SPACES}|any card|(?:kings?|any\w*|no\w*|fill\w*)(?: \w+){{0,4}} {_SPACES}",
}


class Statement(NamedTuple):
    """What a line says of the rules.

    ``values`` are the fields that it gives, in order. If it ``is_whole``, it says nothing else.
    ``hinted`` are the fields that it may set, though their values cannot be told.
    """

    values: list[tuple[str, Any]]
    hinted: list[str]
    is_whole: bool
    other_words: str


def without_markup(text: str) -> str:
    """A line without the emphasis of Markdown, a forum or HTML."""
    return " ".join(_MARKUP.sub(" ", text).split()).replace(" :", ":")


def words_of(text: str) -> str:
    """The words and numbers of a line, in lower case, without markup or punctuation."""
    text = without_markup(text)
    return " ".join(re.findall(r"[^\W\d_]+|[0-9]+", in_digits(text).replace("single", "1")))


def statement_in(text: str) -> Statement:
    """Read a line for rules.

    >>> statement_in("**Klondike:** draw one, no redeals").values
    [('draw', 1), ('passes', 1)]
    >>> statement_in("Las Vegas, 1998").hinted
    ['passes']
    """
    values: list[tuple[str, Any]] = []

    def take(match: re.Match[str]) -> str:
        _, name, value = _PHRASES[int(str(match.lastgroup).removeprefix("phrase"))]
        number = next((group for group in match.groups() if group and group.isdigit()), "")
        values.append((name, value(int(number)) if callable(value) else value))
        return "|"  # so that the words on either side of a phrase do not meet

    rest = re.sub(_ANY_PHRASE, take, words_of(text))
    other_words = " ".join(word for word in rest.split() if not _FILLER.fullmatch(word))
    parts = "\n".join(part.strip() for part in rest.split("|"))
    hinted = [name for name, hint in _HINTS.items() if re.search(rf"(?m)\b(?:{hint})\b", parts)]
    if _DOUBT.search(rest):
        hinted += [name for name, _ in values]
    return Statement(values, hinted, bool(values) and not other_words, other_words)
