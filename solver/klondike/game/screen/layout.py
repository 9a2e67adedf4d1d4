"""Where each pile and card lies in a window of a given size, and what lies under the mouse."""

from typing import NamedTuple

from textual.geometry import Offset, Region, Size

from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import COLUMNS, WASTE

STOCK = "stock"
FOUNDATIONS = ("S", "H", "C", "D")  # each foundation is a pile named by its suit
SMALLEST_WINDOW = Size(43, 16)
FOOTER_ROWS = 2

_CARD_SIZES = (Size(9, 7), Size(7, 5), Size(5, 4))
_LONGEST_COLUMN = 14  # rows: one for all the face-down cards, and one each from king to ace
_MIN_FANNED = 3
_LABEL_WIDTH = 3


class Spot(NamedTuple):
    """A pile, and the face-up card in it that is meant, if one is."""

    pile: str
    card: Card | None = None


class Placed(NamedTuple):
    """A card on the screen. ``card`` is ``None`` for a back, which stands for the ``hidden`` cards."""

    area: Region
    pile: str
    card: Card | None
    hidden: tuple[Card, ...] = ()


class CardLayout:
    """A board laid out in a window.

    ``places`` has each pile's area, ``cards`` what to paint in order, and ``rows`` the arrow keys' paths.
    """

    def __init__(self, window: Size, board: Board) -> None:
        self.window = window
        low, wide = window.height < 24, window.width >= 4.5 * window.height
        self.landscape = window.width >= 61 and (low or wide)
        piles_across = 10 if self.landscape else 7
        self.card_size = next(
            filter(lambda size: self._has_room_for(size, piles_across), _CARD_SIZES), _CARD_SIZES[-1]
        )
        self.floor = window.height - FOOTER_ROWS
        self.places = self._at_the_sides() if self.landscape else self._on_top()
        tops = [STOCK, WASTE, *FOUNDATIONS]
        self.rows = [[*tops[:2], *COLUMNS, *tops[2:]]] if self.landscape else [tops, list(COLUMNS)]
        self.cards = [Placed(self.places[STOCK], STOCK, None)] if board.stock else []
        self._fan_waste(board)
        for suit in FOUNDATIONS:
            for rank in range(max(1, board.foundations[suit] - 1), board.foundations[suit] + 1):
                self.cards.append(Placed(self.places[suit], suit, Card(rank, suit)))
        for index in range(len(COLUMNS)):
            self._spread_column(board, index)

    @property
    def too_small(self) -> bool:
        return self.window.width < SMALLEST_WINDOW.width or self.window.height < SMALLEST_WINDOW.height

    def area_of(self, spot: Spot) -> Region:
        """Where the spot's card is, or else the top of its pile."""
        in_pile = [placed for placed in self.cards if placed.pile == spot.pile]
        named = [placed for placed in in_pile if spot.card and placed.card == spot.card]
        return (named or in_pile)[-1].area if in_pile else self.places[spot.pile]

    def spot_at(self, point: Offset) -> Spot | None:
        for placed in reversed(self.cards):
            if placed.area.contains_point(point):
                return Spot(placed.pile, placed.card)
        return next((Spot(pile) for pile in self.places if self._zone(pile).contains_point(point)), None)

    def pile_under(self, area: Region) -> str | None:
        """The pile that a dragged card covers most of."""
        overlaps = {pile: self._zone(pile).intersection(area).area for pile in self.places}
        pile = max(overlaps, key=overlaps.__getitem__)
        return pile if overlaps[pile] else None

    def _zone(self, pile: str) -> Region:
        x, y, width, height = self.places[pile]
        return Region(x, y, width, self.floor - y if pile in COLUMNS else height)

    def _has_room_for(self, card: Size, piles_across: int) -> bool:
        above = 2 if self.landscape else 3 + card.height
        roomy = card.height - 1 if card == _CARD_SIZES[0] else 0
        tall_enough = above + _LONGEST_COLUMN + roomy + FOOTER_ROWS <= self.window.height
        return tall_enough and piles_across * (card.width + 1) <= self.window.width

    def _on_top(self) -> dict[str, Region]:
        width, height = self.card_size
        pitch = min(width + 4, (self.window.width - 1) // 7)
        left = (self.window.width - 6 * pitch - width + 1) // 2
        order = {STOCK: 0, WASTE: 1} | {suit: nth for nth, suit in enumerate(FOUNDATIONS, 3)}
        places = {pile: Region(left + nth * pitch, 2, width, height) for pile, nth in order.items()}
        return places | {
            pile: Region(left + nth * pitch, 3 + height, width, height) for nth, pile in enumerate(COLUMNS)
        }

    def _at_the_sides(self) -> dict[str, Region]:
        width, height = self.card_size
        pitch = min(width + 3, self.window.width // 10)
        aisle = max(0, min(4, (self.window.width - 10 * pitch) // 2))
        left = (self.window.width - 9 * pitch - width - 2 * aisle + 1) // 2
        lower = 3 + height
        places = {STOCK: Region(left, 2, width, height), WASTE: Region(left, lower, width, height)}
        for nth, pile in enumerate(COLUMNS, 1):
            places[pile] = Region(left + aisle + nth * pitch, 2, width, height)
        for index, suit in enumerate(FOUNDATIONS):
            x = left + 2 * aisle + (8 + index % 2) * pitch
            places[suit] = Region(x, 2 if index < 2 else lower, width, height)
        return places

    def _fan_waste(self, board: Board) -> None:
        """Spread a draw's worth of the waste, or as much of it as there is room for."""
        step = Offset(0, 1) if self.landscape else Offset(_LABEL_WIDTH + (self.card_size.width > 5), 0)
        first = self.places[WASTE]
        if self.landscape:
            room = self.floor - first.bottom
        else:
            room = (self.places[FOUNDATIONS[0]].x - 1 - first.right) // step.x
        fanned = board.waste[-min(max(_MIN_FANNED, room + 1), board.rules.draw) :]
        self.shows_whole_draw = fanned == board.waste[-board.rules.draw :]
        if board.rules.draw == 1 and len(board.waste) > 1:  # seen when the top card is dragged away
            self.cards.append(Placed(self.places[WASTE], WASTE, board.waste[-2]))
        for index, card in enumerate(fanned):
            self.cards.append(Placed(self.places[WASTE].translate(step * index), WASTE, card))

    def _spread_column(self, board: Board, index: int) -> None:
        """As rows run short: cut the last card, then stack the backs, then hide the middle of the run."""
        pile, hidden, run = COLUMNS[index], board.face_down[index], board.face_up(index)
        x, y, width, height = self.places[pile]
        room = self.floor - y
        backs = hidden if hidden + len(run) + 1 <= room else min(hidden, max(1, room - len(run) - 1))
        step = 2 if height > 5 and backs + 2 * len(run) + height - 2 <= room else 1
        if (excess := backs + len(run) - room) > 0:
            run = run[:1] + run[1 + excess :]
        down = board.columns[index][:hidden]
        stacks = (
            [down[: hidden - backs + 1], *([card] for card in down[hidden - backs + 1 :])] if hidden else []
        )
        rows: list[tuple[Card | None, list[Card]]] = [(None, stack) for stack in stacks]
        for card, stack in rows + [(card, []) for card in run]:
            area = Region(x, y, width, min(height, self.floor - y))
            self.cards.append(Placed(area, pile, card, tuple(stack)))
            y += step if card else 1
