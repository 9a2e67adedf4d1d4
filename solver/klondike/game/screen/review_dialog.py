"""The window that shows a review, and steps through its mistakes."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Static

from klondike.analysis.review import Mistake, Review, mistake_lines, review_lines
from klondike.analysis.review.text import ASCII_BLOCKS, BLOCKS, WIDTH
from klondike.game.line_mode import table_lines
from klondike.game.screen.dialogs import Choice, Dialog
from klondike.game.screen.layout import SMALLEST_WINDOW
from klondike.game.screen.palette import Palette

_ROOM_FOR_TENS = 3  # each TH grows into 10♥ after the text is wrapped


class ReviewDialog(Dialog[Mistake]):
    """The whole review, then a page for each mistake. Answers with the mistake to play on from."""

    DEFAULT_CSS = """
    ReviewDialog > Vertical { width: 82; padding: 0; }
    ReviewDialog VerticalScroll { height: 1fr; scrollbar-size: 0 0; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,l,L", "answer"),
        Binding("enter", "play_on"),
        Binding("right,tab,space", "turn(1)", priority=True),
        Binding("left,shift+tab", "turn(-1)", priority=True),
    ]

    def __init__(self, review: Review, palette: Palette, window_width: int) -> None:
        super().__init__("Review")
        self.review, self._palette = review, palette
        width = min(WIDTH, max(window_width, SMALLEST_WINDOW.width) - 4)  # the border and an indent
        width -= _ROOM_FOR_TENS
        self._pages = [review_lines(review, palette.glyph(BLOCKS, ASCII_BLOCKS), width)]
        for mistake in review.mistakes:
            before = review.board.after(mistake.number - 1)
            self._pages.append([*mistake_lines(review, mistake, width), "", *table_lines(before)])
        self._page = 0

    def on_mount(self) -> None:
        self.query_one(Vertical).styles.height = max(map(len, self._pages)) + 4  # the border and the choices

    def content(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(self._text(), id="page")
        with Horizontal(classes="choices"):
            if self.review.mistakes:
                yield Choice("Space", "Next mistake", lambda: self.action_turn(1))
                yield Choice("Enter", "Play on from it", self.action_play_on)
            yield Choice("Up Down", "Scroll", lambda: self.query_one(VerticalScroll).scroll_page_down())
            yield Choice("Esc", "Close", self.action_answer)

    def action_turn(self, pages: int) -> None:
        self._page = (self._page + pages) % len(self._pages)
        place = f": mistake {self._page} of {len(self.review.mistakes)}" if self._page else ""
        self.query_one(Vertical).border_title = f"Review{place}"
        self.query_one("#page", Static).update(self._text())
        self.query_one(VerticalScroll).scroll_home(animate=False)

    def action_play_on(self) -> None:
        """From the first page, this shows the first mistake before going back to it."""
        if self._page == 0 and self.review.mistakes:
            self.action_turn(1)
        else:
            self.action_answer(self.review.mistakes[self._page - 1] if self._page else None)

    def _text(self) -> Text:
        return Text(self._palette.with_card_names("\n".join(self._pages[self._page])))
