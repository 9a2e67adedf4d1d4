"""Finds a table of deals in a text, tells what its columns hold, and reads its rows."""

import csv
import functools
import io
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from klondike.errors import UnreadableError
from klondike.model.rule_phrases import rules_in
from klondike.notation.notices import Notices
from klondike.notation.text_files import COMMENT_SIGN, Line
from klondike.text import plain, quoted

_DELIMITERS = ",;\t| "
_LINES_SEARCHED = 200  # for the header, and for the rows that show what its columns hold
_MAX_LINE_SEARCHED = 50_000
_ROWS_SAMPLED = 20

# The programs as people name them, by their numbering.
_PROGRAMS = {
    "solvitaire": "solvitaire",
    "pysol-ms": "pysol ?(?:fc)? ms",
    "pysol": "pysol ?(?:fc)?",
    "kpat": "kpat(?:ience)?",
    "klondike-solver": "klondike ?solver|ksolve",
    "greenfelt": "green ?felt",
    "microsoft": "microsoft",
}
_PROGRAM = "|".join(_PROGRAMS.values())
_DECK_HEADING = re.compile("decks?")
_NUMBER_HEADING = re.compile(
    rf"(?:(?:{_PROGRAM}) )?(?:(?:deal|game|seed)s?(?: ?(?:numbers?|num|no|nr|id))?|numbers?|link|url)"
    rf"|(?:{_PROGRAM})(?: (?:no|nr|id))?"
)
_NAME_HEADINGS = ("name", "deal name", "game name", "deck name", "title", "label", "id")  # the best first
_NUMBERING_HEADINGS = ("numbering", "program")
_OTHER_HEADINGS = ("draw", "passes", "rules")

# What shows that a column is for deals. A spoiled one counts, so that its row is refused with the cause.
_ROUNDED = "[0-9][.,]?[0-9]*e[+]?"
_DECK = re.compile(
    rf"""['="]*(?:[0-9][0-9 ]{{99,}}"?|{_ROUNDED}15[45]|\W?(?:\w{{1,3}}+\W++){{49,53}}\w{{1,3}}\W*)""", re.I
)
_NUMBER = re.compile(
    rf"""['="]*(?:(?:[a-z-]+ ?: ?)?#?(?:ms)?-?[0-9][0-9,.]{{0,69}}"?|{_ROUNDED}[0-9]{{1,2}}|\S*game=\S+)""",
    re.I,
)

Row = list[str]


class Columns(NamedTuple):
    """The ``headings`` as they were written, and the places of the columns that say which deal a row is."""

    headings: Row
    deal: int
    holds_decks: bool
    name: int | None
    numbering: int | None


class Table(NamedTuple):
    """``above`` is the text before the header. ``rows`` have their line numbers, and one width."""

    above: str
    columns: Columns
    rows: Iterator[tuple[int, Row]]


def table_in(pieces: Iterable[str], notices: Notices) -> tuple[Table | None, Iterator[str]]:
    """The table, if the text is one. If not, the pieces that come with ``None`` are the whole text still."""
    pieces = iter(pieces)
    seen: list[str] = []
    head: list[str] = []
    while len(head) < _LINES_SEARCHED and (piece := next(pieces, None)) is not None:
        seen.append(piece)
        head += itertools.islice(_lines_of([piece]), _LINES_SEARCHED)
    pieces = itertools.chain(seen, pieces)
    head = list(itertools.takewhile(lambda line: len(line) < _MAX_LINE_SEARCHED, head))
    text = "".join(head) + ","  # a table of one column has no delimiter
    splits = {delimiter: _split(head, delimiter) for delimiter in _DELIMITERS if delimiter in text}
    for find in (_header_in, _first_row_in):
        for delimiter, rows in splits.items():
            if found := find(rows, delimiter):
                start, first_row, columns = found
                lines = itertools.islice(_lines_of(pieces), first_row, None)
                above = re.sub(r"(?im)^\W*sep=.*", "", "".join(head[:start]))  # Excel's note of the delimiter
                return Table(above, columns, _rows(lines, first_row, delimiter, columns, notices)), iter(())
    return None, pieces


