"""Whether a game is over: no sequence of moves can turn up a card or add to the foundations.

The search is exhaustive, and never looks at a face-down card. It does not track which of two cards of one
rank and colour a run lies on, since the run may cross from one to the other whenever that is uncovered.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from klondike.board import Board
from klondike.cards import KING, SUITS, Card
from klondike.moves import COLUMNS

_Kind = tuple[int, bool]  # a rank, and whether it is red
_EMPTY_COLUMN: _Kind = (KING + 1, False)


class _Position(NamedTuple):
    face_up: frozenset[Card]
    bases: frozenset[Card]  # at the very bottom of a column; kings there count as lying on an empty one
    home: frozenset[Card]
    talon: tuple[Card, ...]  # the waste from its bottom, then the stock from its top
    drawn: int
    recycles_left: int | None


class DeadEndSearch:
    """A search that runs in slices, so that no key waits for it. ``over`` is ``None`` until it is known."""

    def __init__(self, board: Board) -> None:
        self.over: bool | None = False if board.is_won() else None
        self._rules = board.rules
        runs = [board.face_up(index) for index in range(len(COLUMNS))]
        self._lids = frozenset(run[0] for run, hidden in zip(runs, board.face_down, strict=True) if hidden)
        self._home = frozenset(
            Card(rank, suit) for suit in SUITS for rank in range(1, board.foundations[suit] + 1)
        )
        start = _Position(
            face_up=frozenset(card for run in runs for card in run),
            bases=frozenset(run[0] for run in runs if run and run[0].rank != KING) - self._lids,
            home=self._home,
            talon=(*board.waste, *reversed(board.stock)),
            drawn=len(board.waste),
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
        room = self._room(position)
        if any(room[_parent(lid)] for lid in self._lids):
            self.over = False
            return
        for child in self._children(position, room):
            if not child.home <= self._home:
                self.over = False
                return
            if child not in self._seen:
                self._seen.add(child)
                self._untried.append(child)

    def _room(self, position: _Position) -> Counter[_Kind]:
        """How many cards of each kind are uncovered, and how many columns are empty."""
        room = Counter(map(_kind, position.face_up))
        room[_EMPTY_COLUMN] = len(COLUMNS) - len(self._lids) - len(position.bases)
        room.subtract(map(_parent, position.face_up - self._lids - position.bases))
        return room

    def _children(self, position: _Position, room: Counter[_Kind]) -> Iterator[_Position]:
        face_up, bases, home, talon, _, _ = position
        if self._rules.worry_back:
            for card in home:
                if room[_parent(card)] and (card.rank + 1, card.suit) not in home:
                    yield position._replace(face_up=face_up | {card}, home=home - {card})
        for card in face_up:
            if room[_kind(card)] and _is_next(card, home):
                yield position._replace(face_up=face_up - {card}, home=home | {card})
        for drawn, recycles_left in self._stops(position):
            card = talon[drawn - 1]
            if _is_next(card, home):
                yield position._replace(home=home | {card})  # progress, so the rest does not matter
            if room[_parent(card)]:
                rest = talon[: drawn - 1] + talon[drawn:]
                yield _Position(face_up | {card}, bases, home, rest, drawn - 1, recycles_left)
        for card in bases:
            if room[_parent(card)]:
                yield position._replace(bases=bases - {card})

    def _stops(self, position: _Position) -> Iterator[tuple[int, int | None]]:
        """Each size that drawing can give the waste, with the most recycles that can then be left."""
        size, step, left = len(position.talon), self._rules.draw, position.recycles_left
        this_pass = {*range(position.drawn, size, step), size} - {0}
        yield from ((drawn, left) for drawn in this_pass)
        if left != 0:
            next_pass = set(range(step, size, step)) - this_pass
            yield from ((drawn, None if left is None else left - 1) for drawn in next_pass)


def _kind(card: Card) -> _Kind:
    return card.rank, card.is_red


def _parent(card: Card) -> _Kind:
    return _EMPTY_COLUMN if card.rank == KING else (card.rank + 1, not card.is_red)


def _is_next(card: Card, home: frozenset[Card]) -> bool:
    return card.rank == 1 or (card.rank - 1, card.suit) in home
