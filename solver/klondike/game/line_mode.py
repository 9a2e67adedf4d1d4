"""The line mode: typed moves in, plain lines out. It suits a pipe, or a screen reader."""

import sys
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress

from klondike.analysis.review import review_lines
from klondike.analysis.review.text import ASCII_BLOCKS
from klondike.errors import KlondikeError, UnreadableError
from klondike.game import wording
from klondike.game.assistant import Assistant, Playback
from klondike.game.choices import GameChoices
from klondike.game.scoring import Scoring
from klondike.game.session import Session, Stage, Tone
from klondike.game.shortcuts import proper_move, stock_move
from klondike.game.statistics_text import statistics_lines
from klondike.game.tips import ranked_tips, tips_heading
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import COLUMNS
from klondike.model.typed_moves import parse_instruction
from klondike.notation.text_files import lines_of
from klondike.notation.typed_lines import MAX_LINE, typed_lines
from klondike.storage.documents import explain
from klondike.text import counted, plain, sentence

_POLL_SECONDS = 0.02
_PACE_SECONDS = 1.5

_HELP = f"""\
Moves
  draw, recycle   draw from the stock; turn the waste over (d does whichever is due)
  7H t3           a card, with any cards on it, to a column from t1 to t7
  AS foundation   a card to its foundation
  7H              a card to its proper place: its foundation, or else a column
Game
  board, moves    show the table; list the legal moves
  undo, redo      as far as you like
  finish          send the rest home, once nothing is left to decide
  restart         the same deal from the top
  new, new 22     give this game up for a random deal, or a chosen one
  pause           stop the clock until the next line
  stats           statistics and high scores
  quit            the game is saved: klondike play --resume
Help from the solver, which {wording.PEEKS}
  hint            a move on a winning line
  status          switch on or off: is the game still winnable?
  back            go back to the last winnable position
  why             why a lost game cannot be won
  review          the mistakes and the luck of the moves so far
  show, step      play the solution (Enter pauses), or one move of it
Help that does not see them
  fair            a strong fair player's plan, as far as the next new card"""


