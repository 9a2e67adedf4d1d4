"""Boards with a labelled line for each pile, in any order: ours, sigoden/klondike's and KSolve's."""

import functools
import itertools
import re
from typing import Any, Literal, NamedTuple

from klondike.errors import UnreadableError
from klondike.model.board import TABLEAU_SIZE
from klondike.model.cards import DECK, SUIT_NAMES
from klondike.notation.alphabets import ANY_CARD_PATTERN
from klondike.notation.card_lines import (
    Labelled,
    cards_of,
    entries_in,
    has_only_cards,
    label_pattern,
    lists_top_first,
    split_label,
    tops_in,
)
from klondike.notation.deal_format import Format, Found
from klondike.notation.layout import Entry, Layout
from klondike.notation.move_codes import looks_like_codes
from klondike.notation.text_files import Line, Lines
from klondike.text import quoted

Dialect = Literal["board", "piles", "ksolve"]

_SUIT_LABELS = tuple(SUIT_NAMES.values())
_PILE = label_pattern(
    r"(?:t|tableau|col|column|pile)[ _]?[0-9]{1,3}|foundation[ _]?[0-9]|foundations?|waste|stock"
    rf"|{'|'.join(_SUIT_LABELS)}|(?:s|w|f[1-4cdhs]?)(?= ?(?:\([^()]*\))?:)"
)
_FULL_LABELS = {"s": "stock", "w": "waste", "f": "foundations"}
_ANOTHER_DEAL = re.compile(r"(?:talon|n[ao]l[ao]t|game|deal) ?:|[{\[]|[0-9]{30}|[0-9]{1,2} ?:", re.IGNORECASE)
_MAX_LINES_BETWEEN_PILES = 20


class _Piles(NamedTuple):
    by_label: dict[str, Labelled]
    notes: list[Line]
    line_count: int


def labelled_format(dialect: Dialect, **fields: Any) -> Format:
    read = functools.partial(_read_piles, dialect)
    return Format(name=dialect, starts=lambda lines: _dialect_at(lines) == dialect, read=read, **fields)


def _dialect_at(lines: Lines) -> Dialect | None:
    """Whose labelled board starts at the next line, if any does."""
    if _pile_at(lines, 0) is None:
        return None
    piles = _look_ahead(lines, lines.peek()).by_label
    cards_home = sum(_count_cards(pile) for label, pile in piles.items() if _is_foundation(label))
    if cards_home < TABLEAU_SIZE and not any(map(_column_of, piles)):
        return None
    has_dashes = any(
        re.search(rf"-{ANY_CARD_PATTERN}", pile.cards.text, re.IGNORECASE) for pile in piles.values()
    )
    if any(label.startswith("tableau") for label in piles) and (has_dashes or piles.keys() & _SUIT_LABELS):
        return "ksolve"
    return "piles" if any(re.match("tableau|foundation[0-9]", label) for label in piles) else "board"


def _read_piles(dialect: Dialect, lines: Lines) -> Found:
    piles = _look_ahead(lines, lines.peek())
    for _ in range(piles.line_count):
        lines.take()
    notes = piles.notes.copy()
    following = lines.peek()
    if following and following.number == lines.last_taken + 1 and re.match("drawcount", following.text, re.I):
        notes.append(lines.take())
    texts = [pile.cards.text for pile in piles.by_label.values()]
    columns = [pile.cards.text for label, pile in piles.by_label.items() if _column_of(label)]
    has_bars = any("|" in text for text in columns)
    bars_are_marks = dialect == "piles" or all(text.count("|") < 2 and "<" not in text for text in columns)
    # sigoden/klondike draws the last card listed. People list the stock either way, and have to say which.
    is_sigodens = dialect == "piles" and not re.search(r"[<\[({]" + "| " * (not has_bars), "".join(texts))
    layout = Layout(marks_face_down=dialect != "piles" or has_bars)
    for label, pile in sorted(piles.by_label.items(), key=lambda item: item[0] == "stock"):
        top_first = lists_top_first(pile, notes, is_stock=label == "stock")
        if _is_foundation(label):
            layout.tops += tops_in(pile.cards)
            continue
        if (column := _column_of(label)) and bars_are_marks and "|" in pile.cards.text:
            entries = _column_with_a_bar(pile, top_first)
        else:
            entries = entries_in(pile.cards, dashes=dialect == "ksolve")
        is_in_doubt = top_first is None and dialect != "ksolve" and not is_sigodens
        if label == "stock" and len(entries) > 1 and is_in_doubt:
            raise UnreadableError(
                f"line {pile.cards.number}: say which way the stock is drawn, "
                f"as in 'Stock (drawn from the left): "
                f"{entries[0]} {entries[1]}'; the first card drawn could be {entries[0]} or {entries[-1]}"
            )
        if dialect == "ksolve" if top_first is None else top_first:
            entries.reverse()
        if not column:
            setattr(layout, label, entries)
        elif column > len(layout.columns):
            raise UnreadableError(f"line {pile.cards.number}: this format has no line called {quoted(label)}")
        elif layout.columns[column - 1]:
            raise UnreadableError(f"line {pile.cards.number}: column {column} was already given")
        else:
            layout.columns[column - 1] = entries
    return Found(layout, notes)


