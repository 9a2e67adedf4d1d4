"""The dialogs in which the player types or picks values: the looks, and a new game."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import ClassVar, NamedTuple, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Static

from klondike.deals.numbered import numbered_in
from klondike.errors import KlondikeError
from klondike.game.choices import LABELS, OFFERED, GameChoices
from klondike.game.screen.dialogs import Choice, Dialog
from klondike.game.screen.looks import BACKS, FACES, SPEEDS, TABLES, Looks
from klondike.game.session import Setup
from klondike.text import sentence

T = TypeVar("T")
_NOTES = {
    "draw": "cards at a time",
    "passes": "through the stock",
    "worry_back": "from a foundation to a column",
    "spaces": "may fill an empty column",
}


class Field(NamedTuple):
    label: str
    value: str
    presets: Sequence[str] = ()
    note: str = ""


class Form(Dialog[T]):
    """A line for each field, with presets beside it. Enter answers with what ``read`` makes of them."""

    DEFAULT_CSS = """
    Form .name { width: 11; }
    Form Input, Form Input:ansi, Form Input:focus {
        width: 2fr; height: 1; border: none; padding: 0 1; margin-right: 2;
        background: ansi_white; color: ansi_black;
    }
    Form Input:focus { background: ansi_bright_yellow; }
    Form Input > .input--cursor { background: ansi_bright_yellow; color: ansi_black; text-style: reverse; }
    Form Input > .input--selection { background: ansi_bright_white; color: ansi_black; }
    Form .presets { width: 5fr; }
    Form .note { width: auto; text-style: dim italic; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "cycle(1)"), Binding("up", "cycle(-1)")]

    def __init__(self, heading: str, fields: dict[str, Field], advice: str, consent: str) -> None:
        super().__init__(heading)
        self._form_fields, self._advice, self._consent = fields, advice, consent

    def read(self, values: dict[str, str]) -> T:
        """Raises ``KlondikeError`` if the values make no sense."""
        raise NotImplementedError

    def content(self) -> ComposeResult:
        for name, field in self._form_fields.items():
            with Horizontal():
                yield Static(field.label, classes="name")
                yield Input(field.value, id=name, max_length=200)
                with Horizontal(classes="presets"):
                    for preset in field.presets:
                        yield Choice("", preset, partial(self._choose, name, preset))
                    yield Static(field.note, classes="note")
        yield Static(Text(self._advice), id="advice")
        with Horizontal(classes="choices"):
            yield Choice("Enter", self._consent, self.on_input_submitted)
            yield Choice("Esc", "Cancel", self.action_answer)
            yield Choice("Up Down", "Try each", lambda: self.action_cycle(1))
            yield Choice("Tab", "Next line", self.focus_next)

    def action_cycle(self, step: int) -> None:
        if (
            isinstance(box := self.focused, Input)
            and box.id
            and (presets := self._form_fields[box.id].presets)
        ):
            index = presets.index(box.value) + step if box.value in presets else 0
            self._choose(box.id, presets[index % len(presets)])

    def on_input_submitted(self) -> None:
        if answer := self.typed():
            self.action_answer(answer)

    def typed(self) -> T | None:
        """The answer as it stands, or ``None`` after saying what is wrong."""
        advice = self.query_one("#advice", Static)
        try:
            answer = self.read({str(box.id): box.value for box in self.query(Input)})
        except KlondikeError as error:
            advice.update(Text(sentence(str(error)), "bright_red"))
            return None
        advice.update(Text(self._advice))
        return answer

    def _choose(self, name: str, preset: str) -> None:
        box = self.query_one(f"#{name}", Input)
        box.value = preset
        box.focus()
        box.select_all()


class LooksDialog(Form[Looks]):
    """Calls ``preview`` with each valid choice, and answers with the one to keep."""

    DEFAULT_CSS = "LooksDialog { align: center bottom; }"

    def __init__(self, looks: Looks, preview: Callable[[Looks], None]) -> None:
        fields = {
            "back": Field("Card back", looks.back, list(BACKS)),
            "table": Field("Table", looks.table, list(TABLES)),
            "faces": Field("Faces", looks.faces, FACES),
            "speed": Field("Show me", looks.speed, list(SPEEDS)),
        }
        super().__init__(
            "Looks", fields, "Or type your own colour, pattern colour and pattern: navy gold *_", "Keep"
        )
        self._preview = preview

    def read(self, values: dict[str, str]) -> Looks:
        return Looks(**values)

    def on_input_changed(self) -> None:
        if looks := self.typed():
            self._preview(looks)


class NewGameDialog(Form[tuple[GameChoices, Setup]]):
    """A deal brings its own rules, but for those changed here. They are not remembered as choices."""

    def __init__(self, choices: GameChoices, gives_up_a_game: bool) -> None:
        fields = {
            name: Field(LABELS[name].capitalize(), value, OFFERED[name], _NOTES.get(name, ""))
            for name, value in asdict(choices.as_played()).items()
        }
        advice = "With no number, the deal is random."
        if gives_up_a_game:
            advice += " The game you leave counts as a loss."
        super().__init__("New game", fields | {"number": Field("Number", "")}, advice, "Deal")
        self._chosen, self._shown = choices, choices.as_played()
        self._changed: set[str] = set()

    def read(self, values: dict[str, str]) -> tuple[GameChoices, Setup]:
        self._note_changes(values)
        if "passes" in self._changed and self._chosen.as_played() != self._chosen:
            raise KlondikeError("Vegas scoring limits the passes: choose a number")
        return self._chosen, self._chosen.for_deal(values["number"], self._changed).setup(values["number"])

    def on_input_changed(self) -> None:
        """Show the rules that the scoring or a number brings. A file is not opened until it is dealt."""
        boxes = {str(box.id): box for box in self.query(Input)}
        self._note_changes({name: box.value for name, box in boxes.items()})
        self._shown, number = self._chosen, boxes["number"].value.strip()
        with contextlib.suppress(KlondikeError):
            if numbered_in(number):
                self._shown = self._chosen.for_deal(number, self._changed)
        self._shown = self._shown.as_played()
        for name in OFFERED.keys() - self._changed:
            boxes[name].value = getattr(self._shown, name)

    def _note_changes(self, values: dict[str, str]) -> None:
        self._changed |= {name for name in OFFERED if values[name] != getattr(self._shown, name)}
        self._chosen = replace(self._chosen, **{name: values[name] for name in self._changed})
