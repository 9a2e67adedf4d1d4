"""What the formats share: lists of cards, the labels of piles, and the direction that a label states."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from klondike.errors import UnreadableError
from klondike.model.cards import DECK, RANK_PATTERN, SUIT_SIGNS, with_short_names
from klondike.notation.alphabets import ANY_CARD_PATTERN, not_a_card
from klondike.notation.layout import Layout, WrittenCard
from klondike.notation.text_files import Line, Lines
from klondike.text import quoted

_MASK = r"\?\?|##|🂠|\?(?![^\s,;\])])"
_SEPARATORS = r"\s,;:|\"'"
_FLAGS = re.IGNORECASE | re.ASCII
_TOKEN = re.compile(
    rf"(?P<dash>-)?(?:(?P<card>{ANY_CARD_PATTERN})|(?P<mask>{_MASK}))"
    rf"|(?P<bracket><|>)|(?P<unknown>[^{_SEPARATORS}<>]+)",
    _FLAGS,
)
_BRACKET = re.compile(r"[][(){}]")
_IN_BRACKETS = re.compile(rf"(?:[\[({{]++[^][(){{}}]*+[\])}}]++[{_SEPARATORS}]*+)++")
_ONLY_CARDS = re.compile(rf"(?:[][(){{}}{_SEPARATORS}<>?#🂠-]|{ANY_CARD_PATTERN})*+", _FLAGS)
_EMPTY = re.compile(r"[\[(<{]? ?(?:empty|none|--?|_+)? ?[\])>}]?", _FLAGS)
_SUIT = f"(?:[CDHS]|[{SUIT_SIGNS}]+|clubs|diamonds|hearts|spades)"
_MAX_CARDS_PER_PILE = 104  # enough to name the doubled cards of a deck that was pasted twice

# The spellings of a direction, without "the" and "card", by whether they put the top card first.
_DIRECTIONS = {
    True: "top (?:first|left|to bottom)|bottom last",
    False: "top (?:last|right)|bottom (?:first|to top)",
}
_STOCK_DIRECTIONS = {
    True: "drawn (?:from left|left to right)|draw order|next first|first drawn first",
    False: "drawn (?:from right|right to left)|next last|last drawn first",
}
_DIRECTION_WORD = re.compile(
    r"\b(?:(?:top|bottom|left|right|revers|back|invert|begin|deep)\w*|first|last|next|front|start|end|order|up|down"
    r"|flipped|playable|uncovered|newest|oldest)\b"
)


class Labelled(NamedTuple):
    """A line such as ``Waste (top card last): 5C QD``. The ``label`` is in lower case, without spaces."""

    label: str
    remark: str
    cards: Line


def label_pattern(labels: str) -> re.Pattern[str]:
    """The pattern for ``split_label``, from a regular expression for the labels."""
    return re.compile(
        rf"[*_]{{0,2}}(?P<label>{labels})(?![^\W_]|[♣♦♥♠])[*_]{{0,2}} ?"
        r"(?:[(\[](?P<remark>[^()]{0,80})[)\]] ?)?"
        r"[*_]{0,2}\"?(?P<colon>[:,;]|=(?!=)|- )?[*_]{0,2}(?P<rest>.*)",
        re.IGNORECASE,
    )


def split_label(line: Line, pattern: re.Pattern[str]) -> Labelled | None:
    """The parts of a labelled line. A tab or a space may stand for the colon, if only cards follow."""
    if not (match := pattern.fullmatch(line.text)):
        return None
    remark, rest = match["remark"] or "", match["rest"].strip(' ,;:"')
    if not match["colon"] and cards_of(remark):  # the brackets are around the pile
        remark, rest = "", line.text[match.start("remark") - 1 :]
    if not match["colon"] and not (
        has_only_cards(_as_cards(rest.replace("==", ""))) and (rest or remark or "\t" in line.raw)
    ):
        return None
    return Labelled(re.sub("[ _]", "", match["label"]).lower(), remark, Line(line.number, rest))


def entries_in(line: Line, *, dashes: bool = False) -> list[WrittenCard]:
    """The cards of a line, with or without separators.

    Those in angle brackets are face down, and with ``dashes``, so are those after a dash. Other brackets
    may be around them all.
    """
    text = re.sub(rf"\[({_MASK})\]", r" \1 ", with_short_names(line.text)).strip()
    if _EMPTY.fullmatch(text):
        return []
    if _IN_BRACKETS.fullmatch(text):
        text = _BRACKET.sub(" ", text)
    elif _BRACKET.search(text) and has_only_cards(text):
        raise UnreadableError(
            f"line {line.number}: brackets go around a whole pile; write a face-down card as <7H>"
        )
    entries: list[WrittenCard] = []
    in_brackets = False
    for token in _TOKEN.finditer(text):
        if token["unknown"] or (token["dash"] and not dashes):
            raise not_a_card(token[0], line.number)
        if token["bracket"]:
            in_brackets = not in_brackets
        elif token["mask"]:
            entries.append(WrittenCard(None, line.number, is_face_down=True))
        else:
            entries.append(
                WrittenCard(token["card"].upper(), line.number, in_brackets or bool(token["dash"]))
            )
        check_pile_size(len(entries), line.number)
    if re.sub("[^<>]", "", text).replace("<>", ""):
        raise UnreadableError(f"line {line.number}: the brackets < and > are not in pairs")
    return entries


def tops_in(line: Line) -> list[WrittenCard]:
    """The cards of a line of foundations, which may be ``H-2 C-0``. A bare suit is an empty one."""
    return entries_in(Line(line.number, _as_cards(line.text)))


def _as_cards(foundations: str) -> str:
    text = re.sub(
        rf"(?<![^\s,;|\[(])({_SUIT})(?:-|[:=] ?)({RANK_PATTERN})(?![^\s,;|\])])",
        lambda top: f"{top[2]}{top[1]}" * (top[2] != "0"),
        foundations,
        flags=_FLAGS,
    )
    words = re.split(f"[{_SEPARATORS}]+", _BRACKET.sub(" ", with_short_names(text)))
    tops = (word for word in words if not (_EMPTY.fullmatch(word) or re.fullmatch(_SUIT, word, _FLAGS)))
    return " ".join(tops)


def entry_of(text: str, line: int, is_face_down: bool = False) -> WrittenCard:
    """The one card, or mask, of a cell."""
    token = _TOKEN.fullmatch(with_short_names(text))
    if not token or token["dash"] or not (token["card"] or token["mask"]):
        raise not_a_card(text, line)
    return (
        WrittenCard(token["card"].upper(), line, is_face_down)
        if token["card"]
        else WrittenCard(None, line, True)
    )


def has_only_cards(text: str) -> bool:
    """Whether ``text`` is a list of cards, which may be empty."""
    return bool(_EMPTY.fullmatch(text) or _ONLY_CARDS.fullmatch(with_short_names(text)))


def cards_of(text: str) -> list[str]:
    """The names of the cards and masks of a text that has nothing else; none for any other text."""
    text = with_short_names(text)
    return re.findall(f"{ANY_CARD_PATTERN}|{_MASK}", text, _FLAGS) if _ONLY_CARDS.fullmatch(text) else []


def check_pile_size(size: int, line: int) -> None:
    if size > _MAX_CARDS_PER_PILE:
        raise UnreadableError(f"line {line}: one pile has far more cards than a deck")


def lists_top_first(labelled: Labelled, notes: list[Line], *, is_stock: bool) -> bool | None:
    """Whether the label's remark puts the top card first or last; ``None`` if it does not say.

    A direction that is not understood is refused. Other remarks are added to ``notes``.
    """
    number, directions = labelled.cards.number, set[bool]()
    for part in filter(str.strip, re.split("[,;]", labelled.remark)):
        words = " ".join(re.findall(r"\b(?!(?:the|cards?|is|on)\b)\w+", part.lower()))
        tables = (_DIRECTIONS, _STOCK_DIRECTIONS) if is_stock else (_DIRECTIONS,)
        stated = {first for table in tables for first in table if re.fullmatch(table[first], words)}
        if stated or re.fullmatch("[0-9]+(?: left)?|face (?:up|down)", words):
            directions |= stated
        elif _DIRECTION_WORD.search(words):
            directions |= {True, False}
        else:
            notes.append(Line(number, part.strip()))
    if len(directions) > 1:
        raise UnreadableError(
            f"line {number}: {quoted(labelled.remark)} does not make clear which way the cards are listed; "
            "write '(top card first)' or '(top card last)'"
        )
    return directions.pop() if directions else None


def require_whole(layout: Layout, lines: Lines) -> None:
    """Name the line of other text that has ended a printout before all of its cards."""
    line = lines.peek()
    if line and any(map(str.isalnum, line.text)) and layout.count_cards() < len(DECK):
        raise UnreadableError(
            f"line {line.number}: the board ends at {quoted(line.text)}; missing: {layout.missing_cards()}"
        )


def columns_of(rows: Iterable[Sequence[WrittenCard | None]], count: int) -> list[list[WrittenCard]]:
    """The piles of a printout in which they run down the page. ``None`` is a blank cell."""
    columns: list[list[WrittenCard]] = [[] for _ in range(count)]
    for depth, row in enumerate(rows):
        for column, entry in itertools.zip_longest(columns, row):
            if entry is None:
                continue
            if column is None or len(column) != depth:
                raise UnreadableError(
                    f"line {entry.line}: {entry} is not in line with a pile above it; "
                    "the printout needs its tabs and spaces as they were"
                )
            column.append(entry)
    return columns


def from_the_right(rows: Iterable[Sequence[WrittenCard | None]]) -> list[list[WrittenCard | None]]:
    """The rows of a fresh deal, each put back under the last columns, whatever became of its spacing."""
    packed = [[entry for entry in row if entry] for row in rows]
    return [[*[None] * (len(packed[0]) - len(row)), *row] for row in packed]
