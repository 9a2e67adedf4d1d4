"""The DEAL argument with its ``--pick`` and ``--layout``, and the files of moves that may follow it."""

import functools
import logging
from typing import TYPE_CHECKING, Any

import click

from klondike.cli.options import Command, RuleFlags
from klondike.deals.numbered import numbered_in
from klondike.deals.sources import read_source
from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.model.rules import Rules
from klondike.notation.layout import PLACES, Dealing
from klondike.notation.notices import assumed_draw
from klondike.notation.text_files import STANDARD_INPUT, name_of, naming_errors

if TYPE_CHECKING:
    from klondike.notation.move_files import MoveFile

DEAL_HELP = (
    "DEAL is a number (22), a number of another program (pysol:24, kpat:1, klondike-solver:412, greenfelt:1, "
    "microsoft:0), a Green Felt link, a file, - for standard input, or a deck of 156 digits."
)

after_option = click.option("--after", metavar="MOVES", help="Play this file of moves first.")
layout_option = click.option(
    "--layout", type=click.Choice(list(PLACES)), help="How a plain list of 52 cards is dealt."
)


class DealText(str):
    """DEAL as it was typed, with the deal that ``--pick`` chose from it, and its ``--layout``."""

    pick: int | None = None
    layout: Dealing | None = None


def deal_argument(command: Command) -> Command:
    """Add DEAL, ``--pick`` and ``--layout``. The command receives them as ``deal_text``."""
    return click.argument("deal_text", metavar="DEAL")(_with_pick(command))


def optional_deal_argument(command: Command) -> Command:
    """Add a DEAL that may be left out, and is then ``None``."""
    return click.argument("deal_text", metavar="[DEAL]", required=False)(_with_pick(command))


def load_board(deal_text: str, rule_flags: RuleFlags, after: str | None = None) -> Board:
    """The deal, with the moves of the file ``after`` in its history."""
    return _load(deal_text, rule_flags, after, None, masked=False)[0]


def load_masked_board(deal_text: str, rule_flags: RuleFlags, after: str | None = None) -> Board:
    """As ``load_board``, but cards that are not seen may be ``??``, and are then the board's ``unknown``."""
    return _load(deal_text, rule_flags, after, None, masked=True)[0]


def load_board_and_moves(
    deal_text: str, rule_flags: RuleFlags, after: str | None, moves: str | None, *, masked: bool = False
) -> tuple[Board, "MoveFile"]:
    """The deal with the file ``after`` played, and the file ``moves``, not yet played.

    Each rule comes from its flag, or else from the last of the three files that states it.
    """
    from klondike.notation.move_files import MoveFile

    board, files = _load(deal_text, rule_flags, after, moves, masked=masked)
    return board, MoveFile() if moves is None else files[moves]


def _load(
    deal_text: str, rule_flags: RuleFlags, after: str | None, moves: str | None, *, masked: bool
) -> tuple[Board, dict[str, "MoveFile"]]:
    if [deal_text, after, moves].count(STANDARD_INPUT) > 1:
        raise KlondikeError("standard input (-) can give the deal or one file of moves, not both")
    pick, layout = (deal_text.pick, deal_text.layout) if isinstance(deal_text, DealText) else (None, None)
    files = {}
    if sources := [source for source in (after, moves) if source is not None]:
        from klondike.notation.move_files import load_moves  # the readers are slow to import

        files = {source: load_moves(source, pick) for source in sources}
    overrides: dict[str, Any] = {}
    for file in files.values():
        overrides |= file.notes.rules()
    overrides |= rule_flags.given
    if any(file.is_picked for file in files.values()) and numbered_in(deal_text):
        pick = None  # it was for the moves alone
    # A board with moves below it may be given both as the deal and as the moves.
    board, _, stated = read_source(
        deal_text, overrides, masked=masked, pick=pick, layout=layout, plays_moves=deal_text not in files
    )
    logger = logging.getLogger("klondike")
    for name, own in (Rules().to_json() | stated).items():
        if name not in rule_flags.given and overrides.get(name, own) != own:
            rule, replaced = board.rules.phrase(name), Rules(**{name: own}).phrase(name)
            logger.info("The file of moves changes the rules: %s, in place of %s.", rule, replaced)
    if after is not None:
        if files[after].is_in_codes and board.rules.draw != 1 and "draw" not in stated | overrides:
            logger.info(assumed_draw("most solvers that write move codes"))
        if not files[after].has_moves:
            logger.info("There are no moves in %s.", name_of(after))
        with naming_errors(after):
            files[after].play(board)
    return board, files


def _with_pick(command: Command) -> Command:
    @click.option(
        "--pick", type=click.IntRange(min=1), metavar="N", help="The Nth game of a file of several, from 1."
    )
    @layout_option
    @functools.wraps(command)
    def with_pick(
        deal_text: str | None, pick: int | None, layout: Dealing | None, **arguments: Any
    ) -> int | None:
        if deal_text is not None:
            deal_text = DealText(deal_text)
            deal_text.pick, deal_text.layout = pick, layout
        elif pick is not None:
            raise KlondikeError("--pick chooses a deal from a file; give the file as DEAL")
        elif layout is not None:
            raise KlondikeError("--layout says how a list of cards is dealt; give its file as DEAL")
        return command(deal_text=deal_text, **arguments)

    return _refusing_negative_numbers(with_pick)


def _refusing_negative_numbers(command: Command) -> Command:
    """Refuse a negative deal number clearly. click takes ``-1`` for an option, so each digit becomes one."""

    def refuse(context: click.Context, option: click.Parameter, value: str | None) -> None:
        if value is not None:
            raise KlondikeError("a deal number cannot be negative")

    digits = [f"-{digit}" for digit in range(10)]
    return click.option(
        *digits,
        "negative",
        is_flag=False,
        flag_value="",
        hidden=True,
        is_eager=True,
        expose_value=False,
        callback=refuse,
    )(command)
