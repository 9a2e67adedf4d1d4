"""The lines of a file that are not its cards. None is dropped in silence.

Each is a move, rules in a listed spelling, an echo of the cards, a solver's report or a title, or is refused
with its number. The same holds for deals and for files of moves, and for the keys of JSON.
"""

import dataclasses
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from klondike.errors import UnreadableError
from klondike.model.rule_phrases import rules_in
from klondike.model.rules import Rules
from klondike.notation.move_codes import looks_like_codes
from klondike.notation.text_files import Line, prefixing_errors
from klondike.notation.titles import is_move, require_title, starts_like_a_move
from klondike.text import quoted

MAX_LINE_LENGTH = 2_000  # of a line that is judged as prose

_MARKUP = re.compile(
    r"\[/?[biu]\]|</?(?:[biup]|em|strong|br|h[1-6])>|\*\*|`|^[*_]++|^##++(?!.*##)|[*_]+$", re.I
)
_GAME_NUMBER = re.compile(r"(?:game|deal):? #?[0-9]+\b", re.IGNORECASE)
_ECHO = re.compile("(deal(?=[:,;])|next draw)[:,;]? ?(.*)", re.IGNORECASE)
_RECYCLES = re.compile(r"recycles(?: used| so far| made)?[\s:=,;]+([0-9]{1,9})\.?", re.IGNORECASE)
# What a solver prints after a board. From here on, numbered moves and move codes are its solution.
_REPORT = re.compile(
    r"Verdict: (?:winnable|unwinnable|unknown)|Minimum Moves(?: Needed)?: |Minimal solution in [0-9]"
    r"|Solved in [0-9]+ moves(?:\. Took| \+)|(?:Impossible|Unknown)\. Max cards|(?:Unsolvable|Too big)\.$"
    r"|(?:✓ )?Solved in [0-9]+ Moves.* Minimal: |Run in [0-9.]+ ms$|Solvable in [0-9]+ moves$"
    r"|Statistic$|(?:Total visit|Transposition hit|Miss state|Max depth search|Current progress): [0-9]"
    r"|Impossible$|\(Deal Result: |Solution Type: |Took [0-9.e+-]+ sec|Solution: [0-9,]+ moves?, counting",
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

    def add(self, lines: Iterable[Line], *, may_be_moves: bool = True) -> None:
        """Take in these lines, in order. Where they ``may_be_moves``, a mistyped one is no title."""
        lines = [Line(number, _without_markup(text) or text) for number, text, _ in lines]
        has_rules = any(line.text.lower().startswith("rules:") for line in lines)
        for previous, line in zip([None, *lines], lines, strict=False):
            with prefixing_errors(f"line {line.number}"):
                if self._add_to_report(line, previous) or self._add_fact(line):
                    continue
                if echo := _ECHO.fullmatch(line.text):
                    self.echoes[echo[1].lower()] = Line(line.number, echo[2])
                    if echo[1].lower() == "deal" and not has_rules:  # above its rules, a name may be anything
                        require_title(echo[2])
                elif any(map(str.isalnum, line.text)) or "\ufffd" in line.text:  # and not only a border
                    if may_be_moves and (self.moves or starts_like_a_move(line.text)):
                        self.moves.append(line)  # to be refused there, with the reason, unless it is a code
                    else:
                        require_title(line.text)
                        self.titles.append(line)

    def rules(self) -> dict[str, Any]:
        """The fields that are stated. A whole line, as ``str(rules)`` writes it, implies the rest too."""
        values = {name: stated.value for name, stated in self.stated.items()}
        lines = {self.stated[name].line if name in values else None for name in Rules().to_stored_json()}
        return Rules(**values).to_json() if len(lines) == 1 and None not in lines else values

    def notices(self) -> list[str]:
        """What was passed over."""
        notices = [
            f"Line {line.number}, {quoted(line.text, 70)}, is read as a title." for line in self.titles
        ]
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
        """Take the line if it is a move, the recycles or rules, and say whether it was."""
        if line.text.lower() == "draw:":
            raise UnreadableError("'Draw:' needs its number on the same line")
        if is_move_or_codes(line):
            self.moves.append(line)
        elif len(line.text) > MAX_LINE_LENGTH:
            raise UnreadableError(f"{quoted(line.text)} is not a deal or a move, and is too long for a title")
        elif recycles := _RECYCLES.fullmatch(line.text):
            if self.recycles:
                raise UnreadableError(f"recycles was already given on line {self.recycles.line}")
            self.recycles = Stated(int(recycles[1]), line.number)
        elif stated := rules_in(line.text):
            self._add_rules(stated, line)
        elif game := _game_with_rules(line.text):
            self._add_rules(game[1], line)
            self.titles.append(Line(line.number, game[0]))
        else:
            return False
        return True

    def _add_rules(self, stated: dict[str, Any], line: Line) -> None:
        is_among_moves = self.moves or self.solution or (line.text.islower() and "draw" in self.stated)
        counted = re.fullmatch(r"draw (?P<bracket>\()?[0-9]+\)?\.?", line.text, re.IGNORECASE)
        if counted and (counted["bracket"] or is_among_moves):
            self.moves.append(line)  # it may be a move with a count, and is refused as one
            return
        for name, value in stated.items():
            rules = Rules(**{name: value})
            earlier = self.stated.setdefault(name, Stated(value, line.number))
            if earlier.value != value:
                raise UnreadableError(
                    f"{quoted(line.text)} says {rules.phrase(name)}, but line {earlier.line} says "
                    f"{Rules(**{name: earlier.value}).phrase(name)}"
                )


def is_move_or_codes(line: Line) -> bool:
    return is_move(line.text) or looks_like_codes(line.text)


def is_deal_echo(line: Line) -> bool:
    echo = _ECHO.fullmatch(_without_markup(line.text))
    return bool(echo and echo[1].lower() == "deal")


def names_one_deal(line: Line) -> bool:
    """Whether a line is a deal's name, so that the rules with it are that deal's alone."""
    return is_deal_echo(line) or bool(_game_with_rules(_without_markup(line.text)))


def is_heading(line: Line) -> bool:
    """Whether a line names a deal or states rules, as the lines above a deal do."""
    if len(line.text) > MAX_LINE_LENGTH or is_move(line.text):
        return False
    text = _without_markup(line.text)
    with prefixing_errors(f"line {line.number}"):
        return names_one_deal(line) or text.lower().startswith("rules:") or bool(rules_in(text))


def _game_with_rules(text: str) -> tuple[str, dict[str, Any]] | None:
    """The two parts of a line such as ``Game #380 (draw 1)``."""
    game = _GAME_NUMBER.match(text)
    return (game[0], stated) if game and (stated := rules_in(text[game.end() :])) else None


def _without_markup(text: str) -> str:
    """A line without the emphasis of Markdown, a forum or HTML."""
    return " ".join(_MARKUP.sub(" ", text).split()).replace(" :", ":")


def _is_replayed_move(line: Line, previous: Line | None) -> bool:
    with_border = f"{previous.text} {line.text}" if previous else ""
    return bool(_REPLAYED_MOVE.match(line.text) or _REPLAYED_MOVE.match(with_border))


def _is_sentence(line: Line) -> bool:
    is_prose = len(line.text.split()) > 4 and (line.text.endswith(".") or len(line.text) >= _WRAPPED_LENGTH)
    return is_prose and not is_move(line.text) and not is_heading(line)


def _runs_on(previous: Line, line: Line) -> bool:
    is_unfinished = len(previous.text) >= _WRAPPED_LENGTH and not previous.text.endswith((".", ")"))
    return line.number == previous.number + 1 and is_unfinished
