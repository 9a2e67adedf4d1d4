"""From the rows of a table to decks, each with its rules and its name. One bad row refuses the table."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.deals.numbered import Numbered, numbered_in
from klondike.deals.numberings import DEFAULT_NUMBERING, NUMBERINGS, numbering_named
from klondike.errors import KlondikeError, UnreadableError
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.rule_phrases import rules_in
from klondike.model.rules import Rules
from klondike.notation.cells import text_of
from klondike.notation.deal_text import notice_rules_in
from klondike.notation.formats import digits, plain_list
from klondike.notation.layout import Dealing, Layout
from klondike.notation.notes import Notes
from klondike.notation.notices import Notices
from klondike.notation.tables import Row, Table, could_be_a_deal, heading_words, numbering_in
from klondike.notation.text_files import Line, Lines, prefixing_errors
from klondike.notation.titles import hint_for_rule_word
from klondike.text import plain, quoted

_ROWS_PER_BLOCK = 4096
_RESULT_COLUMNS = ("verdict", "nodes", "seconds", "player", "run", "home", "home bound")  # of our own CSV
_ROUNDED = re.compile("[0-9][.,]?[0-9]*e[+]?[0-9]+", re.IGNORECASE)
_DIGITS_KEPT = 15  # by a spreadsheet, of a number
_AS_TEXT = "format the column as text, and fill it again from the source"
_SYNONYMS = {
    **dict.fromkeys(["turn", "flip", "draw size", "draw mode", "cards per draw", "cards turned"], "draw"),
    **dict.fromkeys(["pass limit", "passes allowed"], "passes"),
}
# How a spreadsheet or a data frame writes what the grammar of rules has in words.
_IN_WORDS = {
    "worry": {"1": "yes", "y": "yes", "0": "no", "n": "no"},
    "pass": dict.fromkeys(["none", "inf", "∞", "nan", "na", "n/a"], "unlimited"),
}


class RowRules(NamedTuple):
    """The ``rules`` in force for a row, and the fields of them that the table ``stated``."""

    rules: Rules
    stated: dict[str, Any]


class TableBlock(NamedTuple):
    """Consecutive rows. ``decks`` are as ``Board.from_deck`` takes them; ``numbers`` are by place."""

    decks: NDArray[np.uint8]
    lines: Sequence[int]
    names: list[str]
    rules: list[RowRules]
    numbers: dict[int, Numbered]

    def board(self, place: int) -> Board:
        rules = self.rules[place].rules
        if numbered := self.numbers.get(place):
            return NUMBERINGS[numbered.numbering].board_of(numbered.number, self.decks[place], rules)
        return Board.from_deck([DECK[code] for code in self.decks[place]], rules)


def blocks_of(table: Table, overrides: Mapping[str, Any], layout: Dealing | None) -> Iterator[TableBlock]:
    """Every row of a table. ``overrides`` are fields of the rules, as flags give them."""
    reader = _RowReader(table, overrides, layout)
    while numbered_rows := list(itertools.islice(table.rows, _ROWS_PER_BLOCK)):
        yield reader.block(*zip(*numbered_rows, strict=True))


class _RowReader:
    """Reads a column at a time, and each set of rules once, since a table may have millions of rows."""

    def __init__(self, table: Table, overrides: Mapping[str, Any], layout: Dealing | None) -> None:
        self._columns = columns = table.columns
        self._overrides, self._layout = dict(overrides), layout
        self._notices = Notices()
        self._above = _notes_in(table.above, self._notices)
        self._rules_of = functools.lru_cache(1024)(self._read_rules)
        self._numbering_of = functools.lru_cache(64)(self._read_numbering)
        self._words = [_SYNONYMS.get(words, words) for words in map(heading_words, columns.headings)]
        others = [
            place
            for place, heading in enumerate(columns.headings)
            if place not in (columns.deal, columns.name, columns.numbering)
            and self._words[place] not in _RESULT_COLUMNS
            and not (place and heading.startswith("#"))  # numpy starts a whole header with one
        ]
        self._for_rules = [place for place in others if hint_for_rule_word(self._words[place])]
        self._for_prose = [place for place in others if place not in self._for_rules]

    def block(self, lines: Sequence[int], rows: Sequence[Row]) -> TableBlock:
        columns, cells = self._columns, list(zip(*rows, strict=True))
        texts = list(cells[columns.deal])
        numbers: dict[int, Numbered] = {}
        rules: list[RowRules] = []
        rule_places = (*self._for_rules, *(place for place in self._for_prose if _has_rules(cells[place])))
        blanks = [""] * len(rows)
        numberings = blanks if columns.numbering is None else cells[columns.numbering]
        try:
            for place, rule_cells in enumerate(zip(*(cells[at] for at in rule_places), blanks, strict=True)):
                numbered = None
                if digits.is_bare_deck(text := texts[place]):
                    _require_rows(self._layout)
                elif columns.holds_decks:
                    texts[place] = _deck_in(text, self._layout)
                else:
                    numbered = numbers[place] = self._number_in(text, numberings[place])
                source = numbered and (numbered.numbering, *numbered.rules.items())
                rules.append(self._rules_of(source, rule_places, rule_cells))
        except KlondikeError as error:
            raise type(error)(f"line {lines[len(rules)]}: {error}") from None
        _refuse_rounded(numbers, texts, lines)
        if unread := [
            self._heading(at) for at in self._for_prose if at not in rule_places and any(cells[at])
        ]:
            self._notices.give(f"These columns are not read: {', '.join(unread)}.")
        names = blanks if columns.name is None else [text_of(cell) for cell in cells[columns.name]]
        return TableBlock(_decks(texts, numbers, lines), lines, names, rules, numbers)

    def _number_in(self, cell: str, numbering_cell: str) -> Numbered:
        text = cell if cell.isascii() and cell.isdigit() else _bare(cell, "deal")
        if not text.isdigit():
            text = text.replace(",", "") if re.fullmatch("[0-9]{1,3}(,[0-9]{3})+", text) else text
        if text.isascii() and text.isdigit() and len(text) < digits.LENGTH // 2:
            numbered: Numbered | None = Numbered(self._numbering_of(numbering_cell), int(text), {})
        else:
            is_named = ":" in text or "game=" in text
            numbered = numbered_in(text if is_named else f"{self._numbering_of(numbering_cell)}:{text}")
        if numbered is None or len(text) > digits.LENGTH:
            raise UnreadableError(f"{quoted(cell)} is not a deal; write as in 22 or pysol:24")
        numbering_named(numbered.numbering).check(numbered.number)
        return numbered

    def _read_numbering(self, cell: str) -> str:
        """The numbering of a plain number, from its row's ``cell`` for that, or else from its heading."""
        if cell.strip() == "own":
            raise UnreadableError(
                "this is the result of an own deal, without its cards; give the deals' file"
            )
        if cell.strip():
            return numbering_in(cell) or numbering_named(text_of(cell)).name
        if numbering := numbering_in(self._columns.headings[self._columns.deal]):
            return numbering
        for title in self._above.titles:
            if (named := numbering_in(title.text)) not in (None, DEFAULT_NUMBERING):
                raise UnreadableError(
                    f"the title on line {title.number} names a program, so say whose numbers these are: "
                    f"head their column '{named} deal', or '{DEFAULT_NUMBERING} deal' for ours"
                )
        if self._columns.numbering is not None:
            raise UnreadableError("this row does not say whose number it is; fill in its numbering")
        return DEFAULT_NUMBERING

    def _read_rules(
        self, source: tuple[Any, ...] | None, places: tuple[int, ...], cells: tuple[str, ...]
    ) -> RowRules:
        """``source`` is a number's numbering, followed by the fields that its link states."""
        numbering, *linked = source or (DEFAULT_NUMBERING,)
        stated = self._above.rules() | dict(linked)
        for place, cell in zip(places, cells, strict=False):
            for name, value in self._fields_in(place, plain(cell).strip()).items():
                if stated.setdefault(name, value) != value and name not in self._overrides:
                    ours, other = (Rules(**{name: each}).phrase(name) for each in (value, stated[name]))
                    raise UnreadableError(
                        f"{self._heading(place)} says {ours}, but the file also says {other}"
                    )
        return RowRules(NUMBERINGS[numbering].rules(**stated | self._overrides), stated)

    def _fields_in(self, place: int, cell: str) -> dict[str, Any]:
        if not cell or not (place in self._for_rules or hint_for_rule_word(cell)):
            return {}
        heading, value = self._words[place], re.sub("(?<=[0-9])[.,]0{1,2}$", "", cell.lower().lstrip("'"))
        for word, spellings in _IN_WORDS.items():
            value = spellings.get(value, value) if word in heading else value
        if (fields := rules_in(cell) or rules_in(f"{heading}: {value}")) is None:
            raise UnreadableError(
                f"{quoted(cell)} in the column {self._heading(place)} may set a rule, and is not understood; "
                "the columns of rules are draw, passes, worry_back, build and spaces, "
                "and # before a heading passes its column over"
            )
        return fields

    def _heading(self, place: int) -> str:
        return quoted(heading) if (heading := self._columns.headings[place]) else f"number {place + 1}"


