"""From the rows of a table to deals, each with its rules and its name. One bad row refuses the table."""

import functools
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from klondike.deals.deal_text import ROWS_AT_ONCE, Rows
from klondike.deals.numbered import Numbered, numbered_in
from klondike.deals.numberings import DEFAULT_NUMBERING, numbering_named
from klondike.deals.tables import Row, Table, could_be_a_deal, heading_words, numbering_in
from klondike.errors import KlondikeError, UnreadableError
from klondike.model.rule_phrases import rules_in
from klondike.model.rules import Rules
from klondike.notation.cells import text_of
from klondike.notation.formats import digits, plain_list
from klondike.notation.layout import Dealing
from klondike.notation.notes import Notes
from klondike.notation.notices import Notices
from klondike.notation.text_files import Line, Lines, line_error
from klondike.notation.titles import hint_for_rule_word
from klondike.text import plain, quoted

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


def rows_of(
    table: Table, overrides: Mapping[str, Any], layout: Dealing | None, notices: Notices
) -> Iterator[Rows]:
    """Every row of a table. ``overrides`` are fields of the rules, as flags give them."""
    reader = _RowReader(table, overrides, layout, notices)
    while numbered_rows := list(itertools.islice(table.rows, ROWS_AT_ONCE)):
        yield reader.read(*zip(*numbered_rows, strict=True))


class _RowReader:
    """Reads a column at a time, and each set of rules once, since a table may have millions of rows."""

    def __init__(
        self, table: Table, overrides: Mapping[str, Any], layout: Dealing | None, notices: Notices
    ) -> None:
        self._columns = columns = table.columns
        self._overrides, self._layout, self._notices = dict(overrides), layout, notices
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

    def read(self, lines: Sequence[int], rows: Sequence[Row]) -> Rows:
        columns, cells = self._columns, list(zip(*rows, strict=True))
        deals: list[Numbered | Line] = []
        rules: list[dict[str, Any]] = []
        rule_places = (*self._for_rules, *(place for place in self._for_prose if _has_rules(cells[place])))
        blanks = [""] * len(rows)
        numberings = blanks if columns.numbering is None else cells[columns.numbering]
        rule_cells = zip(*(cells[place] for place in rule_places), blanks, strict=True)
        try:
            for line, text, numbering, said in zip(
                lines, cells[columns.deal], numberings, rule_cells, strict=True
            ):
                if columns.holds_decks or digits.is_bare_deck(text):
                    deals.append(Line(line, _deck_in(text, self._layout)))
                    rules.append(self._rules_of(None, rule_places, said))
                else:
                    deals.append(numbered := self._number_in(text, numbering))
                    rules.append(self._rules_of(numbered.rules.get("draw"), rule_places, said))
        except KlondikeError as error:
            raise type(error)(f"line {lines[len(rules)]}: {error}") from None
        if not columns.holds_decks:
            _refuse_rounded(cells[columns.deal], lines)
        if unread := [
            self._heading(at) for at in self._for_prose if at not in rule_places and any(cells[at])
        ]:
            self._notices.give(f"These columns are not read: {', '.join(unread)}.")
        names = blanks if columns.name is None else [text_of(cell) for cell in cells[columns.name]]
        return Rows(deals, lines, names, rules)

    def _number_in(self, cell: str, numbering_cell: str) -> Numbered:
        if cell.isascii() and cell.isdigit() and len(cell) < digits.LENGTH // 2:
            return Numbered(self._numbering_of(numbering_cell), int(cell), {}).checked()
        text = _bare(cell, "deal")
        text = text.replace(",", "") if re.fullmatch("[0-9]{1,3}(,[0-9]{3})+", text) else text
        is_named = ":" in text or "game=" in text
        numbered = numbered_in(text if is_named else f"{self._numbering_of(numbering_cell)}:{text}")
        if numbered is None or len(text) > digits.LENGTH:
            raise UnreadableError(f"{quoted(cell)} is not a deal; write as in 22 or pysol:24")
        return numbered.checked()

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
        self, linked: int | None, places: tuple[int, ...], cells: tuple[str, ...]
    ) -> dict[str, Any]:
        """The fields that are stated for a row. ``linked`` is the draw of its link, if it has one."""
        stated: dict[str, Any] = self._above.rules() | ({"draw": linked} if linked else {})
        for place, cell in zip(places, cells, strict=False):
            for name, value in self._fields_in(place, plain(cell).strip()).items():
                if stated.setdefault(name, value) != value and name not in self._overrides:
                    ours, other = (Rules(**{name: each}).phrase(name) for each in (value, stated[name]))
                    raise UnreadableError(
                        f"{self._heading(place)} says {ours}, but the file also says {other}"
                    )
        Rules(**stated | self._overrides)  # refuses a value that is out of range
        return stated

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
    lines = Lines([above], notices.check_comment).take_while(bool)
    notes = Notes()
    notes.add(lines, may_be_moves=False)
    for line in [*notes.moves, *(line for line in lines if could_be_a_deal(line.text))]:
        raise line_error(line, "is above the header; put # before it")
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
    """The 156 digits of a cell that holds digits or a list of cards."""
    text = cell.strip(" '=\"")
    if layout != "columns" and digits.is_bare_deck(text):
        return text
    text = text if text.isdigit() else "".join(_bare(cell, "deck").split())
    if layout == "columns" and text.isdigit():
        raise UnreadableError(digits.ALWAYS_IN_ROWS)
    lines = Lines([cell])
    try:
        if text.isdigit():
            return digits.write(digits.layout_of([Line(0, text)]).board(Rules()))
        if (
            plain_list.starts(lines, layout)
            and (cards := plain_list.take(lines, layout))
            and not lines.peek()
        ):
            return digits.write(cards.board(Rules()))
    except KlondikeError as error:  # its lines are the cell's, and not the file's
        raise type(error)(re.sub("^line [0-9]+: | on line [0-9]+", "", str(error))) from None
    raise UnreadableError(f"{quoted(cell)} is not a deck of {digits.LENGTH} digits, or of 52 cards")


def _refuse_rounded(texts: Sequence[str], lines: Sequence[int]) -> None:
    """A spreadsheet may also write out a long number that it has rounded. Then all end in zeros."""
    long = [text for text in texts if _DIGITS_KEPT + 2 < len(text) < digits.LENGTH and text.isdigit()]
    is_round = all(text.endswith("0" * 12) for text in long)  # as no rounded deal number is
    if not is_round and not any(text[_DIGITS_KEPT:].strip("0") for text in long):
        raise UnreadableError(
            f"line {lines[texts.index(long[0])]}: a spreadsheet seems to have rounded {long[0]} to "
            f"{_DIGITS_KEPT} digits; {_AS_TEXT}. If the number is right, write it as in pysol:{long[0]}"
        )
