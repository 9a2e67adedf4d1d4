"""Files of moves: typed one a line, another solver's codes, or a result of ``solve`` in text or JSON."""

import contextlib
import itertools
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from klondike.board import Board
from klondike.errors import IllegalMoveError, KlondikeError, UnreadableError
from klondike.moves import WASTE, Move
from klondike.notation.formats import format_at
from klondike.notation.json_moves import steps_in_json
from klondike.notation.json_text import starts_json, take_json
from klondike.notation.move_codes import letter_steps, looks_like_codes, number_steps
from klondike.notation.notes import Notes
from klondike.notation.notices import Notices
from klondike.notation.steps import Step, typed_step
from klondike.notation.text_files import (
    MAX_LINES,
    Line,
    Lines,
    Source,
    naming_errors,
    prefixing_errors,
    read_text,
)
from klondike.notation.titles import is_plain_title
from klondike.quoting import printable, quoted
from klondike.typed_moves import CARD_PATTERN, MAX_MOVE_LENGTH, parse_instruction

TYPED = "typed moves"
_KLONDIKE_SOLVER = "Klondike-Solver's codes"
_KSOLVE = "KSolve's codes"
_MINIMAL_KLONDIKE = "MinimalKlondike's codes"


@dataclass
class MoveFile:
    """The moves of a file, and what its other lines say.

    ``readings`` has the steps by each notation that the text fits. The board decides between them.
    """

    readings: dict[str, list[Step]] = field(default_factory=dict)
    notes: Notes = field(default_factory=Notes)

    @property
    def has_moves(self) -> bool:
        return any(self.readings.values())

    @property
    def deal(self) -> str | None:
        """The deal that the file says its moves are for."""
        echo = self.notes.echoes.get("deal")
        return printable(echo.text[:MAX_MOVE_LENGTH]) if echo else None

    @property
    def is_in_codes(self) -> bool:
        return self.has_moves and TYPED not in self.readings

    def play(self, board: Board) -> None:
        """Push the moves. The first illegal one is named in an ``IllegalMoveError``."""
        if self.has_moves:
            _play(self._steps_for(board), board)

    def _steps_for(self, board: Board) -> list[Step]:
        """The one reading that is legal, or else the one that goes furthest."""
        if len(self.readings) == 1:
            return next(iter(self.readings.values()))
        legal: dict[tuple[Move, ...], str] = {}
        steps_played = {}
        for name, steps in self.readings.items():
            trial, remaining = board.copy(), iter(steps)
            with contextlib.suppress(KlondikeError):
                _play(remaining, trial)
                legal.setdefault(tuple(trial.history), name)
            steps_played[name] = len(steps) - len(list(remaining))
        if len(legal) > 1:
            first, second, *_ = legal.values()
            advice = (
                "write 'on' between two cards, or add the title 'Klondike-Solver'"
                if first == TYPED
                else "DR3 is three draws for the first and three cards for the second, so add the program's "
                "name as a title"
            )
            raise UnreadableError(
                f"the moves are legal both as {first} and as {second}, and differ: {advice}"
            )
        return self.readings[next(iter(legal.values()), max(steps_played, key=steps_played.__getitem__))]


def load_moves(source: Source) -> MoveFile:
    with naming_errors(source):
        return read_moves(read_text(source))


def read_moves(text: str) -> MoveFile:
    """Read a file of moves. A board in it, as a solver prints above its solution, gives only its rules."""
    lines, notes = Lines([text]), Notes()
    readings: dict[str, list[Step]] | None = None
    other_lines: list[Line] = []
    board_lines = []
    while line := lines.peek():
        if starts_json(lines):
            if readings is not None:
                raise UnreadableError(
                    f"line {line.number}: a second JSON value starts here; a file holds one"
                )
            document, rest = take_json(lines)
            readings = {TYPED: _at_most_a_games_worth(steps_in_json(document, other_lines))}
            other_lines += rest
        elif not looks_like_codes(line.text) and (deal_format := format_at(lines)):
            board_lines.append(line.number)
            other_lines += deal_format.read(lines).notes
        else:
            other_lines.append(lines.take())
    _refuse_counted_draws(other_lines, board_lines)
    notes.add(other_lines)
    move_lines = _move_lines(notes, board_lines)
    if readings is None:
        readings = readings_of(move_lines, notes.titles)
        _require_moves(move_lines, notes, board_lines)
    elif move_lines:
        raise UnreadableError(
            f"line {move_lines[0].number}: {quoted(move_lines[0].text)} is outside the JSON"
        )
    Notices().give(*notes.notices())
    return MoveFile(readings, notes)


