"""Cards in words, each with where it lies the first time that it is named."""

import re
from collections.abc import Iterable

from klondike.analysis.reasons.obstacles import Standstill, WatchedStart
from klondike.model.board import Board
from klondike.model.moves import COLUMNS
from klondike.proof.claims import BIT, each
from klondike.text import listed

LEGEND = "Cards in <> are face down."
IN_STOCK = re.compile(r" \((?:both in )?stock\)")
IN_STOCK_OR_BURIED = re.compile(rf"{IN_STOCK.pattern}| \((?:both )?under .*?\)(?! can never)")
_UNSEEN = "an unseen card"
_TEXTS = {bit: str(card) for card, bit in BIT.items()}


class CardNames:
    def __init__(self, board: Board, start: WatchedStart, unseen: int) -> None:
        self._start, self._unseen = start, unseen
        self._hidden = 0
        self._places = dict.fromkeys(map(BIT.__getitem__, board.stock), "stock")
        self._places |= dict.fromkeys(map(BIT.__getitem__, board.waste), "waste")
        for name, column, down in zip(COLUMNS, board.columns, board.face_down, strict=True):
            cards = [BIT[card] for card in column]
            self._places |= dict.fromkeys(cards, name)
            self._hidden |= sum(cards[:down])
        self.located = 0  # the cards whose places have been given

    def name(self, card: int) -> str:
        if card & self._unseen:
            return _UNSEEN
        text = _TEXTS[card]
        return f"<{text}>" if card & self._hidden else text

    def listed(self, cards: int, joint: str = "and") -> str:
        return listed(map(self.name, each(cards)), f" {joint} ")

    def in_a_row(self, cards: Iterable[int]) -> str:
        return " ".join(map(self.name, cards))

    def place(self, card: int) -> str:
        return self._places.get(card, "home")

    def in_order(self, cards: int, standstill: Standstill) -> list[int]:
        """Buried cards come first, since the next fact is more often about the others."""
        return [*each(cards & standstill.buried), *each(cards & ~standstill.buried)]

    def placed(self, cards: int, standstill: Standstill, joint: str = "and", subject: int = 0) -> str:
        """With their places on the board, unless those are known or do not matter."""
        fresh, ordered = cards & ~self.located & ~standstill.claim.floating, self.in_order(cards, standstill)
        self.located |= fresh
        places = {card: self._whereabouts(card, standstill, subject) for card in each(fresh)}
        if fresh == cards and len(places) == 2 and places[ordered[0]] == (place := places[ordered[1]]):
            both = "both" if place == "home" or place.startswith("under") else "both in"
            return f"{self.listed(cards, joint)} ({both} {place})"
        names = (self.name(card) + (f" ({places[card]})" if card & fresh else "") for card in ordered)
        return listed(names, f" {joint} ")

    def _whereabouts(self, card: int, standstill: Standstill, subject: int) -> str:
        if card & standstill.buried:
            top = self._start.pile_of[card] & standstill.tops
            return f"under {'it' if top == subject else self.name(top)}"
        return self.place(card)