def _notes_in(above: str, notices: Notices) -> Notes:
    """The titles and rules above a table."""
    lines = Lines([above], on_comment=lambda comment: notice_rules_in(comment, notices)).take_while(bool)
    notes = Notes()
    notes.add(lines, may_be_moves=False)
    for line in [*notes.moves, *(line for line in lines if could_be_a_deal(line.text))]:
        raise UnreadableError(f"line {line.number}: {quoted(line.text)} is above the header; put # before it")
    notices.remark(*notes.notices())
    return notes


def _has_rules(cells: Sequence[str]) -> bool:
    text = "\n".join(set(cells))
    return bool(re.search("[a-zA-Z]{2}", text) and hint_for_rule_word(text))


def _bare(cell: str, kind: str) -> str:
    """A deck or a number, without what a spreadsheet puts around it."""
    text = re.sub(r"""^'|^="(.*)"$|(?<=[0-9])[.,]0{1,2}$""", r"\1", plain(cell).strip())
    if not text:
        raise UnreadableError(f"this row has no {kind}")
    if _ROUNDED.fullmatch(text):
        raise UnreadableError(f"a spreadsheet has rounded this {kind} to {quoted(text)}; {_AS_TEXT}")
    return text


def _deck_in(cell: str, layout: Dealing | None) -> str:
    """The digits of a cell that holds more or less than a deck's 156, or a list of cards."""
    text = cell.strip(" '=\"")
    if not digits.is_bare_deck(text):
        text = "".join(_bare(cell, "deck").split())
    if text.isascii() and text.isdigit():
        _require_rows(layout)
        return text
    lines, card_list = Lines([cell]), plain_list.dealt_in(layout)
    try:
        if (
            card_list.starts(lines)
            and isinstance(cards := card_list.read(lines).cards, Layout)
            and not lines.peek()
        ):
            return _digits_of(cards)
    except KlondikeError as error:  # its lines are the cell's, and not the file's
        raise type(error)(re.sub("^line [0-9]+: | on line [0-9]+", "", str(error))) from None
    raise UnreadableError(f"{quoted(cell)} is not a deck of {digits.LENGTH} digits, or of 52 cards")


