"""Paints the whole window: the table, the bars above and below it, and what floats over it."""

import re
import textwrap
from typing import NamedTuple

from textual.geometry import Offset, Region

from klondike.game import wording
from klondike.game.assistant import Assistant, Playback
from klondike.game.scoring import Scoring
from klondike.game.screen import card_art
from klondike.game.screen.canvas import Canvas
from klondike.game.screen.commands import COMMANDS
from klondike.game.screen.hand import Hand
from klondike.game.screen.layout import FOUNDATIONS, SMALLEST_WINDOW, STOCK, CardLayout, Placed, Spot
from klondike.game.screen.palette import Light, Palette
from klondike.game.session import Message, Stage, Tone
from klondike.model.cards import Card
from klondike.model.moves import COLUMNS, FOUNDATION, WASTE
from klondike.model.verdict import Verdict

# What the key bar offers, the most needed first: a narrow window drops the last.
_KEY_BARS = {
    Stage.DEALING: ("help", "quit"),
    Stage.PAUSED: (),
    Stage.PLAYING: (
        "help",
        "menu",
        "undo",
        "hint",
        "fair_hint",
        "status",
        "new_deal",
        "quit",
        "redo",
        "show",
    ),
    Stage.DECIDED: ("finish", "help", "menu", "undo", "new_deal", "quit"),
    Stage.OVER: ("new_deal", "menu", "review", "undo", "go_back", "explain", "restart", "help", "quit"),
    Stage.WON: ("new_deal", "menu", "review", "statistics", "quit", "help"),
}
_BLOCKED_KEY_BAR = ("new_deal", "menu", "explain", "help", "quit")
_STANDING_MESSAGES = {
    Stage.DEALING: Message(wording.LOOKING),
    Stage.DECIDED: Message("Nothing is left to decide. Press A to finish.", Tone.GOOD),
}
_PROGRESS_CELLS = 24
_VERDICT_TONES = {Verdict.WINNABLE: Tone.GOOD, Verdict.UNWINNABLE: Tone.REFUSAL, Verdict.UNKNOWN: Tone.PLAIN}


class Drag(NamedTuple):
    spot: Spot
    corner: Offset  # of the first card carried


