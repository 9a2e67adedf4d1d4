"""The questions that set up a game which is already in progress."""

import re
from itertools import pairwise

from klondike.board import STOCK_SIZE, Board
from klondike.cards import DECK, Card
from klondike.coach.typed_cards import cards_in
from klondike.errors import InvalidPositionError, UnreadableError
from klondike.moves import COLUMNS
from klondike.quoting import quoted
from klondike.rules import Rules


class Joining:
    """Takes an answer for each column, the foundations, the waste and the recycles. The rest is stock."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._columns: list[tuple[int, list[Card]]] = []  # the number face down, and the cards face up
        self._home: list[Card] | None = None
        self._waste: list[Card] | None = None
        self._recycles = 0 if rules.passes in (None, 1) else None

    def question(self) -> str:
        if len(self._columns) < len(COLUMNS):
            name = COLUMNS[len(self._columns)]
            return (
                f"{name}: how many cards are face down, then the face-up ones from the highest, as in 2 9s 8h"
            )
        if self._home is None:
            return "The top card of each foundation"
        if self._waste is None:
            return "All the cards of the waste, top card last"
        return "How often the waste has been turned over"

    def answer(self, text: str) -> Board | None:
        """Take the next answer, and give the board after the last. A refused answer changes nothing."""
        if len(self._columns) < len(COLUMNS):
            self._columns.append(self._column_in(text))
        elif self._home is None:
            tops = _require_cards(text)
            self._home = self._new([Card(rank, top.suit) for top in tops for rank in range(1, top.rank + 1)])
        elif self._waste is None:
            waste = self._new(_require_cards(text))
            board = self._board(waste, 0)
            self._waste = waste
            return board if self._recycles is not None else None
        else:
            assert self._rules.passes
            if (text or "0") not in map(str, range(self._rules.passes)):
                raise UnreadableError(f"give a number from 0 to {self._rules.passes - 1}, not {quoted(text)}")
            return self._board(self._waste, int(text or "0"))
        return None

    def _column_in(self, text: str) -> tuple[int, list[Card]]:
        index = len(self._columns)
        count = re.match("([0-9]{1,2})(?:[ ,]+|$)", text)
        hidden, run = (
            int(count[1]) if count else 0,
            self._new(_require_cards(text[count.end() if count else 0 :])),
        )
        if hidden > index:
            raise InvalidPositionError(f"{COLUMNS[index]} can have at most {index} face down")
        if hidden and not run:
            raise InvalidPositionError("give the face-up cards too")
        for parent, child in pairwise(run):
            if not self._rules.may_lie_on(child, parent):
                raise InvalidPositionError(f"{child} cannot lie on {parent}")
        return hidden, run

    def _given(self) -> list[Card]:
        return [
            *(card for _, run in self._columns for card in run),
            *(self._home or ()),
            *(self._waste or ()),
        ]

    def _new(self, cards: list[Card]) -> list[Card]:
        for place, card in enumerate(cards):
            if card in self._given() or card in cards[:place]:
                raise InvalidPositionError(
                    f"{card} would be there twice; undo goes back to an earlier answer"
                )
        return cards

    def _board(self, waste: list[Card], recycles: int) -> Board:
        unseen = [card for card in DECK if card not in self._given() and card not in waste]
        stock_size = len(unseen) - sum(hidden for hidden, _ in self._columns)
        if not 0 <= stock_size <= STOCK_SIZE - len(waste):
            raise InvalidPositionError(
                f"that leaves {stock_size + len(waste)} cards for the stock and the waste, "
                f"of which {len(waste)} "
                "are in the waste; a game has at most 24. undo goes back to an earlier answer"
            )
        stand_ins = iter(unseen)
        return Board(
            columns=[[*(next(stand_ins) for _ in range(hidden)), *run] for hidden, run in self._columns],
            face_down=[hidden for hidden, _ in self._columns],
            stock=list(stand_ins),
            waste=waste,
            foundations={card.suit: card.rank for card in self._home or ()},
            recycles=recycles,
            rules=self._rules,
            unknown=unseen,
        )


def _require_cards(text: str) -> list[Card]:
    if (cards := cards_in(text)) is None:
        raise UnreadableError(
            f"{quoted(text)} is not a list of cards; type them as in 7h ts, or nothing for none"
        )
    return cards
