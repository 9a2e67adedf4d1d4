"""``klondike solve``: the verdict, and the moves or the reason."""

import functools
import json
import textwrap
from collections.abc import Iterator

import click

from klondike.analysis.budget import Budget
from klondike.analysis.result import Interrupted, Result
from klondike.analysis.solving import Extras, answer
from klondike.board import Board
from klondike.cli import status
from klondike.cli.deal_argument import DEAL_HELP, after_option, deal_argument, load_board
from klondike.cli.options import RuleFlags, json_option, rule_options, search_options
from klondike.limits import Limits
from klondike.moves import Move
from klondike.notation.formats import write_deal
from klondike.notation.move_text import numbered_moves
from klondike.verdict import Verdict

_WIDTH = 80
_RAISE_IT = "Raise it to get a verdict."
_LIMITS = {  # what stopped a search, and what to do about it
    "timeout": ("by --timeout", _RAISE_IT),
    "max_nodes": ("by --max-nodes", _RAISE_IT),
    "memory": ("by --memory", _RAISE_IT),
    "system_memory": ("because the system refused memory", "Free some, or lift the system's limit."),
    "interrupt": ("by Ctrl-C", ""),
}


@click.command("solve", epilog=DEAL_HELP)
@deal_argument
@rule_options
@search_options
@click.option("--shortest", is_flag=True, help="Look for a proven shortest solution, within the limits.")
@click.option("--verdict-only", is_flag=True, help="Do not shorten a solution, or explain a loss.")
@after_option
@json_option
def command(
    deal_text: str,
    rule_flags: RuleFlags,
    limits: Limits,
    search: str,
    shortest: bool,
    verdict_only: bool,
    after: str | None,
    as_json: bool,
) -> int:
    """Find out whether a deal can be won, and show how or why not.

    With --after, solve from where those moves lead. If they lost the game, name the one that did.
    """
    extras = Extras(shortest=shortest, review=True, verdict_only=verdict_only)
    board = load_board(deal_text, rule_flags, after)
    on_verdict = None if as_json else functools.partial(_show_verdict, board)
    try:
        result = answer(board, Budget(limits, search), extras, on_verdict)
    except Interrupted as interrupted:
        _show_the_rest(board, interrupted.result, as_json)
        raise
    _show_the_rest(board, result, as_json)
    return status.UNKNOWN_VERDICT if result.verdict == Verdict.UNKNOWN else status.ANSWERED


def _show_verdict(board: Board, result: Result) -> None:
    position = f" after the {_counted(len(board.history), 'move')} given" if board.history else ""
    cost = f"{_counted(result.nodes, 'position')}, {1000 * result.seconds:,.1f} ms"
    click.echo(f"{write_deal(board)}\n\nVerdict: {result.verdict}{position} ({cost})")


def _show_the_rest(board: Board, result: Result, as_json: bool) -> None:
    if lines := [json.dumps(result.to_json())] if as_json else list(_lines(board, result)):
        click.echo("\n".join(lines))


def _lines(board: Board, result: Result) -> Iterator[str]:
    if result.verdict == Verdict.WINNABLE:
        yield _about_length(result)
    elif result.verdict == Verdict.UNKNOWN:
        cause, remedy = _LIMITS[result.limit or ""]
        yield f"The search was stopped {cause}. {remedy}"
    for paragraph in [*_about_history(result), *(result.reason or "").splitlines()]:
        yield ""
        yield _wrapped(paragraph)
    if result.moves:
        yield ""
        yield from numbered_moves(board, result.moves)


def _about_length(result: Result) -> str:
    if not result.length:
        return "The game is already won."
    length = f"Solution: {_counted(result.length, 'move')}, counting each draw."
    if result.shortest:
        return f"{length} This is proven shortest."
    if result.limit:
        return (
            f"{length}\nThe search for a shorter one was stopped {_LIMITS[result.limit][0]}.\n"
            f"The lower bound is {result.lower_bound} moves."
        )
    return length


def _about_history(result: Result) -> Iterator[str]:
    if result.blunder:
        number, move, better = result.blunder
        yield (
            f"The deal was winnable. Move {number} ({_in_words(move)}) lost it, counting each draw and "
            f"recycle as a move. Playing {_in_words(better)} instead would have kept the win."
        )
    elif result.verdict_at_start == Verdict.WINNABLE:
        yield "The deal was winnable, but a limit stopped the search for the move that lost it."
    elif result.verdict_at_start == Verdict.UNWINNABLE:
        yield "No move was to blame: the deal was unwinnable before the first of them."
    elif result.verdict_at_start == Verdict.UNKNOWN:
        yield "A limit left it unknown whether the deal was winnable before these moves."


def _in_words(move: Move) -> str:
    return f"{move.card} from {move.source} to {move.target}" if move.card else f"a {move.kind}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _wrapped(paragraph: str) -> str:
    return textwrap.fill(paragraph, _WIDTH, break_on_hyphens=False)
