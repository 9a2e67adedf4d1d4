"""Files of moves: typed one a line, another solver's codes, or a result of ``solve`` in text or JSON."""

import contextlib
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from klondike.errors import IllegalMoveError, KlondikeError, UnreadableError
from klondike.model.board import Board
from klondike.model.cards import CARD_PATTERN
from klondike.model.moves import WASTE, Move
from klondike.model.typed_moves import MAX_MOVE_LENGTH, parse_instruction
from klondike.notation.formats import reader_at
from klondike.notation.json_moves import games_in_json, steps_in_json
from klondike.notation.json_text import is_json_line, starts_json, take_json
from klondike.notation.move_codes import DIALECTS, looks_like_codes, without_repeats
from klondike.notation.notes import Notes, is_deal_echo
from klondike.notation.notices import Notices
from klondike.notation.steps import Step, typed_step
from klondike.notation.text_files import (
    MAX_LINES,
    Line,
    Lines,
    Source,
    line_error,
    naming_errors,
    prefixing_errors,
    read_pieces,
)
from klondike.text import printable

TYPED = "typed moves"
_COUNTED_DRAW = re.compile("draw [0-9]+", re.IGNORECASE)

Reading = Callable[[], Iterable[Step]]  # new steps for each play, since they may remember earlier ones


@dataclass
class MoveFile:
    """The moves of a file, and what its other lines say.

    ``readings`` has the steps by each notation that the text fits. The board decides between them.
    """

    readings: dict[str, Reading] = field(default_factory=lambda: {TYPED: list})
    notes: Notes = field(default_factory=Notes)
    is_picked: bool = False  # from the several games of its file

    @property
    def has_moves(self) -> bool:
        return any(any(reading()) for reading in self.readings.values())

    @property
    def deal(self) -> str | None:
        """The deal that the file says its moves are for."""
        echo = self.notes.echoes.get("deal")
        return printable(echo.text[:MAX_MOVE_LENGTH]) if echo else None

    @property
    def is_in_codes(self) -> bool:
        return TYPED not in self.readings

    def play(self, board: Board) -> None:
        """Push the moves. The first illegal one is named in an ``IllegalMoveError``."""
        start = board.copy()
        try:
            _play(self._reading_for(board)(), board)
        except IllegalMoveError as error:
            for draw in {1, 3} - {board.rules.draw}:
                with contextlib.suppress(KlondikeError):
                    trial = start.replay(replace(board.rules, draw=draw))
                    _play(self._reading_for(trial)(), trial)
                    error = IllegalMoveError(f"{error}. With --draw {draw}, every move is legal")
            raise error from None

    def _reading_for(self, board: Board) -> Reading:
        """The one reading that is legal, or else the one that goes furthest."""
        if len(self.readings) == 1:
            return next(iter(self.readings.values()))
        legal: dict[tuple[Move, ...], str] = {}
        steps_left = {}
        for name, reading in self.readings.items():
            trial, steps = board.copy(), iter(reading())
            with contextlib.suppress(KlondikeError):
                _play(steps, trial)
                legal.setdefault(tuple(trial.history), name)
            steps_left[name] = len(list(steps))
        if len(legal) > 1:
            first, second, *_ = legal.values()
            raise UnreadableError(
                f"the moves are legal both as {first} and as {second}, and differ: "
                + "write 'on' between two cards, or " * (first == TYPED)
                + "add the program's name as a title"
            )
        return self.readings[next(iter(legal.values()), min(steps_left, key=steps_left.__getitem__))]


@dataclass
class _Game:
    """One game of a file: its lines of text, the lines at which its boards start, and its JSON."""

    lines: list[Line] = field(default_factory=list)
    board_lines: list[int] = field(default_factory=list)
    document: Any = None  # a ``Line``, if it is yet to be parsed


def load_moves(source: Source, pick: int | None = None) -> MoveFile:
    with naming_errors(source):
        return read_moves(read_pieces(source), pick)


def read_moves(text: str | Iterable[str], pick: int | None = None) -> MoveFile:
    """Read the only game of a file of moves, or the one at ``pick``. A board in it gives only its rules."""
    notices = Notices()
    games = _games_in(Lines([text] if isinstance(text, str) else text, notices.check_comment))
    game, count = next(games), 1
    for later in itertools.islice(games, max((pick or 1) - 1, 1)):
        if pick is None:
            raise UnreadableError("it holds the moves of several games; --pick N chooses one")
        game, count = later if pick > 1 else game, count + 1
    if pick and 1 < count < pick:
        raise UnreadableError(f"there is no game {pick:,} to pick: it holds {count:,}")
    if isinstance(game.document, Line):
        game.document, _ = take_json(Lines.of(game.document))
    steps = None if game.document is None else _at_most_a_game(steps_in_json(game.document, game.lines))
    notes = Notes()
    notes.add(game.lines)
    lines = sorted(notes.moves + notes.solution + _counted_draws(game))
    if game.board_lines[1:] and lines and lines[0].number < game.board_lines[-1]:
        raise UnreadableError(f"line {game.board_lines[-1]}: another deal starts here, with no 'Deal:' line")
    if notes.recycles and not game.board_lines:
        raise UnreadableError(f"line {notes.recycles.line}: the recycles used belong in the file of the deal")
    if lines and steps is not None:
        raise line_error(lines[0], "is outside the JSON")
    if not lines and steps is None:
        _require_no_content(notes, boards=len(game.board_lines))
    readings: dict[str, Reading] = readings_of(lines, notes.titles) if steps is None else {TYPED: steps.copy}
    notices.remark(*notes.notices())
    return MoveFile(readings, notes, is_picked=count > 1)