class Painter:
    """One frame. ``buttons`` says afterwards which command lies under which part of the key bar."""

    def __init__(self, assistant: Assistant, hand: Hand, palette: Palette, layout: CardLayout) -> None:
        self.canvas = Canvas(*layout.window)
        self.buttons: dict[str, Region] = {}
        self._assistant = assistant
        self._session = assistant.session
        self._board = assistant.session.game.board
        self._hand = hand
        self._palette = palette
        self._layout = layout

    def paint(self, message: Message | None, drag: Drag | None, trail: list[tuple[Offset, Card]]) -> None:
        canvas, palette, stage = self.canvas, self._palette, self._session.stage
        canvas.fill(self._layout.window.region, palette.table_pattern, palette.table)
        if self._layout.too_small:
            notice = f"The game needs a window of {SMALLEST_WINDOW.width}x{SMALLEST_WINDOW.height}. Q quits."
            for y, line in enumerate(textwrap.wrap(notice, max(1, canvas.width))):
                canvas.write(0, y, line, palette.label)
            return
        carried = self._hand.cards_at(drag.spot) if drag else []
        self._places()
        if not stage.hides_cards:
            self._cards([placed for placed in self._layout.cards if placed.card not in carried])
            self._cursor()
        for corner, card in trail:
            area = Region.from_offset(corner, self._layout.card_size)
            card_art.draw_face(canvas, palette, area, card, Light.NONE, covered=False, outlined=True)
        if stage is Stage.WON:
            self._banner()
        self._header()
        self._key_bar()
        self._message(self._progress_bar(message) or message or self._standing_message())
        if drag:
            first = Region.from_offset(drag.corner, self._layout.card_size)
            run = [Placed(first.translate((0, row)), "", card) for row, card in enumerate(carried)]
            self._cards(run, Light.HELD)

    def _progress_bar(self, message: Message | None) -> Message | None:
        """Until the first line of a review is judged, a message may say what the wait is for."""
        share = self._assistant.review_progress
        if share is None or (message and not share):
            return None
        done = self._palette.glyph("█", "#") * round(share * _PROGRESS_CELLS)
        return Message(f"Reviewing {done.ljust(_PROGRESS_CELLS, self._palette.glyph('░', '.'))} {share:.0%}")

    def _standing_message(self) -> Message:
        """What is said when there is no news: the stage, and a draw that the fan has no room for."""
        stage = self._session.stage
        text, tone, _ = _STANDING_MESSAGES.get(stage) or Message("")
        if stage is Stage.OVER:
            text, tone = wording.game_over(self._session.is_blocked_deal), Tone.REFUSAL
        if not stage.hides_cards and not self._layout.shows_whole_draw:
            cards = self._board.waste[-self._board.rules.draw :]
            text += f" Waste, top card last: {' '.join(map(str, cards))}"
        return Message(text.strip(), tone)

    def _places(self) -> None:
        palette, board = self._palette, self._board
        closed = palette.glyph("×", "X")
        can_recycle = board.waste and board.recycles_left != 0
        signs = {suit: palette.suit(suit) for suit in FOUNDATIONS}
        signs |= dict.fromkeys(COLUMNS, {"kings": "K", "any": "", "none": closed}[board.rules.spaces])
        signs |= {STOCK: palette.glyph("↻", "O") if can_recycle else closed, WASTE: ""}
        labels = {pile: str(number) for number, pile in enumerate(COLUMNS, 1)}
        labels |= {STOCK: "Space", WASTE: "W", FOUNDATIONS[0]: "F"}
        for pile, area in self._layout.places.items():
            card_art.draw_place(self.canvas, palette, area, signs[pile], self._light(pile, None))
            if label := labels.get(pile):
                self.canvas.write(area.x + (area.width - len(label)) // 2, area.y - 1, label, palette.label)

    def _cards(self, cards: list[Placed], light: Light | None = None) -> None:
        palette = self._palette
        under, tops = None, {placed.pile: placed for placed in cards}
        for placed in cards:
            area, pile, card, hidden = placed
            if card:
                lit, covered = light or self._light(pile, card), placed is not tops[pile]
                card_art.draw_face(
                    self.canvas, palette, area, card, lit, covered=covered, outlined=palette.outlined
                )
                if under and under.card and under.pile == pile:
                    card_art.draw_overlap(self.canvas, palette, under.area, area)
            elif pile == STOCK:
                card_art.draw_back(self.canvas, palette, area, light=self._light(pile, None))
                size = f" {len(self._board.stock)} "
                style = palette.lit(self._light(pile, None), palette.back)
                self.canvas.write(area.x + (area.width - len(size)) // 2, area.bottom - 1, size, style)
            else:
                is_stuck = not self._assistant.stuck_cards.isdisjoint(hidden)
                card_art.draw_back(
                    self.canvas, palette, area, len(hidden), Light.STUCK if is_stuck else Light.NONE
                )
            under = placed

    def _light(self, pile: str, card: Card | None) -> Light:
        if card and card in self._hand.held_cards():
            return Light.HELD
        if card in self._assistant.stuck_cards:
            return Light.STUCK
        move = self._assistant.hinted
        if move is None:
            return Light.NONE
        if move.card is None:
            return Light.HINT if pile == STOCK else Light.NONE
        target = move.card.suit if move.target == FOUNDATION else str(move.target)
        on_top = next(reversed(self._hand.cards_at(Spot(target))), None)
        return Light.HINT if card == move.card or (pile, card) == (target, on_top) else Light.NONE

    def _cursor(self) -> None:
        if cursor := self._hand.cursor:
            area, palette = self._layout.area_of(cursor), self._palette
            fanned = cursor.pile == WASTE and not self._layout.landscape
            left = self._layout.places[WASTE].x if fanned else area.x
            self.canvas.write(left - 1, area.y, palette.glyph("►", ">"), palette.pointer)
            self.canvas.write(area.right, area.y, palette.glyph("◄", "<"), palette.pointer)

    def _banner(self) -> None:
        palette, game = self._palette, self._session.game
        lines = [" ".join(map(palette.suit, FOUNDATIONS)), *textwrap.wrap(wording.victory(game), 36)]
        area = Region((self.canvas.width - 42) // 2, self._layout.floor // 2 - 1, 42, len(lines) + 4)
        self.canvas.fill(area, " ", palette.bar)
        self.canvas.box(area, palette.frame(), palette.key)
        for row, line in enumerate(lines):
            y = area.y + row + 1 + (row > 0)
            self.canvas.write(area.x + 1, y, line.center(40), palette.strong if row else palette.key)

    def _header(self) -> None:
        canvas, palette, game = self.canvas, self._palette, self._session.game
        canvas.fill(Region(0, 0, canvas.width, 1), " ", palette.bar)
        if self._session.stage is Stage.DEALING:
            canvas.write(1, 0, "Klondike", palette.strong)
            return
        right = {} if game.score is None else {"Score": game.scoring.show(game.score)}
        if game.scoring is Scoring.VEGAS:
            right["Total"] = game.scoring.show(self._session.vegas_total)
        right |= {"Moves": str(game.move_count), "Time": wording.clock_time(game.seconds)}
        if canvas.width < 72:
            right = {name[0]: value for name, value in right.items()}
        edge = canvas.width + 1 - sum(len(name) + len(value) + 3 for name, value in right.items())
        title = game.title if len(game.title) < edge - 7 else game.title[: max(0, edge - 11)] + "..."
        left = {"Deal": title, "Draw": str(game.start.rules.draw)}
        if passes := game.start.rules.passes:
            left["Pass"] = f"{self._board.recycles + 1}/{passes}"
        for rule in ("build", "spaces"):
            if value := game.start.rules.to_stored_json().get(rule):
                left[rule.title()] = value
        x = 1
        for name, value in left.items():
            if name == "Deal" or x + len(name) + len(value) + 2 < edge:
                x = self._fact(x, name, value)
        for name, value in right.items():
            edge = self._fact(edge, name, value)

    def _fact(self, x: int, name: str, value: str) -> int:
        x = self.canvas.write(x, 0, f"{name} ", self._palette.bar)
        return self.canvas.write(x, 0, self._displayable(value), self._palette.strong) + 2

    def _key_bar(self) -> None:
        canvas, palette, assistant = self.canvas, self._palette, self._assistant
        y, edge, stage = canvas.height - 1, canvas.width, self._session.stage
        canvas.fill(Region(0, self._layout.floor, canvas.width, 2), " ", palette.bar)
        if assistant.status_on and not stage.hides_cards and stage is not Stage.WON:
            status, aside = assistant.status.capitalize(), f" ({wording.PEEKS})"
            edge -= len(status) + len(aside) + 1
            x = canvas.write(edge, y, status, palette.tones[_VERDICT_TONES[assistant.verdict]])
            canvas.write(x, y, aside, palette.bar)
            self.buttons["status"] = Region(edge, y, canvas.width - edge, 1)
        is_lost = stage is Stage.PLAYING and assistant.verdict is Verdict.UNWINNABLE
        names = ["go_back", "explain"] if is_lost else []
        offered = (
            _BLOCKED_KEY_BAR if stage is Stage.OVER and self._session.is_blocked_deal else _KEY_BARS[stage]
        )
        labels = {name: COMMANDS[name].label for name in [*names, *offered] if name not in self.buttons}
        if assistant.playback in (Playback.SHOWING, Playback.PAUSED):
            going = "Pause" if assistant.playback is Playback.SHOWING else "Play"
            labels = {"show": going} | {name: COMMANDS[name].label for name in ("step", "undo", "cancel")}
        x = 1
        for name, label in labels.items():
            cap = COMMANDS[name].cap
            area = Region(x, y, len(cap) + 1 + len(label), 1)
            if area.right + 2 > edge:
                break
            canvas.write(canvas.write(x, y, cap, palette.key) + 1, y, label, palette.bar)
            self.buttons[name], x = area, area.right + 2

    def _message(self, message: Message) -> None:
        """A long message grows upward to the cards, then over the key bar, and then takes a shorter form."""
        layout = self._layout
        lowest = max(area.bottom for area in (*layout.places.values(), *(card.area for card in layout.cards)))
        for text in (message.text, *message.shorter):
            lines = textwrap.wrap(self._displayable(self._as_on_the_table(text)), self.canvas.width - 2)
            if len(lines) <= self.canvas.height - lowest:
                break
        top = layout.floor + 1 - len(lines)
        if len(lines) > 1 and top < lowest:
            top += 1
            self.buttons.clear()
        for y, line in enumerate(lines, max(0, top)):
            self.canvas.write(0, y, f" {line}".ljust(self.canvas.width), self._palette.tones[message.tone])

    def _as_on_the_table(self, text: str) -> str:
        return re.sub(r"\bt([1-7])\b", r"column \1", self._palette.with_card_names(text))

    def _displayable(self, text: str) -> str:
        return self._palette.glyph(text, text.encode("ascii", "replace").decode())
