"""Cards as a file gives them, and the checks that turn them into a board or name the line at fault."""

import operator
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Literal, NamedTuple

from klondike.errors import InvalidPositionError, KlondikeError, UnreadableError
from klondike.model.board import STOCK_SIZE, TABLEAU_SIZE, Board
from klondike.model.cards import DECK, SUITS, Card
from klondike.model.moves import COLUMNS
from klondike.model.rules import Rules
from klondike.notation.alphabets import ENGLISH, alphabet_of
from klondike.text import counted, quoted

FRESH_HEIGHTS = [1, 2, 3, 4, 5, 6, 7]
_FRESH_FACE_DOWN = [0, 1, 2, 3, 4, 5, 6]
Dealing = Literal["rows", "columns"]
# The row and the column that each of a deck's first 28 cards goes to.
PLACES: dict[Dealing, list[tuple[int, int]]] = {
    "rows": [(row, column) for row in range(7) for column in range(row, 7)],
    "columns": [(row, column) for column in range(7) for row in range(column + 1)],
}
_MAX_PLACES_NAMED = 3


class WrittenCard(NamedTuple):
    """One card of a file, by its ``name`` there, in upper case. The name is ``None`` for ``??``."""

    name: str | None
    line: int
    is_face_down: bool = False

    def __str__(self) -> str:
        return self.name or "??"


