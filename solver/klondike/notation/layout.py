"""Cards as a file gives them, and the checks that turn them into a board or name the line at fault."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from klondike.errors import InvalidPositionError, KlondikeError, UnreadableError
from klondike.model.board import STOCK_SIZE, TABLEAU_SIZE, Board
from klondike.model.cards import DECK, SUITS, Card
from klondike.model.moves import COLUMNS
from klondike.model.rules import Rules
from klondike.notation.alphabets import ENGLISH, alphabet_of
from klondike.text import counted

FRESH_HEIGHTS = [1, 2, 3, 4, 5, 6, 7]
Dealing = Literal["rows", "columns"]
# The row and the column that each of a deck's first 28 cards goes to.
PLACES: dict[Dealing, list[tuple[int, int]]] = {
    "rows": [(row, column) for row in range(7) for column in range(row, 7)],
    "columns": [(row, column) for column in range(7) for row in range(column + 1)],
}
_MAX_PLACES_NAMED = 3


class Entry(NamedTuple):
    """One card of a file, by its ``name`` there, in upper case. The name is ``None`` for ``??``."""

    name: str | None
    line: int
    is_face_down: bool = False

    def __str__(self) -> str:
        return self.name or "??"


@dataclass
class Layout:
    """Piles in the order of ``Board``'s. ``foundations`` lists every card home, ``tops`` only the last."""

    columns: list[list[Entry]] = field(default_factory=lambda: [[] for _ in COLUMNS])
    stock: list[Entry] = field(default_factory=list)
    waste: list[Entry] = field(default_factory=list)
    foundations: list[Entry] = field(default_factory=list)
    tops: list[Entry] = field(default_factory=list)  # a suit that is here twice must be here whole
    marks_face_down: bool = False  # whether the file shows that a card without a mark is face up
    may_be_mirrored: bool = False  # whether the format may list the longest column first
    assumptions: list[str] = field(default_factory=list)  # made in reading it, for the user to check

    @classmethod
    def dealt(cls, deck: list[Entry], dealing: Dealing) -> "Layout":
        layout = cls(stock=deck[TABLEAU_SIZE:][::-1])
        for (row, column), entry in zip(PLACES[dealing], deck, strict=False):
            layout.columns[column].append(entry._replace(is_face_down=row < column or entry.name is None))
        return layout

    def entries(self) -> list[Entry]:
        piles = (*self.columns, self.stock, self.waste, self.foundations, self.tops)
        return [entry for pile in piles for entry in pile]

    def count_cards(self) -> int:
        home = _Checker(self, Rules()).home
        return len(self.entries()) - len(self.foundations) - len(self.tops) + len(home)

    def missing_cards(self) -> str:
        return " ".join(map(str, _Checker(self, Rules()).cards_not_given())) or "no card"

    def board(self, rules: Rules, masked: bool = False) -> Board:
        """The board, once every check has passed. ``masked`` allows ``??`` for cards that are not seen."""
        return _Checker(self, rules).board(masked)


