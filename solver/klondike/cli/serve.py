"""``klondike serve``: the Python functions, for a program in any language."""

import dataclasses
import inspect
import sys
import time
from collections.abc import Callable
from typing import Any

import click

from klondike import shortest
from klondike.analysis import difficulty, generating, hints, solve
from klondike.analysis.unseen.advising import advise
from klondike.cli import json_rpc
from klondike.cli.json_rpc import Json
from klondike.cli.quiet import without_moves
from klondike.deals.without_files import board_in, named_deal
from klondike.errors import IllegalMoveError, KlondikeError, LimitError
from klondike.model.board import Board
from klondike.model.limits import Limits
from klondike.model.rules import Rules, fields_in_json
from klondike.model.typed_moves import instruction_in
from klondike.model.verdict import Verdict
from klondike.notation.steps import play_instruction
from klondike.text import quoted
from klondike.version import __version__

DEFAULT_TIMEOUT = 10.0
_POSITION = ("deal", "board", "rules", "moves", "pick", "layout")


@click.command("serve")
@click.option(
    "--timeout",
    type=float,
    default=DEFAULT_TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="For each request that gives no timeout of its own.",
)
def command(timeout: float) -> None:
    """Answer JSON-RPC 2.0 on standard input and output, a request a line, until the input ends.

    The methods are deal, solve, verdict, hint, move_verdicts, advise, rate and generate. No port or file is
    opened.

    \b
    {"jsonrpc": "2.0", "id": 1, "method": "hint", "params": {"deal": 22}}
    """
    Limits(timeout=timeout)
    methods = {
        "deal": _Method(_deal, timeout),
        "solve": _Method(_solve, timeout, keywords_of=solve),
        "verdict": _Method(_verdict, timeout, keywords_of=hints.hint),
        "hint": _Method(_hint, timeout, keywords_of=hints.hint),
        "move_verdicts": _Method(_move_verdicts, timeout, keywords_of=hints.move_verdicts),
        "advise": _Method(_advise, timeout),
        "rate": _Method(_rate, timeout, keywords_of=difficulty.rate),
        "generate": _Method(_generate, timeout),
    }
    if sys.stdin:
        json_rpc.serve(methods, sys.stdin.buffer, sys.stdout.buffer)


class _Method:
    """Calls ``answer`` with a request's position, if it takes a ``board``, and the other parameters."""

    def __init__(
        self, answer: Callable[..., object], timeout: float, keywords_of: Callable[..., object] | None = None
    ) -> None:
        parameters = inspect.signature(keywords_of or answer).parameters
        self._answer, self._timeout, self._takes_board = answer, timeout, "board" in parameters
        self._defaults = {name: each.default for name, each in parameters.items() if name != "board"}
        self._names = dict.fromkeys([*(_POSITION if self._takes_board else ()), *self._defaults])

    def __call__(self, params: Json) -> object:
        for name in params.keys() - self._names.keys():
            raise KlondikeError(f"{quoted(name)} is no parameter here; use {', '.join(self._names)}")
        keywords = {name: value for name, value in params.items() if value is not None}
        boards = [_take_position(keywords)] if self._takes_board else []
        for name, value in keywords.items():
            # Python would take any text for true, and true for one second.
            default = self._defaults[name]
            if isinstance(value, bool) != isinstance(default, bool):
                negation = "" if isinstance(default, bool) else "not "
                raise KlondikeError(f"{name} must {negation}be true or false")
            if isinstance(default, str) and not isinstance(value, str):
                raise KlondikeError(f"{name} must be a text")
        return self._answer(*boards, **{"timeout": self._timeout} | keywords)


def _take_position(params: Json) -> Board:
    """The position that ``params`` give, which lose the parameters for it."""
    deal, content, rules, moves, pick, layout = (params.pop(name, None) for name in _POSITION)
    if (deal is None) == (content is None):
        raise KlondikeError('give either "deal" or "board"')
    if deal is not None and (pick, layout) != (None, None):
        raise KlondikeError('"pick" and "layout" go with a "board"')
    if not isinstance(moves, list | None):
        raise KlondikeError('"moves" must be a list')
    overrides = {} if rules is None else fields_in_json(rules)
    board = board_in(content, overrides, pick, layout) if deal is None else named_deal(deal, overrides)
    for number, move in enumerate(moves or (), 1):
        try:
            if complaint := play_instruction(instruction_in(move), board):
                raise IllegalMoveError(complaint)
        except KlondikeError as error:
            raise KlondikeError(f"move {number}: {error}") from None
    return board


def _deal(board: Board, timeout: float) -> Json:
    return board.to_json()


def _solve(board: Board, review: bool = True, **keywords: Any) -> Json:
    result = solve(board, review=review, **keywords)
    return result.to_json() | ({"certificate": result.certificate} if keywords.get("certificate") else {})


def _verdict(board: Board, **limits: Any) -> Json:
    """The moves are dropped unread, since their replay takes several times as long as the search."""
    result = solve(board, verdict_only=True, review=True, **limits)
    return without_moves(dataclasses.replace(result, moves=()).to_json())


def _hint(board: Board, **limits: Any) -> Json:
    moves = hints.hint(board, **limits)
    verdict = Verdict.WINNABLE if moves or board.is_won() else Verdict.UNWINNABLE
    return {"moves": [move.to_json() for move in moves], "verdict": verdict} | _about(board)


def _move_verdicts(board: Board, **limits: Any) -> Json:
    verdicts = hints.move_verdicts(board, **limits).items()
    rows = [{"move": move.to_json(), "verdict": verdict} for move, verdict in verdicts]
    return {"move_verdicts": rows} | _about(board)


def _advise(board: Board, timeout: float, best_score: bool = False) -> Json:
    deadline = _Deadline(timeout)
    ranking = advise(board, best_score=best_score, stop=deadline)
    return ranking.to_json() | ({"limit": "timeout"} if deadline.was_met else {})


def _rate(board: Board, timeout: float) -> Json:
    return difficulty.rate(board, timeout=timeout).to_json() | _about(board)


def _generate(
    timeout: float,
    count: int = 1,
    rules: Json | None = None,
    difficulty: str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
) -> list[Json]:
    chosen = None if rules is None else Rules.from_json(rules)
    shortest.load()
    deals = generating.generated_deals(count, chosen, difficulty, seed, jobs, _Deadline(timeout))
    found = [deal.to_json() for deal in deals]
    if len(found) < count:
        raise LimitError("timeout")
    return found


def _about(board: Board) -> Json:
    return {"deal": board.name, "rules": board.rules.to_json(), "version": __version__}


class _Deadline:
    """A ``Stop``. Its time runs from when it is first asked, so that compiling does not count."""

    def __init__(self, timeout: float) -> None:
        Limits(timeout=timeout)
        self._timeout = timeout
        self._end: float | None = None
        self.was_met = False

    def __call__(self) -> bool:
        self._end = self._end or time.perf_counter() + self._timeout
        self.was_met = time.perf_counter() > self._end
        return self.was_met
