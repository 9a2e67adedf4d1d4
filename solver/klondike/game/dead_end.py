"""Whether a game is over: no sequence of moves can turn up a card or add to the foundations.

The search is exhaustive, and never looks at a face-down card. It does not track which card of a kind a run
lies on, since the run may cross to any other of that kind that is uncovered.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from klondike.model.board import Board
from klondike.model.cards import SUITS, Card
from klondike.model.moves import COLUMNS

MAX_POSITIONS = 20_000  # past this the game is not called over, so that a pipe never waits long

_Kind = tuple[int, str]  # a rank, and a group of suits that are alike as parents


class _Position(NamedTuple):
    face_up: frozenset[Card]
    bases: frozenset[Card]  # the face-up cards at the very bottom of a column
    home: frozenset[Card]
    stock: tuple[Card, ...]  # the waste from its bottom, then the stock from its top
    cursor: int  # how many of those are in the waste
    recycles_left: int | None


class DeadEndSearch:
    """A search that runs a few positions at a time, so that no key waits for it.

    ``over`` is ``None`` until the answer is known.
    """

    def __init__(self, board: Board) -> None:
        self.over: bool | None = False if board.is_won() else None
        self._rules = board.rules
        # A suit's group is named by the first suit that takes the same children.
        takers = {
            suit: [parent for parent in SUITS if board.rules.may_lie_on(Card(1, suit), Card(2, parent))]
            for suit in SUITS
        }
        self._parent_group = {child: parents[0] for child, parents in takers.items()}
        self._group = {parent: parents[0] for parents in takers.values() for parent in parents}
        runs = [board.face_up(index) for index in range(len(COLUMNS))]
        # The cards that lie directly on a face-down card: moving one turns a card up.
        self._covers = frozenset(run[0] for run, hidden in zip(runs, board.face_down, strict=True) if hidden)
        self._home = frozenset(board.home_cards())
        start = _Position(
            face_up=frozenset(board.face_up_cards()),
            bases=frozenset(run[0] for run in runs if run) - self._covers,
            home=self._home,
            stock=tuple(board.stock_order()),
            cursor=len(board.waste),
            recycles_left=board.recycles_left,
        )
        self._seen = {start}
        self._untried = [start]

    def advance(self, positions: int) -> None:
        """Look at up to this many more positions."""
        for _ in range(positions):
            if self.over is not None:
                return
            self._expand(self._untried.pop())
            if self.over is None and not self._untried:
                self.over = True
            elif self.over is None and len(self._seen) > MAX_POSITIONS:
                self.over = False

    def _expand(self, position: _Position) -> None:
        slots = self._slots(position)
        if any(next(self._placements(cover, position, slots), None) is not None for cover in self._covers):
            self.over = False
            return
        for child in self._children(position, slots):
            if not child.home <= self._home:
                self.over = False
                return
            if child not in self._seen:
                self._seen.add(child)
                self._untried.append(child)

    def _slots(self, position: _Position) -> Counter[_Kind]:
        """How many cards of each kind are uncovered."""
        slots = Counter(map(self._kind, position.face_up))
        slots.subtract(map(self._parent_kind, position.face_up - self._covers - position.bases))
        return slots

    def _placements(
        self, card: Card, position: _Position, slots: Counter[_Kind]
    ) -> Iterator[frozenset[Card]]:
        """The bases after ``card`` has gone to an empty column, and after it has gone onto a parent."""
        if len(self._covers) + len(position.bases) < len(COLUMNS) and self._rules.may_enter_empty_column(
            card
        ):
            yield position.bases | {card}
        if slots[self._parent_kind(card)]:
            yield position.bases - {card}

    def _children(self, position: _Position, slots: Counter[_Kind]) -> Iterator[_Position]:
        face_up, bases, home, stock, _, _ = position
        if self._rules.worry_back:
            for card in home:
                if (card.rank + 1, card.suit) not in home:
                    for after in self._placements(card, position, slots):
                        yield position._replace(face_up=face_up | {card}, bases=after, home=home - {card})
        for card in face_up:
            if slots[self._kind(card)] and _is_next(card, home):
                yield position._replace(face_up=face_up - {card}, bases=bases - {card}, home=home | {card})
        for cursor, recycles_left in self._reach(position):
            card = stock[cursor - 1]
            if _is_next(card, home):
                yield position._replace(home=home | {card})  # progress, so the rest does not matter
            for after in self._placements(card, position, slots):
                rest = stock[: cursor - 1] + stock[cursor:]
                yield _Position(face_up | {card}, after, home, rest, cursor - 1, recycles_left)
        for card in face_up - self._covers:
            for after in self._placements(card, position, slots):
                if after != bases:
                    yield position._replace(bases=after)

    def _reach(self, position: _Position) -> Iterator[tuple[int, int | None]]:
        """Each size that drawing can give the waste, with the most recycles that can then be left."""
        size, step, left = len(position.stock), self._rules.draw, position.recycles_left
        this_pass = {*range(position.cursor, size, step), size} - {0}
        yield from ((cursor, left) for cursor in this_pass)
        if left != 0:
            next_pass = set(range(step, size, step)) - this_pass
            yield from ((cursor, None if left is None else left - 1) for cursor in next_pass)

    def _kind(self, card: Card) -> _Kind:
        return card.rank, self._group[card.suit]

    def _parent_kind(self, card: Card) -> _Kind:
        return card.rank + 1, self._parent_group[card.suit]


def is_dead_end(board: Board) -> bool:
    search = DeadEndSearch(board)
    search.advance(MAX_POSITIONS + 1)
    return bool(search.over)


def _is_next(card: Card, home: frozenset[Card]) -> bool:
    return card.rank == 1 or (card.rank - 1, card.suit) in home