@functools.lru_cache(1024)
def heading_words(heading: str) -> str:
    """A heading in lower-case words.

    >>> heading_words("worryBack?"), heading_words("PySol_seed")
    ('worry back', 'pysol seed')
    """
    parted = re.sub("(?<=[a-z]{3})(?=[A-Z][a-z])", " ", plain(heading))
    return " ".join(re.findall(r"[^\W_]+", parted.lower()))


def numbering_in(text: str) -> str | None:
    """The numbering of a program that ``text`` names."""
    words = heading_words(text)
    return next(
        (name for name, program in _PROGRAMS.items() if re.search(rf"\b(?:{program})\b", words)), None
    )


def could_be_a_deal(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text) or _DECK.fullmatch(text))


def _lines_of(pieces: Iterable[str]) -> Iterator[str]:
    return itertools.chain.from_iterable(
        io.StringIO(piece.lstrip("\ufeff"), newline=None) for piece in pieces
    )


def _split(head: list[str], delimiter: str) -> dict[int, Row]:
    """The cells of each line that has any, by its index."""
    rows = {}
    for index, line in enumerate(head):
        cells = next(
            csv.reader([plain(line).replace("\n", "")], delimiter=delimiter, skipinitialspace=True), []
        )
        if not _is_empty(cells):
            rows[index] = [cell.strip() for cell in cells]
    return rows


def _header_in(rows: dict[int, Row], delimiter: str) -> tuple[int, int, Columns] | None:
    """The first row that has a heading of ours with deals below: its index, the next, and its columns."""
    headers = [index for index, row in rows.items() if _could_be_header(row, delimiter)]
    for start in headers:
        end = next((index for index in headers if index > start and rows[index] != rows[start]), None)
        below = [
            row
            for index, row in rows.items()
            if start < index < (end or index + 1) and row != rows[start] and not _is_comment(row, None)
        ]
        if _filled(rows[start]) == 1:
            # A lone word may as well be a title, above anything. One that names a program must be obeyed.
            are_deals = [_filled(row) == 1 and could_be_a_deal("".join(row)) for row in below]
            is_table = all(are_deals) or (sum(are_deals) > 1 and bool(numbering_in("".join(rows[start]))))
        else:
            is_table = any(len(row) > 1 for row in below)
        if is_table and (columns := _columns(rows[start], below[:_ROWS_SAMPLED], start + 1)):
            return start, start + 1, columns
    return None


def _first_row_in(rows: dict[int, Row], delimiter: str) -> tuple[int, int, Columns] | None:
    """The same for decks beside other cells, with no header. Those can only be a name, and rules in words."""
    with_decks = [index for index, row in rows.items() if _filled(row) > 1 and any(map(_DECK.fullmatch, row))]
    is_most = len(with_decks) > 1 and 2 * len(with_decks) > sum(index >= with_decks[0] for index in rows)
    if delimiter == " " or not is_most:
        return None
    start = with_decks[0]
    first, advice = rows[start], "put a header above the rows, such as name,deck,draw"
    deal = next(place for place, cell in enumerate(first) if _DECK.fullmatch(cell))
    for index, row in rows.items():
        if index < start and len(row) == len(first) and not _is_comment(row, deal):
            raise UnreadableError(f"line {index + 1}: this row has no deck, and no heading 'deck'; {advice}")
    headings = ["rules" if rules_in(cell) else "" for cell in first]
    headings[deal] = "deck"
    rest = [place for place, heading in enumerate(headings) if first[place] and not heading]
    name = rest.pop(0) if rest and (rest[0] < deal or not could_be_a_deal(first[rest[0]])) else None
    if rest:
        raise UnreadableError(f"line {start + 1}: nothing says what {quoted(first[rest[0]])} is; {advice}")
    return start, start, Columns(headings, deal, True, name, None)


def _could_be_header(row: Row, delimiter: str) -> bool:
    are_known = (_is_known(heading_words(cell)) for cell in row if cell)
    return (all(are_known) if delimiter == " " else any(are_known)) and not any(map(could_be_a_deal, row))


