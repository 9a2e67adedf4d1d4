"""``klondike coach``: advice beside a game with real cards, or in another app."""

import contextlib

import click

from klondike.analysis.compiling import compile_ahead
from klondike.cli.deal_argument import after_option, load_masked_board, optional_deal_argument
from klondike.cli.options import RuleFlags, rule_options
from klondike.coach.dialogue import Dialogue
from klondike.coach.journal import JOINED, NEW_DEAL, Journal
from klondike.coach.saving import SavedJournal, games_lines, kept_games
from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.notation.text_files import STANDARD_INPUT
from klondike.notation.typed_lines import typed_lines
from klondike.players import check_player
from klondike.storage.documents import home_folder


@click.command("coach")
@optional_deal_argument
@click.option("--join", is_flag=True, help="Join a game in progress: the coach asks for each pile.")
@click.option("--undo", is_flag=True, help="You can undo or restart: win the deal if it can be won at all.")
@click.option("--resume", is_flag=True, help="Go on with the latest game that is not won.")
@click.option("--game", type=click.IntRange(min=1), metavar="N", help="Go on with the Nth game of --list.")
@click.option("--list", "as_list", is_flag=True, help="List the coach's games, the latest first.")
@click.option("--best-score", is_flag=True, help="Aim at the most cards home, as in Vegas, and not at a win.")
@after_option
@rule_options
def command(
    deal_text: str | None,
    join: bool,
    undo: bool,
    resume: bool,
    game: int | None,
    as_list: bool,
    best_score: bool,
    after: str | None,
    rule_flags: RuleFlags,
) -> None:
    """Say what to play in a game on a real table or in another app, asking for each card as it shows.

    It starts from a new deal, or from DEAL: a file of a game in progress, with ?? for unseen cards.
    """
    resume = resume or game is not None
    if join + resume + as_list + (deal_text is not None) > 1:
        raise KlondikeError("give only one of DEAL, --join, --list, and --resume or --game")
    if after is not None and deal_text is None:
        raise KlondikeError("--after needs a DEAL to play its moves on")
    if STANDARD_INPUT in (deal_text, after):
        raise KlondikeError("the coach reads its answers from standard input, so give the deal in a file")
    if undo and best_score:
        raise KlondikeError("--undo plays for a win, so give it without --best-score")
    if as_list:
        if best_score or undo or rule_flags.given:
            raise KlondikeError("--list only lists the games; choose one to go on with by --game N")
        click.echo("\n".join(games_lines(list(kept_games(home_folder())))))
        return
    if deal_text is not None:
        journal = _journal_of(load_masked_board(deal_text, rule_flags, after), best_score, undo)
    else:
        journal = Journal(rule_flags.over(), best_score, JOINED if join else NEW_DEAL, can_undo=undo)
    with contextlib.closing(SavedJournal(home_folder())) as saved:
        if resume:
            journal = _resumed(saved.resume(game), rule_flags, best_score, undo)
        if not journal.can_undo:
            check_player("expert", journal.rules)
        compile_ahead(journal.rules, advice=True)
        if journal.can_undo:
            compile_ahead(journal.rules, search=True, shortener=True)
        aim = "the most cards home" if journal.best_score else "a win" + " with undo" * journal.can_undo
        print(f"Coaching {journal.rules}, for {aim}. Type help for the commands.")
        Dialogue(journal, saved).run(typed_lines())


def _journal_of(board: Board, best_score: bool, undo: bool) -> Journal:
    """Of a board without ``??``, the coach knows only what a player has seen."""
    known = board.copy() if board.unknown else Board.from_view(board.view())
    known.name = "coach"
    if undo and known.history:  # which can be taken back
        return Journal(known.rules, False, str(known.root()), [[*map(str, known.history)]], can_undo=True)
    return Journal(known.rules, best_score, str(known), can_undo=undo)


def _resumed(journal: Journal, rule_flags: RuleFlags, best_score: bool, undo: bool) -> Journal:
    if rule_flags.over(journal.rules) != journal.rules:
        raise KlondikeError(
            f"the saved game has its own rules ({journal.rules}); give --resume without others"
        )
    if best_score and journal.can_undo:
        raise KlondikeError(
            "the saved game is played with undo, for a win; give --resume without --best-score"
        )
    journal.best_score |= best_score
    if undo:
        journal.allow_undo()
    return journal
