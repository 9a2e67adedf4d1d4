"""What a player is shown of a game."""

import dataclasses
from collections.abc import Hashable

from klondike.model import board_display
from klondike.model.cards import DECK, Card
from klondike.model.moves import Move, Played, column_index
from klondike.model.rules import Rules


@dataclasses.dataclass(slots=True, repr=False)
class View:
    """What a person at the table would know. It is a copy, and holds nothing that leads to an unseen card.

    The attributes are those of ``Board``, as tuples, with ``None`` for each unseen card. With unlimited
    passes the stock counts as seen, since one free pass shows it. Under a limit a card is seen once drawn.

    >>> import klondike
    >>> view = klondike.deal(22).view()
    >>> view.columns[1], str(view.legal_moves()[0])
    ((None, Card(rank=3, suit='D')), 'AH foundation')
    """

    columns: tuple[tuple[Card | None, ...], ...]
    face_down: tuple[int, ...]
    stock: tuple[Card | None, ...]
    waste: tuple[Card, ...]
    foundations: dict[str, int]
    recycles: int
    recycles_left: int | None
    rules: Rules
    _legal_moves: tuple[Move, ...]
    _played: tuple[Played, ...]

    def legal_moves(self) -> list[Move]:
        return list(self._legal_moves)

    @property
    def history(self) -> list[Move]:
        """The moves played so far."""
        return [move for move, _, _ in self._played]

    def face_up(self, index: int) -> list[Card]:
        """The face-up cards of the column at ``index`` (from 0), deepest first."""
        return [card for card in self.columns[column_index(index)] if card]

    def unseen_cards(self) -> list[Card]:
        """The cards that lie somewhere among the ``None``, in the order of a new deck."""
        seen = {*self.stock, *self.waste}.union(*self.columns)
        return [card for card in DECK if card not in seen and card.rank > self.foundations[card.suit]]

    def key(self) -> Hashable:
        """Equal for two views exactly when they show the same position."""
        return self.columns, self.stock, self.waste, tuple(self.foundations.values()), self.recycles_left

    def __str__(self) -> str:
        return board_display.as_text(self)

    def __repr__(self) -> str:
        return f"<View {self.rules}, after {len(self._played)} moves>"

    def _repr_html_(self) -> str:
        return board_display.as_html(self)
