"""``klondike review``: tell the mistakes of a game from its luck."""

import json
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import click

from klondike.analysis.review import review, review_lines
from klondike.analysis.review.text import ASCII_BLOCKS, BLOCKS
from klondike.cli import stats
from klondike.cli.deal_argument import DEAL_HELP, load_board_and_moves, optional_deal_argument
from klondike.cli.options import RuleFlags, json_option, rule_options
from klondike.cli.plot_files import PLOT, check_plot, save_plot
from klondike.coach.journal import Journal
from klondike.coach.saving import kept_game, kept_games
from klondike.errors import KlondikeError
from klondike.game.archive import past_game, past_games
from klondike.game.game import Game
from klondike.game.saved_games import latest_game_without_lock
from klondike.game.scoring import Scoring
from klondike.model.board import Board
from klondike.notation.text_files import naming_errors
from klondike.storage.documents import home_folder
from klondike.storage.outputs import check_outputs
from klondike.text import printable


class _Subject(NamedTuple):
    """A game to review, and whether it was played for the score."""

    board: Board
    best_score: bool = False


@click.command("review", epilog=DEAL_HELP)
@optional_deal_argument
@click.argument("moves_file", metavar="[MOVES]", required=False)
@click.option(
    "--game", type=click.IntRange(min=1), metavar="N", help="The Nth game of --list; 1 is the last."
)
@click.option("--list", "as_list", is_flag=True, help="List the games whose moves are kept.")
@click.option("--coach", is_flag=True, help="A game played with klondike coach: the last, or --game N.")
@click.option(
    "--best-score/--no-best-score",
    default=None,
    help="Judge by the mean Vegas score, not the chance of winning.  [default: as the game was played]",
)
@click.option("--plot", metavar="FILE", help="Draw the game move by move, as .png, .svg or .pdf.")
@rule_options
@json_option
def command(
    deal_text: str | None,
    moves_file: str | None,
    game: int | None,
    as_list: bool,
    coach: bool,
    best_score: bool | None,
    plot: str | None,
    rule_flags: RuleFlags,
    as_json: bool,
) -> None:
    """Say which choices in a game were mistakes, and what was luck, from what could be seen at the time.

    It takes the last game that you played, unless you name another, or give a DEAL and a file of MOVES.
    Cards that were never seen may be ?? in the deal.
    """
    if (deal_text is not None) + (game is not None or coach) + as_list > 1:
        raise KlondikeError("give only one of DEAL, --list, and --game or --coach")
    if as_list:
        if plot is not None or best_score is not None or rule_flags.given:
            raise KlondikeError("--list only lists the games; choose one to review with --game N")
        click.get_current_context().invoke(stats.command, games=True, as_json=as_json)
        return
    if plot is not None:
        check_plot(plot)
        check_outputs({PLOT: plot})
    folder = home_folder()
    if deal_text is not None:
        subject = _given_game(deal_text, moves_file, rule_flags)
    elif not coach:
        subject = _last_game(folder) if game is None else _subject_of(past_game(folder, game))
    elif coached := _coached_game(folder) if game is None else _if_played(kept_game(folder, game).load()):
        subject = coached
    else:
        raise KlondikeError(f"the coach has no game {f'{game} ' if game else ''}with a move in it")
    if rule_flags.over(subject.board.rules) != subject.board.rules:
        raise KlondikeError(f"the game has its own rules ({subject.board.rules}); review it without others")
    board = subject.board
    with _progress_bar() as progress:
        found = review(
            board, best_score=subject.best_score if best_score is None else best_score, progress=progress
        )
    if as_json:
        click.echo(json.dumps(found.to_json(), indent=2))
    else:
        heading = [f"Deal: {printable(board.name)}", f"Rules: {board.rules}", ""]
        click.echo("\n".join([*heading, *review_lines(found, _blocks())]))
    if plot is not None:
        from klondike.analysis.review.plot import draw_review  # imports matplotlib

        save_plot(draw_review(found), plot)


def _given_game(deal_text: str, moves_file: str | None, rule_flags: RuleFlags) -> _Subject:
    board, moves = load_board_and_moves(deal_text, rule_flags, None, moves_file, masked=True)
    if moves_file is not None:
        with naming_errors(moves_file):
            moves.play(board)
    elif not board.history:
        raise KlondikeError(
            "this deal comes with no moves; give a file of MOVES, or --game N for a past game"
        )
    return _Subject(board, _is_saved_vegas_game(Path(deal_text)))


def _is_saved_vegas_game(path: Path) -> bool:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return path.is_file() and bool(json.loads(path.read_bytes())["scoring"] == Scoring.VEGAS)
    return False


def _last_game(folder: Path) -> _Subject:
    """The last one played, with the coach or without."""
    past = past_games(folder)
    if coached := _coached_game(folder, since=past[0].path.stat().st_mtime if past else 0.0):
        return coached
    if past:
        return _subject_of(past_game(folder, 1))
    if saved := latest_game_without_lock(folder):  # by a release that kept no list
        return _subject_of(saved)
    raise KlondikeError("no game's moves have been kept yet; play one, or give a DEAL and a file of MOVES")


def _subject_of(game: Game) -> _Subject:
    return _Subject(game.board, game.scoring is Scoring.VEGAS)


def _coached_game(folder: Path, since: float = 0.0) -> _Subject | None:
    return next(filter(None, (_if_played(game.load()) for game in kept_games(folder, since))), None)


def _if_played(journal: Journal) -> _Subject | None:
    return _Subject(journal.board, journal.best_score) if journal.board and journal.board.history else None


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    from tqdm import tqdm

    layout = "Reviewing {percentage:3.0f}%|{bar}| [{elapsed}]"
    columns, rows = shutil.get_terminal_size()  # tqdm would draw nothing on a terminal that states no size
    with tqdm(total=1, bar_format=layout, leave=False, ncols=columns - 1, nrows=rows) as bar:

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show


def _blocks() -> str:
    try:
        BLOCKS.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return ASCII_BLOCKS
    return BLOCKS