def _is_known(words: str) -> bool:
    is_for_deals = _DECK_HEADING.fullmatch(words) or _NUMBER_HEADING.fullmatch(words)
    return bool(is_for_deals) or words in (*_NAME_HEADINGS, *_NUMBERING_HEADINGS, *_OTHER_HEADINGS)


def _columns(headings: Row, sample: list[Row], line: int) -> Columns | None:
    """What the columns hold, if any holds deals. Decks win over numbers, which may only count rows."""
    words = dict(enumerate(map(heading_words, headings)))
    cells = {place: [row[place] for row in sample if place < len(row)] for place in words}
    for_numbers = [place for place in words if _NUMBER_HEADING.fullmatch(words[place])]
    numbers = [place for place in for_numbers if any(map(_NUMBER.fullmatch, cells[place]))]
    decks = [place for place in words if _DECK_HEADING.fullmatch(words[place])]
    if not (numbers or any(could_be_a_deal(cell) for place in decks for cell in cells[place])):
        decks = []
    deals = decks or [place for place in words if any(map(_DECK.fullmatch, cells[place]))] or numbers
    if not deals:
        return None
    if len(deals) > 1:
        raise UnreadableError(
            f"line {line}: the columns {quoted(headings[deals[0]])} and {quoted(headings[deals[1]])} could "
            "each hold the deals; call the other one 'name', or remove it"
        )
    names = [place for heading in _NAME_HEADINGS for place in words if words[place] == heading] + for_numbers
    numberings = [place for place in words if words[place] in _NUMBERING_HEADINGS] + [
        place
        for place in words
        if any(re.fullmatch(_PROGRAM, heading_words(cell)) for cell in cells[place]) and place not in names
    ]
    name = next((place for place in names if place != deals[0]), None)
    return Columns(headings, deals[0], deals[0] not in numbers, name, next(iter(numberings), None))


def _rows(
    lines: Iterator[str], last: int, delimiter: str, columns: Columns, notices: Notices
) -> Iterator[tuple[int, Row]]:
    """The rows after line ``last``, but for empty ones, comments and the header again."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    offset, width, deal = last, len(columns.headings), columns.deal
    try:
        for row in reader:
            line, last = last + 1, offset + reader.line_num
            if last > line:
                _refuse_rows_within(row, line, delimiter)
            if len(row) != width or not row[deal].isdigit():
                is_header = [plain(cell).strip() for cell in row] == columns.headings
                if _is_empty(row) or is_header:
                    continue
                if _is_comment(row, deal):
                    notices.check_comment(Line(line, " ".join(row).strip()))
                    continue
                if "".join(row[width:]).strip():
                    raise UnreadableError(
                        f"line {line}: this row has {len(row)} cells, and the table has {width}; "
                        f"put quotes around a cell that has {delimiter!r} in it"
                    )
                row = (row + [""] * width)[:width]
            yield line, row
    except csv.Error as error:
        raise UnreadableError(
            f"line {last + 1}: this row cannot be read ({error}); check its quotes"
        ) from None


def _refuse_rows_within(row: Row, line: int, delimiter: str) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    for cell in row:
        if "\n" in cell and delimiter in cell:
            parts = re.split(f"[\n{delimiter}]", cell)
            if any(map(could_be_a_deal, parts)):
                raise UnreadableError(f"line {line}: a quote opens here, and takes in other rows; close it")


def _is_empty(row: Row) -> bool:
    return not plain("".join(row)).strip(" \t\n-:")  # Markdown rules off its header


def _is_comment(row: Row, deal: int | None) -> bool:
    """A name may start with ``#`` too, so a row that has its deal is no comment."""
    has_deal = any(map(could_be_a_deal, row if deal is None else row[deal : deal + 1]))
    return bool(re.match(f"{COMMENT_SIGN}|//|```", row[0].strip())) and not has_deal


def _filled(row: Row) -> int:
    return sum(map(bool, row))
