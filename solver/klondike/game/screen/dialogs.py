"""The windows that open over the table."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from rich.console import Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from klondike.game import wording
from klondike.game.game import Game
from klondike.game.screen.commands import COMMANDS, MOVING_CARDS
from klondike.game.tips import ranked_tips, tips_heading

T = TypeVar("T")
_KEY = "bold bright_yellow"


class Choice(Static):
    """Words to click on, with the key that does the same."""

    def __init__(self, key: str, label: str, chosen: Callable[[], object]) -> None:
        super().__init__(Text.assemble((f"{key} " if key else "", _KEY), label))
        self._chosen = chosen

    def on_click(self, event: events.Click) -> None:
        event.stop()
        self._chosen()


class Dialog(ModalScreen[T | None]):
    """Escape, or a click outside, closes it with no answer."""

    DEFAULT_CSS = """
    Dialog { align: center middle; background: transparent; }
    Dialog > Vertical {
        width: 78; max-width: 100%; height: auto; max-height: 100%; padding: 0 1;
        background: ansi_black; color: ansi_bright_white;
        border: round ansi_bright_yellow; border-title-style: bold;
    }
    Dialog > Vertical.ascii { border: ascii ansi_bright_yellow; }
    Dialog Horizontal { height: 1; }
    Dialog Horizontal.choices { margin-top: 1; }
    Dialog Choice { width: auto; margin-right: 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "answer")]

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def compose(self) -> ComposeResult:
        with Vertical(classes="ascii" if self.app.has_class("ascii") else "") as frame:
            frame.border_title = self._heading
            yield from self.content()

    def content(self) -> ComposeResult:
        raise NotImplementedError

    def action_answer(self, answer: T | None = None) -> None:
        if self.is_active:
            self.dismiss(answer)

    def on_click(self, event: events.Click) -> None:
        if event.chain == 1 and not self.query_one(Vertical).region.contains_point(event.screen_offset):
            self.action_answer()


class Pages(Dialog[None]):
    """Text to read, on one page or several."""

    DEFAULT_CSS = """
    Pages VerticalScroll { height: 1fr; scrollbar-size: 0 0; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,q,t,question_mark", "answer"),
        Binding("right,tab,space", "turn(1)", priority=True),
        Binding("left,shift+tab", "turn(-1)", priority=True),
    ]

    def __init__(self, heading: str, pages: dict[str, RenderableType], rows: int = 20) -> None:
        super().__init__(heading)
        self._pages = pages
        self._page = 0
        self._rows = rows

    def on_mount(self) -> None:
        self.query_one(Vertical).styles.height = self._rows + 4  # the border and the choices

    def content(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(next(iter(self._pages.values())), id="page")
        with Horizontal(classes="choices"):
            if len(self._pages) > 1:
                yield Choice("Space", " / ".join(self._pages), lambda: self.action_turn(1))
            yield Choice("Up Down", "Scroll", lambda: self.query_one(VerticalScroll).scroll_page_down())
            yield Choice("Esc", "Close", self.action_answer)

    def action_turn(self, pages: int) -> None:
        self._page = (self._page + pages) % len(self._pages)
        self.query_one("#page", Static).update(list(self._pages.values())[self._page])
        self.query_one(VerticalScroll).scroll_home(animate=False)


class Question(Dialog[bool]):
    """Answers ``True`` if the player agrees. With no ``refusal`` to offer, it is only a notice."""

    DEFAULT_CSS = "Question > Vertical { width: 60; padding: 1 2; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,y", "answer(True)"), Binding("q", "answer")]

    def __init__(self, heading: str, text: str, consent: str, refusal: str | None = "Keep playing") -> None:
        super().__init__(heading)
        self._text, self._consent, self._refusal = text, consent, refusal

    def content(self) -> ComposeResult:
        yield Static(Text(self._text))
        with Horizontal(classes="choices"):
            yield Choice("Enter", self._consent, lambda: self.action_answer(True))
            if self._refusal:
                yield Choice("Esc", self._refusal, self.action_answer)


class Pause(Question):
    """The key that paused the game also carries on."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding(f"{COMMANDS['pause'].keys},X,space", "answer")]

    def __init__(self) -> None:
        super().__init__("Paused", "The clock is stopped.", "Carry on", refusal=None)


class Menu(Dialog[str]):
    """Answers with the name of a command."""

    DEFAULT_CSS = """
    Menu > Vertical { width: 70; }
    Menu OptionList, Menu OptionList:focus {
        border: none; padding: 0; height: auto; max-height: 100%; scrollbar-size: 0 0;
        background: ansi_black; color: ansi_bright_white;
        & > .option-list--option-highlighted {
            background: ansi_black; color: ansi_bright_white; text-style: reverse;
        }
        & > .option-list--option-hover { background: ansi_black; text-style: underline; }
    }
    """
    _NAMES = tuple(name for name in COMMANDS if name not in ("menu", "cancel"))
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "answer"),
        *(Binding(COMMANDS[name].keys, f"answer({name!r})") for name in _NAMES),
    ]

    def content(self) -> ComposeResult:
        rows = {name: f" {COMMANDS[name].cap:<6}{COMMANDS[name].meaning}" for name in self._NAMES}
        yield OptionList(*(Option(Text(row), id=name) for name, row in rows.items()))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(event.option.id)


def help_pages(game: Game) -> dict[str, RenderableType]:
    paired = {"undo": ("U Y", "undo, redo"), "restart": ("R N X", "restart this deal, new game, pause")}
    paired["statistics"] = ("L T C M", "review, statistics, looks and speed, menu")
    left_out = ("redo", "new_deal", "pause", "review", "looks", "menu", "help")
    keys = [paired.get(name, (c.cap, c.meaning)) for name, c in COMMANDS.items() if name not in left_out]
    rules = wording.rules_paragraphs(game.start.rules, game.scoring)
    return {
        "Keys": _headed("Keys", [*MOVING_CARDS, *keys]),
        "Rules": _headed("Rules", [("-", paragraph) for paragraph in rules], spacing=1),
        "Tips": _headed(
            tips_heading(game.start.rules), [("-", tip) for tip in ranked_tips(game.start.rules)]
        ),
    }


def statistics_page(lines: list[str]) -> RenderableType:
    return Text("\n").join(Text(line, "" if line.startswith(" ") else _KEY) for line in lines)


def _headed(heading: str, rows: list[tuple[str, str]], spacing: int = 0) -> RenderableType:
    grid = Grid.grid(padding=(0, 2, spacing, 0), collapse_padding=False)
    grid.add_column(style=_KEY, no_wrap=True)
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*map(Text, row))
    return Group(Text(heading, "bold underline"), *[Text()] * spacing, grid)
