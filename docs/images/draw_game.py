"""Draws game.png, the picture in the README: ``python docs/images/draw_game.py`` (needs the plot extra).

The real application plays some hints in a window of its own, and its characters are then set in DejaVu.
"""

import asyncio
import tempfile
from collections.abc import Iterable
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.segment import Segment
from rich.style import Style
from rich.terminal_theme import TerminalTheme

import klondike
from klondike.game.autosave import Autosave
from klondike.game.screen.app import GameApp
from klondike.game.screen.palette import Depth
from klondike.game.session import Session, Setup

DEAL = 4
MOVES = 44
WINDOW = (92, 32)
CELL_WIDTH, CELL_HEIGHT = 12, 23
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
XTERM = TerminalTheme(
    (0, 0, 0),
    (229, 229, 229),
    [(205 * (n & 1), 205 * (n >> 1 & 1), 205 * (n >> 2)) for n in range(8)],
    [(127, 127, 127)] + [(255 * (n & 1), 255 * (n >> 1 & 1), 255 * (n >> 2)) for n in range(1, 8)],
)


def picture(rows: list[Iterable[Segment]], columns: int) -> Image.Image:
    """What a terminal would show."""
    fonts = {
        bold: ImageFont.truetype(FONTS / f"DejaVuSansMono{'-Bold' * bold}.ttf", 20) for bold in (False, True)
    }
    image = Image.new("RGB", (columns * CELL_WIDTH, len(rows) * CELL_HEIGHT))
    for row, segments in enumerate(rows):
        cells = [(letter, style or Style()) for text, style, _ in segments for letter in text]
        for column, (letter, style) in enumerate(cells):
            ink = style.color.get_truecolor(XTERM) if style.color else XTERM.foreground_color
            paper = style.bgcolor.get_truecolor(XTERM, False) if style.bgcolor else XTERM.background_color
            if style.reverse:
                ink, paper = paper, ink
            cell = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), tuple(paper))
            pen = ImageDraw.Draw(cell)
            pen.text((0, 0), letter, tuple(ink), fonts[bool(style.bold)])
            if style.underline:
                pen.line((0, CELL_HEIGHT - 2, CELL_WIDTH, CELL_HEIGHT - 2), tuple(ink))
            image.paste(cell, (column * CELL_WIDTH, row * CELL_HEIGHT))
    return image


async def play(session: Session) -> Image.Image:
    app = GameApp(session, depth=Depth.RICH)
    async with app.run_test(size=WINDOW) as pilot:
        await pilot.press("v")
        while True:
            await pilot.press("h")
            while not (hint := app.assistant.hinted):
                await pilot.pause(0.05)
            if session.game.move_count >= MOVES and hint.card:
                break
            await pilot.press("enter")
        await pilot.pause(0.1)
        return picture([app.table.render_line(y) for y in range(WINDOW[1])], WINDOW[0])


def main() -> None:
    board = klondike.deal(DEAL)
    with tempfile.TemporaryDirectory() as home:
        session = Session(Setup(rules=board.rules, board=board), Autosave(Path(home)))
        try:
            image = asyncio.run(play(session))
        finally:
            session.close()
    image.quantize(128).save(Path(__file__).with_name("game.png"), optimize=True)


if __name__ == "__main__":
    main()
