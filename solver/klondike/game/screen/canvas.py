"""A grid of styled characters to paint on, back to front."""

from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.rows = [[(" ", Style())] * width for _ in range(height)]

    def write(self, x: int, y: int, text: str, style: Style) -> int:
        """Whatever falls off the canvas is dropped. Returns the column after the text."""
        if 0 <= y < self.height:
            row = self.rows[y]
            for column, letter in enumerate(text, x):
                if 0 <= column < self.width:
                    row[column] = (letter if letter.isascii() or cell_len(letter) == 1 else "?", style)
        return x + len(text)

    def fill(self, area: Region, pattern: str, style: Style) -> None:
        """Tile ``area``, with every other row shifted by half a pattern, like bricks."""
        tiles = pattern * (area.width // len(pattern) + 2)
        for row in range(area.height):
            shift = row % 2 * (len(pattern) // 2)
            self.write(area.x, area.y + row, tiles[shift : shift + area.width], style)

    def box(self, area: Region, frame: str, style: Style) -> None:
        top_left, top_right, bottom_left, bottom_right, across, down = tuple(frame)
        for y in range(area.y + 1, area.bottom - 1):
            self.write(area.x, y, down, style)
            self.write(area.right - 1, y, down, style)
        self.write(area.x, area.bottom - 1, bottom_left + across * (area.width - 2) + bottom_right, style)
        self.write(area.x, area.y, top_left + across * (area.width - 2) + top_right, style)

    def restyle(self, area: Region, extra: Style) -> None:
        area = area.intersection(Region(0, 0, self.width, self.height))
        for row in self.rows[area.y : area.bottom]:
            row[area.x : area.right] = [(letter, style + extra) for letter, style in row[area.x : area.right]]

    def strip(self, y: int) -> Strip:
        runs = groupby(self.rows[y], key=itemgetter(1))
        return Strip([Segment("".join(map(itemgetter(0), run)), style) for style, run in runs], self.width)
