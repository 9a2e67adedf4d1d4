"""The lines of a file that are not its cards. None is dropped in silence.

A line that could set a rule, a move or a direction is obeyed, or refused with its number. Any other is a
title, and is echoed. The same rule holds for deals and for files of moves, and for the keys of JSON.
"""

import dataclasses
import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from klondike.errors import UnreadableError
from klondike.notation.move_codes import looks_like_codes
from klondike.notation.rule_phrases import Statement, statement_in, without_markup, words_of
from klondike.notation.text_files import Line, prefixing_errors
from klondike.notation.titles import is_move, is_nearly_a_move, require_title
from klondike.quoting import quoted
from klondike.rules import Rules

MAX_LINE_LENGTH = 2_000  # of a line that is judged as prose

_EXAMPLES = {
    "draw": "draw 1",
    "passes": "3 passes",
    "worry_back": "no worry back",
    "build": "build any-suit",
    "spaces": "spaces any",
}
_ECHO = re.compile("(deal(?=[:,;])|next draw)[:,;]? ?(.*)", re.IGNORECASE)
_RULES_LABEL = re.compile(r"rules? ?(?:[:=,;-]|$)", re.IGNORECASE)
_LABEL_WITHOUT_VALUE = re.compile("(?:rules|draw(?: ?count)?|passes):", re.IGNORECASE)
_RECYCLES = re.compile("recycles(?: used| so far| made)? ([0-9]{1,9})")
# What a solver prints after a board. From here on, numbered moves and move codes are its solution.
_REPORT = re.compile(
    r"Verdict: (?:winnable|unwinnable|unknown)|Minimum Moves(?: Needed)?: |Minimal solution in [0-9]"
    r"|Solved in [0-9]+ moves(?:\. Took| \+)|(?:Impossible|Unknown)\. Max cards|(?:Unsolvable|Too big)\.$"
    r"|\(Deal Result: |Solution Type: |Took [0-9.e+-]+ sec|Solution: [0-9,]+ moves?, counting",
    re.IGNORECASE,
)
_NUMBERED_STEP = re.compile(r"[0-9]{1,6}[.):](?![0-9])")
# Klondike-Solver and KSolve can print each move in words, with the board that it leads to.
_REPLAYED_MOVE = re.compile(
    r"(?:[0-9]+: |-{40} )(?:Move|Draw|Recycle) .* from (?:tableau|waste|the|found|[cdhs])"
)
_WRAPPED_LENGTH = 60  # a report's line at least this long may run on to the next


class Stated(NamedTuple):
    value: Any
    line: int


