"""Whether a game is over: no sequence of moves can turn up a card or add to the foundations.

The search is exhaustive, and never looks at a face-down card. It does not track which of two cards of one
rank and colour a run lies on, since the run may cross from one to the other whenever that is uncovered.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from klondike.board import Board
from klondike.cards import KING, Card
from klondike.moves import COLUMNS

_Kind = tuple[int, bool]  # a rank, and whether it is red
_EMPTY_COLUMN: _Kind = (KING + 1, False)


class _Position(NamedTuple):
    face_up: frozenset[Card]
    bases: frozenset[Card]  # at the very bottom of a column; kings there count as lying on an empty one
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
        runs = [board.face_up(index) for index in range(len(COLUMNS))]
        # The cards that lie directly on a face-down card: moving one turns a card up.
        self._covers = frozenset(run[0] for run, hidden in zip(runs, board.face_down, strict=True) if hidden)
        self._home = frozenset(board.home_cards())
        start = _Position(
            face_up=frozenset(board.face_up_cards()),
            bases=frozenset(run[0] for run in runs if run and run[0].rank != KING) - self._covers,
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

    def _expand(self, position: _Position) -> None:
        slots = self._slots(position)
        if any(slots[_parent_kind(cover)] for cover in self._covers):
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
        """How many cards of each kind are uncovered, and how many columns are empty."""
        slots = Counter(map(_kind, position.face_up))
        slots[_EMPTY_COLUMN] = len(COLUMNS) - len(self._covers) - len(position.bases)
        slots.subtract(map(_parent_kind, position.face_up - self._covers - position.bases))
        return slots

    def _children(self, position: _Position, slots: Counter[_Kind]) -> Iterator[_Position]:
        face_up, bases, home, stock, _, _ = position
        if self._rules.worry_back:
            for card in home:
                if slots[_parent_kind(card)] and (card.rank + 1, card.suit) not in home:
                    yield position._replace(face_up=face_up | {card}, home=home - {card})
        for card in face_up:
            if slots[_kind(card)] and _is_next(card, home):
                yield position._replace(face_up=face_up - {card}, home=home | {card})
        for cursor, recycles_left in self._reach(position):
            card = stock[cursor - 1]
            if _is_next(card, home):
                yield position._replace(home=home | {card})  # progress, so the rest does not matter
            if slots[_parent_kind(card)]:
                rest = stock[: cursor - 1] + stock[cursor:]
                yield _Position(face_up | {card}, bases, home, rest, cursor - 1, recycles_left)
        for card in bases:
            if slots[_parent_kind(card)]:
                yield position._replace(bases=bases - {card})

    def _reach(self, position: _Position) -> Iterator[tuple[int, int | None]]:
        """Each size that drawing can give the waste, with the most recycles that can then be left."""
        size, step, left = len(position.stock), self._rules.draw, position.recycles_left
        this_pass = {*range(position.cursor, size, step), size} - {0}
        yield from ((cursor, left) for cursor in this_pass)
        if left != 0:
            next_pass = set(range(step, size, step)) - this_pass
            yield from ((cursor, None if left is None else left - 1) for cursor in next_pass)


def _kind(card: Card) -> _Kind:
    return card.rank, card.is_red


def _parent_kind(card: Card) -> _Kind:
    return _EMPTY_COLUMN if card.rank == KING else (card.rank + 1, not card.is_red)


def _is_next(card: Card, home: frozenset[Card]) -> bool:
    return card.rank == 1 or (card.rank - 1, card.suit) in home