def _require_rows(layout: Dealing | None) -> None:
    if layout == "columns":
        raise UnreadableError(digits.ALWAYS_IN_ROWS)


def _digits_of(cards: Layout) -> str:
    return digits.write(cards.board(Rules(), masked=False, notify=lambda _: None))


def _refuse_rounded(numbers: dict[int, Numbered], texts: list[str], lines: Sequence[int]) -> None:
    """A spreadsheet may also write out a long number that it has rounded. Then all end in zeros."""
    long = [place for place in numbers if len(texts[place]) > _DIGITS_KEPT + 2 and texts[place].isdigit()]
    ends = [texts[place][_DIGITS_KEPT:] for place in long]
    is_round = all(texts[place].endswith("0" * 12) for place in long)  # as no rounded deal number is
    if not is_round and not "".join(ends).strip("0"):
        raise UnreadableError(
            f"line {lines[long[0]]}: a spreadsheet seems to have rounded {texts[long[0]]} to {_DIGITS_KEPT} "
            f"digits; {_AS_TEXT}. If the number is right, write it as in pysol:{texts[long[0]]}"
        )


def _decks(texts: list[str], numbers: dict[int, Numbered], lines: Sequence[int]) -> NDArray[np.uint8]:
    decks = np.empty((len(texts), len(DECK)), np.uint8)
    by_numbering = defaultdict(list)
    for place, numbered in numbers.items():
        by_numbering[numbered.numbering].append(place)
    for numbering, places in by_numbering.items():
        decks[places] = NUMBERINGS[numbering].decks([numbers[place].number for place in places])
    if places := [place for place in range(len(texts)) if place not in numbers]:
        written = [Line(lines[place], texts[place]) for place in places]
        written = [line if len(line.text) == digits.LENGTH else _read_slowly(line) for line in written]
        whole = digits.decks_of(written)
        if len(whole) < len(written):
            _read_slowly(written[len(whole)])  # for the message
        decks[places] = whole
    return decks


def _read_slowly(line: Line) -> Line:
    layout = digits.layout_of([line])
    with prefixing_errors(f"the deal at line {line.number}"):
        return Line(line.number, _digits_of(layout))
