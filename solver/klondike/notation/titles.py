"""What a title may not hold. Nothing here tries to understand prose: a word on a list refuses the line."""

import difflib
import re

from klondike.errors import UnreadableError
from klondike.model.cards import CARD_PATTERN
from klondike.model.typed_moves import parse_instruction
from klondike.notation.cells import LOST_VALUE
from klondike.text import in_digits, quoted

AS_A_REMARK = "If it is only a remark, put '# ' before it"

# The words about rules, by what to write instead. A hint gives every choice, so it cannot favour a wrong one.
_RULE_WORDS = {
    "say which way cards are listed in the pile's label, as in 'Stock (top card first):'": (
        r"drawn|listed|reversed?|backwards?|order|direction|mirror\w*|bottom|top (?:card|first|last|is)"
        "|on top|(?:to|from|at)(?: the)? (?:left|right)|last card first|upside down"
    ),
    "write the limit as 'Passes: N' or 'Passes: unlimited', and the recycles made as 'Recycles: N'": (
        r"pass(?:es)?|re ?deal\w*|recycl\w*|vegas|rounds|resets|times? through"
        r"|(?:through|thru)(?: the)? (?:stock|deck|pack)|cycles?|re ?(?:shuffle|stock)\w*|casino"
        r"|stock .*[0-9] times|[0-9] \w+ (?:at|of) the stock|[0-9] (?:time|deal)s? only"
    ),
    "write 'Draw: N' for the cards turned at a time, and a move as 'draw'": (
        r"(?:n|num)?draw\w*|at a time|(?:turn|flip)\w*(?: \w+)? [0-9]|(?:deal\w* |^)[0-9] cards?|[0-9] card"
        r"|(?:by|in) (?:ones|twos|threes)|dc [0-9]|^klondike [13]$|tirage|pioche|ziehen|robar"
        "|single cards?|singl(?:es|y)|cards? per (?:turn|deal|flip|click)|deal size|^deal [13]$|deals [13]"
    ),
    "write 'worry back allowed' or 'no worry back', and a move as 'AS foundation'": (
        r"(?:no)?worry\w* ?back|foundations?|back (?:from|down)|take ?backs?|stays? home"
    ),
    "write 'build alternate', 'build same-suit' or 'build any-suit'": (
        r"build\w*|suits?|colou?rs?|red on red|black on black|wrap ?around|aces? high"
    ),
    "write 'spaces kings', 'spaces none' or 'spaces any'": (
        r"spaces?|gaps?|empty|vacan\w+|(?:re)?fill\w*|any card|only kings|kings only"
    ),
    "the only rules here are the draw, the passes, worry back, the build and the spaces": (
        r"rules?|variant|partial\w*|(?:un)?limit(?:ed)?|allowed|forbidden|jokers?|[2-9] decks|decks [2-9]"
        "|(?:whole|full) (?:piles?|stacks?|runs?)|yukon|spider|whitehead|westcliff|easthaven"
        r"|double klondike|canfield|agnes|thumb and pouch|relaxed|split\w*|as a unit|group moves?|may move"
    ),
}
# "Deal 3" may be the draw, as may its like in any language. Only a word known to count things is safe.
_WORD_AND_DRAW = re.compile(
    r"(?!(?:game|puzzle|board|position|deck|seed|number|no|id|index|name|example|test|case|try|attempt|level"
    r"|day|week|page|part|score|moves|version|hand|challenge|problem|sample|layout|save|run|trial|[a-z]+day"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?|oct(?:ober)?|nov|dec"
    r"|[a-z]+ember)(?![a-z]))[^\W\d_]{2,}[ :=-]*[13]\.?",
    re.IGNORECASE,
)
_LABELS = ("drawcount", "passes", "recycles", "redeals", "worryback", "spaces")
_CARD = rf"(?<![^\W_]){CARD_PATTERN}(?![^\W_])"
_PILE = re.compile(
    rf"(?:{CARD_PATTERN}(?![a-z])[\s,;<>|\"-]*){{3}}"
    rf"|(?i:reserve|cell|hand|discard|home|pile|col|row|stack|top)\w* ?[0-9]* ?[:=][\s<|\[\"]*{_CARD}\W*$"
)
_CARD_AND_PLACE = re.compile(rf"{_CARD} ?(?:(?:to|onto|-+>|→) ?(?:{_CARD}|col|t? ?[0-9])|t[0-9])", re.I)
_START_OF_A_MOVE = re.compile(
    rf"[0-9]{{1,3}}(?![0-9/-])|(?:then |move |play )*(?:{_CARD}|\w+ of (?:club|diamond|heart|spade))"
    r"|(?-i:draw)\b(?!:)|moves? ?[:=] ?[^0-9\s]|\S+$|(?:\S\S? )+\S\S?$",
    re.I,
)
_HEADING_OF_MOVES = re.compile(
    r"(?:moves|solution|(?:un)?winnable|\S*(?:solve|klondike|lonelybot|sigoden)\S*)\W*", re.I
)


def is_move(text: str) -> bool:
    try:
        parse_instruction(text, in_numbered_list=True)
    except UnreadableError:
        return False
    return True


def starts_like_a_move(text: str) -> bool:
    """Whether a line starts with a card, a draw or a step's number, or is one word or a few letters."""
    return bool(_START_OF_A_MOVE.match(text)) and not _HEADING_OF_MOVES.fullmatch(text)


def hint_for_rule_word(text: str) -> str | None:
    """How to write the rule that ``text`` has a word about, if it has one."""
    words = " ".join(re.findall(r"[^\W\d_]+|[0-9]+", in_digits(text)))
    if label := re.match(r"([\w ]{4,12}) ?[:=] ?\S+$", text.lower()):  # "Pases: 1"
        words = " ".join([words, *difflib.get_close_matches(label[1], _LABELS, cutoff=0.8)])
    return next((hint for hint, word in _RULE_WORDS.items() if re.search(rf"\b(?:{word})\b", words)), None)


def require_title(text: str) -> None:
    if re.fullmatch("klondike certificate [0-9]+", text):
        raise UnreadableError(
            "this is a certificate; check it with `klondike verify DEAL --certificate FILE`"
        )
    if text.count("\ufffd") > len(text) / 4:
        why = "cannot be read; save the file as UTF-8"
    elif re.fullmatch(f"#(?:{LOST_VALUE})|NaN|nan|NA|NULL", text):
        why = "stands where a spreadsheet or a program has lost a value"
    elif _PILE.search(text):
        why = "has cards that belong to no pile of a known format"
    elif _CARD_AND_PLACE.search(text):
        why = "is not a move; write one below the deal, as in '7H t3'"
    elif hint := hint_for_rule_word(text):
        why = f"has a word about rules, and is not understood; {hint}"
    elif _WORD_AND_DRAW.fullmatch(text):
        why = "might state the draw; write that as 'Draw: N'"
    else:
        return
    raise UnreadableError(f"{quoted(text)} {why}. {AS_A_REMARK}")
