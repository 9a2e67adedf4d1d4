"""Tells a harmless title from a line that may mean something which no reader understands."""

import difflib
import re

from klondike.cards import CARD_PATTERN
from klondike.errors import UnreadableError
from klondike.notation.rule_phrases import words_of
from klondike.quoting import quoted
from klondike.typed_moves import parse_instruction

_CARD = rf"(?<![^\W_]){CARD_PATTERN}(?![^\W_])"
_PLACE = rf"(?:the )?(?:{_CARD}|t? ?[0-9]\b|f\b|col\w*|found\w*|tabl\w*|pile|waste|home|empty|space)"
_PART_OF_A_MOVE = re.compile(
    # "2D to colum 1", "the ace of hearts up"
    rf"(?:{_CARD}|\bof (?:clubs|diamonds|hearts|spades)) ?(?:(?:to|on|onto|from|-+>|→) ?{_PLACE}|up\b|t[0-9])"
    # "3. AH foundatoin"
    rf"|^(?:[0-9]+\W* )?(?:move |play )?{_CARD}(?: \S+)?(?: \S*[0-9])?$"
    # "then draw again"
    r"|^(?:[0-9]+\W* ?)?(?:then )?(?:draws?|recycle|undo)(?: again| more)?\W*(?:\(.*)?$"
    # "Moves: ...", but not their number
    r"|^moves?(?: played| made| so far)? ?[:=] ?(?![0-9]+$|\[\]$|null$)\S",
    re.IGNORECASE,
)
# Three cards in a row, or a label with one.
_SEVERAL_CARDS = re.compile(rf"(?:{CARD_PATTERN}(?![a-z])[\s,;<>|\"-]*){{3}}|[:=][\s<|\[\"]*{_CARD}\W*$")

# These are matched against ``words_of`` a line.
_END = "(?:first|last|top|bottom|left|right|end|front|back)"
_PILE = "(?:stock|waste|talon|deck|columns?|piles?|tableau)"
_DIRECTION = re.compile(
    # "the top card is listed first"
    r"\b(?:(?:top|bottom|next|deepest|first|last|face (?:up|down))(?: cards?| columns?)?"
    r"(?: (?:is|are|comes?|listed|drawn|shown|on|at|the|of|stock|waste))* (?:first|last|top|left|right)"
    # "drawn from the right", "bottom to top"
    rf"|(?:drawn?|dealt|read|listed|{_PILE}(?: \w+)?) from(?: the)? {_END}|{_END} to {_END}"
    rf"|revers\w*|backwards?|upside down|direction|mirror\w*|{_PILE} (?:order|top)|order of the {_PILE}"
    rf"|^order|top of the (?:stock|waste)|{_PILE}(?: \w+){{0,3}} on top)\b"
)
_PASS = "(?:pass(?:es)?|re ?deals?|recycle[sd]?)"
_PASSES_USED = re.compile(
    rf"\b(?:{_PASS}(?: \w+)? (?:used|left|remain\w*|so far|done|made|already)"
    rf"|(?:used|current|second|third|last|final|[0-9] (?:nd|rd|th))(?: [0-9])? {_PASS}"
    r"|^(?:on |in )?(?:pass|recycled|recycle count) [0-9])\b"
)
_REDEALS = re.compile("re ?deals? ([0-9]{1,9})")
# "Ran: 5" is a deal in a numbering of KSolve's.
_OTHER_GAME = re.compile(
    r"\b(?:[1-9] jokers?|jokers? (?:[1-9]|true|yes)|[2-9] decks|decks [2-9]|^ran [0-9]+$)\b"
)

_LABEL = re.compile(r"([a-z][a-z _]{2,20}+[0-9]{0,3}) ?[:=]\s*(.*)", re.IGNORECASE)
_KNOWN_LABELS = ("drawcount", "draw", "rules", "passes", "recycles", "redeals", "worryback", "spaces")
_HEADINGS = ("moves", "solution", "winnable", "unwinnable", "ksolve", "klondike-solver", "minimalklondike")


def is_move(text: str) -> bool:
    try:
        parse_instruction(text, in_numbered_list=True)
    except UnreadableError:
        return False
    return True


def is_nearly_a_move(text: str) -> bool:
    """Whether a line that is no move was probably meant as one."""
    return bool(_PART_OF_A_MOVE.search(text)) or is_move(text.partition("(")[0])


def require_title(text: str) -> None:
    """Refuse a line that may give a direction, cards, passes used or another game, or mistypes a label."""
    words = words_of(text)
    if redeals := _REDEALS.fullmatch(words):
        raise UnreadableError(
            f"{quoted(text)} could be the limit or the number used; "
            f"write 'Rules: {int(redeals[1]) + 1} passes' or 'Recycles: {redeals[1]}'"
        )
    if _PASSES_USED.search(words):
        raise UnreadableError(
            f"{quoted(text)} may count the passes used, and is not understood; "
            "say how often the waste has been turned over, as in 'Recycles: 1'"
        )
    if _DIRECTION.search(words):
        raise UnreadableError(
            f"{quoted(text)} may say which way cards are listed; say that in the label of the pile, as in "
            "'Stock (top card first):', or put # before the line"
        )
    if _OTHER_GAME.search(words):
        raise UnreadableError(
            f"{quoted(text)} asks for a game or a numbering that this program does not have"
        )
    if _SEVERAL_CARDS.search(text):
        raise UnreadableError(f"{quoted(text)} has cards that belong to no pile of a known format")
    if (labelled := _LABEL.fullmatch(text)) and len(labelled[2].split()) <= 2:
        label = re.sub("[ _]", "", labelled[1].lower())
        if label not in _KNOWN_LABELS and difflib.get_close_matches(label, _KNOWN_LABELS, cutoff=0.8):
            raise UnreadableError(f"this format has no line called {quoted(label)}")


def is_plain_title(text: str) -> bool:
    """Whether a line beside moves is plainly prose."""
    words = text.lower().split()
    if not any(map(str.isalnum, text)) or words[0].strip("*:.") in _HEADINGS:
        return True
    if (
        re.match(rf"[0-9]{{1,3}}(?![0-9])|{CARD_PATTERN}\b", text)
        or len(words) == 1
        or max(map(len, words)) <= 2
    ):
        return False
    if len(words) > 3:
        return True
    has_part_of_a_move = re.search(rf"\b(?:{CARD_PATTERN}|(?i:t[0-9]|foundation))(?!\w)", text)
    return not has_part_of_a_move and not difflib.get_close_matches(
        words[0][:20], ["draw", "recycle"], cutoff=0.7
    )
