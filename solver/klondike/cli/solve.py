"""``klondike solve``: the verdict, and the moves or the reason."""

import functools
import json
import math
import re
import textwrap
from collections.abc import Iterator
from contextlib import nullcontext

import click

from klondike.analysis.budget import Budget
from klondike.analysis.result import UNSEEN_CARDS, Interrupted, Result
from klondike.analysis.solving import Extras, answer, with_lone_card_deduced
from klondike.cli import status
from klondike.cli.deal_argument import DEAL_HELP, after_option, deal_argument, load_masked_board
from klondike.cli.options import RuleFlags, json_option, rule_options, search_options
from klondike.cli.quiet import hiding_cards, without_cards, without_moves
from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.model.limits import Limits
from klondike.model.moves import Move, solution_length
from klondike.model.vegas import in_dollars
from klondike.model.verdict import Verdict
from klondike.notation.move_text import after_the_moves, numbered_moves, steps_of
from klondike.storage.outputs import STANDARD_STREAM, Kind, check_outputs, write_output
from klondike.text import counted, printable

_CERTIFICATE = Kind(
    "the --certificate file", "a certificate", re.compile(rb"klondike certificate \d+\s").match
)
_WIDTH = 80
_RAISE_IT = "Raise it to get a verdict."
_LIMITS = {  # what stopped a search, and what to do about it
    "timeout": ("by --timeout", _RAISE_IT),
    "max_nodes": ("by --max-nodes", _RAISE_IT),
    "memory": ("by --memory", _RAISE_IT),
    "system_memory": ("because the system refused memory", "Free some, or lift the system's limit."),
    "checker": ("by the limits of the checker", ""),
    "interrupt": ("by Ctrl-C", ""),
}


@click.command("solve", epilog=DEAL_HELP)
@deal_argument
@rule_options
@search_options
@click.option("--shortest", is_flag=True, help="Look for a proven shortest solution, within the limits.")
@click.option("--verdict-only", is_flag=True, help="Do not shorten a solution, or explain a loss.")
@click.option("--quiet", is_flag=True, help="Say only whether the deal can be won, and show no card.")
@click.option("--best-score", is_flag=True, help="Find the most cards that can go home, and the Vegas score.")
@click.option("--certificate", metavar="FILE", help="Write the proof of a loss, for verify to check.")
@after_option
@json_option
def command(
    deal_text: str,
    rule_flags: RuleFlags,
    limits: Limits,
    search: str,
    shortest: bool,
    verdict_only: bool,
    quiet: bool,
    best_score: bool,
    certificate: str | None,
    after: str | None,
    as_json: bool,
) -> int:
    """Find out whether a deal can be won, and show how or why not.

    With --after, solve from where those moves lead. If they lost the game, name the one that did.
    A file may give unseen cards as ??.
    """
    if quiet and shortest:
        raise KlondikeError("--quiet shows no solution; leave out --shortest")
    extras = Extras(
        shortest=shortest,
        review=True,
        verdict_only=verdict_only or quiet,
        best_score=best_score,
        certificate=certificate is not None,
    )
    with hiding_cards() if quiet else nullcontext():
        board = with_lone_card_deduced(load_masked_board(deal_text, rule_flags, after))
    if quiet:
        board.name = without_cards(board.name)
    if certificate == STANDARD_STREAM:
        raise KlondikeError("--certificate needs a file, since the answer goes to standard output")
    check_outputs({_CERTIFICATE: certificate})
    on_verdict = None if as_json else functools.partial(_show_verdict, board, quiet)
    try:
        result = answer(board, Budget(limits, search), extras, on_verdict)
    except Interrupted as interrupted:
        _show_the_rest(board, interrupted.result, as_json, quiet)
        raise
    is_complete = result.verdict != Verdict.UNKNOWN
    if certificate is not None:
        _save_certificate(result, certificate)
        is_complete = result.verdict == Verdict.WINNABLE or result.certificate is not None
    _show_the_rest(board, result, as_json, quiet)
    return status.ANSWERED if is_complete else status.UNKNOWN_VERDICT


def _save_certificate(result: Result, path: str) -> None:
    if result.certificate:
        write_output(path, _CERTIFICATE, result.certificate)
        notice = f"Wrote the certificate to {printable(path)}."
    elif result.verdict == Verdict.WINNABLE:
        notice = "No certificate was written: the moves are the proof of a win."
    else:
        notice = f"No certificate was written: the search was stopped {_LIMITS[result.limit or ''][0]}."
    click.echo(notice, err=True)


