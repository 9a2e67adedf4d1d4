"""The questions that set up a game which is already in progress."""

import re
from collections import Counter
from itertools import chain, pairwise

from klondike.coach.typed_cards import cards_in
from klondike.errors import InvalidPositionError, UnreadableError
from klondike.model.board import STOCK_SIZE, Board
from klondike.model.cards import DECK, Card
from klondike.model.moves import COLUMN_INDEX, COLUMNS, WASTE
from klondike.model.rules import Rules
from klondike.text import quoted

FOUNDATIONS, STOCK, RECYCLES = "foundations", "stock", "recycles"
_QUESTIONS = {
    **{
        name: f"{name}: how many cards are face down, then the face-up ones from the highest, as in 2 9s 8h"
        for name in COLUMNS
    },
    FOUNDATIONS: "The top card of each foundation",
    WASTE: "All the cards of the waste, top card last",
    STOCK: "The stock as it is drawn, or nothing if you have not seen it",
    RECYCLES: "How often the waste has been turned over",
}
_LABEL = re.compile(
    r"(t[1-7]|foundations|waste|stock|recycles)(?: \((?:top card last|drawn from the left)\))? ?: *",
    re.IGNORECASE | re.ASCII,
)
_UNSEEN = re.compile(r"\?\?|##")
# A count of the face-down cards, those cards as the table shows them, and the face-up cards.
_COLUMN = re.compile(rf"(?:([0-9]{{1,2}})(?:[ ,]+|$))?((?:(?:{_UNSEEN.pattern}|<[^<>]+>)[ ,]*)*)(.*)")

Pile = list[Card | None]  # None is a card that has not been seen


def pile_named_in(text: str) -> str | None:
    """What a line of the coach's table is about.

    >>> pile_named_in("Waste (top card last): 7H"), pile_named_in("7H")
    ('waste', None)
    """
    return label[1].lower() if (label := _LABEL.match(text)) else None


class Joining:
    """Takes an answer for each column, the foundations, the waste and the recycles. The rest is stock.

    An answer may be a line of the table as the coach prints it. It is then for the pile that it names.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._piles: dict[str, Pile] = {STOCK: []}
        self._face_down: dict[str, int] = {}
        self._recycles = 0 if rules.passes in (None, 1) else None

    def question(self) -> str:
        return _QUESTIONS[self._asked()]

    def answer(self, text: str) -> Board | None:
        """Take the next answer, and give the board after the last. A refusal leaves this unusable."""
        named = pile_named_in(text)
        name = named or self._asked()
        text = _LABEL.sub("", text, count=1) if named else text
        if name == RECYCLES:
            self._recycles = self._recycles_in(text)
        elif name in COLUMNS:
            self._face_down[name], self._piles[name] = self._column_in(name, text)
        elif name == STOCK:
            self._piles = {FOUNDATIONS: [], WASTE: []} | self._piles | {STOCK: _pile_in(text)}
        elif name == FOUNDATIONS:
            tops = _cards_in(text)
            self._piles[name] = [Card(rank, top.suit) for top in tops for rank in range(1, top.rank + 1)]
        else:
            self._piles[WASTE] = [*_cards_in(text)]
            if named:  # The table leaves out empty foundations, and always goes on to the stock.
                self._piles.setdefault(FOUNDATIONS, [])
                self._piles.pop(STOCK, None)
        for card, count in Counter(filter(None, chain(*self._piles.values()))).items():
            if count > 1:
                raise InvalidPositionError(
                    f"{card} would be there twice; undo goes back to an earlier answer"
                )
        if self._asked() != RECYCLES:
            return None
        board = self._board()
        return None if self._recycles is None else board

    def _asked(self) -> str:
        return next(name for name in _QUESTIONS if name not in self._piles)

    def _recycles_in(self, text: str) -> int:
        most = self._rules.passes - 1 if self._rules.passes else 999
        if (text or "0") not in map(str, range(most + 1)):
            raise UnreadableError(f"give a number from 0 to {most}, not {quoted(text)}")
        return int(text or "0")

    def _column_in(self, name: str, text: str) -> tuple[int, Pile]:
        """The number of face-down cards, and the whole column."""
        parts = _COLUMN.match(text)
        assert parts
        count, face_down, face_up = parts.groups()
        hidden, run = _pile_in(re.sub("[<>]", " ", face_down)), _cards_in(face_up)
        if count and hidden and int(count) != len(hidden):
            raise UnreadableError(f"that says {count} face down, and shows {len(hidden)}")
        hidden = hidden or [None] * int(count or 0)
        if len(hidden) > COLUMN_INDEX[name]:
            raise InvalidPositionError(f"{name} can have at most {COLUMN_INDEX[name]} face down")
        if hidden and not run:
            raise InvalidPositionError("give the face-up cards too")
        for parent, child in pairwise(run):
            if not self._rules.may_lie_on(child, parent):
                raise InvalidPositionError(f"{child} cannot lie on {parent}")
        return len(hidden), [*hidden, *run]

    def _board(self) -> Board:
        piles, waste = self._piles, self._piles[WASTE]
        stock_size = len(DECK) - sum(len(pile) for name, pile in piles.items() if name != STOCK)
        if not 0 <= stock_size <= STOCK_SIZE - len(waste):
            raise InvalidPositionError(
                f"that leaves {stock_size + len(waste)} cards for the stock and the waste, "
                f"of which {len(waste)} are in the waste; a game has at most 24. "
                "undo goes back to an earlier answer"
            )
        stock = piles[STOCK] or [None] * stock_size
        if len(stock) != stock_size:
            raise InvalidPositionError(f"the other piles leave {stock_size} for the stock, not {len(stock)}")
        seen = set(chain(*piles.values()))
        unseen = [card for card in DECK if card not in seen]
        stand_ins = iter(unseen)

        def filled(pile: Pile) -> list[Card]:
            return [card or next(stand_ins) for card in pile]

        return Board(
            columns=[filled(piles[name]) for name in COLUMNS],
            face_down=[self._face_down[name] for name in COLUMNS],
            stock=filled(stock[::-1]),
            waste=filled(waste),
            foundations={card.suit: card.rank for card in filled(piles[FOUNDATIONS])},
            recycles=self._recycles or 0,
            rules=self._rules,
            unknown=unseen,
        )


def _pile_in(text: str) -> Pile:
    return [card for part in _UNSEEN.split(text) for card in (None, *_cards_in(part))][1:]


def _cards_in(text: str) -> list[Card]:
    if (cards := [] if text.lower() == "empty" else cards_in(text)) is None:
        raise UnreadableError(
            f"{quoted(text)} is not a list of cards; type them as in 7h ts, or nothing for none"
        )
    return cards