def _column_of(label: str) -> int | None:
    """The number of the column that a label names, from 1."""
    number = re.fullmatch("(?:t|tableau|col|column|pile)([0-9]+)", label)
    return int(number[1]) if number else None


def _is_foundation(label: str) -> bool:
    return label.startswith("f") or label in _SUIT_LABELS


def _pile_at(lines: Lines, ahead: int) -> Labelled | None:
    line = lines.peek(ahead)
    if not (pile := line and split_label(line, _PILE)) or _column_of(pile.label) == 0:
        return None
    if re.match("[TF][1-7]", pile.cards.text) and looks_like_codes(lines.text(ahead)):  # sigoden's T3:F4
        return None
    could_be_a_title = pile.label in _SUIT_LABELS or re.fullmatch("s|w|f.?", pile.label)
    if could_be_a_title and not has_only_cards(pile.cards.text):
        return None
    pile = pile._replace(label=_FULL_LABELS.get(pile.label, pile.label))
    heads_a_pysol_deal = pile.label == "foundations" and lines.text(ahead + 1).lower().startswith("talon")
    return None if heads_a_pysol_deal else pile


@functools.lru_cache(maxsize=1)  # three formats ask about each board
def _look_ahead(lines: Lines, first: Line | None) -> _Piles:
    """The piles of the board at the next line, ``first``, and the other lines among them."""
    by_label: dict[str, Labelled] = {}
    notes: list[Line] = []
    skipped: list[Line] = []
    count = cards = 0
    while (line := lines.peek(ahead := count + len(skipped))) and len(skipped) < _MAX_LINES_BETWEEN_PILES:
        is_whole = cards >= len(DECK)
        if pile := _pile_at(lines, ahead):
            if _starts_another_board(pile, by_label, is_whole, lines, ahead):
                break
            by_label[pile.label] = pile
            notes += skipped
        elif not (skipped or is_whole or _is_foundation(next(reversed(by_label)))) and cards_of(line.text):
            last = by_label[next(reversed(by_label))]  # a mail program has wrapped its line
            by_label[last.label] = last._replace(
                cards=Line(last.cards.number, f"{last.cards.text} {line.text}")
            )
            pile = last._replace(cards=line)
        elif is_whole and _ANOTHER_DEAL.match(line.text):
            break
        else:
            skipped.append(line)
            continue
        count, skipped = ahead + 1, []
        cards += _count_cards(pile)
    return _Piles(by_label, notes, count)


def _starts_another_board(
    pile: Labelled, by_label: dict[str, Labelled], is_whole: bool, lines: Lines, ahead: int
) -> bool:
    if pile.label in by_label:
        if is_whole or (len(by_label) > 1 and pile.label == next(iter(by_label))):
            return True
        earlier = by_label[pile.label].cards.number
        raise UnreadableError(f"line {pile.cards.number}: {pile.label} was already given on line {earlier}")
    if not is_whole or not _count_cards(pile):
        return False
    following = itertools.takewhile(bool, (_pile_at(lines, ahead + offset) for offset in range(1, 13)))
    return any(other and _column_of(other.label) and _count_cards(other) for other in following)


def _count_cards(pile: Labelled) -> int:
    """How many cards a line accounts for, which tells where a board ends. Faults are left for later."""
    try:
        if _is_foundation(pile.label):
            return Layout(tops=tops_in(pile.cards)).count_cards()
        return len(entries_in(pile.cards, dashes=True))
    except UnreadableError:
        return 0


def _column_with_a_bar(pile: Labelled, top_first: bool | None) -> list[Entry]:
    """The cards as they are listed. A bar parts the face-down ones from the face-up ones."""
    number, text, _ = pile.cards
    if text.count("|") > 1:
        raise UnreadableError(f"line {number}: a column has one bar, before its face-up cards")
    if re.fullmatch(r"\[[^][]*\]", text):
        text = text[1:-1]
    before, after = (entries_in(Line(number, part)) for part in text.split("|"))
    if before and not after and top_first is None:
        raise UnreadableError(
            f"line {number}: no face-up card follows the bar; if columns are listed from the face-up card, "
            f"say so in each label, as in '{pile.label} (top card first):'"
        )
    face_down = [entry._replace(is_face_down=True) for entry in (after if top_first else before)]
    return before + face_down if top_first else face_down + after