@dataclasses.dataclass
class Notes:
    """What the lines around one deal, or in one file of moves, say."""

    stated: dict[str, Stated] = dataclasses.field(default_factory=dict)  # by field of ``Rules``
    recycles: Stated | None = None
    echoes: dict[str, Line] = dataclasses.field(default_factory=dict)  # "deal" and "next draw"
    moves: list[Line] = dataclasses.field(default_factory=list)
    solution: list[Line] = dataclasses.field(default_factory=list)  # moves in a solver's report
    titles: list[Line] = dataclasses.field(default_factory=list)
    report: list[Line] = dataclasses.field(default_factory=list)  # the prose of a solver's report
    in_report: bool = False
    mentions: list[tuple[Line, Statement]] = dataclasses.field(default_factory=list)  # titles about rules

    def add(self, lines: Iterable[Line]) -> None:
        """Take in these lines, in order. One that cannot be obeyed, whatever the rules, is refused."""
        previous = None
        for line in _with_values_joined(list(lines)):
            with prefixing_errors(f"line {line.number}"):
                if not (self._add_to_report(line, previous) or self._add_fact(line)):
                    self._add_title(line)
            previous = line

    def rules(self) -> dict[str, Any]:
        """The fields that are stated. A whole line, as ``str(rules)`` writes it, implies the rest too."""
        values = {name: stated.value for name, stated in self.stated.items()}
        lines = {self.stated[name].line if name in values else None for name in Rules().to_stored_json()}
        return Rules(**values).to_json() if len(lines) == 1 and None not in lines else values

    def check_mentions(self, rules: Rules, chosen: Collection[str]) -> None:
        """Refuse a title that may ask for other ``rules``, unless the user has ``chosen`` that field."""
        for line, statement in self.mentions:
            # Vegas is a way of scoring too, so it says nothing new once there is a pass limit.
            is_vegas = rules.passes is not None and "vegas" in statement.other_words
            doubtful = [name for name in statement.hinted if not (name == "passes" and is_vegas)]
            doubtful += [name for name, value in statement.values if value != getattr(rules, name)]
            for name in doubtful:
                if name not in chosen:
                    raise UnreadableError(
                        f"line {line.number}: {quoted(line.text)} may set a rule, and is not understood; "
                        f"state the rule as in 'Rules: {_EXAMPLES[name]}', or put # before the line"
                    )

    def notices(self) -> list[str]:
        """What was passed over, but for lines that only draw a border."""
        titles = [line for line in self.titles if any(map(str.isalnum, line.text))]
        notices = [f"Line {line.number}, {quoted(line.text, 70)}, is read as a title." for line in titles]
        if self.report:
            notices.append(f"The solver's remarks from line {self.report[0].number} are passed over.")
        return notices

    def _add_to_report(self, line: Line, previous: Line | None) -> bool:
        """Take the line if a solver printed it below its board, and say whether it did."""
        if _REPORT.match(line.text):
            if line.text.startswith("("):  # MinimalKlondike gives its moves before its result
                self.solution, self.moves = self.solution + self.moves, []
            self.in_report = True
        elif not self.in_report:
            return False
        elif _is_replayed_move(line, previous):
            pass
        elif _NUMBERED_STEP.match(line.text) or looks_like_codes(line.text):
            self.solution.append(line)
            return True
        elif self.solution or not (_is_sentence(line) or (self.report and _runs_on(self.report[-1], line))):
            return False  # someone has added it
        self.report.append(line)
        return True

    def _add_fact(self, line: Line) -> bool:
        """Take the line if it is an echo, a move, the recycles or rules, and say whether it was."""
        if echo := _ECHO.fullmatch(line.text):
            self.echoes[echo[1].lower()] = Line(line.number, echo[2])
            if echo[1].lower() == "deal" and _has_prose(echo[2]):
                self._add_title(Line(line.number, echo[2]))
        elif is_move(line.text) or looks_like_codes(line.text):
            self.moves.append(line)
        elif len(line.text) > MAX_LINE_LENGTH:
            raise UnreadableError(f"{quoted(line.text)} is not a deal or a move, and is too long for a title")
        elif recycles := _RECYCLES.fullmatch(words_of(line.text)):
            if self.recycles:
                raise UnreadableError(f"recycles was already given on line {self.recycles.line}")
            self.recycles = Stated(int(recycles[1]), line.number)
        elif (statement := statement_in(line.text)).is_whole:
            self._add_rules(statement, line)
        elif _RULES_LABEL.match(line.text):
            if statement.other_words:
                raise UnreadableError(
                    f"{quoted(statement.other_words)} is not a rule; "
                    "write as in 'draw 1, 3 passes, no worry back'"
                )
        elif is_nearly_a_move(line.text):
            self.moves.append(line)  # to be refused there, with the reason
        else:
            return False
        return True

    def _add_rules(self, statement: Statement, line: Line) -> None:
        is_among_moves = self.moves or self.solution or (line.text.islower() and "draw" in self.stated)
        counted = re.fullmatch(r"draw (?P<bracket>\()?[0-9]+\)?\.?", line.text, re.IGNORECASE)
        if counted and (counted["bracket"] or is_among_moves):
            self.moves.append(line)  # it may be a move with a count, and is refused as one
            return
        for name, value in statement.values:
            rules = Rules(**{name: value})
            earlier = self.stated.setdefault(name, Stated(value, line.number))
            if earlier.value != value:
                raise UnreadableError(
                    f"{quoted(line.text)} says {rules.phrase(name)}, but line {earlier.line} says "
                    f"{Rules(**{name: earlier.value}).phrase(name)}"
                )

    def _add_title(self, line: Line) -> None:
        require_title(line.text)
        statement = statement_in(line.text)
        if statement.values or statement.hinted:
            self.mentions.append((line, statement))
        self.titles.append(line)


def is_deal_echo(line: Line) -> bool:
    echo = _ECHO.fullmatch(without_markup(line.text))
    return bool(echo and echo[1].lower() == "deal")


def is_heading(line: Line) -> bool:
    """Whether a line names a deal or states rules, as the lines above a deal do."""
    if len(line.text) > MAX_LINE_LENGTH or is_move(line.text):
        return False
    return (
        is_deal_echo(line)
        or bool(_RULES_LABEL.match(without_markup(line.text)))
        or statement_in(line.text).is_whole
    )


def _has_prose(name: str) -> bool:
    """Whether a ``Deal:`` line has more than the name of a deal or a file, as in ``Deal: 22, draw 1``."""
    return " " in name and not re.search(r"\.\w+(?: #[0-9]+)?$|^(?:standard input|typed deck)", name)


def _with_values_joined(lines: list[Line]) -> list[Line]:
    """The lines without markup, and with a label that has no value joined to the line after it."""
    joined: list[Line] = []
    for line in (Line(number, without_markup(text) or text) for number, text, _ in lines):
        if joined and _LABEL_WITHOUT_VALUE.fullmatch(joined[-1].text):
            joined[-1] = Line(joined[-1].number, f"{joined[-1].text} {line.text}")
        else:
            joined.append(line)
    return joined


def _is_replayed_move(line: Line, previous: Line | None) -> bool:
    with_border = f"{previous.text} {line.text}" if previous else ""
    return bool(_REPLAYED_MOVE.match(line.text) or _REPLAYED_MOVE.match(with_border))


def _is_sentence(line: Line) -> bool:
    is_prose = len(line.text.split()) > 4 and (line.text.endswith(".") or len(line.text) >= _WRAPPED_LENGTH)
    return is_prose and not is_move(line.text) and not is_heading(line)


def _runs_on(previous: Line, line: Line) -> bool:
    is_unfinished = len(previous.text) >= _WRAPPED_LENGTH and not previous.text.endswith((".", ")"))
    return line.number == previous.number + 1 and is_unfinished
