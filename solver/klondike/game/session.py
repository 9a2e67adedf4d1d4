"""One run of ``klondike play``: the game, new deals, saving, and the messages for the player.

Nothing here waits. Work that needs a search is kept in ``request``: ``poll`` advances it, and a move
cancels it. A request that cannot be met raises ``KlondikeError`` with the reason.
"""

import datetime
import random
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from klondike.analysis.difficulty import SUPPORTED_RULES as RATED_RULES
from klondike.errors import KlondikeError
from klondike.game.advisers import Oracle
from klondike.game.autosave import Autosave
from klondike.game.background import Waiting
from klondike.game.dealing import WantedDeal, random_deal
from klondike.game.game import Game, Mark
from klondike.game.scoring import Scoring
from klondike.game.shortcuts import finishing_moves
from klondike.model.board import STOCK_SIZE, Board
from klondike.model.moves import Move
from klondike.model.rules import Rules, SupportedRules
from klondike.model.verdict import Verdict
from klondike.text import sentence

# The game's own code knows the rules in shortcuts, the help in wording, and the painter.
SUPPORTED_RULES = SupportedRules(
    "the game",
    {
        "draw": range(1, 25),
        "passes": (None, *range(1, 8)),
        "worry_back": (True, False),
        "build": ("alternate", "any-suit", "same-suit"),
        "spaces": ("kings", "any", "none"),
    },
)


class Tone(Enum):
    PLAIN = auto()
    REFUSAL = auto()
    GOOD = auto()