def readings_of(lines: list[Line], titles: Iterable[Line] = ()) -> dict[str, Reading]:
    """The steps of these lines in each notation that all of them fit. A title may name the program."""
    lines = without_repeats(lines)
    words = re.sub(r"[\s-]", "", "".join(title.text for title in titles).lower())
    fitting = [dialect for dialect in DIALECTS if dialect.share_of_codes(lines) == 1]
    named = [dialect for dialect in fitting if dialect.program.lower().replace("-", "") in words]
    if not any(":" in line.text for line in lines):  # or a mistyped "2D 3D" would be five draws
        fitting = named or [dialect for dialect in fitting if dialect.program != "sigoden"]
    readings: dict[str, Reading] = {}
    try:
        if not named:
            readings[TYPED] = _at_most_a_game(_typed_steps(lines)).copy
    except UnreadableError:
        if not fitting:
            if looks_like_codes(lines[0].text):  # the likeliest program names the slip
                list(max(DIALECTS, key=lambda dialect: dialect.share_of_codes(lines)).steps(lines))
            raise
        if all(re.fullmatch(CARD_PATTERN, line.text, re.IGNORECASE) for line in lines):
            advice = "say where the card goes, or add the program's name as a title"
            raise line_error(
                lines[0], f"could be a card or one of {fitting[0].program}'s codes; {advice}"
            ) from None
    for dialect in named or fitting:
        _at_most_a_game(dialect.steps(lines))
        readings[f"{dialect.program}'s codes"] = functools.partial(dialect.steps, lines)
    return readings


def _games_in(lines: Lines) -> Iterator[_Game]:
    """A game is a JSON value, with all the text above it, or the text from one ``Deal:`` line to the next."""
    game, above, is_named = _Game(), 0, False
    while line := lines.peek():
        if starts_json(lines):
            document, rest = (lines.take(), []) if is_json_line(line) else take_json(lines)
            lines.start_next_deal()
            for item in games_in_json(document):
                if game.document is not None:
                    yield replace(game, lines=game.lines[:above])
                game.document, above = item, len(game.lines)
            game.lines += rest
        elif not looks_like_codes(line.text) and (read := reader_at(lines, "rows")):
            game.board_lines.append(line.number)
            game.lines += read(lines).notes
        else:
            if is_deal_echo(line):
                if is_named:
                    yield game
                    game = _Game()
                    lines.start_next_deal()
                is_named = True
            game.lines.append(lines.take())
    yield game


def _play(steps: Iterable[Step], board: Board) -> None:
    first_complaint = None
    for place, play, _ in steps:
        with prefixing_errors(f"{place} is illegal"):
            complaint = play(board)
        if board.unknown and (unnamed := board.unnamed()):
            example = "draw (turns up 5C QD TH)" if unnamed[0][0] == WASTE else "2D t1 (turns up 8H)"
            raise UnreadableError(f"{place} turns up a card given as ??; name what shows, as in '{example}'")
        first_complaint = first_complaint or (complaint and f"{place} is not as its remark says: {complaint}")
    if first_complaint:
        raise IllegalMoveError(first_complaint)


def _at_most_a_game(steps: Iterator[Step]) -> list[Step]:
    taken = list(itertools.islice(steps, MAX_LINES + 1))
    if sum(max(step.moves, 1) for step in taken) > MAX_LINES:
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


def _counted_draws(game: _Game) -> list[Line]:
    """Each bare ``draw 2`` that heads no board. It could be a rule or a move, and is refused as a move."""
    last_board = max(game.board_lines, default=0)
    return [line for line in game.lines if line.number > last_board and _COUNTED_DRAW.fullmatch(line.text)]


def _require_no_content(notes: Notes, boards: int) -> None:
    """A text without moves may be empty, or the report of a lost deal."""
    if boards > 1 and (not notes.in_report or any(" from " in line.text for line in notes.report)):
        raise UnreadableError("this is a series of boards; have the solver print its move codes, with -moves")
    if boards and not notes.in_report:
        raise UnreadableError("this is a deal, not moves")
    if not notes.in_report:
        readings_of(notes.titles[-1:])
