"""Cards as a file gives them, and the checks that turn them into a board or name the line at fault."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from klondike.board import STOCK_SIZE, Board
from klondike.cards import DECK, SUITS, Card
from klondike.errors import InvalidPositionError, UnreadableError
from klondike.moves import COLUMNS
from klondike.rules import Rules

_FRESH_HEIGHTS = [1, 2, 3, 4, 5, 6, 7]
_MAX_PLACES_NAMED = 3


class Entry(NamedTuple):
    """One card of a file. ``card`` is ``None`` where the file has ``??``."""

    card: Card | None
    line: int
    is_face_down: bool = False

    def __str__(self) -> str:
        return str(self.card or "??")


class Reading(NamedTuple):
    """A deal as read. The cards in ``stand_ins`` fill the places that the file gave as ``??``."""

    board: Board
    stand_ins: frozenset[Card] = frozenset()


@dataclass
class Layout:
    """Piles in the order of ``Board``'s. ``foundations`` has every card on them."""

    columns: list[list[Entry]] = field(default_factory=lambda: [[] for _ in COLUMNS])
    stock: list[Entry] = field(default_factory=list)
    waste: list[Entry] = field(default_factory=list)
    foundations: list[Entry] = field(default_factory=list)
    rules: Rules = field(default_factory=Rules)
    recycles: int = 0
    marks_face_down: bool = False  # whether the file shows that a card without a mark is face up

    def reading(self, name: str, *, masked: bool) -> Reading:
        if len(self.columns) != len(COLUMNS):
            raise InvalidPositionError(
                f"Klondike has 7 columns, and this deal has {len(self.columns)}; "
                f"missing: {self.missing_cards()}"
            )
        self._check_masks(masked)
        stand_ins = self._unseen_cards(masked)
        unseen = iter(stand_ins)
        face_down = self._face_down_counts()
        self._check_stock_size()

        def cards(pile: list[Entry]) -> list[Card]:
            return [entry.card or next(unseen) for entry in pile]

        board = Board(
            columns=[cards(column) for column in self.columns],
            face_down=face_down,
            stock=cards(self.stock),
            waste=cards(self.waste),
            foundations=self._foundation_heights(),
            recycles=self.recycles,
            rules=self.rules,
            name=name,
        )
        return Reading(board, frozenset(stand_ins))

    def missing_cards(self) -> str:
        piles = (*self.columns, self.stock, self.waste, self.foundations)
        given = {entry.card for pile in piles for entry in pile}
        return " ".join(str(card) for card in DECK if card not in given) or "no card"

    def _piles(self) -> dict[str, list[Entry]]:
        others = {"the stock": self.stock, "the waste": self.waste, "the foundations": self.foundations}
        return dict(zip(COLUMNS, self.columns, strict=True)) | others

    def _check_masks(self, masked: bool) -> None:
        for name, pile in self._piles().items():
            line = next((entry.line for entry in pile if entry.card is None), None)
            if line is not None and not masked:
                raise UnreadableError(
                    f"line {line}: {name} has cards given as ?? or ##, and these face-down cards are needed; "
                    "only `klondike advise` works without them"
                )
            if line is not None and name not in COLUMNS:
                raise UnreadableError(
                    f"line {line}: the cards of {name} are needed; "
                    "only face-down cards in the columns may be ??"
                )

    def _unseen_cards(self, masked: bool) -> list[Card]:
        """The cards that the masks stand for, once the deck is known to be whole."""
        places: defaultdict[Card | None, list[str]] = defaultdict(list)
        for name, pile in self._piles().items():
            for entry in pile:
                places[entry.card].append(f"{name} on line {entry.line}")
        masks = len(places.pop(None, []))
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
        if not self.marks_face_down and self._is_unmarked_fresh_deal():
            return [height - 1 for height in _FRESH_HEIGHTS]
        return [_count_face_down(column, index, self.rules) for index, column in enumerate(self.columns)]

    def _is_unmarked_fresh_deal(self) -> bool:
        """Whether the piles have the sizes of a fresh deal, and its cards all lie the same way up."""
        marks = {entry.is_face_down for column in self.columns for entry in column}
        return (
            [len(column) for column in self.columns] == _FRESH_HEIGHTS
            and len(self.stock) == STOCK_SIZE
            and len(marks) == 1
            and all(entry.card for column in self.columns for entry in column)
        )

    def _check_stock_size(self) -> None:
        entries = self.stock + self.waste
        if len(entries) > STOCK_SIZE:
            raise InvalidPositionError(
                f"line {entries[0].line}: the stock and waste hold {len(entries)} cards; "
                "a game has at most 24"
            )

    def _foundation_heights(self) -> dict[str, int]:
        heights = dict.fromkeys(SUITS, 0)
        for card, line in sorted((entry.card, entry.line) for entry in self.foundations if entry.card):
            heights[card.suit] += 1
            if card.rank != heights[card.suit]:
                lacking = Card(heights[card.suit], card.suit)
                raise InvalidPositionError(f"line {line}: {card} is on a foundation without {lacking}")
        return heights


def _counted(cards: list[Card]) -> str:
    return "1 card is" if len(cards) == 1 else f"{len(cards)} cards are"


def _count_face_down(column: list[Entry], index: int, rules: Rules) -> int:
    name = COLUMNS[index]
    for lower, upper in pairwise(column):
        if upper.is_face_down and not lower.is_face_down:
            raise InvalidPositionError(
                f"line {upper.line}: {upper} is face down on the face-up {lower} in {name}"
            )
    hidden = [entry for entry in column if entry.is_face_down]
    if len(hidden) > index:
        raise InvalidPositionError(
            f"line {hidden[-1].line}: {name} can have at most {index} face-down "
            f"card{'' if index == 1 else 's'}, and has {len(hidden)}: {' '.join(map(str, hidden))}"
        )
    if column and column[-1].is_face_down:
        raise InvalidPositionError(
            f"line {column[-1].line}: the last card of {name}, {column[-1]}, must be face up"
        )
    for lower, upper in pairwise(column[len(hidden) :]):
        assert lower.card and upper.card  # a masked card is face down
        if not rules.may_lie_on(upper.card, lower.card):
            raise InvalidPositionError(
                f"line {upper.line}: {upper} cannot lie face up on {lower} in {name}, "
                f"which takes only {rules.describe_children()}"
            )
    return len(hidden)


def is_fresh(board: Board) -> bool:
    """Whether ``board`` lies as a deal does before its first move."""
    return has_fresh_sizes(board) and board.face_down == [height - 1 for height in _FRESH_HEIGHTS]


def has_fresh_sizes(board: Board) -> bool:
    return [len(column) for column in board.columns] == _FRESH_HEIGHTS and len(board.stock) == STOCK_SIZE