class LineMode:
    """Plays a session from standard input.

    For a person, answers are printed as they arrive. In a pipe, each comes before the next line is read.
    """

    def __init__(self, session: Session, interactive: bool, stated: Collection[str] = ()) -> None:
        self._stated = stated  # the rules given as flags, which hold for every deal
        self._session = session
        self._interactive = interactive
        self._assistant = assistant = Assistant(session, str, _PACE_SECONDS if interactive else 0)
        self._shown_changes = -1
        self._shown_stage: Stage | None = None
        self._shown_status: str | None = None
        self._shown_quarters: int | None = None
        self._session_lock = threading.Lock()  # shared by the reader of lines and the poller
        self._done = threading.Event()
        self._commands: dict[str, Callable[[], object]] = {
            "d": lambda: session.play(stock_move(session.game.board)),
            "undo": lambda: session.say(f"Undid {session.undo()}"),
            "redo": lambda: session.say(f"Redid {session.redo()}"),
            "restart": session.restart,
            "new": session.new_deal,
            "finish": assistant.finish,
            "hint": assistant.hint,
            "fair": assistant.fair_hint,
            "back": assistant.go_back,
            "why": assistant.explain,
            "review": assistant.review,
            "show": assistant.show,
            "step": assistant.step,
            "pause": self._pause,
            "status": lambda: self._switch_status(not assistant.status_on),
            "status on": lambda: self._switch_status(True),
            "status off": lambda: self._switch_status(False),
            "board": self._print_board,
            "moves": self._print_moves,
            "stats": self._print_statistics,
            "help": self._print_help,
            "quit": self._done.set,
        }
        aliases = {"?": "help", "u": "undo", "h": "hint", "q": "quit", "exit": "quit", "show me": "show"}
        aliases |= {
            "fair hint": "fair",
            "new deal": "new",
            "new game": "new",
            "rules": "help",
            "tips": "help",
        }
        self._commands |= {alias: self._commands[name] for alias, name in aliases.items()}

    def run(self) -> None:
        try:
            self._greet()
            self._report_until_idle()
            if self._interactive:
                threading.Thread(target=self._keep_polling, daemon=True).start()
            for line in typed_lines():
                with self._session_lock:
                    self._run_line(line)
                    self._report_until_idle()
                if self._done.is_set():
                    break
        finally:
            self._done.set()
            with self._session_lock:
                self._assistant.close()

    def _greet(self) -> None:
        game = self._session.game
        print(f"Klondike: {game.start.rules}; scoring: {game.scoring}.")
        print("Type a move, such as draw, 7H t3 or AS foundation; or help; or quit.")
        if earlier_game := self._session.autosave.earlier_game:
            print(wording.earlier_game_warning(earlier_game))

    def _run_line(self, line: str) -> None:
        self._session.unpause()
        if self._assistant.playback is Playback.SHOWING:
            self._assistant.pause()
            self._session.say("Paused: show carries on, step plays one move")
        try:
            if len(line) > MAX_LINE:
                raise UnreadableError(f"that line is over {MAX_LINE} characters long")
            text = " ".join(part.text for part in lines_of(plain(line)))
            if command := self._commands.get(text.lower()):
                command()
            elif text.lower().startswith("new "):
                self._new_deal(text[len("new ") :])
            elif text:
                self._move(text)
        except UnreadableError as error:
            self._session.say(f"{sentence(str(error))} Type help for the commands", Tone.REFUSAL)
        except (KlondikeError, OSError) as error:
            self._session.say(explain(error), Tone.REFUSAL)

    def _move(self, text: str) -> None:
        self._session.require_cards()
        board = self._session.game.board
        try:
            card = Card.parse(text)
        except UnreadableError:
            instruction = parse_instruction(text)
            for _ in range(instruction.times):
                self._session.play(board.interpret(instruction))
        else:
            move = proper_move(board, [card])
            self._session.play(move)
            self._session.say(f"Played {move}")

    def _new_deal(self, source: str) -> None:
        choices = GameChoices.of(self._session.setup).for_deal(source, self._stated)
        self._session.new_deal(choices.setup(source).board)

    def _pause(self) -> None:
        self._assistant.stop()
        self._session.pause()

    def _switch_status(self, on: bool) -> None:
        self._assistant.status_on, self._shown_status = on, None
        if not on:
            self._session.say("The status is off")

    def _report_until_idle(self) -> None:
        """Report what there is to report. Wait for more in a pipe, or if there are no cards yet."""
        while True:
            changes = self._session.changes
            self._poll()
            waits = not self._interactive or self._session.stage is Stage.DEALING
            if not (waits and self._assistant.busy):
                return
            if changes == self._session.changes:
                time.sleep(_POLL_SECONDS / 4)

    def _keep_polling(self) -> None:
        while not self._done.wait(_POLL_SECONDS):
            with self._session_lock, suppress(BrokenPipeError):  # which the next line typed will meet too
                if not self._done.is_set():
                    self._poll()

    def _poll(self) -> None:
        session, assistant = self._session, self._assistant
        assistant.poll()
        for notice in session.autosave.take_notices():
            print(f"klondike: {notice}", file=sys.stderr)
        for message in session.take_messages():
            print(message.text)
        if self._interactive:
            self._report_progress()
        if review := assistant.take_review():
            print(*review_lines(review, ASCII_BLOCKS), sep="\n")
        if assistant.playback not in (Playback.SHOWING, Playback.FINISHING):
            self._report_position()
        sys.stdout.flush()

    def _report_progress(self) -> None:
        """A line for each quarter of a review, since a bar would have to move the cursor."""
        share = self._assistant.review_progress
        quarters = None if share is None else int(4 * share)
        if quarters not in (None, self._shown_quarters):
            print(f"Reviewing: {share:.0%} done.")
        self._shown_quarters = quarters

    def _report_position(self) -> None:
        session, assistant = self._session, self._assistant
        stage = session.stage
        if stage is not Stage.DEALING and self._shown_changes != session.changes:
            self._print_board()
            self._shown_changes, self._shown_stage, self._shown_status = session.changes, None, None
        if stage is not self._shown_stage:
            self._shown_stage = stage
            if announcement := self._announcement(stage):
                print(announcement)
        if stage.hides_cards or stage is Stage.WON or not assistant.status_on:
            return
        if assistant.status != self._shown_status and (self._interactive or not assistant.busy):
            self._shown_status = assistant.status
            print(f"Status ({wording.PEEKS}): {assistant.status}.")

    def _announcement(self, stage: Stage) -> str | None:
        is_blocked = self._session.is_blocked_deal
        can_go_back = self._session.game.board.history and not is_blocked
        remedies = "undo, back, why, review, restart or new" if can_go_back else "why or new"
        return {
            Stage.PAUSED: "Paused, with the clock stopped. Enter carries on.",
            Stage.DEALING: wording.LOOKING,
            Stage.DECIDED: "Nothing is left to decide: type finish to send the rest home.",
            Stage.OVER: f"{wording.game_over(is_blocked)} Try {remedies}.",
            Stage.WON: f"{wording.victory(self._session.game)} Type review, new or quit.",
        }.get(stage)

    def _print_board(self) -> None:
        game = self._session.game
        facts = [f"Deal {game.title}", f"moves {game.move_count}", f"time {wording.clock_time(game.seconds)}"]
        if game.score is not None:
            facts.append(f"score {game.scoring.show(game.score)}")
        if game.scoring is Scoring.VEGAS:
            facts.append(f"total {game.scoring.show(self._session.vegas_total)}")
        print("", ", ".join(facts), *table_lines(game.board), sep="\n")

    def _print_moves(self) -> None:
        print(f"Legal moves: {', '.join(map(str, self._session.game.board.legal_moves())) or 'none'}.")

    def _print_statistics(self) -> None:
        session = self._session
        print(*statistics_lines(session.autosave.statistics(), session.game.start.rules), sep="\n")

    def _print_help(self) -> None:
        game = self._session.game
        print(_HELP)
        print("Rules", *wording.rules_paragraphs(game.start.rules, game.scoring), sep="\n  ")
        print(tips_heading(game.start.rules), *ranked_tips(game.start.rules), sep="\n  ")


def table_lines(board: Board) -> list[str]:
    """What a player can see, a line a pile."""
    stock = counted(len(board.stock), "card") if board.stock else "empty"
    if board.recycles_left is not None:
        stock += f", {counted(board.recycles_left, 'recycle')} left"
    waste = [str(card) for card in reversed(board.waste[-board.rules.draw :])]
    beneath = f", on top of {' '.join(waste[1:])}" if waste[1:] else ""
    tops = [str(Card(height, suit)) for suit, height in board.foundations.items() if height]
    lines = [
        f"Stock: {stock}",
        f"Waste: {waste[0] + beneath if waste else 'empty'}",
        f"Foundations: {' '.join(tops) or 'empty'}",
    ]
    for index, name in enumerate(COLUMNS):
        hidden = f"{board.face_down[index]} face down, " if board.face_down[index] else ""
        lines.append(f"{name}: {hidden}{' '.join(map(str, board.face_up(index))) or 'empty'}")
    return lines
