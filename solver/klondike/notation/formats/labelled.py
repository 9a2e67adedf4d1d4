"""Boards with a labelled line for each pile, in any order: ours, sigoden/klondike's and KSolve's."""

import functools
import itertools
import re
from typing import NamedTuple

from klondike.errors import UnreadableError
from klondike.model.board import TABLEAU_SIZE, Board
from klondike.model.cards import DECK, SUIT_NAMES, SUIT_SYMBOLS, SUITS, Card
from klondike.model.rules import Rules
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
from klondike.notation.found import Found, ProgramRules, drawing_one
from klondike.notation.layout import Layout, WrittenCard
from klondike.notation.move_codes import looks_like_codes
from klondike.notation.text_files import Line, Lines
from klondike.text import quoted


class _Dialect(NamedTuple):
    """How a program lists its piles. ``stock_line`` is how it starts that line, unless someone retyped it."""

    program: str | None
    stock_line: str = ""
    is_top_first: bool = False
    has_dashes: bool = False  # before face-down cards
    rules: ProgramRules = Rules


_TYPED = _Dialect(None)  # people list the stock either way, and have to say which
_SIGODEN = _Dialect("sigoden/klondike", r"Stock: \w+[♣♦♥♠]\S*$")
_KSOLVE = _Dialect("KSolve", "STOCK", is_top_first=True, has_dashes=True, rules=drawing_one)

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


def starts(lines: Lines) -> bool:
    if (first := _pile_at(lines, 0)) is None or _column_of(first.label):
        return first is not None
    piles = _look_ahead(lines).by_label
    cards_home = sum(_count_cards(pile) for label, pile in piles.items() if _is_foundation(label))
    return cards_home >= TABLEAU_SIZE or any(map(_column_of, piles))


def read(lines: Lines) -> Found:
    piles, notes, line_count = _look_ahead(lines)
    texts = {line.number: line.text for line in (lines.take() for _ in range(line_count))}
    if (
        (line := lines.peek())
        and line.number == lines.last_taken + 1
        and re.match("(?i)drawcount", line.text)
    ):
        notes.append(lines.take())
    dialect = _dialect_of(piles)
    columns = [pile.cards.text for label, pile in piles.items() if _column_of(label)]
    bars_are_marks = dialect is _SIGODEN or all(text.count("|") < 2 and "<" not in text for text in columns)
    layout = Layout(marks_face_down=dialect is not _SIGODEN or any("|" in text for text in columns))
    for label, pile in sorted(piles.items(), key=lambda item: item[0] == "stock"):
        number, column = pile.cards.number, _column_of(label)
        top_first = lists_top_first(pile, notes, is_stock=label == "stock")
        if _is_foundation(label):
            layout.tops += tops_in(pile.cards)
            continue
        if column and bars_are_marks and "|" in pile.cards.text:
            entries = _column_with_a_bar(pile, top_first)
        else:
            entries = entries_in(pile.cards, dashes=dialect.has_dashes)
        if label == "stock" and top_first is None and len(entries) > 1:
            layout.assumptions += _stock_assumed(dialect, Line(number, texts[number]), entries)
        if dialect.is_top_first if top_first is None else top_first:
            entries.reverse()
        if not column:
            setattr(layout, label, entries)
        elif column > len(layout.columns):
            raise UnreadableError(f"line {number}: this format has no line called {quoted(label)}")
        elif layout.columns[column - 1]:
            raise UnreadableError(f"line {number}: column {column} was already given")
        else:
            layout.columns[column - 1] = entries
    return Found(layout, notes, dialect.rules, dialect.program)


def write_piles(board: Board) -> str:
    """sigoden/klondike's form: a line for each pile that has cards, top card last."""

    def joined(cards: list[Card]) -> str:
        return "".join(map(str, cards)).translate(str.maketrans(SUIT_SYMBOLS))

    piles = {"Stock": joined(board.stock), "Waste": joined(board.waste)}
    for number, suit in enumerate(SUITS, 1):
        if height := board.foundations[suit]:
            piles[f"Foundation{number}"] = joined([Card(height, suit)])
    for index, (column, hidden) in enumerate(zip(board.columns, board.face_down, strict=True)):
        if column:
            piles[f"Tableau{index + 1}"] = f"{joined(column[:hidden])}|{joined(column[hidden:])}"
    piles["DrawCount"] = str(board.rules.draw)
    return "\n".join(f"{label}: {cards}" for label, cards in piles.items() if cards)


def _dialect_of(piles: dict[str, Labelled]) -> _Dialect:
    """A board is another program's only if it has both that program's labels and its marks."""
    text = "".join(pile.cards.text for pile in piles.values())
    has_ksolves_marks = re.search(rf"(?i)-{ANY_CARD_PATTERN}", text) or piles.keys() >= set(_SUIT_LABELS)
    if any(label.startswith("tableau") for label in piles) and has_ksolves_marks and "<" not in text:
        return _KSOLVE
    has_sigodens_marks = not re.search(r"[<\[({]", text) and ("|" in text or " " not in text)
    if any(re.match("tableau|foundation[0-9]", label) for label in piles) and has_sigodens_marks:
        return _SIGODEN
    return _TYPED


def _stock_assumed(dialect: _Dialect, line: Line, entries: list[WrittenCard]) -> list[str]:
    """What to tell of a stock whose label gives no direction: nothing, if its program printed it."""
    if not dialect.program:
        raise UnreadableError(
            f"line {line.number}: say which way the stock is drawn, as in 'Stock (drawn from the left): "
            f"{entries[0]} {entries[1]}'; the first card drawn could be {entries[0]} or {entries[-1]}"
        )
    first, other_end = (entries[0], "right") if dialect.is_top_first else (entries[-1], "left")
    notice = (
        f"The stock on line {line.number} is read as {dialect.program} lists it, with {first} drawn first. "
        f"If that is wrong, label it 'Stock (drawn from the {other_end}):'."
    )
    return [] if re.match(dialect.stock_line, line.text) else [notice]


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


def _look_ahead(lines: Lines) -> _Piles:
    """The piles of the board at the next line, and the other lines among them."""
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


@functools.lru_cache(maxsize=64)  # a board is looked over several times
def _count_cards(pile: Labelled) -> int:
    """How many cards a line accounts for, which tells where a board ends. Faults are left for later."""
    try:
        if _is_foundation(pile.label):
            return Layout(tops=tops_in(pile.cards)).count_cards()
        return len(entries_in(pile.cards, dashes=True))
    except UnreadableError:
        return 0


def _column_with_a_bar(pile: Labelled, top_first: bool | None) -> list[WrittenCard]:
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