class _Checker:
    """Checks a layout under some rules, knowing which card each name stands for."""

    def __init__(self, layout: Layout, rules: Rules) -> None:
        alphabet, cards = alphabet_of({entry.name: entry.line for entry in layout.entries() if entry.name})
        self._layout, self._rules = layout, rules
        if alphabet != ENGLISH:
            layout.assumptions.append(
                f"The cards are read in {alphabet}. Answers and moves use the English letters."
            )
        self._cards: Mapping[str, Card] = cards
        self._columns = layout.columns
        self.home = self._cards_home()

    def board(self, masked: bool) -> Board:
        if len(self._columns) != len(COLUMNS):
            raise InvalidPositionError(
                f"Klondike has 7 columns, and this deal has {len(self._columns)}; "
                f"missing: {self._layout.missing_cards()}"
            )
        if self._is_mirrored():
            self._columns = self._columns[::-1]
            self._layout.assumptions.append(
                "The longest column is listed first, so the last one listed is t1."
            )
        self._check_masks(masked)
        stand_ins = self._unseen_cards(masked)
        unseen = iter(stand_ins)
        face_down = self._face_down_counts()
        self._check_stock_size()

        def cards(pile: list[Entry]) -> list[Card]:
            return [self._cards[entry.name] if entry.name else next(unseen) for entry in pile]

        return Board(
            columns=[cards(column) for column in self._columns],
            face_down=face_down,
            stock=cards(self._layout.stock),
            waste=cards(self._layout.waste),
            foundations=self._foundation_heights(),
            rules=self._rules,
            unknown=stand_ins,
        )

    def cards_not_given(self) -> list[Card]:
        places = self._places()
        return [card for card in DECK if card not in places]

    def _cards_home(self) -> list[tuple[Card, int]]:
        """Each card on the foundations, with the line that puts it there."""
        whole, tops = (
            [(self._cards[entry.name], entry.line) for entry in pile if entry.name]
            for pile in (self._layout.foundations, self._layout.tops)
        )
        suits = [card.suit for card, _ in tops]
        beneath = [
            (Card(rank, card.suit), line)
            for card, line in tops
            if suits.count(card.suit) == 1
            for rank in range(1, card.rank)
        ]
        return whole + beneath + tops

    def _piles(self) -> dict[str, list[Entry]]:
        others = {"the stock": self._layout.stock, "the waste": self._layout.waste}
        return dict(zip(COLUMNS, self._columns, strict=False)) | others

    def _places(self) -> dict[Card, list[str]]:
        places: defaultdict[Card, list[str]] = defaultdict(list)
        for name, pile in self._piles().items():
            for entry in pile:
                if entry.name:
                    places[self._cards[entry.name]].append(f"{name} on line {entry.line}")
        for card, line in self.home:
            places[card].append(f"the foundations on line {line}")
        return places

    def _is_mirrored(self) -> bool:
        """Whether the columns make sense only from the right."""
        if not self._layout.may_be_mirrored:
            return False
        if self._has_no_marks(FRESH_HEIGHTS[::-1]):
            return True
        hidden = [sum(entry.is_face_down for entry in column) for column in self._columns]
        from_left, from_right = (
            all(count <= index for index, count in enumerate(counts)) for counts in (hidden, hidden[::-1])
        )
        return from_right and not from_left

    def _check_masks(self, masked: bool) -> None:
        home = {"the foundations": self._layout.foundations + self._layout.tops}
        for name, pile in (self._piles() | home).items():
            line = next((entry.line for entry in pile if entry.name is None), None)
            if line is not None and not masked:
                raise UnreadableError(
                    f"line {line}: {name} has cards given as ?? or ##, and these face-down cards are needed; "
                    "only `klondike advise` works without them"
                )
            if line is not None and name not in (*COLUMNS, "the stock"):
                raise UnreadableError(
                    f"line {line}: the cards of {name} are needed; "
                    "only face-down cards, in the columns or the stock, may be ??"
                )

    def _unseen_cards(self, masked: bool) -> list[Card]:
        """The cards that the masks stand for, once the deck is known to be whole."""
        masks = sum(entry.name is None for entry in self._layout.entries())
        places = self._places()
        unseen = [card for card in DECK if card not in places]
        faults = [
            f"{card} is doubled ({' and '.join(where[:_MAX_PLACES_NAMED])})"
            for card, where in places.items()
            if len(where) > 1
        ]
        names = " ".join(map(str, unseen))
        if masks and masks != len(unseen):
            faults.append(f"the file has {masks} of ??, and {_counted(unseen)} not shown: {names or 'none'}")
        elif unseen and not masks:
            faults.append(f"{_counted(unseen)} missing: {names}")
            if len(faults) == 1:
                advice = "" if masked else " and use `klondike advise`"
                faults.append(f"if you cannot see the face-down cards, write ?? for each{advice}")
        if faults:
            raise InvalidPositionError("; ".join(faults))
        return unseen

    def _face_down_counts(self) -> list[int]:
        if self._has_no_marks(FRESH_HEIGHTS):
            return [height - 1 for height in FRESH_HEIGHTS]
        return [self._count_face_down(column, index) for index, column in enumerate(self._columns)]

    def _has_no_marks(self, heights: list[int]) -> bool:
        """Whether this is a fresh deal, with these heights, whose cards all lie the same way up."""
        entries = [entry for column in self._columns for entry in column]
        return (
            [len(column) for column in self._columns] == heights
            and len(self._layout.stock) + len(self._layout.waste) == STOCK_SIZE
            and len({entry.is_face_down for entry in entries}) == 1
            and all(entry.name for entry in entries)
            and not (self._layout.marks_face_down and self._could_all_be_face_up())
        )

    def _could_all_be_face_up(self) -> bool:
        return all(
            self._may_lie_on(upper, lower) for column in self._columns for lower, upper in pairwise(column)
        )

    def _shown(self, entry: Entry) -> str:
        return str(self._cards[entry.name] if entry.name else entry)

    def _may_lie_on(self, upper: Entry, lower: Entry) -> bool:
        assert upper.name and lower.name  # a masked card is face down
        return self._rules.may_lie_on(self._cards[upper.name], self._cards[lower.name])

    def _count_face_down(self, column: list[Entry], index: int) -> int:
        name = COLUMNS[index]
        for lower, upper in pairwise(column):
            if upper.is_face_down and not lower.is_face_down:
                raise InvalidPositionError(
                    f"line {upper.line}: {self._shown(upper)} is face down on the face-up "
                    f"{self._shown(lower)} in {name}"
                )
        hidden = [entry for entry in column if entry.is_face_down]
        if len(hidden) > index:
            raise InvalidPositionError(
                f"line {hidden[-1].line}: {name} can have at most {counted(index, 'face-down card')}, "
                f"and has {len(hidden)}: {' '.join(map(self._shown, hidden))}"
            )
        if column and column[-1].is_face_down:
            raise InvalidPositionError(
                f"line {column[-1].line}: the last card of {name}, {self._shown(column[-1])}, must be face up"
            )
        for lower, upper in pairwise(column[len(hidden) :]):
            if not self._may_lie_on(upper, lower):
                raise InvalidPositionError(
                    f"line {upper.line}: "
                    f"{self._shown(upper)} cannot lie face up on {self._shown(lower)} in {name}, "
                    f"which takes only {self._rules.describe_children()}"
                )
        return len(hidden)

    def _check_stock_size(self) -> None:
        entries = self._layout.stock + self._layout.waste
        if len(entries) > STOCK_SIZE:
            raise InvalidPositionError(
                f"line {entries[0].line}: the stock and waste hold {len(entries)} cards; "
                "a game has at most 24"
            )

    def _foundation_heights(self) -> dict[str, int]:
        heights = dict.fromkeys(SUITS, 0)
        for card, line in sorted(self.home):
            heights[card.suit] += 1
            if card.rank != heights[card.suit]:
                lacking = Card(heights[card.suit], card.suit)
                raise InvalidPositionError(f"line {line}: {card} is on a foundation without {lacking}")
        return heights


def _counted(cards: list[Card]) -> str:
    return "1 card is" if len(cards) == 1 else f"{len(cards)} cards are"


def is_fresh(board: Board) -> bool:
    """Whether ``board`` lies as a deal does before its first move."""
    return has_fresh_sizes(board) and board.face_down == [height - 1 for height in FRESH_HEIGHTS]


def has_fresh_sizes(board: Board) -> bool:
    return [len(column) for column in board.columns] == FRESH_HEIGHTS and len(board.stock) == STOCK_SIZE


def require_fresh(board: Board, format_name: str) -> None:
    if not is_fresh(board):
        raise KlondikeError(
            f"the {format_name} format cannot hold a game in progress; use json, piles or board"
        )
