"""Which card moves the rules allow, and why the others are refused."""

import functools
from typing import Protocol

from klondike.errors import IllegalMoveError
from klondike.model.cards import ACE, CARDS_OF_SUIT, DECK, Card
from klondike.model.moves import COLUMN_INDEX, COLUMNS, DRAW, FOUNDATION, RECYCLE, WASTE, Move, card_move
from klondike.model.rules import Rules


class Piles(Protocol):
    """What the rules look at, as ``Board`` describes it. Nothing here changes it."""

    columns: list[list[Card]]
    face_down: list[int]
    stock: list[Card]
    waste: list[Card]
    foundations: dict[str, int]
    rules: Rules

    @property
    def recycles_left(self) -> int | None: ...


class LegalMoves:
    """The legal moves of a board for as long as only its stock is turned, with the rest worked out once."""

    def __init__(self, board: Piles) -> None:
        heights, taken_by = board.foundations, cards_taken(board.rules.build, board.rules.spaces)
        targets: dict[Card, tuple[str, ...]] = {}
        for name, column in zip(COLUMNS, board.columns):  # noqa: B905
            for card in taken_by[column[-1] if column else None]:
                targets[card] = (*targets[card], name) if card in targets else (name,)
        self._board, self._targets = board, targets

        moves: list[Move] = []
        for name, column, hidden in zip(COLUMNS, board.columns, board.face_down):  # noqa: B905
            for card in column[hidden:]:
                if card is column[-1] and heights[card.suit] == card.rank - 1:
                    moves += _moves_of(card, name, (FOUNDATION,))
                if card in targets:
                    moves += _moves_of(card, name, targets[card])
        self._from_columns = moves
        self._from_foundations: list[Move] = []
        for suit, height in heights.items() if board.rules.worry_back else ():
            if height and (card := CARDS_OF_SUIT[suit][height - 1]) in targets:
                self._from_foundations += _moves_of(card, FOUNDATION, targets[card])

    def all(self) -> list[Move]:
        """Card moves by source and then target, and last the draw or the recycle."""
        board, moves = self._board, self._from_columns.copy()
        if board.waste:
            card = board.waste[-1]
            if board.foundations[card.suit] == card.rank - 1:
                moves.append(card_move(card, WASTE, FOUNDATION))
            if card in self._targets:
                moves += _moves_of(card, WASTE, self._targets[card])
        moves += self._from_foundations
        if board.stock:
            moves.append(DRAW)
        elif board.waste and board.recycles_left != 0:
            moves.append(RECYCLE)
        return moves


def pile_of(board: Piles, card: Card) -> str:
    """The pile in which ``card`` can be seen."""
    if card.rank <= board.foundations[card.suit]:
        return FOUNDATION
    if card in board.waste:
        return WASTE
    for name, column, hidden in zip(COLUMNS, board.columns, board.face_down, strict=True):
        if card in column and column.index(card) >= hidden:
            return name
    # One message for the stock and the face-down cards, or trying a move would be a way to peek.
    raise IllegalMoveError(f"{card} is not face up")


def pile_topped_by(board: Piles, onto: Card | None, card: Card) -> str:
    """The pile that is meant by putting ``card`` on the card ``onto``."""
    for name, column in zip(COLUMNS, board.columns, strict=True):
        if column and column[-1] == onto:
            return name
    if onto and onto.suit == card.suit and onto.rank == board.foundations[onto.suit]:
        return FOUNDATION
    raise IllegalMoveError(f"{card} cannot go on {onto}, which is not the last card of a column")


def count_lifted(board: Piles, card: Card, source: str) -> int:
    """How many cards come along with ``card``, if it may be picked up. It tops no column or waste."""
    index = COLUMN_INDEX.get(source)
    if index is not None and card in (run := board.columns[index][board.face_down[index] :]):
        return len(run) - run.index(card)
    pile = pile_of(board, card)
    if pile != source:
        raise IllegalMoveError(f"{card} is in {pile}, not in {source}")
    if source == WASTE:
        raise IllegalMoveError(f"{card} is not the top card of the waste; {board.waste[-1]} is")
    if not board.rules.worry_back:
        raise IllegalMoveError(f"{card} may not leave its foundation: worry back is off")
    if card.rank != board.foundations[card.suit]:
        raise IllegalMoveError(f"{card} is not the top card of its foundation")
    return 1


def check_target(board: Piles, card: Card, count: int, source: str, target: str) -> None:
    """Refuse, with the reason, unless ``target`` takes the ``count`` cards that start with ``card``."""
    if target == source:
        raise IllegalMoveError(f"{card} is already in {target}")
    if target == FOUNDATION:
        if count > 1:
            raise IllegalMoveError(f"{card} is covered, and cards go to a foundation one at a time")
        height = board.foundations[card.suit]
        if card.rank != height + 1:
            raise IllegalMoveError(f"{card} cannot go to its foundation before {Card(height + 1, card.suit)}")
        return
    if target not in COLUMN_INDEX:
        raise IllegalMoveError(f"a card can go to foundation or to t1 to t7, not to {target!r}")
    column = board.columns[COLUMN_INDEX[target]]
    if card in cards_taken(board.rules.build, board.rules.spaces)[column[-1] if column else None]:
        return
    if not column:
        allowed = "only a king" if board.rules.spaces == "kings" else "no card"
        raise IllegalMoveError(f"{card} cannot go to {target}: {allowed} enters an empty column")
    top = column[-1]
    wanted = "no card" if top.rank == ACE else f"only {board.rules.describe_children()}"
    raise IllegalMoveError(f"{card} cannot go on {top} in {target}, which takes {wanted}")


@functools.lru_cache(maxsize=4096)
def _moves_of(card: Card, source: str, targets: tuple[str, ...]) -> tuple[Move, ...]:
    return tuple(card_move(card, source, target) for target in targets)


@functools.cache
def cards_taken(build: str, spaces: str) -> dict[Card | None, list[Card]]:
    """By a column's top card, or ``None`` for an empty column, the cards that may move there."""
    rules = Rules(build=build, spaces=spaces)
    columns: dict[Card | None, list[Card]] = {None: []} | {top: [top] for top in DECK}
    return {
        top: [
            card
            for card in DECK
            if (not top or card.rank + 1 == top.rank) and rules.column_takes(column, card)
        ]
        for top, column in columns.items()
    }