class Message(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN
    shorter: tuple[str, ...] = ()  # forms of the text, for a screen with no room for it


class Stage(Enum):
    DEALING = auto()  # looking for a winnable deal; the cards must not be shown
    PAUSED = auto()  # nor must they now
    PLAYING = auto()
    DECIDED = auto()  # nothing is left to decide
    OVER = auto()
    WON = auto()

    @property
    def hides_cards(self) -> bool:
        return self in (Stage.DEALING, Stage.PAUSED)


@dataclass(frozen=True, kw_only=True)
class Setup:
    """What the player asked for: a ``board``, the deal of a ``date``, the saved game, or a random deal."""

    rules: Rules  # of the deals to come; a board has its own
    board: Board | None = None
    scoring: Scoring = Scoring.STANDARD
    winnable: bool = False
    date: datetime.date | None = None
    difficulty: str | None = None  # of the random deals, which are then winnable
    resume: bool = False
    past_game: int | None = None  # the number of the game to resume, if it is not the one saved last

    def __post_init__(self) -> None:
        if self.difficulty:
            RATED_RULES.require(self.rules)


class DealRefusedError(KlondikeError):
    """A winnable deal was asked for and cannot be had, so there is no game."""


class Session:
    """The state that the line mode and the full screen both drive.

    ``changes`` counts the changes to the position, so that a display can tell when it is out of date.
    """

    def __init__(self, setup: Setup, autosave: Autosave) -> None:
        self.autosave = autosave
        self.oracle = Oracle()
        self.changes = 0
        self.request: Waiting[None] | None = None
        self.setup = setup
        self._paused = False
        self._dealing: Waiting[None] | None = None
        self._messages: list[Message] = []
        if setup.resume:
            self._start_game(autosave.resume(setup.past_game))
            self.setup = replace(setup, rules=self.game.start.rules, scoring=self.game.scoring)
            if self.game.started:
                self.game.clock.start()
        else:
            autosave.claim_save_file()
            self._deal(setup)
        _require_playable(self.game.start)

    @property
    def stage(self) -> Stage:
        if self._dealing:
            return Stage.DEALING
        if self._paused:
            return Stage.PAUSED
        if self.game.board.is_won():
            return Stage.WON
        if self._is_over:
            return Stage.OVER
        return Stage.DECIDED if self.finishing_moves else Stage.PLAYING

    @property
    def busy(self) -> bool:
        """Whether ``poll`` has work to do."""
        return bool(self._dealing or self.request or self._looking_for_dead_end)

    @property
    def vegas_total(self) -> int:
        """The player's own running total under these rules, with this game as it stands."""
        return self._earlier_vegas_total + (0 if self.game.was_won else self.game.score or 0)

    def say(self, text: str, tone: Tone = Tone.PLAIN, shorter: Iterable[str] = ()) -> None:
        self._messages.append(Message(sentence(text), tone, tuple(shorter)))

    def take_messages(self) -> list[Message]:
        messages, self._messages = self._messages, []
        return messages

    def play(self, move: Move) -> None:
        self.require_cards()
        before, won_before = self.game.board.key(), self.game.was_won
        self.game.play(move)
        self.oracle.note_move(before, self.game.board)
        self._changed()
        if self.game.was_won and not won_before and Mark.SOLVER not in self.game.marks:
            self._earlier_vegas_total += self.game.score or 0

    def undo(self, count: int = 1) -> Move:
        """Take back ``count`` moves, and return the earliest."""
        self.require_cards()
        for _ in range(count):
            move = self.game.undo()
        self._changed()
        return move

    def redo(self) -> Move:
        move = self.game.next_redo()
        self.play(move)
        return move

    def restart(self) -> None:
        self.require_cards()
        self._start_game(self.game.restarted())
        self.autosave.save(self.game)

    def new_deal(self, board: Board | None = None) -> None:
        """Give this game up, for ``board``, winnable or not, or for another random deal like the last."""
        another = replace(self.setup, board=None, date=None, resume=False)
        self.new_game(Setup(rules=board.rules, board=board, scoring=another.scoring) if board else another)
        self.setup = another

    def new_game(self, setup: Setup) -> None:
        """Give this game up for one with other choices."""
        if setup.board:
            _require_playable(setup.board)
        self.autosave.give_up(self.game)
        self.setup = setup
        self._deal(setup)
        if self._dealing:
            self.autosave.discard()
        else:
            self.autosave.save(self.game)

    def require_cards(self) -> None:
        if self._dealing:
            raise KlondikeError("still looking for a winnable deal")
        if self._paused:
            raise KlondikeError("the game is paused")

    def pause(self) -> None:
        """Stop the clock, and hide the cards."""
        self.require_cards()
        self._paused, self.request = True, None
        self.game.clock.stop()

    def unpause(self) -> None:
        if self._paused and self.game.started and not self.game.board.is_won():
            self.game.clock.start()
        self._paused = False

    def poll(self) -> None:
        """Carry on whatever is waiting for a search. Call it often."""
        if self._dealing:
            next(self._dealing, None)
            return
        if self._looking_for_dead_end:
            next(self._looking_for_dead_end, None)
        if not self._looking_for_dead_end and (request := self.request):  # they share the solver
            try:
                next(request)
            except (StopIteration, KlondikeError) as end:
                self.request = None
                if isinstance(end, KlondikeError):
                    self.say(str(end), Tone.REFUSAL)

    def explaining_waits(self, work: Waiting[None]) -> Waiting[None]:
        """The same work, saying what is being compiled for it."""
        said = None
        for notice in work:
            if notice and notice != said:
                self.say(said := notice)
            yield notice

    def close(self) -> None:
        self.oracle.close()
        self.game.clock.stop()
        self.autosave.close(None if self._dealing else self.game, self._is_over)

    def _deal(self, setup: Setup) -> None:
        self.oracle.forget()
        self._start_game(Game(setup.board or random_deal(setup.rules), setup.scoring))
        must_search = setup.winnable or setup.date or setup.difficulty
        self._dealing = self.explaining_waits(self._find_winnable(setup)) if must_search else None

    def _find_winnable(self, setup: Setup) -> Waiting[None]:
        try:
            if setup.board is None:
                wanted = WantedDeal(setup.rules, random.getrandbits(64), setup.date, setup.difficulty)
                self._start_game(Game((yield from self.oracle.find_deal(wanted)), setup.scoring, setup.date))
            elif (verdict := (yield from self.oracle.verdict(setup.board))) is not Verdict.WINNABLE:
                finding = "cannot be won" if verdict is Verdict.UNWINNABLE else "is too hard to decide"
                raise KlondikeError(
                    f"deal {self.game.title} {finding} ({setup.board.rules}); "
                    "leave out --winnable to play it anyway"
                )
        except KlondikeError as error:
            raise DealRefusedError(str(error)) from None
        self._dealing = None
        self.changes += 1
        if setup.date:
            self.say(f"this is the daily deal for {setup.date}")

    def _start_game(self, game: Game) -> None:
        self.game = game
        self.is_blocked_deal = False
        self._earlier_vegas_total = 0
        if game.scoring is Scoring.VEGAS:
            self._earlier_vegas_total = sum(
                record.score or 0
                for record in self.autosave.statistics().own().records
                if (record.rules, record.scoring) == (game.start.rules, game.scoring)
                and (record.id != game.id or game.was_won)
            )
        self._examine_position()

    def _changed(self) -> None:
        self._examine_position()
        self.autosave.save(self.game)

    def _examine_position(self) -> None:
        self.changes += 1
        self.request = None
        self.finishing_moves = finishing_moves(self.game.board)
        self._is_over = self.is_blocked_deal
        self._looking_for_dead_end: Waiting[None] | None = (
            None if self._is_over else self._look_for_dead_end()
        )

    def _look_for_dead_end(self) -> Waiting[None]:
        start = self.game.start
        is_fresh = len(start.stock) == STOCK_SIZE and not start.home_cards()
        with suppress(KlondikeError):  # without the solver the game goes on, and a request will say why
            self.is_blocked_deal = is_fresh and (yield from self.oracle.is_dead_end(start))
            self._is_over = self.is_blocked_deal or (yield from self.oracle.is_dead_end(self.game.board))
        self._looking_for_dead_end = None


def _require_playable(board: Board) -> None:
    SUPPORTED_RULES.require(board.rules)
    board.require_known("play")