@dataclass
class Layout:
    """Piles in the order of ``Board``'s. ``foundations`` lists every card home, ``tops`` only the last."""

    columns: list[list[WrittenCard]] = field(default_factory=lambda: [[] for _ in COLUMNS])
    stock: list[WrittenCard] = field(default_factory=list)
    waste: list[WrittenCard] = field(default_factory=list)
    foundations: list[WrittenCard] = field(default_factory=list)
    tops: list[WrittenCard] = field(default_factory=list)  # a suit that is here twice must be here whole
    marks_face_down: bool = False  # whether the file shows that a card without a mark is face up
    may_be_mirrored: bool = False  # whether the format may list the longest column first
    assumptions: list[str] = field(default_factory=list)  # made in reading it, for the user to check

    @classmethod
    def dealt(cls, deck: list[WrittenCard], dealing: Dealing) -> "Layout":
        layout = cls(stock=deck[TABLEAU_SIZE:][::-1])
        for (row, column), entry in zip(PLACES[dealing], deck, strict=False):
            layout.columns[column].append(entry._replace(is_face_down=row < column or entry.name is None))
        return layout

    def count_cards(self) -> int:
        return sum(map(len, self._piles().values())) + len(self._home())

    def missing_cards(self) -> str:
        return " ".join(map(str, self._cards_not_given())) or "no card"

    def board(self, rules: Rules, masked: bool = False) -> Board:
        """The board, once every check has passed. ``masked`` allows ``??`` for cards that are not seen."""
        if len(self.columns) != len(COLUMNS):
            raise InvalidPositionError(
                f"Klondike has 7 columns, and this deal has {len(self.columns)}; "
                f"missing: {self.missing_cards()}"
            )
        if self.may_be_mirrored and self._is_mirrored(rules):
            self.columns.reverse()
            self.assumptions.append("The longest column is listed first, so the last one listed is t1.")
        stand_ins = self._stand_ins(masked)
        if self._is_fresh_without_marks(FRESH_HEIGHTS, rules):
            face_down = _FRESH_FACE_DOWN
        else:
            face_down = [self._count_face_down(index, rules) for index in range(len(COLUMNS))]
        if len(talon := self.stock + self.waste) > STOCK_SIZE:
            raise _fault(talon[0], f"the stock and waste hold {len(talon)} cards; a game has at most 24")
        unseen = iter(stand_ins)
        *columns, stock, waste = (
            [self._cards[entry.name] if entry.name else next(unseen) for entry in pile]
            for pile in self._piles().values()
        )
        return Board(
            columns=columns,
            face_down=face_down,
            stock=stock,
            waste=waste,
            foundations=self._foundation_heights(),
            rules=rules,
            unknown=stand_ins,
        )

    @cached_property
    def _cards(self) -> Mapping[str, Card]:
        """The card that each name stands for. The piles must be complete by now."""
        entries = chain(*self._piles().values(), self.foundations, self.tops)
        alphabet, cards = alphabet_of({entry.name: entry.line for entry in entries if entry.name})
        if alphabet != ENGLISH:
            self.assumptions.append(
                f"The cards are read in {alphabet}. Answers and moves use the English letters."
            )
        return cards

    def _piles(self) -> dict[str, list[WrittenCard]]:
        columns = {f"t{number}": column for number, column in enumerate(self.columns, 1)}
        return columns | {"the stock": self.stock, "the waste": self.waste}

    def _home(self) -> list[tuple[Card, WrittenCard]]:
        """Each card on the foundations, with the entry that puts it there."""
        whole, tops = (
            [(self._cards[entry.name], entry) for entry in pile if entry.name]
            for pile in (self.foundations, self.tops)
        )
        suits = [card.suit for card, _ in tops]
        alone = [(card, entry) for card, entry in tops if suits.count(card.suit) == 1]
        return (
            whole
            + tops
            + [(Card(rank, card.suit), entry) for card, entry in alone for rank in range(1, card.rank)]
        )

    def _places(self) -> dict[Card, list[str]]:
        places: defaultdict[Card, list[str]] = defaultdict(list)
        for name, pile in self._piles().items():
            for entry in pile:
                if entry.name:
                    places[self._cards[entry.name]].append(f"{name} on line {entry.line}")
        for card, entry in self._home():
            places[card].append(f"the foundations on line {entry.line}")
        return places

    def _cards_not_given(self) -> list[Card]:
        return sorted(set(DECK) - self._places().keys())

    def _is_mirrored(self, rules: Rules) -> bool:
        """Whether the columns make sense only from the right."""
        hidden = [sum(entry.is_face_down for entry in column) for column in self.columns]
        from_left, from_right = (
            all(map(operator.le, each, _FRESH_FACE_DOWN)) for each in (hidden, hidden[::-1])
        )
        return (from_right and not from_left) or self._is_fresh_without_marks(FRESH_HEIGHTS[::-1], rules)

    def _stand_ins(self, masked: bool) -> list[Card]:
        """The cards that the masks stand for, once the deck is known to be whole."""
        unseen, masks = self._cards_not_given(), 0
        for name, pile in (self._piles() | {"the foundations": self.foundations + self.tops}).items():
            for line in (entry.line for entry in pile if entry.name is None):
                masks += 1
                if not masked:
                    raise UnreadableError(
                        f"line {line}: {name} has cards given as ?? or ##, and these face-down cards are "
                        "needed; `klondike solve` and `advise` work without them"
                    )
                if name not in (*COLUMNS, "the stock"):
                    raise UnreadableError(
                        f"line {line}: the cards of {name} are needed; "
                        "only face-down cards, in the columns or the stock, may be ??"
                    )
        faults = [
            f"{card} is doubled ({' and '.join(where[:_MAX_PLACES_NAMED])})"
            for card, where in self._places().items()
            if len(where) > 1
        ]
        names = " ".join(map(str, unseen))
        cards_are = "1 card is" if len(unseen) == 1 else f"{len(unseen)} cards are"
        if masks and masks != len(unseen):
            faults.append(f"the file has {masks} of ??, and {cards_are} not shown: {names or 'none'}")
        elif unseen and not masks:
            faults.append(f"{cards_are} missing: {names}")
            if len(faults) == 1:
                advice = "" if masked else " and use `klondike advise` or `solve`"
                faults.append(f"if you cannot see the face-down cards, write ?? for each{advice}")
        if faults:
            raise InvalidPositionError("; ".join(faults))
        return unseen

    def _is_fresh_without_marks(self, heights: list[int], rules: Rules) -> bool:
        """Whether this is a fresh deal, with these heights, whose cards all lie the same way up."""
        entries = list(chain(*self.columns))
        return (
            list(map(len, self.columns)) == heights
            and len(self.stock) + len(self.waste) == STOCK_SIZE
            and len({entry.is_face_down for entry in entries}) == 1
            and all(entry.name for entry in entries)
            and (not self.marks_face_down or any(self._misfits(column, rules) for column in self.columns))
        )

    def _misfits(self, run: list[WrittenCard], rules: Rules) -> list[tuple[WrittenCard, WrittenCard]]:
        """Each card of a face-up run that cannot lie where it does, with the card under it."""
        pairs = ((upper, lower) for lower, upper in pairwise(run))
        return [pair for pair in pairs if not rules.may_lie_on(*(self._cards[str(entry)] for entry in pair))]

    def _count_face_down(self, index: int, rules: Rules) -> int:
        name, column = COLUMNS[index], self.columns[index]
        for lower, upper in pairwise(column):
            if upper.is_face_down and not lower.is_face_down:
                raise _fault(upper, f"{upper} is face down on the face-up {lower} in {name}")
        hidden = [entry for entry in column if entry.is_face_down]
        if len(hidden) > index:
            most, names = counted(index, "face-down card"), " ".join(map(str, hidden))
            raise _fault(hidden[-1], f"{name} can have at most {most}, and has {len(hidden)}: {names}")
        if column and column[-1].is_face_down:
            raise _fault(column[-1], f"the last card of {name}, {column[-1]}, must be face up")
        for upper, lower in self._misfits(column[len(hidden) :], rules):
            children = rules.describe_children()
            raise _fault(
                upper, f"{upper} cannot lie face up on {lower} in {name}, which takes only {children}"
            )
        return len(hidden)

    def _foundation_heights(self) -> dict[str, int]:
        heights = dict.fromkeys(SUITS, 0)
        for card, entry in sorted(self._home()):
            heights[card.suit] += 1
            if card.rank != heights[card.suit]:
                raise _fault(
                    entry, f"{card} is on a foundation without {Card(heights[card.suit], card.suit)}"
                )
        return heights


def _fault(entry: WrittenCard, complaint: str) -> InvalidPositionError:
    return InvalidPositionError(f"line {entry.line}: {complaint}")


def is_fresh(board: Board) -> bool:
    """Whether ``board`` lies as a deal does before its first move."""
    return has_fresh_sizes(board) and board.face_down == _FRESH_FACE_DOWN


def has_fresh_sizes(board: Board) -> bool:
    return [len(column) for column in board.columns] == FRESH_HEIGHTS and len(board.stock) == STOCK_SIZE


def require_fresh(board: Board, format_name: str) -> None:
    if not is_fresh(board):
        raise KlondikeError(
            f"the {format_name} format cannot hold a game in progress; use json, piles or board"
        )


def check_layout(layout: object) -> None:
    if layout not in (None, *PLACES):
        raise KlondikeError(f"layout must be 'rows' or 'columns', not {quoted(str(layout))}")


def in_rows(deck: Any, layout: Dealing | None) -> Any:
    """A deck from Python in the order of ``Board.from_deck``, which refuses what is no deck."""
    if layout != "columns" or not isinstance(deck, Collection) or len(cards := list(deck)) != len(DECK):
        return deck
    return [cards[PLACES[layout].index(place)] for place in PLACES["rows"]] + cards[TABLEAU_SIZE:]
