"""How one card, or the place for one, is drawn."""

from rich.style import Style
from textual.geometry import Region

from klondike.game.screen.canvas import Canvas
from klondike.game.screen.palette import Depth, Light, Palette
from klondike.model.cards import Card

_EDGE = Style(underline=True)

# The five rows of three pips on a large card, by rank.
_PIPS = {
    1: "... ... .o. ... ...",
    2: "... .o. ... .o. ...",
    3: ".o. ... .o. ... .o.",
    4: "... o.o ... o.o ...",
    5: "... o.o .o. o.o ...",
    6: "o.o ... o.o ... o.o",
    7: "o.o .o. o.o ... o.o",
    8: "o.o .o. o.o .o. o.o",
    9: "o.o o.o .o. o.o o.o",
    10: "o.o o.o o.o o.o o.o",
}
_LARGE = 7  # rows

# The large indices, in three rows, for the ranks from ace to king.
_INDICES = (
    ["┏━┓", "╺━┓", "╺━┓", "╻_╻", "┏━╸", "┏━╸", "╺━┓", "┏━┓", "┏━┓", "╻┏━┓", "__╻", "┏━┓", "╻┏╸"],
    ["┣━┫", "┏━┛", "╺━┫", "┗━┫", "┗━┓", "┣━┓", "__┃", "┣━┫", "┗━┫", "┃┃_┃", "__┃", "┃_┃", "┣┻┓"],
    ["╹_╹", "┗━╸", "╺━┛", "__╹", "╺━┛", "┗━┛", "__╹", "┗━┛", "╺━┛", "╹┗━┛", "┗━┛", "┗╋┛", "╹_╹"],
)
_ASCII_STROKES = str.maketrans("━╺╸┃╻╹┏┓┗┛┣┫┻╋", "---|||++++++++")


def draw_face(
    canvas: Canvas, palette: Palette, area: Region, card: Card, light: Light, *, covered: bool, outlined: bool
) -> None:
    """A covered card shows its name alone: half a pattern of pips would only be noise."""
    style, name = palette.face(card, light), palette.name(card)
    canvas.fill(area, " ", style)
    if not covered:
        _draw_middle(canvas, palette, area, card, style)
    if outlined:
        canvas.box(area, palette.frame(light), style)
    elif area.height > 4 and not covered:
        canvas.write(area.right - len(name) - 1, area.bottom - 1, name, style)
    margin = int(area.width > 5 or (outlined and len(name) < 3))
    canvas.write(area.x + margin, area.y, name, palette.name_style(card, light))


def _draw_middle(canvas: Canvas, palette: Palette, area: Region, card: Card, style: Style) -> None:
    suit, x, y = palette.suit(card.suit), area.x + area.width // 2, area.y + area.height // 2
    if palette.large_indices and area.height > len(_INDICES) + palette.outlined:
        for row, indices in enumerate(_INDICES, max(y - 1, area.y + 1)):
            strokes = indices[card.rank - 1].replace("_", " ")
            canvas.write(x - 1, row, palette.glyph(strokes, strokes.translate(_ASCII_STROKES)), style)
    elif area.height < _LARGE or palette.terminal.ascii:
        if area.height > 2:
            canvas.write(x, y, suit, style)
    elif card.rank in _PIPS:
        for row, pips in enumerate(_PIPS[card.rank].split(), 1):
            canvas.write(x - 2, area.y + row, " ".join(pips).replace(".", " ").replace("o", suit), style)
    else:
        canvas.box(Region(x - 2, y - 2, 5, 5), palette.frame(), style)
        for row, sign in enumerate((suit, palette.name(card)[0], suit), -1):
            canvas.write(x + row, y + row, sign, style)


def draw_back(
    canvas: Canvas, palette: Palette, area: Region, count: int = 1, light: Light = Light.NONE
) -> None:
    """``count`` is written on a back that stands for several."""
    style = palette.lit(light, palette.back)
    canvas.fill(area, palette.back_pattern, style)
    canvas.box(area, palette.frame(light), style)
    if palette.terminal.depth is Depth.NO_COLOUR and palette.back_pattern.strip():
        canvas.fill(Region(area.x + 1, area.y, area.width - 2, 1), palette.back_pattern, style)
    if count > 1:
        canvas.write(area.x + area.width // 2 - 1, area.y, f" {count} ", style)


def draw_place(canvas: Canvas, palette: Palette, area: Region, sign: str, light: Light) -> None:
    style = palette.lit(light, palette.faint)
    canvas.fill(area, " ", style)
    dashed = palette.outlined and light is Light.NONE  # or it would pass for a card
    canvas.box(area, palette.glyph("╭╮╰╯╌╎", "    .:") if dashed else palette.frame(light), style)
    canvas.write(area.x + (area.width - len(sign)) // 2, area.y + area.height // 2, sign, style)


def draw_overlap(canvas: Canvas, palette: Palette, under: Region, over: Region) -> None:
    """Mark the edge of a card that has been laid on another of the same white."""
    if palette.outlined:
        return
    if over.y > under.y:
        canvas.restyle(Region(over.x, over.y - 1, over.width, 1), _EDGE)
    elif over.x > under.x:
        for y in range(over.y, over.bottom):
            letter, style = canvas.rows[y][over.x]
            if letter == " ":
                canvas.write(over.x, y, palette.glyph("▏", "|"), style + palette.card_edge)
