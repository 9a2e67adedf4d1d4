"""Splits a text into its deals, and gives each the lines around it that speak of it."""

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, NoReturn

from klondike.errors import UnreadableError
from klondike.model.board import Board
from klondike.model.rules import Rules
from klondike.notation.deal_format import Format, Found
from klondike.notation.formats import digits, format_at, read_json
from klondike.notation.json_text import starts_json, take_json
from klondike.notation.layout import Layout
from klondike.notation.move_codes import looks_like_codes
from klondike.notation.notes import Notes, is_deal_echo, is_heading, lacks_its_value, names_one_deal
from klondike.notation.notices import Notices
from klondike.notation.program_rules import ProgramRules
from klondike.notation.text_files import Line, Lines, prefixing_errors
from klondike.notation.titles import is_move, not_a_title, starts_like_a_move
from klondike.notation.unknown_format import refusal
from klondike.text import quoted

_MAX_DEALS_PER_BLOCK = 4096
_RULE_WORD = re.compile("draw|pass|worry|suit|space|redeal", re.IGNORECASE)
_DEAL_NAME = re.compile(r"[a-z]:#?(?:ms)?[0-9]|game=|^#?[0-9]+$", re.IGNORECASE)
_NUMBER_BUT_NO_DATE = re.compile(r"#?[0-9]++(?![-/.][0-9]+[-/.][0-9])")


class WrittenDeal(NamedTuple):
    """A deal as a file has it. ``rules`` are the fields stated for it, or for it and those after it."""

    cards: Layout | Board
    line: int
    format: Format
    notes: Notes
    rules: dict[str, Any]
    program_rules: ProgramRules = Rules


class BareDecks(NamedTuple):
    """Consecutive lines of 156 digits, not yet checked, or of plain numbers. Long files are read as these."""

    lines: list[Line]
    rules: dict[str, Any]
    format: Format


def deals_in(
    pieces: Iterable[str], notices: Notices, more_formats: Iterable[Format] = ()
) -> Iterator[WrittenDeal | BareDecks]:
    """The deals of a text, in order, reading no further ahead than the start of the next."""
    more_formats = tuple(more_formats)
    lines = Lines(pieces, on_comment=lambda comment: notice_rules_in(comment, notices))
    heading = _take_until_a_deal(lines, more_formats)
    if not lines.peek():
        _refuse_as_no_deal(heading)
    shared: dict[str, Any] = {}
    in_report = False
    for index in itertools.count():
        while index and not heading and (block := _take_block(lines, more_formats, shared)):
            yield block
        deals = _take_deals(lines, more_formats)
        end = lines.last_taken
        lines.start_next_deal()
        below = _take_until_a_deal(lines, more_formats)
        following = lines.peek()
        next_heading: list[Line] = []
        if following:
            below, next_heading = _parted(below, end, following.number)
        elif index or len(deals) > 1:
            _refuse_rules_at_the_end(below)
        may_be_moves = not following or any(map(_is_move_or_codes, below))
        for place, (found, line, deal_format) in enumerate(deals):
            notes = Notes(in_report=in_report)
            notes.add(heading if place == 0 else [], may_be_moves=False)
            _refuse_moves_above(notes)
            if not any(map(names_one_deal, heading)):
                shared = shared | notes.rules()
            notes.in_report = False
            notes.add(found.notes, may_be_moves=False)
            notes.in_report = in_report
            notes.add(below if place == len(deals) - 1 else [], may_be_moves=may_be_moves)
            if index or following:
                _refuse_deals_among(notes.titles, found, deal_format)
            in_report = notes.in_report
            yield WrittenDeal(
                found.cards,
                line,
                deal_format,
                notes,
                shared | notes.rules(),
                found.rules or deal_format.rules,
            )
        if not following:
            return
        heading = next_heading


def _take_block(lines: Lines, more_formats: tuple[Format, ...], rules: dict[str, Any]) -> BareDecks | None:
    """Take lines that are each only a deal. The last of a series is left, as notes may follow it."""
    for each in (digits.FORMAT, *more_formats):
        if each.is_bare and each.is_bare(lines.text()) and each.starts(lines):
            taken = lines.take_all_but_last(each.is_bare, _MAX_DEALS_PER_BLOCK)
            return BareDecks(taken, rules, each) if taken else None
    return None


