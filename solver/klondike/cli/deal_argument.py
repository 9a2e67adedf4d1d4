"""The DEAL argument, and the file of moves that may follow it."""

import logging

import click

from klondike.board import Board
from klondike.cli.options import Command, RuleFlags
from klondike.deals.sources import read_source
from klondike.errors import KlondikeError
from klondike.notation.move_files import MoveFile, load_moves
from klondike.notation.text_files import STANDARD_INPUT, name_of, naming_errors

DEAL_HELP = (
    "DEAL is a number (22), a number of another program (pysol:24, greenfelt:1, microsoft:0), "
    "a file, - for standard input, or a deck of 156 digits."
)

after_option = click.option("--after", metavar="MOVES", help="Play this file of moves first.")


def deal_argument(command: Command) -> Command:
    """Add DEAL. The command receives it as ``deal_text``."""
    return click.argument("deal_text", metavar="DEAL")(_refusing_negative_numbers(command))


def optional_deal_argument(command: Command) -> Command:
    """Add a DEAL that may be left out, and is then ``None``."""
    return click.argument("deal_text", metavar="[DEAL]", required=False)(_refusing_negative_numbers(command))


def load_board(deal_text: str, rule_flags: RuleFlags, after: str | None = None) -> Board:
    """The deal, with the moves of the file ``after`` in its history."""
    return _load(deal_text, rule_flags, after, masked=False)


def load_masked_board(deal_text: str, rule_flags: RuleFlags, after: str | None = None) -> Board:
    """As ``load_board``, but face-down cards may be ``??``: they become the unseen cards, in deck order."""
    return _load(deal_text, rule_flags, after, masked=True)


def load_move_files(deal_text: str, *sources: str | None) -> list[MoveFile]:
    """A file of moves for each source; ``None`` gives one without moves."""
    if [deal_text, *sources].count(STANDARD_INPUT) > 1:
        raise KlondikeError("standard input (-) can give the deal or one file of moves, not both")
    return [MoveFile() if source is None else load_moves(source) for source in sources]


def _load(deal_text: str, rule_flags: RuleFlags, after: str | None, *, masked: bool) -> Board:
    (moves,) = load_move_files(deal_text, after)
    if after is not None and not moves.steps:
        logging.getLogger("klondike").info("There are no moves in %s.", name_of(after))
    board, stand_ins = read_source(deal_text, masked=masked)
    board = board.copy(rule_flags.over(moves.rules or board.rules))
    with naming_errors(after or ""):
        moves.play(board, stand_ins)
    return board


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
