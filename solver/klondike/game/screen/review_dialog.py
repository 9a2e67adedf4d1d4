"""The window that shows a review, and steps through its mistakes."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Static

from klondike.analysis.review import Mistake, Review, mistake_lines, review_lines
from klondike.analysis.review.text import ASCII_BLOCKS
from klondike.game.line_mode import table_lines
from klondike.game.screen.dialogs import Choice, Dialog


class ReviewDialog(Dialog[Mistake]):
    """The whole review, then a page for each mistake. Answers with the mistake to play on from."""

    DEFAULT_CSS = """
    ReviewDialog > Vertical { width: 82; height: 24; padding: 0; }
    ReviewDialog VerticalScroll { height: 1fr; scrollbar-size: 0 0; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,l", "answer"),
        Binding("enter", "play_on"),
        Binding("right,tab,space", "turn(1)", priority=True),
        Binding("left,shift+tab", "turn(-1)", priority=True),
    ]

    def __init__(self, review: Review, ascii_only: bool) -> None:
        super().__init__("Review")
        self.review = review
        self._pages = [review_lines(review, ASCII_BLOCKS) if ascii_only else review_lines(review)]
        for mistake in review.mistakes:
            before = review.board.after(mistake.number - 1)
            self._pages.append([*mistake_lines(review, mistake), "", *table_lines(before)])
        self._page = 0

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
        self.query_one("#page", Static).update(self._text())
        self.query_one(VerticalScroll).scroll_home(animate=False)

    def action_play_on(self) -> None:
        """From the first page, this shows the first mistake before going back to it."""
        if self._page == 0 and self.review.mistakes:
            self.action_turn(1)
        else:
            self.action_answer(self.review.mistakes[self._page - 1] if self._page else None)

    def _text(self) -> Text:
        return Text("\n".join(self._pages[self._page]))
