"""What the line-by-line formats share: lists of cards, and lines that start with a label."""

import difflib
import re
from collections.abc import Collection, Iterable

from klondike.cards import Card
from klondike.errors import UnreadableError
from klondike.notation.formats.layout import Entry
from klondike.notation.text_files import Line, prefixing_errors
from klondike.quoting import quoted
from klondike.rules import Rules
from klondike.typed_moves import CARD_PATTERN

MASKS = ("??", "##")

_SEPARATORS = r"\s,;:|\"'"
_TOKEN = re.compile(
    rf"(?P<card>{CARD_PATTERN})|(?P<mask>\?\?|##)|(?P<bracket><|>)|(?P<unknown>[^{_SEPARATORS}<>]+)",
    re.IGNORECASE | re.ASCII,
)
_LABEL = re.compile(r"([A-Za-z][A-Za-z _]{0,20}+[0-9]{0,3}) ?(?:\([^()]{0,60}\) ?)?\"?[:=,;]")
_RULE_LABELS = ("rules", "drawcount", "draw")
_EMPTY = ("empty", "none", "-", "--")
_MAX_CARDS_PER_PILE = 104  # enough to name the doubled cards of a deck that was pasted twice


def entries_in(line: Line) -> list[Entry]:
    """The cards of a line, with or without separators. Those in angle brackets are face down."""
    if line.text.lower() in _EMPTY:
        return []
    entries: list[Entry] = []
    in_brackets = False
    for token in _TOKEN.finditer(line.text):
        if token["unknown"]:
            raise not_a_card(re.split("(?<=[♣♦♥♠])", token[0][:50])[0], line.number)
        if token["bracket"]:
            if in_brackets == (token[0] == "<"):
                raise UnreadableError(f"line {line.number}: the brackets < and > are not in pairs")
            in_brackets = not in_brackets
        elif token["mask"]:
            entries.append(Entry(None, line.number, is_face_down=True))
        else:
            entries.append(Entry(Card.parse(token[0]), line.number, in_brackets))
        check_pile_size(len(entries), line.number)
    if in_brackets:
        raise UnreadableError(f"line {line.number}: the brackets < and > are not in pairs")
    return entries


def starts_with_card(text: str) -> bool:
    return bool(re.match(rf"[<: ]*(?:{CARD_PATTERN}|\?\?|##)(?![A-Za-z])", text, re.IGNORECASE))


def check_pile_size(size: int, line: int) -> None:
    if size > _MAX_CARDS_PER_PILE:
        raise UnreadableError(f"line {line}: one pile has far more cards than a deck")


def not_a_card(text: str, line: int) -> UnreadableError:
    return UnreadableError(
        f"line {line}: {quoted(text, 20)} is not a card; write a rank and a suit, as in 7H or TS"
    )


def foundation_entries(line: Line) -> list[Entry]:
    """All the cards on the foundations whose top cards, or whose every card, the line gives."""
    listed = entries_in(line)
    suits = [entry.card.suit for entry in listed if entry.card]
    beneath = [
        Entry(Card(rank, entry.card.suit), line.number)
        for entry in listed
        if entry.card and suits.count(entry.card.suit) == 1
        for rank in range(1, entry.card.rank)
    ]
    return beneath + listed


def whole_number_in(line: Line, name: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", line.text):
        raise UnreadableError(f"line {line.number}: {name} must be a whole number, not {quoted(line.text)}")
    return int(line.text)


def split_label(line: Line) -> tuple[str, Line]:
    """The label, in lower case without spaces or remarks, and the rest. A line may have the label ``""``."""
    label = _LABEL.match(line.text)
    if not label:
        return "", line
    return re.sub("[ _]", "", label[1]).lower(), Line(line.number, line.text[label.end() :].strip(' ,;:"'))


def labelled_lines(lines: Iterable[Line], labels: Collection[str]) -> dict[str, Line]:
    """What follows each label. Other lines are titles and notes, unless they look like part of the deal."""
    found: dict[str, Line] = {}
    for line in lines:
        label, rest = split_label(line)
        if label in found:
            raise UnreadableError(
                f"line {line.number}: {label} was already given on line {found[label].number}"
            )
        if label in labels:
            found[label] = rest
        elif label not in _RULE_LABELS:
            _refuse_mistyped_label(line, [*labels, "drawcount", "rules"])
    return found


def stated_rules(lines: Iterable[Line]) -> Rules:
    """The rules of a ``Rules:`` or ``DrawCount:`` line, which any of these formats may have."""
    stated = [(label, rest) for label, rest in map(split_label, lines) if label in _RULE_LABELS]
    if not stated:
        return Rules()
    label, line = stated[-1]
    if len(stated) > 1:
        raise UnreadableError(
            f"line {line.number}: the rules were already given on line {stated[0][1].number}"
        )
    text = line.text if label == "rules" else f"draw {whole_number_in(line, 'the draw count')}"
    with prefixing_errors(f"line {line.number}"):
        return Rules.parse(text)


def _refuse_mistyped_label(line: Line, labels: list[str]) -> None:
    label, rest = split_label(line)
    word, _, after_word = line.text.partition(" ")
    if label and _is_value(rest.text) and difflib.get_close_matches(label, labels, cutoff=0.8):
        raise UnreadableError(f"line {line.number}: this format has no line called {quoted(label)}")
    if word.lower() in labels and _is_value(after_word):
        raise UnreadableError(f"line {line.number}: {quoted(line.text)} needs a colon after its label")


def _is_value(text: str) -> bool:
    return bool(re.match("[0-9]$|draw [0-9]", text, re.IGNORECASE)) or starts_with_card(text.lstrip("|"))


def bracketed(column: list[Card], face_down: int) -> list[str]:
    return [f"<{card}>" if place < face_down else str(card) for place, card in enumerate(column)]