def _take_until_a_deal(lines: Lines, more_formats: tuple[Format, ...]) -> list[Line]:
    taken: list[Line] = []
    has_codes = False
    while text := lines.text():
        is_code = looks_like_codes(text) or (has_codes and len(text) == 2)  # 64 is then a move, and no deal
        is_value = bool(taken) and lacks_its_value(taken[-1]) and text.isdigit()
        if not (is_code or is_value) and (starts_json(lines) or format_at(lines, more_formats)):
            break
        has_codes |= is_code
        taken.append(lines.take())
    return taken


def _take_deals(lines: Lines, more_formats: tuple[Format, ...]) -> list[tuple[Found, int, Format]]:
    """The deal at the next line, with that line's number and its format. A JSON list holds several."""
    first = lines.peek()
    assert first
    if not starts_json(lines):
        deal_format = format_at(lines, more_formats)
        assert deal_format
        return [(deal_format.read(lines), first.number, deal_format)]
    document, rest = take_json(lines)
    deals = [
        read_json(item, first.number)
        for item in (document if isinstance(document, list) and document else [document])
    ]
    found, line, deal_format = deals[-1]
    return [*deals[:-1], (found._replace(notes=[*found.notes, *rest]), line, deal_format)]


def _parted(between: list[Line], end: int, next_start: int) -> tuple[list[Line], list[Line]]:
    """Share out the lines between two deals. Those from the first name or rule on head the second."""
    cut = next((index for index, line in enumerate(between) if is_heading(line)), len(between))
    heading = between[cut:]
    if heading and not is_deal_echo(heading[0]):
        touches_above = heading[0].number == end + cut + 1
        touches_below = heading[0].number == next_start - len(heading)
        if touches_above and not touches_below:
            raise UnreadableError(
                f"line {heading[0].number}: {quoted(heading[0].text)} could be for the deal above it or for "
                "those below; put it just above the first deal that it is for"
            )
    if cut > 1 and between[cut - 1].number > between[cut - 2].number + 1:  # a title, after a blank line
        title = between[cut - 1]
        cut -= title.number == next_start - len(heading) - 1 and not _might_be_moves(title)
    return between[:cut], between[cut:]


def _might_be_moves(line: Line) -> bool:
    return starts_like_a_move(line.text) or _is_move_or_codes(line)


def _is_move_or_codes(line: Line) -> bool:
    return is_move(line.text) or looks_like_codes(line.text)


def _refuse_rules_at_the_end(below: list[Line]) -> None:
    for line in below:
        if is_heading(line) and not is_deal_echo(line):
            raise UnreadableError(
                f"line {line.number}: {quoted(line.text)} could be for the last deal or for all; "
                "put it above the first deal that it is for"
            )


def _refuse_deals_among(titles: list[Line], found: Found, deal_format: Format) -> None:
    """In a list, a line that names a deal is no title. Among decks, nor is one that starts with a number."""
    within = {line.number for line in found.notes}
    for number, text, _ in titles:
        is_number = deal_format is digits.FORMAT and _NUMBER_BUT_NO_DATE.match(text)
        if number not in within and (is_number or _DEAL_NAME.search(text)):
            refuse_as_listed_deal(Line(number, text))


def refuse_as_listed_deal(line: Line) -> NoReturn:
    with prefixing_errors(f"line {line.number}"):
        raise not_a_title(
            line.text, "might be a deal; give each alone on its line, as in '22' or 'pysol:24 # a remark'"
        )


def _refuse_moves_above(notes: Notes) -> None:
    if notes.moves:
        number, text, _ = notes.moves[0]
        raise UnreadableError(
            f"line {number}: {quoted(text)} looks like a move; moves go below the deal, "
            f"or in a file for --after"
        )


def _refuse_as_no_deal(lines: list[Line]) -> None:
    if not lines:
        raise UnreadableError("there is no deal in it: it is empty, or has only comments")
    raise refusal(lines)


def notice_rules_in(comment: Line, notices: Notices) -> None:
    """A Markdown heading is a comment here, so say so if it states rules."""
    text = comment.text.lstrip("#/% ")
    with contextlib.suppress(UnreadableError):
        if _RULE_WORD.search(text) and is_heading(Line(comment.number, text)):
            notices.warn(f"Line {comment.number}, {quoted(comment.text)}, is a comment, and sets no rule.")
