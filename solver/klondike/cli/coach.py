"""``klondike coach``: advice beside a game with real cards, or in another app."""

import contextlib

import click

from klondike.board import Board
from klondike.cli.deal_argument import after_option, load_masked_board, optional_deal_argument
from klondike.cli.options import RuleFlags, rule_options
from klondike.coach.dialogue import Dialogue
from klondike.coach.journal import JOINED, NEW_DEAL, Journal
from klondike.coach.plans import load_the_expert
from klondike.coach.saving import SavedJournal
from klondike.errors import KlondikeError
from klondike.game.line_mode import typed_lines
from klondike.game.storage import home_folder
from klondike.notation.text_files import STANDARD_INPUT
from klondike.players import check_player


@click.command("coach")
@optional_deal_argument
@click.option("--join", is_flag=True, help="Join a game in progress: the coach asks for each pile.")
@click.option("--resume", is_flag=True, help="Go on with the coach's saved game.")
@click.option("--best-score", is_flag=True, help="Aim at the most cards home, as in Vegas, and not at a win.")
@after_option
@rule_options
def command(
    deal_text: str | None,
    join: bool,
    resume: bool,
    best_score: bool,
    after: str | None,
    rule_flags: RuleFlags,
) -> None:
    """Say what to play in a game on a real table or in another app, asking for each card as it shows.

    It starts from a new deal, or from DEAL: a file of a game in progress, with ?? for unseen cards.
    """
    if join + resume + (deal_text is not None) > 1:
        raise KlondikeError("give only one of DEAL, --join and --resume")
    if after is not None and deal_text is None:
        raise KlondikeError("--after needs a DEAL to play its moves on")
    if STANDARD_INPUT in (deal_text, after):
        raise KlondikeError("the coach reads its answers from standard input, so give the deal in a file")
    if deal_text is not None:
        board = load_masked_board(deal_text, rule_flags, after)
        # Whatever the file gives, the coach knows only what a player has seen.
        journal = Journal(board.rules, best_score, str(Board.from_view(board.view())))
    else:
        journal = Journal(rule_flags.over(), best_score, JOINED if join else NEW_DEAL)
    check_player("expert", journal.rules)
    with contextlib.closing(SavedJournal(home_folder())) as saved:
        if resume:
            journal = _resumed(saved, rule_flags, best_score)
        elif saved.holds_a_game():
            print(
                "An earlier game is saved, and your first answer replaces it. To keep it: quit, "
                "and use --resume."
            )
        load_the_expert(journal.rules, journal.best_score)
        aim = "the most cards home" if journal.best_score else "a win"
        print(f"Coaching {journal.rules}, for {aim}. Type help for the commands.")
        Dialogue(journal, saved).run(typed_lines())


def _resumed(saved: SavedJournal, rule_flags: RuleFlags, best_score: bool) -> Journal:
    journal = saved.resume()
    if rule_flags.over(journal.rules) != journal.rules:
        raise KlondikeError(
            f"the saved game has its own rules ({journal.rules}); give --resume without others"
        )
    journal.best_score |= best_score
    return journal
