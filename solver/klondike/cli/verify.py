"""``klondike verify``: replay a file of moves on the rules model."""

import click

from klondike.cli import status
from klondike.cli.deal_argument import DEAL_HELP, after_option, deal_argument, load_board_and_moves
from klondike.cli.options import RuleFlags, rule_options
from klondike.errors import IllegalMoveError
from klondike.moves import solution_length


@click.command("verify", epilog=DEAL_HELP)
@deal_argument
@click.argument("moves_file", metavar="MOVES")
@after_option
@rule_options
def command(deal_text: str, moves_file: str, after: str | None, rule_flags: RuleFlags) -> int:
    """Check that a file of moves is legal and wins.

    MOVES is what solve printed, as text or JSON, or typed moves, one a line: draw, recycle, or a card
    and where it goes (7H t3, AS foundation). It may also be the move codes of Klondike-Solver, KSolve or
    MinimalKlondike. The rules of a result apply unless a flag says otherwise.
    """
    board, moves = load_board_and_moves(deal_text, rule_flags, after, moves_file)
    played_before = len(board.history)
    click.echo(f"Deal: {board.name}\nRules: {board.rules}")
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
            f"Verified: every move is legal, and the game is won in {length} move{'s' * (length != 1)}."
        )
        return status.ANSWERED
    finding = "every move is legal, but" if moves.has_moves else "the file has no moves, and"
    home = len(board.home_cards())
    click.echo(f"Not verified: {finding} the game is not won: the foundations hold {home} of 52 cards.")
    return status.NOT_VERIFIED