def _show_verdict(board: Board, quiet: bool, result: Result) -> None:
    heading = f"Deal: {printable(board.name)}\nRules: {board.rules}" if quiet else f"{board}\n"
    milliseconds = f"{1000 * result.seconds:,.1f}" if result.seconds >= 1e-4 else "under 0.1"
    cost = f"{counted(result.nodes, 'position')}, {milliseconds} ms"
    click.echo(f"{heading}\nVerdict: {result.verdict}{after_the_moves(board)} ({cost})")


def _show_the_rest(board: Board, result: Result, as_json: bool, quiet: bool) -> None:
    if as_json:
        click.echo(json.dumps(without_moves(result.to_json()) if quiet else result.to_json()))
    elif lines := list((_figures if quiet else _lines)(board, result)):
        click.echo("\n".join(lines))


def _figures(board: Board, result: Result) -> Iterator[str]:
    """What can be added to the verdict without naming a card."""
    if result.limit == UNSEEN_CARDS:
        yield from _about_unseen_cards(board, result)
    elif result.verdict == Verdict.UNKNOWN:
        cause, remedy = _LIMITS[result.limit or ""]
        yield f"The search was stopped {cause}. {remedy}"
    if result.most_home is not None:
        yield from _about_score(result)


def _lines(board: Board, result: Result) -> Iterator[str]:
    if result.verdict == Verdict.WINNABLE:
        yield _about_length(result)
    yield from _figures(board, result)
    if result.limit == UNSEEN_CARDS:
        yield (
            "Play these moves, name the card that shows, and ask again."
            if result.moves
            else "Name the one that shows."
        )
    for paragraph in _about_history(board, result):
        yield ""
        yield _wrapped(paragraph)
    if result.reason:
        yield ""
        yield from map(_wrapped, result.reason.splitlines())
    if result.moves:
        yield ""
        yield from numbered_moves(board, result.moves)


def _about_length(result: Result) -> str:
    if not result.length:
        return "The game is already won."
    steps = len(steps_of(result.moves))
    in_steps = f", in {counted(steps, 'step')}" if steps != result.length else ""
    length = f"Solution: {counted(result.length, 'move')}, counting each draw{in_steps}."
    if result.shortest:
        return f"{length} This is proven shortest."
    if result.limit:
        return (
            f"{length}\nThe search for a shorter one was stopped {_LIMITS[result.limit][0]}.\n"
            f"The lower bound is {result.lower_bound} moves."
        )
    return length


def _about_unseen_cards(board: Board, result: Result) -> Iterator[str]:
    yield f"{len(board.unknown)} cards are unseen."
    if result.winnable_share_interval:
        low, high = result.winnable_share_interval
        share, tried = result.winnable_share, result.layouts_tried
        if tried == math.factorial(len(board.unknown)):
            won = f"{round(low * tried):,}" + (f" to {round(high * tried):,}" if low < high else "")
            yield f"Of the {tried:,} ways in which they may lie, {won} can be won ({share:.1%})."
        else:
            yield _wrapped(
                f"Of {tried:,} ways in which they may lie, taken at random, {share:.0%} can be "
                f"won (95% interval: {low:.1%} to {high:.1%})."
            )


def _about_score(result: Result) -> Iterator[str]:
    dollars = in_dollars(result.vegas_score or 0)
    score = f"Best score: {counted(result.most_home or 0, 'card')} home, or {dollars} in Vegas scoring."
    if result.most_home_proven:
        yield f"{score} This is proven best."
    else:
        yield f"{score}\nThe search for more was stopped {_LIMITS[result.limit or ''][0]}."
        yield f"The upper bound is {result.most_home_bound} cards."


def _about_history(board: Board, result: Result) -> Iterator[str]:
    if result.blunder:
        _, move, better = result.blunder
        number = solution_length(board.history[: result.blunder.number - 1]) + 1  # as the game counts
        yield (
            f"The deal was winnable. Move {number} ({_in_words(move)}) lost it, counting each draw "
            f"as a move. Playing {_in_words(better)} instead would have kept the win."
        )
    elif result.verdict_at_start == Verdict.WINNABLE:
        yield "The deal was winnable, but a limit stopped the search for the move that lost it."
    elif result.verdict_at_start == Verdict.UNWINNABLE:
        yield "No move was to blame: the deal was unwinnable before the first of them."
    elif result.verdict_at_start == Verdict.UNKNOWN:
        yield "A limit left it unknown whether the deal was winnable before these moves."


def _in_words(move: Move) -> str:
    return f"{move.card} from {move.source} to {move.target}" if move.card else f"a {move.kind}"


def _wrapped(paragraph: str) -> str:
    return textwrap.fill(paragraph, _WIDTH, break_on_hyphens=False)
