"""``klondike verify``: replay a file of moves on the rules model, or check the certificate of a loss."""

from pathlib import Path

import click

from klondike.analysis import check_certificate
from klondike.cli import status
from klondike.cli.deal_argument import DEAL_HELP, after_option, deal_argument, load_board_and_moves
from klondike.cli.options import RuleFlags, rule_options
from klondike.errors import IllegalMoveError, KlondikeError
from klondike.model.board import Board
from klondike.model.moves import solution_length
from klondike.notation.move_files import MoveFile
from klondike.notation.move_text import after_the_moves
from klondike.notation.text_files import STANDARD_INPUT
from klondike.proof.certificate import NotProvedError
from klondike.text import counted


@click.command("verify", epilog=DEAL_HELP)
@deal_argument
@click.argument("moves_file", metavar="[MOVES]", required=False)
@click.option("--certificate", metavar="FILE", help="Check this proof of a loss, in place of MOVES.")
@after_option
@rule_options
def command(
    deal_text: str, moves_file: str | None, certificate: str | None, after: str | None, rule_flags: RuleFlags
) -> int:
    """Check that a file of moves is legal and wins, or that a certificate proves a loss.

    MOVES is what solve printed, as text or JSON, or typed moves, one a line: draw, recycle, or a card
    and where it goes (7H t3, AS foundation). It may also be the move codes of Klondike-Solver, KSolve,
    MinimalKlondike, lonelybot or sigoden/klondike. The rules of a result apply unless a flag says otherwise.
    Give what generate wrote as both DEAL and MOVES, with --pick.

    A certificate is what solve --certificate wrote. Give the same rule flags and --after as to solve.
    """
    if (moves_file is None) == (certificate is None):
        raise KlondikeError("give either a file of MOVES or --certificate FILE")
    if certificate == STANDARD_INPUT and STANDARD_INPUT in (deal_text, after):
        raise KlondikeError("standard input (-) can give the certificate or the position, not both")
    board, moves = load_board_and_moves(deal_text, rule_flags, after, moves_file)
    return _verify_moves(board, moves) if certificate is None else _verify_certificate(board, certificate)


def _verify_certificate(board: Board, source: str) -> int:
    try:
        claims = check_certificate(board, Path(source) if source != STANDARD_INPUT else source)
    except NotProvedError as error:
        click.echo(f"{_heading(board)}\nNot verified: {error}.")
        return status.NOT_VERIFIED
    finding = f"the game is unwinnable{after_the_moves(board)}"
    click.echo(f"{_heading(board)}\nVerified: {finding}, as proved by {counted(claims, 'claim')}.")
    return status.ANSWERED


def _heading(board: Board) -> str:
    return f"Deal: {board.name}\nRules: {board.rules}"


def _verify_moves(board: Board, moves: MoveFile) -> int:
    played_before, position = len(board.history), after_the_moves(board)
    click.echo(_heading(board))
    try:
        moves.play(board)
    except IllegalMoveError as error:
        click.echo(f"Not verified: {error}.")
        if moves.deal not in (None, board.name):
            click.echo(f"The file says that its moves are for {moves.deal}.")
        return status.NOT_VERIFIED
    length = solution_length(board.history[played_before:])
    if board.is_won():
        click.echo(
            f"Verified: every move is legal, and the game is won in {counted(length, 'move')}{position}."
        )
        return status.ANSWERED
    finding = "every move is legal, but" if moves.has_moves else "the file has no moves, and"
    home = len(board.home_cards())
    click.echo(f"Not verified: {finding} the game is not won: the foundations hold {home} of 52 cards.")
    return status.NOT_VERIFIED
