"""``klondike play``."""

import dataclasses
import datetime
import logging
import os
import sys
from typing import TYPE_CHECKING

import click

from klondike.analysis.compiling import compile_ahead
from klondike.analysis.difficulty import LEVELS
from klondike.cli import status
from klondike.cli.deal_argument import DEAL_HELP, load_board, optional_deal_argument
from klondike.cli.options import RuleFlags, rule_options
from klondike.errors import KlondikeError
from klondike.game.autosave import Autosave
from klondike.game.choices import GameChoices, choices_file
from klondike.game.line_mode import LineMode
from klondike.game.scoring import Scoring
from klondike.game.session import Session, Setup
from klondike.notation.text_files import STANDARD_INPUT
from klondike.storage.documents import home_folder
from klondike.storage.preferences import Preferences

if TYPE_CHECKING:
    from klondike.game.screen.looks import Looks

_DESIGN = "a name, or your own 'COLOUR [COLOUR [PATTERN]]'. It is remembered."


@click.command("play", epilog=DEAL_HELP)
@optional_deal_argument
@rule_options
@click.option("--plain", is_flag=True, help="Type moves line by line. Chosen when there is no terminal.")
@click.option("--winnable", is_flag=True, help="Deal only games that can be won.")
@click.option(
    "--difficulty", type=click.Choice(LEVELS, case_sensitive=False), help="Deal winnable games of this level."
)
@click.option("--daily", is_flag=True, help="Play today's deal: winnable, and the same for everyone.")
@click.option(
    "--date", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="Play that date's daily deal."
)
@click.option(
    "--scoring",
    type=click.Choice([scoring.value for scoring in Scoring], case_sensitive=False),
    help="Vegas allows 1 pass at draw 1, and else 3, unless --passes is given.  [default: standard]",
)
@click.option("--resume", is_flag=True, help="Carry on with the saved game.")
@click.option(
    "--game", type=click.IntRange(min=1), metavar="N", help="Carry on with the Nth game of stats --games."
)
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw the screen with ASCII characters only.")
@click.option("--back", metavar="DESIGN", help=f"The card back: {_DESIGN}")
@click.option("--table", metavar="DESIGN", help=f"The table: {_DESIGN}")
@click.option("--faces", metavar="NAME", help="classic, four-colour, large or large-four. It is remembered.")
@click.option(
    "--speed", metavar="NAME", help="Of the solution: slow, normal, fast or fastest. It is remembered."
)
def command(
    deal_text: str | None,
    rule_flags: RuleFlags,
    plain: bool,
    winnable: bool,
    difficulty: str | None,
    daily: bool,
    date: datetime.datetime | None,
    scoring: str | None,
    resume: bool,
    game: int | None,
    ascii_only: bool,
    back: str | None,
    table: str | None,
    faces: str | None,
    speed: str | None,
) -> int:
    """Play a game, with the solver at your side.

    With no DEAL, a random one is dealt. In the game, ? shows the keys, the rules and some tips.
    """
    if resume and deal_text is not None:
        raise KlondikeError("--resume carries on with the saved game, so it takes no DEAL")
    day = date.date() if date else datetime.date.today() if daily else None
    ways = {
        "DEAL": deal_text is not None,
        "--game" if game else "--resume": game or resume,
        "--difficulty": difficulty,
        "--daily" if daily else "--date": day,
    }
    if len(chosen := [way for way, given in ways.items() if given]) > 1:
        raise KlondikeError(f"{' and '.join(chosen)} each choose the deal; give only one")
    resume = resume or game is not None
    setup = _setup(deal_text, rule_flags, Scoring(scoring or Scoring.STANDARD))
    setup = dataclasses.replace(
        setup, winnable=winnable, date=day, difficulty=difficulty, resume=resume, past_game=game
    )
    autosave = Autosave(home_folder())
    looks = _choose_looks(autosave, back=back, table=table, faces=faces, speed=speed)
    on_screen = not plain and _has_terminal()
    typed_choices = bool(rule_flags.given or scoring or winnable or difficulty)
    if on_screen and not (typed_choices or chosen):
        remembered = Preferences(choices_file(autosave.folder), autosave.notify).stored()
        setup = remembered.setup() if remembered else setup
    session = Session(setup, autosave)
    try:
        if resume:
            _check_resumed(session, rule_flags, scoring)
        compile_ahead(session.game.board.rules, search=True, proofs=True)
        compile_ahead(session.game.board.rules, shortener=True, advice=True)
        if not on_screen:
            return _play_plain(session, rule_flags)
        return _play_on_screen(
            session, ascii_only, looks, GameChoices.of(session.setup) if typed_choices else None
        )
    finally:
        session.close()
        for notice in autosave.take_notices():
            logging.getLogger("klondike").warning("klondike: %s", notice)


def _setup(deal_text: str | None, flags: RuleFlags, scoring: Scoring) -> Setup:
    board = None if deal_text is None else load_board(deal_text, flags)
    rules = scoring.adjust(board.rules if board else flags.over())
    # A number brings its program's rules for that deal alone. A file's hold for the deals after it too.
    is_number = deal_text is not None and deal_text != STANDARD_INPUT and not os.path.exists(deal_text)
    later_rules = scoring.adjust(flags.over()) if is_number else rules
    return Setup(rules=later_rules, board=board and board.copy(rules), scoring=scoring)


def _check_resumed(session: Session, flags: RuleFlags, scoring: str | None) -> None:
    game = session.game
    if flags.over(game.start.rules) != game.start.rules or scoring not in (None, game.scoring):
        raise KlondikeError(
            f"the saved game has its own rules ({game.start.rules}; scoring: {game.scoring}); "
            "give --resume without others"
        )


def _choose_looks(autosave: Autosave, **designs: str | None) -> "Looks | None":
    typed = {part: design for part, design in designs.items() if design is not None}
    if not typed:
        return None
    from klondike.game.screen.looks import Settings  # Textual is slow to import

    settings = Settings(autosave.folder, autosave.notify)
    looks = dataclasses.replace(settings.load(), **typed)
    settings.save(looks)
    return looks


def _has_terminal() -> bool:
    streams = (sys.stdin, sys.stdout, sys.stderr)  # Textual draws on standard error
    return all(stream and stream.isatty() for stream in streams) and os.environ.get("TERM") != "dumb"


def _play_plain(session: Session, flags: RuleFlags) -> int:
    LineMode(session, interactive=bool(sys.stdin and sys.stdin.isatty()), stated=flags.given).run()
    return status.ANSWERED


def _play_on_screen(
    session: Session, ascii_only: bool, looks: "Looks | None", choices: GameChoices | None
) -> int:
    from klondike.game.screen.app import GameApp  # Textual is slow to import

    if os.environ.get("NO_COLOR") == "":  # which means unset, but not to Textual
        del os.environ["NO_COLOR"]
    app = GameApp(
        session,
        ascii_only=ascii_only or "utf" not in sys.stderr.encoding.lower(),
        looks=looks,
        choices=choices,
    )
    if refusal := app.run():
        raise refusal
    if session.autosave.saved and session.game.started:
        click.echo(f"Deal {session.game.title} is saved. Carry on with: klondike play --resume", err=True)
    return status.INTERRUPTED if app.interrupted else app.return_code or status.ANSWERED
