"""A board or a view as people see it: text in the ``board`` format, and a picture for a notebook."""

import html
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Protocol

from klondike.model.cards import RANKS, SUIT_SYMBOLS, Card
from klondike.model.moves import COLUMNS
from klondike.model.rules import Rules
from klondike.text import printable

UNKNOWN = "??"
STOCK_DIRECTION = "drawn from the left"

_CARD_STYLE = (
    "box-sizing:border-box;width:3em;margin:1px;border:1px solid #777;border-radius:4px;"
    "font:bold 14px/1.5 sans-serif;text-align:center"
)
_ROW_STYLE = "display:flex;flex-wrap:wrap;align-items:flex-start;margin:4px 0"


class Displayable(Protocol):
    """The attributes that ``Board`` and ``View`` share."""

    @property
    def columns(self) -> Sequence[Sequence[Card | None]]: ...
    @property
    def face_down(self) -> Sequence[int]: ...
    @property
    def stock(self) -> Sequence[Card | None]: ...
    @property
    def waste(self) -> Sequence[Card]: ...
    @property
    def foundations(self) -> Mapping[str, int]: ...
    @property
    def recycles(self) -> int: ...
    @property
    def rules(self) -> Rules: ...


def as_text(layout: Displayable, name: str | None = None, unknown: Collection[Card] = ()) -> str:
    """The ``board`` format. ``None`` and the cards in ``unknown`` are written as ``??``."""

    def named(card: Card | None, is_face_down: bool = False) -> str:
        return UNKNOWN if card is None or card in unknown else f"<{card}>" if is_face_down else str(card)

    def spaced(cards: Iterable[Card | None]) -> str:
        return " ".join(map(named, cards))

    lines = [*_heading(layout, name), ""]
    for label, column, hidden in zip(COLUMNS, layout.columns, layout.face_down, strict=True):
        cards = " ".join(named(card, place < hidden).center(4) for place, card in enumerate(column))
        lines.append(f"{label}: {cards or 'empty'}".rstrip())
    lines.append("")
    if tops := [Card(height, suit) for suit, height in layout.foundations.items() if height]:
        lines.append(f"Foundations: {spaced(tops)}")
    if layout.waste:
        lines.append(f"Waste (top card last): {spaced(layout.waste)}")
    upcoming, size = layout.stock[::-1], layout.rules.draw
    draws = [upcoming[start : start + size] for start in range(0, len(upcoming), size)]
    gap = "  " if size > 1 else " "
    lines.append(f"Stock ({STOCK_DIRECTION}): {gap.join(map(spaced, draws)) or 'empty'}")
    if draws and UNKNOWN not in spaced(draws[0]):
        on_top = f", with {draws[0][-1]} on top" if len(draws[0]) > 1 else ""
        lines.append(f"Next draw: {spaced(draws[0])}{on_top}")
    if layout.recycles:
        lines.append(f"Recycles: {layout.recycles}")
    return "\n".join(lines)


def as_html(layout: Displayable, name: str | None = None, unknown: Collection[Card] = ()) -> str:
    """The cards as they lie. One that is face down but known is shaded."""

    def drawn(card: Card | None, is_face_down: bool = False) -> str:
        if card is None or card in unknown:
            return _box("?", "#fff", "#47a")
        face = RANKS[card.rank - 1].replace("T", "10") + SUIT_SYMBOLS[card.suit]
        return _box(face, "#c00" if card.is_red else "#000", "#bcd" if is_face_down else "#fff")

    foundations = [
        drawn(Card(height, suit)) if height else _box(SUIT_SYMBOLS[suit], "#888", "none")
        for suit, height in layout.foundations.items()
    ]
    columns = [
        f'<div style="min-width:44px;text-align:center">{label}'
        f"{''.join(drawn(card, place < hidden) for place, card in enumerate(column))}</div>"
        for label, column, hidden in zip(COLUMNS, layout.columns, layout.face_down, strict=True)
    ]
    parts = [
        *(f"<div>{html.escape(line)}</div>" for line in _heading(layout, name)),
        _row("Foundations", foundations),
        _row("", columns),
        _row("Waste (top card last)", map(drawn, layout.waste)),
        _row(f"Stock ({STOCK_DIRECTION})", (drawn(card, True) for card in reversed(layout.stock))),
        f"<div>Recycles: {layout.recycles}</div>" if layout.recycles else "",
    ]
    # The classes keep a notebook from typesetting a name that has dollar signs in it.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:42em">{"".join(parts)}</div>'


def _heading(layout: Displayable, name: str | None) -> list[str]:
    return [*([] if name is None else [f"Deal: {printable(name)}"]), f"Rules: {layout.rules}"]


def _box(text: str, colour: str, background: str) -> str:
    return f'<div style="{_CARD_STYLE};color:{colour};background:{background}">{text}</div>'


def _row(title: str, boxes: Iterable[str]) -> str:
    return f'<div>{title}</div><div style="{_ROW_STYLE}">{"".join(boxes) or "empty"}</div>'
