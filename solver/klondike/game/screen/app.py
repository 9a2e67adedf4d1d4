"""The application: keys in, commands to the session and the assistant, dialogs over the table."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType

from klondike.analysis.review import Mistake, Review
from klondike.errors import KlondikeError
from klondike.game import wording
from klondike.game.assistant import Assistant, Playback
from klondike.game.choices import GameChoices, choices_file
from klondike.game.screen import dialogs, forms
from klondike.game.screen.card_table import CardTable
from klondike.game.screen.commands import COMMANDS
from klondike.game.screen.layout import STOCK, Spot
from klondike.game.screen.looks import SPEEDS, Looks, Settings
from klondike.game.screen.palette import Depth, Palette, Terminal
from klondike.game.screen.review_dialog import ReviewDialog
from klondike.game.session import DealRefusedError, Message, Session, Setup, Stage
from klondike.game.statistics_text import statistics_lines
from klondike.model.moves import COLUMNS, WASTE
from klondike.storage.preferences import Preferences
from klondike.text import sentence

PACE_SECONDS = 0.6
_TICK_SECONDS = 0.04
_WARM_UP_AFTER_SECONDS = 0.3  # the first screen comes first
_WELCOME = "Press a pile's key and then where its card goes, or use the mouse. ? for help."
_THINKING = Message("Thinking...")


def _keys(keys: str, action: str) -> Binding:
    """Bind letters in either case, so that Caps Lock does no harm."""
    capitals = [key.upper() for key in keys.split(",") if len(key) == 1 and key.isalpha()]
    return Binding(",".join([keys, *capitals]), action)


class GameApp(App[KlondikeError]):
    """The full-screen game. If no game can be dealt, it exits with the error as its result."""

    TITLE = "Klondike"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        *(_keys(command.keys, f"command({name!r})") for name, command in COMMANDS.items()),
        *(_keys(str(number), f"pile({pile!r})") for number, pile in enumerate(COLUMNS, 1)),
        _keys("w,0", f"pile({WASTE!r})"),
        _keys("f", "foundations"),
        _keys("p", "place"),
        _keys("enter", "enter"),
        _keys("left", "point(-1, 0)"),
        _keys("right", "point(1, 0)"),
        _keys("up", "point(0, -1)"),
        _keys("down", "point(0, 1)"),
        Binding("ctrl+c", "interrupt", priority=True),
    ]

    def __init__(
        self,
        session: Session,
        *,
        ascii_only: bool = False,
        looks: Looks | None = None,
        choices: GameChoices | None = None,
        depth: Depth | None = None,
    ) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        self.session = session
        self.assistant = Assistant(session, wording.spoken_move, PACE_SECONDS)
        self.interrupted = False
        self._terminal = Terminal(depth or self._colour_depth(), ascii_only)
        self._settings = Settings(session.autosave.folder, session.autosave.notify)
        self._looks = looks or self._settings.load()
        self.assistant.pace = PACE_SECONDS / SPEEDS[self._looks.speed]
        self._choices_file = Preferences(choices_file(session.autosave.folder), session.autosave.notify)
        self._choices = choices or self._choices_file.stored() or GameChoices.of(session.setup)
        self.table = CardTable(self.assistant, Palette(self._terminal, self._looks), self.action_command)
        self.set_class(ascii_only, "ascii")

    def compose(self) -> ComposeResult:
        yield self.table

    def on_mount(self) -> None:
        if earlier_game := self.session.autosave.earlier_game:
            self.session.say(wording.earlier_game_warning(earlier_game))
        elif self.session.stage is Stage.PLAYING:
            self.session.say(_WELCOME)
        if not self.is_headless:  # a kill must not leave the terminal in a mess
            with suppress(NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.action_interrupt)
        self.table.set_interval(_TICK_SECONDS, self._tick)
        self.table.set_timer(_WARM_UP_AFTER_SECONDS, self.assistant.warm_up)

    def on_unmount(self) -> None:
        self.assistant.close()

    def action_command(self, name: str) -> None:
        with self.table.attempt():
            self._commands()[name]()
            if self.session.request and self.assistant.review_progress is None:
                self.table.message = _THINKING

    def action_pile(self, pile: str) -> None:
        with self.table.handling():
            self.table.hand.cursor = None
            self.table.hand.press(Spot(pile))

    def action_foundations(self) -> None:
        with self.table.handling():
            self.table.hand.press_foundations()

    def action_place(self) -> None:
        hand = self.table.hand
        with self.table.handling():
            hand.send(hand.held or hand.cursor or Spot(WASTE))

    def action_enter(self) -> None:
        hand, hinted = self.table.hand, self.assistant.hinted
        if self.session.request:
            return  # pressed ahead of a hint: do not call the hint off
        with self.table.handling():
            if hinted:
                self.session.play(hinted)
            elif spot := hand.cursor or hand.held:
                hand.press(spot)
            elif self.session.stage is Stage.DECIDED:
                self.assistant.finish()
            else:
                hand.move_cursor(self.table.card_layout, 0, 0)

    def action_point(self, across: int, down: int) -> None:
        with self.table.handling():
            self.table.hand.move_cursor(self.table.card_layout, across, down)

    def action_interrupt(self) -> None:
        self.interrupted = True
        self.exit()

    def _commands(self) -> dict[str, Callable[[], object]]:
        assistant = self.assistant
        return {
            "draw": self._draw,
            "undo": self._undo,
            "redo": self.session.redo,
            "hint": assistant.hint,
            "fair_hint": assistant.fair_hint,
            "status": self._switch_status,
            "go_back": assistant.go_back,
            "explain": assistant.explain,
            "review": assistant.review,
            "show": self._show_or_pause,
            "step": assistant.step,
            "finish": assistant.finish,
            "pause": self._pause,
            "restart": self._restart,
            "new_deal": self._new_game,
            "statistics": self._statistics,
            "looks": self._choose_looks,
            "help": lambda: self.push_screen(dialogs.Pages("Help", dialogs.help_pages(self.session.game))),
            "quit": self.exit,
            "menu": lambda: self.push_screen(dialogs.Menu("Menu"), self._from_menu),
            "cancel": self._cancel,
        }

    def _tick(self) -> None:
        if len(self.screen_stack) > 1:
            self.assistant.pause()
        elif notices := self.session.autosave.take_notices():
            text = "\n\n".join(sentence(notice) for notice in notices)
            self.push_screen(dialogs.Question("Notice", text, "Carry on", refusal=None))
        try:
            self.assistant.poll()
        except DealRefusedError as error:
            self.exit(error)
            return
        if review := self.assistant.take_review():
            self._show_review(review)
        if self.table.message is _THINKING and not self.session.request:
            self.table.message = None
        self.table.catch_up()

    def _draw(self) -> None:
        if self.assistant.playback in (Playback.SHOWING, Playback.PAUSED):
            self._show_or_pause()
        else:
            self.table.hand.touch(Spot(STOCK))

    def _undo(self) -> None:
        self.assistant.pause()
        self.session.undo()

    def _cancel(self) -> None:
        self.assistant.stop()
        self.table.hand.held = None

    def _switch_status(self) -> None:
        self.assistant.status_on = not self.assistant.status_on

    def _show_or_pause(self) -> None:
        if self.assistant.playback is Playback.SHOWING:
            self.assistant.pause()
            self.session.say("Paused. S plays on, . steps forward, U steps back, Esc hands the game back")
        else:
            self.assistant.show()

    def _show_review(self, review: Review) -> None:
        def play_on_from(mistake: Mistake | None) -> None:
            if mistake:
                with self.table.handling():
                    self.session.undo(len(self.session.game.board.history) - (mistake.number - 1))
                    counter = review.counter_at(mistake.number)
                    self.session.say(f"Back before move {counter}. G shows the better line, Y redoes yours")

        self.table.message = None  # which may say that the review is slow to come
        self.push_screen(ReviewDialog(review, self.table.palette, self.size.width), play_on_from)

    def _pause(self) -> None:
        def carry_on(_: object) -> None:
            with self.table.attempt():
                self.session.unpause()

        self.assistant.stop()
        self.session.pause()
        self.push_screen(dialogs.Pause(), carry_on)

    def _restart(self) -> None:
        def answered(agreed: bool | None) -> None:
            if agreed:
                with self.table.handling():
                    self.session.restart()

        if self._has_game_to_lose() and self.session.stage is not Stage.OVER:
            text = "Start this deal again? The moves, the clock and the score go back to zero."
            self.push_screen(dialogs.Question("Restart", text, "Restart"), answered)
        else:
            answered(True)

    def _new_game(self) -> None:
        def answered(answer: tuple[GameChoices, Setup] | None) -> None:
            if answer:
                with self.table.handling():
                    self.session.new_game(answer[1])
                    self._choices = answer[0]
                    self._choices_file.save(self._choices)

        self.push_screen(forms.NewGameDialog(self._choices, self._has_game_to_lose()), answered)

    def _has_game_to_lose(self) -> bool:
        return self.session.game.started and not self.session.game.was_won

    def _statistics(self) -> None:
        lines = statistics_lines(self.session.autosave.statistics(), self.session.game.start.rules)
        pages = {"Statistics": dialogs.statistics_page(lines)}
        self.push_screen(dialogs.Pages("Statistics", pages, rows=len(lines)))

    def _choose_looks(self) -> None:
        def chosen(looks: Looks | None) -> None:
            if looks:
                self._looks = looks
                self._settings.save(looks)
            self._apply_looks(self._looks)

        self.push_screen(forms.LooksDialog(self._looks, self._apply_looks), chosen)

    def _apply_looks(self, looks: Looks) -> None:
        self.table.palette = Palette(self._terminal, looks)
        self.assistant.pace = PACE_SECONDS / SPEEDS[looks.speed]
        self.table.catch_up(force=True)

    def _from_menu(self, name: str | None) -> None:
        if name:
            self.action_command(name)

    def _colour_depth(self) -> Depth:
        if self.no_color:
            return Depth.NO_COLOUR
        return Depth.RICH if self.console.color_system in ("256", "truecolor") else Depth.SIXTEEN
