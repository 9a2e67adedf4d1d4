"""The widget that fills the window: it shows the painter's frames, and turns the mouse into moves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from textual import events
from textual.geometry import Offset, Region
from textual.strip import Strip
from textual.widget import Widget

from klondike.errors import KlondikeError
from klondike.game.assistant import Assistant, Playback
from klondike.game.screen.canvas import Canvas
from klondike.game.screen.cascade import cascade
from klondike.game.screen.hand import Hand
from klondike.game.screen.layout import STOCK, CardLayout, Spot
from klondike.game.screen.painter import Drag, Painter
from klondike.game.screen.palette import Palette
from klondike.game.session import Message, Stage, Tone
from klondike.model.cards import Card
from klondike.text import sentence

_LEFT_BUTTON = 1
_RIGHT_BUTTON = 3


class CardTable(Widget):
    """The cards and bars on the screen. ``run_command`` gets the name of a command that is clicked."""

    ALLOW_SELECT = False

    def __init__(self, assistant: Assistant, palette: Palette, run_command: Callable[[str], None]) -> None:
        super().__init__()
        self.assistant = assistant
        self.session = assistant.session
        self.hand = Hand(self.session)
        self.palette = palette
        self.message: Message | None = None
        self.canvas = Canvas(0, 0)
        self.buttons: dict[str, Region] = {}
        self._run_command = run_command
        self._painted: object = None
        self._changes = self.session.changes
        self._stage: Stage | None = None
        self._grip: tuple[Spot, Offset] | None = None  # what the button went down on, and where
        self._drag: Drag | None = None
        self._was_dragged = False
        self._first_click_moved = False
        self._cascade: Iterator[tuple[Offset, Card]] | None = None
        self._trail: list[tuple[Offset, Card]] = []

    @property
    def card_layout(self) -> CardLayout:
        return CardLayout(self.size, self.session.game.board)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Do something that the player asked for, say why if it cannot be done, and show the result."""
        self.message = None
        try:
            yield
        except KlondikeError as error:
            self.message = Message(sentence(str(error)), Tone.REFUSAL)
        self.catch_up(force=True)

    @contextmanager
    def handling(self) -> Iterator[None]:
        """An ``attempt`` to move cards by hand, which stops the solver's playback and hints."""
        with self.attempt():
            self.assistant.stop()
            yield

    def catch_up(self, force: bool = False) -> None:
        """Paint again if anything that shows has changed."""
        session, assistant = self.session, self.assistant
        if self._changes != session.changes:
            self._changes = session.changes
            self.hand.let_go()
            self._grip = self._drag = None
            self._trail = []
            celebrate = session.stage is Stage.WON and self.app.animation_level != "none"
            self._cascade = cascade(self.card_layout) if celebrate else None
        if self._stage is not session.stage:
            self._stage = session.stage
            if session.stage is Stage.OVER and not session.request:
                self.message = None  # the news comes from the background, and no older message may hide it
        if messages := session.take_messages():
            self.message, force = messages[-1], True
            if assistant.hinted:
                self.hand.held = None
                text, *shorter = (
                    f"{form} Enter plays it." for form in (self.message.text, *self.message.shorter)
                )
                self.message = Message(text, shorter=tuple(shorter))
        if (
            session.stage is Stage.WON
            and assistant.playback is Playback.OFF
            and not (force or session.request)
        ):
            self.message = None
        if self._cascade and (stamp := next(self._cascade, None)):
            self._trail.append(stamp)
        state = (session.changes, session.stage, session.game.seconds, assistant.playback, self.message)
        state_now = (
            *state,
            assistant.status_on and assistant.status,
            assistant.review_progress,
            len(self._trail),
        )
        if force or state_now != self._painted:
            self._painted = state_now
            self._paint()

    def render_line(self, y: int) -> Strip:
        return self.canvas.strip(y) if y < self.canvas.height else Strip.blank(self.size.width)

    def on_resize(self) -> None:
        self._trail, self._cascade = [], None
        self._paint()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        spot = self._spot_at(event.offset)
        self._was_dragged = False
        self._grip = None
        if event.button == _LEFT_BUTTON and spot and spot.card in self.hand.cards_at(spot):
            self._grip = spot, event.offset

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._grip:
            self._drag = self._dragged_to(event.offset) if event.button else None
            self._grip = self._grip if event.button else None  # it was let go outside the window
            self._paint()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        drag, self._grip, self._drag = self._dragged_to(event.offset), None, None
        if drag is None:
            return
        layout = self.card_layout
        pointed = layout.spot_at(event.offset)
        pile = (
            pointed.pile if pointed else layout.pile_under(Region.from_offset(drag.corner, layout.card_size))
        )
        self._was_dragged = pile != drag.spot.pile  # a slip of the hand on one pile is still a click
        if self._was_dragged:
            with self.handling():
                self.hand.drop(drag.spot, pile or drag.spot.pile)

    def on_click(self, event: events.Click) -> None:
        if self._was_dragged:
            return
        for name, area in self.buttons.items():
            if area.contains_point(event.offset):
                self._run_command(name)
                return
        spot, changes = self._spot_at(event.offset), self.session.changes
        second = event.chain % 2 == 0  # a double click arrives as two clicks
        with self.handling():
            self.hand.cursor = None
            if spot is None:
                self.hand.held = None
            elif spot.pile == STOCK or not (second or event.button == _RIGHT_BUTTON):
                self.hand.touch(spot)
            elif not (second and self._first_click_moved):
                self.hand.send(spot)
        self._first_click_moved = changes != self.session.changes

    def _spot_at(self, point: Offset) -> Spot | None:
        layout = self.card_layout
        return None if layout.too_small or self.session.stage.hides_cards else layout.spot_at(point)

    def _dragged_to(self, point: Offset) -> Drag | None:
        if self._grip is None:
            return None
        spot, origin = self._grip
        return Drag(spot, self.card_layout.area_of(spot).offset + point - origin)

    def _paint(self) -> None:
        painter = Painter(self.assistant, self.hand, self.palette, self.card_layout)
        painter.paint(self.message, self._drag, self._trail)
        old, self.canvas, self.buttons = self.canvas, painter.canvas, painter.buttons
        for y, row in enumerate(self.canvas.rows):
            if y >= old.height or row != old.rows[y]:
                self.refresh(Region(0, y, self.canvas.width, 1))