def readings_of(lines: list[Line], titles: Iterable[Line] = ()) -> dict[str, list[Step]]:
    """The steps of these lines in each notation that all of them fit. A title may name the program."""
    notations = {
        TYPED: _typed_steps(lines),
        _KLONDIKE_SOLVER: number_steps(lines, draws_count_cards=False),
        _KSOLVE: number_steps(lines, draws_count_cards=True),
        _MINIMAL_KLONDIKE: letter_steps(lines),
    }
    words = re.sub(r"[\s-]", "", "".join(title.text for title in titles).lower())
    named = [name for name in notations if name != TYPED and re.sub("-|'.*", "", name.lower()) in words]
    readings, errors = {}, {}
    for name, steps in notations.items():
        try:
            readings[name] = _at_most_a_games_worth(steps)
        except UnreadableError as error:
            errors[name] = error
    if not readings:
        codes = next((line.text for line in lines[:1] if looks_like_codes(line.text)), None)
        raise errors[
            TYPED
            if codes is None
            else _KLONDIKE_SOLVER
            if "@" not in codes and re.search("[0-9W]", codes)
            else _MINIMAL_KLONDIKE
        ]
    if chosen := {name: readings[name] for name in named if name in readings}:
        return chosen
    if TYPED not in readings and all(re.fullmatch(CARD_PATTERN, line.text, re.IGNORECASE) for line in lines):
        raise UnreadableError(
            f"line {lines[0].number}: {quoted(lines[0].text)} could be a card or one "
            f"of {next(iter(readings))}; "
            "say where the card goes, or add the program's name as a title"
        )
    return readings


def _play(steps: Iterable[Step], board: Board) -> None:
    first_complaint = None
    for place, play in steps:
        with prefixing_errors(f"{place} is illegal"):
            complaint = play(board)
        if board.unknown and (unnamed := board.unnamed()):
            example = "draw (turns up 5C QD TH)" if unnamed[0][0] == WASTE else "2D t1 (turns up 8H)"
            raise UnreadableError(f"{place} turns up a card given as ??; name what shows, as in '{example}'")
        first_complaint = first_complaint or (complaint and f"{place} is not as its remark says: {complaint}")
    if first_complaint:
        raise IllegalMoveError(first_complaint)


def _at_most_a_games_worth(steps: Iterator[Step]) -> list[Step]:
    taken = list(itertools.islice(steps, MAX_LINES + 1))
    if len(taken) > MAX_LINES:
        raise UnreadableError(f"there are more than {MAX_LINES:,} moves, far more than a game takes")
    return taken


def _typed_steps(lines: list[Line]) -> Iterator[Step]:
    numbers = [int(digits[0]) if (digits := re.match(r"[0-9]{1,6}\b", line.text)) else -1 for line in lines]
    for index, line in enumerate(lines):
        before, after = numbers[max(index - 1, 0)], numbers[min(index + 1, len(lines) - 1)]
        is_in_list = numbers[index] in (before + 1, after - 1)
        with prefixing_errors(f"line {line.number}"):
            instruction = parse_instruction(line.text, in_numbered_list=is_in_list)
        yield typed_step(instruction, index + 1, line.number)


def _refuse_counted_draws(lines: list[Line], board_lines: list[int]) -> None:
    """Refuse a bare ``draw 2``, which could be a rule or a move, unless it heads a board."""
    for line in lines:
        if re.fullmatch("draw [0-9]+", line.text, re.IGNORECASE) and line.number > max(
            board_lines, default=0
        ):
            with prefixing_errors(f"line {line.number}"):
                parse_instruction(line.text)


def _move_lines(notes: Notes, board_lines: list[int]) -> list[Line]:
    """The lines that must be moves. A mistyped move must not pass for a title, so doubtful titles count."""
    lines = sorted(notes.moves + notes.solution)
    if len(board_lines) > 1 and lines and lines[0].number < board_lines[-1]:
        raise UnreadableError(f"line {board_lines[-1]}: another deal starts here; a file of moves is for one")
    if notes.recycles and not board_lines:
        raise UnreadableError(f"line {notes.recycles.line}: the recycles used belong in the file of the deal")
    # Without a board, titles stand only above the moves.
    last_title = lines[0].number if lines and not board_lines and not notes.in_report else math.inf
    titles = [title for title in notes.titles if title.number < last_title and is_plain_title(title.text)]
    lines += [title for title in notes.titles if title not in titles and any(map(str.isalnum, title.text))]
    notes.titles = titles
    return sorted(lines)


def _require_moves(lines: list[Line], notes: Notes, board_lines: list[int]) -> None:
    """Refuse a text that has content and no move, unless it is the report of a lost deal."""
    if lines or (
        notes.in_report and not any(" from " in line.text for line in notes.report if len(board_lines) > 1)
    ):
        return
    if len(board_lines) > 1:
        raise UnreadableError("this is a series of boards; have the solver print its move codes, with -moves")
    if board_lines:
        raise UnreadableError("this is a deal, not moves")
    readings_of(notes.titles)
