"""The rules model: a position with real columns, and the judge of every solution.

It shares no logic with the search, so that a win replayed here is checked independently.
"""

import copy
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from klondike.cards import ACE, DECK, KING, SUITS, Card
from klondike.errors import IllegalMoveError, InvalidPositionError
from klondike.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, WASTE, Move
from klondike.rules import Rules

STOCK_SIZE = 24
TABLEAU_SIZE = 28
_COLUMN_INDEX = {name: index for index, name in enumerate(COLUMNS)}


class _Played(NamedTuple):
    """What ``pop`` needs to take a move back."""

    move: Move
    cards_moved: int
    turned_up: bool


class Board:
    """A deal, or a game in progress. Read its attributes freely; change it with ``push`` and ``pop``.

    ``columns`` holds seven lists, deepest card first, of which the first ``face_down[i]`` are face down.
    ``stock`` and ``waste`` have their top card last. ``foundations`` maps a suit to its number of cards.
    ``recycles`` counts the times that the waste has been turned over. ``name`` says where the deal came
    from, such as ``"solvitaire:22"``.

    >>> import klondike
    >>> board = klondike.deal(22)
    >>> board.push(board.move_of(Card.parse("AH"), "foundation"))
    >>> board.foundations["H"], board.face_down[4]
    (1, 3)
    >>> print(board.pop())
    AH foundation
    """

    def __init__(
        self,
        *,
        columns: Iterable[Iterable[Card]],
        face_down: Iterable[int],
        stock: Iterable[Card] = (),
        waste: Iterable[Card] = (),
        foundations: Mapping[str, int] | None = None,
        recycles: int = 0,
        rules: Rules | None = None,
        name: str = "custom",
    ) -> None:
        self.columns = [list(column) for column in columns]
        self.face_down = list(face_down)
        self.stock = list(stock)
        self.waste = list(waste)
        self.foundations = dict.fromkeys(SUITS, 0) | dict(foundations or {})
        self.recycles = recycles
        self.rules = rules or Rules()
        self.name = name
        self._played: list[_Played] = []
        self._check_cards()
        self._check_piles()

    @classmethod
    def from_deck(cls, deck: Sequence[Card], rules: Rules | None = None, *, name: str = "custom") -> "Board":
        """Deal 28 cards row by row, each row starting a column later. The rest are drawn in order."""
        if len(deck) != len(DECK):
            raise InvalidPositionError(f"a deck has 52 cards, not {len(deck)}")
        columns: list[list[Card]] = [[] for _ in COLUMNS]
        cards = iter(deck)
        for row in range(len(COLUMNS)):
            for column in columns[row:]:
                column.append(next(cards))
        stock = reversed(deck[TABLEAU_SIZE:])
        return cls(columns=columns, face_down=range(len(COLUMNS)), stock=stock, rules=rules, name=name)

    def copy(self, rules: Rules | None = None) -> "Board":
        """An independent board with the same history, under other ``rules`` if they are given."""
        twin = copy.copy(self)
        twin.columns = [column.copy() for column in self.columns]
        twin.face_down = self.face_down.copy()
        twin.stock = self.stock.copy()
        twin.waste = self.waste.copy()
        twin.foundations = self.foundations.copy()
        twin._played = self._played.copy()
        twin.rules = rules or self.rules
        return twin

    def after(self, moves: int) -> "Board":
        """A copy as it stood after the first ``moves`` of its history."""
        earlier = self.copy()
        for _ in self._played[moves:]:
            earlier.pop()
        return earlier

    def root(self) -> "Board":
        """A copy as it stood before any move was pushed."""
        return self.after(0)

    @property
    def history(self) -> list[Move]:
        """The moves pushed so far."""
        return [played.move for played in self._played]

    @property
    def recycles_left(self) -> int | None:
        """How often the waste may still be turned over; ``None`` without a pass limit."""
        return None if self.rules.passes is None else max(0, self.rules.passes - 1 - self.recycles)

    def is_won(self) -> bool:
        return sum(self.foundations.values()) == len(DECK)

    def key(self) -> Hashable:
        """Equal for two boards exactly when the same cards lie the same way with as many recycles left."""
        columns = tuple(map(tuple, self.columns))
        return columns, tuple(self.face_down), tuple(self.stock), tuple(self.waste), self.recycles_left

    def face_up(self, index: int) -> list[Card]:
        """The face-up cards of the column at ``index`` (from 0), deepest first."""
        return self.columns[index][self.face_down[index] :]

    def pile(self, index: int) -> list[Card]:
        """The cards of a column that have yet to leave it: the face-down ones, and the one on them.

        A king with nothing under it need never move but to go home, so it is no pile.
        """
        cards = self.columns[index][: self.face_down[index] + 1]
        return [] if len(cards) == 1 and cards[0].rank == KING else cards

    def face_up_cards(self) -> list[Card]:
        return [card for index in range(len(COLUMNS)) for card in self.face_up(index)]

    def home_cards(self) -> list[Card]:
        """The cards on the foundations."""
        return [card for card in DECK if card.rank <= self.foundations[card.suit]]

    def stock_order(self) -> list[Card]:
        """The waste from its bottom, then the stock: the order in which a fresh pass turns them."""
        return self.waste + self.stock[::-1]

    def legal_moves(self) -> list[Move]:
        """Every move that ``push`` accepts."""
        moves = []
        for card, source, uncovered in self._movable_cards():
            if uncovered and self.foundations[card.suit] == card.rank - 1:
                moves.append(Move("card", card, source, FOUNDATION))
            for name, column in zip(COLUMNS, self.columns, strict=True):
                if self._takes(column, card):
                    moves.append(Move("card", card, source, name))
        if self.stock:
            moves.append(DRAW)
        elif self.waste and self.recycles_left != 0:
            moves.append(RECYCLE)
        return moves

    def move_of(self, card: Card, target: str) -> Move:
        """The move of ``card`` to ``target`` from wherever it lies. ``push`` judges whether it is legal."""
        return Move("card", card, self._pile_of(card), target)

    def push(self, move: Move) -> None:
        """Play ``move``, or raise ``IllegalMoveError`` with the reason and change nothing."""
        if move == DRAW:
            played = self._draw()
        elif move == RECYCLE:
            played = self._recycle()
        else:
            played = self._move_cards(move)
        self._played.append(played)

    def pop(self) -> Move:
        """Take back the last move, and return it."""
        if not self._played:
            raise IllegalMoveError("there is no move to undo")
        move, count, turned_up = self._played.pop()
        if move == DRAW:
            _turn_over(self.waste, self.stock, count)
        elif move == RECYCLE:
            _turn_over(self.stock, self.waste, count)
            self.recycles -= 1
        else:
            assert move.card and move.source and move.target
            if turned_up:
                self.face_down[_COLUMN_INDEX[move.source]] += 1
            self._put(move.source, self._take(move.target, move.card, count))
        return move

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.rules == other.rules and self.key() == other.key()

    def __repr__(self) -> str:
        return f"<Board {self.name}, {self.rules}, after {len(self._played)} moves>"

    def _movable_cards(self) -> Iterator[tuple[Card, str, bool]]:
        """Each card that a player may pick up, its pile, and whether nothing lies on it."""
        for index, name in enumerate(COLUMNS):
            run = self.face_up(index)
            for card in run:
                yield card, name, card == run[-1]
        if self.waste:
            yield self.waste[-1], WASTE, True
        if self.rules.worry_back:
            for suit, height in self.foundations.items():
                if height:
                    yield Card(height, suit), FOUNDATION, True

    def _pile_of(self, card: Card) -> str:
        if card.rank <= self.foundations[card.suit]:
            return FOUNDATION
        if card in self.waste:
            return WASTE
        for name, column, hidden in zip(COLUMNS, self.columns, self.face_down, strict=True):
            if card in column and column.index(card) >= hidden:
                return name
        # One message for the stock and the face-down cards, or trying a move would be a way to peek.
        raise IllegalMoveError(f"{card} is not face up")

    def _draw(self) -> _Played:
        if not self.stock:
            hint = "; recycle the waste first" if self.waste and self.recycles_left != 0 else ""
            raise IllegalMoveError(f"the stock is empty{hint}")
        count = min(self.rules.draw, len(self.stock))
        _turn_over(self.stock, self.waste, count)
        return _Played(DRAW, count, False)

    def _recycle(self) -> _Played:
        if self.stock:
            raise IllegalMoveError("the waste can be turned over only when the stock is empty")
        if not self.waste:
            raise IllegalMoveError("there is no waste to turn over")
        if self.recycles_left == 0:
            raise IllegalMoveError(f"no pass through the stock is left: the limit is {self.rules.passes}")
        count = len(self.waste)
        _turn_over(self.waste, self.stock, count)
        self.recycles += 1
        return _Played(RECYCLE, count, False)

    def _move_cards(self, move: Move) -> _Played:
        _, card, source, target = move
        if move.kind != "card" or card is None or source is None or target is None:
            raise IllegalMoveError("a move is a draw, a recycle, or a card with its source and target")
        count = self._count_lifted(card, source)
        self._check_target(card, count, source, target)
        self._put(target, self._take(source, card, count))
        index = _COLUMN_INDEX.get(source)
        turned_up = index is not None and 0 < self.face_down[index] == len(self.columns[index])
        if index is not None and turned_up:
            self.face_down[index] -= 1
        return _Played(move, count, turned_up)

    def _count_lifted(self, card: Card, source: str) -> int:
        """How many cards come along when ``card`` is picked up, if it may be."""
        pile = self._pile_of(card)
        if pile != source:
            raise IllegalMoveError(f"{card} is in {pile}, not in {source}")
        if source == WASTE:
            if card != self.waste[-1]:
                raise IllegalMoveError(f"{card} is not the top card of the waste; {self.waste[-1]} is")
            return 1
        if source == FOUNDATION:
            if not self.rules.worry_back:
                raise IllegalMoveError(f"{card} may not leave its foundation: worry back is off")
            if card.rank != self.foundations[card.suit]:
                raise IllegalMoveError(f"{card} is not the top card of its foundation")
            return 1
        column = self.columns[_COLUMN_INDEX[source]]
        return len(column) - column.index(card)

    def _check_target(self, card: Card, count: int, source: str, target: str) -> None:
        if target == source:
            raise IllegalMoveError(f"{card} is already in {target}")
        if target == FOUNDATION:
            if count > 1:
                raise IllegalMoveError(f"{card} is covered, and cards go to a foundation one at a time")
            height = self.foundations[card.suit]
            if card.rank != height + 1:
                raise IllegalMoveError(
                    f"{card} cannot go to its foundation before {Card(height + 1, card.suit)}"
                )
            return
        if target not in _COLUMN_INDEX:
            raise IllegalMoveError(f"a card can go to foundation or to t1 to t7, not to {target!r}")
        column = self.columns[_COLUMN_INDEX[target]]
        if self._takes(column, card):
            return
        if not column:
            allowed = "only a king" if self.rules.spaces == "kings" else "no card"
            raise IllegalMoveError(f"{card} cannot go to {target}: {allowed} enters an empty column")
        top = column[-1]
        wanted = "no card" if top.rank == ACE else f"only {self.rules.describe_children()}"
        raise IllegalMoveError(f"{card} cannot go on {top} in {target}, which takes {wanted}")

    def _takes(self, column: list[Card], card: Card) -> bool:
        return self.rules.may_lie_on(card, column[-1]) if column else self.rules.may_enter_empty_column(card)

    def _take(self, pile: str, card: Card, count: int) -> list[Card]:
        if pile == FOUNDATION:
            self.foundations[card.suit] -= 1
            return [card]
        cards = self._cards_in(pile)
        taken = cards[-count:]
        del cards[-count:]
        return taken

    def _put(self, pile: str, cards: list[Card]) -> None:
        if pile == FOUNDATION:
            self.foundations[cards[0].suit] += 1
        else:
            self._cards_in(pile).extend(cards)

    def _cards_in(self, pile: str) -> list[Card]:
        return self.waste if pile == WASTE else self.columns[_COLUMN_INDEX[pile]]

    def _check_cards(self) -> None:
        if set(self.foundations) != set(SUITS) or not all(0 <= n <= KING for n in self.foundations.values()):
            raise InvalidPositionError("foundations map the suits C, D, H and S to 0 to 13 cards")
        seen = Counter(card for pile in (*self.columns, self.stock, self.waste) for card in pile)
        seen.update(self.home_cards())
        faults = {
            "missing": [str(card) for card in DECK if card not in seen],
            "doubled": [str(card) for card in DECK if seen[card] > 1],
            "not cards": [repr(card) for card in seen.keys() - DECK],
        }
        if any(faults.values()):
            named = (f"{fault}: {' '.join(cards)}" for fault, cards in faults.items() if cards)
            raise InvalidPositionError("; ".join(named))

    def _check_piles(self) -> None:
        if len(self.columns) != len(COLUMNS) or len(self.face_down) != len(COLUMNS):
            raise InvalidPositionError(f"Klondike has 7 columns, not {len(self.columns)}")
        if (size := len(self.stock) + len(self.waste)) > STOCK_SIZE:
            raise InvalidPositionError(f"the stock and waste hold {size} cards; a game has at most 24")
        if self.recycles < 0:
            raise InvalidPositionError(f"the waste cannot have been turned over {self.recycles} times")
        for index, name in enumerate(COLUMNS):
            hidden, run = self.face_down[index], self.face_up(index)
            if not 0 <= hidden <= index:
                raise InvalidPositionError(
                    f"{name} has {hidden} face-down cards; it can have at most {index}"
                )
            if hidden and not run:
                raise InvalidPositionError(f"{name} has face-down cards and no face-up card on them")
            for lower, upper in pairwise(run):
                if not self.rules.may_lie_on(upper, lower):
                    raise InvalidPositionError(f"{upper} cannot lie face up on {lower} in {name}")


def _turn_over(source: list[Card], target: list[Card], count: int) -> None:
    """Move the top ``count`` cards across one at a time, which reverses their order."""
    target.extend(reversed(source[-count:]))
    del source[-count:]
