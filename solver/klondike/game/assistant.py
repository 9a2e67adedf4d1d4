"""The solver at the player's side: hints, the status, going back, and games that play themselves."""

import time
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto

from klondike.analysis.review import Review
from klondike.errors import KlondikeError
from klondike.game.advisers import FairAdviser
from klondike.game.background import Waiting
from klondike.game.fair_hints import fair_hint_texts
from klondike.game.game import Mark
from klondike.game.scoring import Scoring
from klondike.game.session import Session, Stage, Tone
from klondike.game.wording import PEEKS, numbered_move
from klondike.model.cards import Card
from klondike.model.moves import Move
from klondike.model.verdict import Verdict
from klondike.text import counted

_FINISH_SPEED_UP = 6
_STILL_WINNABLE = f"this position can still be won, says the solver ({PEEKS})"


class Playback(Enum):
    """Whether the game is playing moves by itself."""

    OFF = auto()
    SHOWING = auto()
    PAUSED = auto()
    FINISHING = auto()


class Assistant:
    """Carries out the player's requests for help. Call ``poll`` often while it is ``busy``.

    ``move_text`` words a move for a message. ``pace`` is the seconds between the moves of a playback.
    """

    def __init__(self, session: Session, move_text: Callable[[Move], str], pace: float) -> None:
        self.session = session
        self.pace = pace
        self.playback = Playback.OFF
        self.status_on = False
        self._move_text = move_text
        self._fair = FairAdviser()
        self._status_search: Waiting[object] | None = None
        self._seen_changes = session.changes
        self._hinted: Move | None = None
        self._stuck: frozenset[Card] = frozenset()
        self._stuck_at = -1  # the count of changes when those were found
        self._summarised_at = -1
        self._review: Review | None = None
        self._reviewing: Waiting[None] | None = None
        self._next_move_at = 0.0

    @property
    def hinted(self) -> Move | None:
        return self._hinted if self._seen_changes == self.session.changes else None

    @property
    def stuck_cards(self) -> frozenset[Card]:
        """The cards to light up beside the reason for a loss."""
        return self._stuck if self._stuck_at == self.session.changes else frozenset()

    @property
    def review_progress(self) -> float | None:
        """The share that is done of the review being waited for, if there is one."""
        return self._fair.progress if self._reviewing and self.session.request is self._reviewing else None

    @property
    def busy(self) -> bool:
        """Whether ``poll`` has work to do."""
        moving = self.playback in (Playback.SHOWING, Playback.FINISHING)
        return self.session.busy or moving or self._status_pending()

    @property
    def verdict(self) -> Verdict:
        return self.session.oracle.known(self.session.game.board) or Verdict.UNKNOWN

    @property
    def status(self) -> str:
        if self._is_verdict_missing() or self.verdict is Verdict.UNKNOWN:
            return "not known yet"
        if self.verdict is Verdict.WINNABLE:
            return "winnable"
        was_winnable = self.session.oracle.known(self.session.game.start) is Verdict.WINNABLE
        return "no longer winnable" if was_winnable else "not winnable"

    def warm_up(self) -> None:
        """Have the solver loaded before it is wanted. If that fails, the first request will say so."""
        with suppress(KlondikeError):
            if not self.busy:
                self.session.oracle.warm_up(self.session.game.board)

    def hint(self) -> None:
        self._start(self._hint())

    def fair_hint(self) -> None:
        self._start(self._fair_hint())

    def go_back(self) -> None:
        self._start(self._go_back())

    def explain(self) -> None:
        """Say why the game is lost, if it is."""
        self._start(self._explain())

    def review(self) -> None:
        """Have the moves so far reviewed. ``take_review`` gives the result."""
        self.session.require_cards()
        if not self.session.game.board.history:
            raise KlondikeError("there is no move to review yet")
        self._reviewing = self._begin(self._wait_for_review())

    def take_review(self) -> Review | None:
        review, self._review = self._review, None
        return review

    def show(self) -> None:
        """Start the solution playing, or carry on after a pause."""
        self._start(self._show_one_move())
        self.playback = Playback.SHOWING

    def step(self) -> None:
        self._start(self._show_one_move())
        self.playback = Playback.PAUSED

    def pause(self) -> None:
        if self.playback is Playback.SHOWING:
            self.playback, self.session.request = Playback.PAUSED, None

    def stop(self) -> None:
        """Call off the playback, the hint or reason on show, and whatever was being waited for."""
        self.playback, self.session.request, self._hinted = Playback.OFF, None, None
        self._stuck = frozenset()

    def finish(self) -> None:
        self._require_game()
        if not self.session.finishing_moves:
            raise KlondikeError("it is too early to finish: there are still choices to make")
        self.stop()
        self._seen_changes = self.session.changes
        self.playback = Playback.FINISHING

    def poll(self) -> None:
        session = self.session
        if self._seen_changes != session.changes:  # the player has moved
            self._status_search = self._hinted = None
            self.pause()
            if self.playback is Playback.FINISHING:
                self.playback = Playback.OFF
        if not session.request and time.monotonic() >= self._next_move_at:
            if self.playback is Playback.FINISHING:
                self._play(session.finishing_moves[0], self.pace / _FINISH_SPEED_UP)
            elif self.playback is Playback.SHOWING:
                session.request = self._show_one_move()
        changes = session.changes
        session.poll()
        if session.changes != changes:
            self._status_search = self._hinted = None
        self._seen_changes = session.changes
        if session.stage is Stage.WON:
            self.playback = Playback.OFF
        if self.status_on and not session.stage.hides_cards:
            self._keep_status()

    def close(self) -> None:
        self._fair.close()

    def _require_game(self) -> None:
        self.session.require_cards()
        if self.session.stage is Stage.WON:
            raise KlondikeError("the game is won: every card is home")

    def _start(self, request: Waiting[None]) -> None:
        self._require_game()
        self._begin(request)

    def _begin(self, request: Waiting[None]) -> Waiting[None]:
        self.stop()
        self._seen_changes, self._status_search = self.session.changes, None
        self.session.request = request = self.session.explaining_waits(request)
        return request

    def _status_pending(self) -> bool:
        return self.status_on and self._is_verdict_missing()

    def _is_verdict_missing(self) -> bool:
        """The status of a lost game also says whether it could have been won, so it needs two verdicts."""
        oracle, game = self.session.oracle, self.session.game
        now = oracle.known(game.board)
        return now is None or (now is Verdict.UNWINNABLE and oracle.known(game.start) is None)

    def _keep_status(self) -> None:
        if self._status_pending() and not self.session.busy:
            self._status_search = self._status_search or self._wait_for_verdict()
            try:
                next(self._status_search)
            except StopIteration:
                self._status_search = None
            except KlondikeError as error:
                self._status_search, self.status_on = None, False
                self.session.say(str(error), Tone.REFUSAL)
        if self.verdict is not Verdict.UNKNOWN:
            self._mark_solver_help()

    def _wait_for_verdict(self) -> Waiting[None]:
        oracle, game = self.session.oracle, self.session.game
        if (yield from oracle.verdict(game.board)) is Verdict.UNWINNABLE:
            yield from oracle.verdict(game.start)

    def _decided_verdict(self) -> Waiting[Verdict]:
        verdict = yield from self.session.oracle.verdict(self.session.game.board)
        if verdict is Verdict.UNKNOWN:
            raise KlondikeError("the solver could not decide this position within its limits")
        self._mark_solver_help()
        return verdict

    def _winning_move(self) -> Waiting[Move]:
        yield from self._decided_verdict()
        move = self.session.oracle.plan.next_move(self.session.game.board)
        if move is None:
            raise KlondikeError(f"there is no way to win from here, says the solver ({PEEKS})")
        return move

    def _hint(self) -> Waiting[None]:
        yield from self._winning_move()  # which refuses if there is none
        self._hinted = (yield from self.session.oracle.hint(self.session.game.board))[0]
        self.session.say(f"Hint ({PEEKS}): {self._move_text(self._hinted)}")

    def _fair_hint(self) -> Waiting[None]:
        game = self.session.game
        for_score = game.scoring is Scoring.VEGAS
        advice = yield from self._fair.advice(game.board, for_score)
        self._mark_solver_help()
        if advice is None:
            raise KlondikeError("the fair player sees no way to turn up a card, or to get more cards home")
        self._hinted = advice.moves[0]
        text, *shorter = fair_hint_texts(game.board, advice, for_score, self._move_text)
        self.session.say(text, shorter=shorter)

    def _go_back(self) -> Waiting[None]:
        count, proven = yield from self.session.oracle.last_winnable(self.session.game.board)
        self._mark_solver_help()
        if count is None:
            finding = "this deal could never be won" if proven else "no winnable position was found in time"
            raise KlondikeError(f"{finding}, says the solver ({PEEKS})")
        if count == 0:
            self.session.say(_STILL_WINNABLE, Tone.GOOD)
            return
        game = self.session.game
        history, moves_before = game.board.history, game.move_count
        losing_move = self.session.undo(count)
        named = numbered_move(history[: len(history) - count + 1], self._move_text(losing_move))
        where = (
            f"to before the losing move: {named}" if proven else "to the last position known to be winnable"
        )
        self.session.say(
            f"back {counted(moves_before - game.move_count, 'move')}, {where} ({PEEKS})", Tone.GOOD
        )

    def _wait_for_review(self) -> Waiting[None]:
        game = self.session.game
        self._review = yield from self._fair.review(game.board, game.scoring is Scoring.VEGAS)
        self._mark_solver_help()

    def _explain(self) -> Waiting[None]:
        session = self.session
        verdict = yield from self._decided_verdict()
        if verdict is Verdict.WINNABLE:
            session.say(_STILL_WINNABLE, Tone.GOOD)
            return
        reason = yield from session.oracle.reason(session.game.board)
        self._stuck = frozenset(reason.never_moved or (wait.card for wait in reason.knot))
        self._stuck_at, lead = session.changes, f"Lost, says the solver ({PEEKS}):"
        # A small screen would cover the cards with it, and does so only when asked twice.
        is_repeat = self._summarised_at == session.changes
        self._summarised_at = -1 if is_repeat else session.changes
        shorter = [] if is_repeat else [f"{lead} {reason.opening} Press E again for all of the reason."]
        session.say(f"{lead}\n{reason.text}", shorter=shorter)

    def _show_one_move(self) -> Waiting[None]:
        try:
            move = yield from self._winning_move()
        except KlondikeError:
            self.playback = Playback.OFF
            raise
        self._play(move, self.pace)

    def _play(self, move: Move, pause: float) -> None:
        self.session.play(move)
        who = "Finishing" if self.playback is Playback.FINISHING else f"Solver ({PEEKS})"
        self.session.say(f"{who}: {self._move_text(move)}")
        self._next_move_at = time.monotonic() + pause

    def _mark_solver_help(self) -> None:
        game = self.session.game
        if Mark.SOLVER not in game.marks and not game.board.is_won():
            game.marks.add(Mark.SOLVER)
            self.session.autosave.save(game)
