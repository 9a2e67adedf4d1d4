"""Checks the ``Deal:`` and ``Next draw:`` lines of a board, which repeat its cards."""

import contextlib
import re
from collections.abc import Iterator, Mapping

from klondike.deals.numbered import Numbered, numbered_in
from klondike.errors import KlondikeError, UnreadableError
from klondike.model.board import Board
from klondike.model.cards import CARD_PATTERN, Card
from klondike.model.rules import Rules
from klondike.notation.formats import digits
from klondike.notation.layout import is_fresh
from klondike.notation.text_files import Line
from klondike.text import quoted


def stale_echoes(echoes: Mapping[str, Line], board: Board, draw: int) -> Iterator[str]:
    """A notice for each echo that ``board`` contradicts. ``draw`` is the file's own, whatever a flag says."""
    echo = echoes.get("deal")
    if echo and (start := _deal_named(echo)) and not could_come_from(start, board):
        yield f"Line {echo.number} names {quoted(echo.text)}, but that deal has other cards than these."
    if echo := echoes.get("next draw"):
        names = re.findall(rf"\b{CARD_PATTERN}(?!\w)", echo.text.partition("with")[0], re.IGNORECASE)
        upcoming = [card for card in board.stock[::-1][:draw] if card not in board.unknown]
        named = list(map(Card.parse, names))
        if named != upcoming and named and named == board.stock[:draw]:
            raise UnreadableError(
                f"line {echo.number}: the next draw, {quoted(echo.text)}, is at the other end of the stock; "
                "mend the direction in the stock's label, or take this line out"
            )
        if named != upcoming:
            yield (
                f"Line {echo.number} gives the next draw as {quoted(echo.text)}, but at draw {draw} "
                f"the stock gives {' '.join(map(str, upcoming)) or 'no known card'}. The stock is used."
            )


def number_echoed(echoes: Mapping[str, Line]) -> Numbered | None:
    """The numbered deal that the ``Deal:`` line names, if it names one."""
    with contextlib.suppress(KlondikeError):
        if (echo := echoes.get("deal")) and (numbered := numbered_in(echo.text)):
            return numbered.checked()
    return None


def could_come_from(start: Board, board: Board) -> bool:
    """Whether the known cards that have never moved lie as they do in the fresh deal ``start``."""
    board = board.root()
    is_as_dealt = is_fresh(board)
    for index, (column, dealt) in enumerate(zip(board.columns, start.columns, strict=True)):
        unmoved = column if is_as_dealt else board.base(index) * bool(board.face_down[index])
        if any(
            card != other and card not in board.unknown for card, other in zip(unmoved, dealt, strict=False)
        ):
            return False
    remaining = iter(start.stock_order())
    return all(card in remaining for card in board.stock_order() if card not in board.unknown)


def _deal_named(echo: Line) -> Board | None:
    with contextlib.suppress(KlondikeError):
        if len(echo.text) == digits.LENGTH:
            return digits.layout_of([echo]).board(Rules())
        if numbered := numbered_in(echo.text):
            return numbered.board()
    return None
