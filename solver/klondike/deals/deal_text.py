"""Splits a text into its deals, and gives each the lines around it that speak of it."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from klondike.deals.numbered import Numbered, is_number, number_on, starts_number
from klondike.errors import UnreadableError
from klondike.notation.formats import digits, read_json, reader_at
from klondike.notation.found import Found
from klondike.notation.json_text import is_json_line, starts_json, take_json
from klondike.notation.layout import Dealing
from klondike.notation.move_codes import looks_like_codes
from klondike.notation.notes import Notes, is_deal_echo, is_heading, is_move_or_codes, names_one_deal
from klondike.notation.notices import Notices
from klondike.notation.text_files import Line, Lines, line_error
from klondike.notation.titles import AS_A_REMARK, starts_like_a_move
from klondike.notation.unknown_format import refusal

ROWS_AT_ONCE = 4096
_DEAL_NAME = re.compile(r"[a-z]:#?(?:ms)?[0-9]|game=|^#?[0-9]+$", re.IGNORECASE)
_NUMBER_BUT_NO_DATE = re.compile(r"#?[0-9]++(?![-/.][0-9]+[-/.][0-9])")


class WrittenDeal(NamedTuple):
    """A deal as a file has it. ``rules`` are the fields stated for it, or for it and those after it."""

    found: Found | Numbered
    line: Line
    notes: Notes
    rules: dict[str, Any]
    label: Numbered | None = None  # the number above it, if that has the same cards


class Rows(NamedTuple):
    """Consecutive deals of a line each, in a list or a table. They are read only when they are wanted.

    Each is a number, or a line with 156 digits or a JSON object.
    """

    deals: Sequence[Numbered | Line]
    lines: Sequence[int]
    names: Sequence[str]
    rules: Sequence[dict[str, Any]]

    def written(self, place: int) -> WrittenDeal:
        deal, notes = self.deals[place], Notes()
        if isinstance(deal, Numbered):
            return WrittenDeal(deal, Line(self.lines[place], ""), notes, self.rules[place])
        ((found, line),) = _take_deals(Lines.of(deal), None)
        notes.add(_notes_within(found, line), may_be_moves=False)
        return WrittenDeal(found, line, notes, self.rules[place] | notes.rules())


def deals_in(pieces: Iterable[str], layout: Dealing | None, notices: Notices) -> Iterator[WrittenDeal | Rows]:
    """The deals of a text, in order, reading no further ahead than the start of the next."""
    lines = Lines(pieces, notices.check_comment)
    heading = _take_until_a_deal(lines, layout)
    if not lines.peek():
        raise refusal(heading)
    shared: dict[str, Any] = {}
    in_report = is_after_number = False
    for index in itertools.count():
        while index and not heading and (rows := _take_rows(lines, shared, is_after_number)):
            yield rows
        deals = _take_deals(lines, layout)
        end = lines.last_taken
        lines.start_next_deal()
        below = _take_until_a_deal(lines, layout)
        following = lines.peek()
        below, next_heading = _parted(below, end, following.number) if following else (below, [])
        if not following and (index or len(deals) > 1):
            _refuse_rules_at_the_end(below)
        may_be_moves = not following or any(map(is_move_or_codes, below))
        for place, (found, line) in enumerate(deals):
            notes = Notes(in_report=in_report)
            notes.add(heading if place == 0 else [], may_be_moves=False)
            for move in notes.moves:
                raise line_error(move, "looks like a move; moves go below the deal, or in a file for --after")
            if not any(map(names_one_deal, heading)):
                shared = shared | notes.rules()
            notes.in_report = False
            notes.add(_notes_within(found, line), may_be_moves=False)
            notes.in_report = in_report
            notes.add(below if place == len(deals) - 1 else [], may_be_moves=may_be_moves)
            if (index or following) and isinstance(found, Found):
                _refuse_deals_among(notes.titles, found)
            in_report = notes.in_report
            yield WrittenDeal(found, line, notes, shared | notes.rules())
        if not following:
            return
        heading, is_after_number = next_heading, isinstance(found, Numbered)


def might_be_a_deal(line: Line) -> UnreadableError:
    advice = "give each alone on its line, as in '22' or 'pysol:24 # a remark'"
    return line_error(line, f"might be a deal; {advice}. {AS_A_REMARK}")


def _take_rows(lines: Lines, rules: dict[str, Any], is_after_number: bool) -> Rows | None:
    """Take lines that are each only a deal. The last of a series is left, as notes may follow it."""
    deals: Sequence[Numbered | Line]
    if starts_number(lines):
        taken = lines.take_all_but_last(is_number, ROWS_AT_ONCE)
        deals = numbers = list(map(number_on, taken))
        stated = [rules | number.rules if number.rules else rules for number in numbers]
    elif is_after_number:  # which may be this deal's label
        return None
    else:
        is_deal = is_json_line if lines.text().startswith("{") else _is_bare_deck
        deals = taken = lines.take_all_but_last(is_deal, ROWS_AT_ONCE)
        stated = [rules] * len(taken)
    return Rows(deals, [line.number for line in taken], [""] * len(taken), stated) if taken else None


def _is_bare_deck(line: Line) -> bool:
    return digits.is_bare_deck(line.text)


def _take_until_a_deal(lines: Lines, layout: Dealing | None) -> list[Line]:
    taken: list[Line] = []
    has_codes = False
    while (text := lines.text()) and not starts_json(lines):
        is_code = looks_like_codes(text) or (has_codes and len(text) == 2)  # 64 is then a move, and no deal
        if not is_code and (starts_number(lines) or reader_at(lines, layout)):
            break
        has_codes |= is_code
        taken.append(lines.take())
    return taken


def _take_deals(lines: Lines, layout: Dealing | None) -> list[tuple[Found | Numbered, Line]]:
    """The deal at the next line, with that line. A JSON list holds several."""
    first = lines.peek()
    assert first
    if starts_number(lines):
        return [(number_on(lines.take()), first)]
    if not starts_json(lines) and (read := reader_at(lines, layout)):
        return [(read(lines), first)]
    document, rest = take_json(lines)
    is_several = isinstance(document, list) and any(isinstance(item, dict) for item in document)
    items = document if is_several else [document]
    *deals, (last, line) = (read_json(item, first.number) for item in items)
    deals.append((last._replace(notes=[*last.notes, *rest]), line))
    return [(found, Line(line, "")) for found, line in deals]


def _notes_within(found: Found | Numbered, line: Line) -> Sequence[Line]:
    if isinstance(found, Found):
        return found.notes
    return [Line(line.number, f"{name}: {value}") for name, value in found.rules.items()]


def _parted(between: list[Line], end: int, next_start: int) -> tuple[list[Line], list[Line]]:
    """Share out the lines between two deals. Those from the first name or rule on head the second."""
    cut = next((index for index, line in enumerate(between) if is_heading(line)), len(between))
    top = next_start - (len(between) - cut)  # where the heading starts, if it touches its deal
    if cut < len(between) and not is_deal_echo(between[cut]) and top != between[cut].number == end + cut + 1:
        raise line_error(
            between[cut],
            "could be for the deal above it or for those below; put it just above the first that it is for",
        )
    if cut > 1 and between[cut - 2].number + 1 < between[cut - 1].number == top - 1:  # a title after a gap
        cut -= not (starts_like_a_move(between[cut - 1].text) or is_move_or_codes(between[cut - 1]))
    return between[:cut], between[cut:]


def _refuse_rules_at_the_end(below: list[Line]) -> None:
    for line in below:
        if is_heading(line) and not is_deal_echo(line):
            raise line_error(
                line, "could be for the last deal or for all; put it above the first deal that it is for"
            )


def _refuse_deals_among(titles: list[Line], found: Found) -> None:
    """In a list, a line that names a deal is no title. Among decks, nor is one that starts with a number."""
    within = {line.number for line in found.notes}
    for title in titles:
        is_numeric = found.is_digits and _NUMBER_BUT_NO_DATE.match(title.text)
        if title.number not in within and (is_numeric or _DEAL_NAME.search(title.text)):
            raise might_be_a_deal(title)
