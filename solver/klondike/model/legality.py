"""Which card moves the rules allow, and why the others are refused."""

import functools
from typing import Protocol

from klondike.errors import IllegalMoveError
from klondike.model.cards import ACE, DECK, Card
from klondike.model.moves import COLUMN_INDEX, COLUMNS, DRAW, FOUNDATION, RECYCLE, WASTE, Move
from klondike.model.rules import Rules

_CARDS = frozenset(DECK)
_CARD_OF = {(card.suit, card.rank): card for card in DECK}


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

    def face_up(self, index: int) -> list[Card]: ...


def legal_moves(board: Piles) -> list[Move]:
    """Card moves by source and then target, and last the draw or the recycle."""
    taken_by, heights = _cards_taken(board.rules), board.foundations
    targets: dict[Card, tuple[str, ...]] = {}
    movable: list[tuple[str, list[Card]]] = []
    for name, column, hidden in zip(COLUMNS, board.columns, board.face_down, strict=True):
        for card in taken_by[column[-1] if column else None]:
            targets[card] = (*targets[card], name) if card in targets else (name,)
        if column:
            movable.append((name, column[hidden:]))
    if board.waste:
        movable.append((WASTE, board.waste[-1:]))
    if board.rules.worry_back:
        movable.append((FOUNDATION, [_CARD_OF[top] for top in heights.items() if top[1]]))

    moves: list[Move] = []
    for source, cards in movable:
        for card in cards:
            if card is cards[-1] and heights[card.suit] == card.rank - 1:
                moves += _moves_of(card, source, (FOUNDATION,))
            if card in targets:
                moves += _moves_of(card, source, targets[card])
    if board.stock:
        moves.append(DRAW)
    elif board.waste and board.recycles_left != 0:
        moves.append(RECYCLE)
    return moves


def count_cards_moved(board: Piles, move: Move) -> int:
    """How many cards a card move takes along, or ``IllegalMoveError`` with the reason why it cannot."""
    _, card, source, target = move
    is_card = isinstance(card, Card) and card in _CARDS
    if move.kind != "card" or not (is_card and card and isinstance(source, str) and isinstance(target, str)):
        raise IllegalMoveError("a move is a draw, a recycle, or a card with its source and target")
    count = _count_lifted(board, card, source)
    _check_target(board, card, count, source, target)
    return count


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


def _count_lifted(board: Piles, card: Card, source: str) -> int:
    """How many cards come along when ``card`` is picked up, if it may be."""
    if (index := COLUMN_INDEX.get(source)) is not None and card in (run := board.face_up(index)):
        return len(run) - run.index(card)
    pile = pile_of(board, card)
    if pile != source:
        raise IllegalMoveError(f"{card} is in {pile}, not in {source}")
    if source == WASTE:
        if card != board.waste[-1]:
            raise IllegalMoveError(f"{card} is not the top card of the waste; {board.waste[-1]} is")
        return 1
    if not board.rules.worry_back:
        raise IllegalMoveError(f"{card} may not leave its foundation: worry back is off")
    if card.rank != board.foundations[card.suit]:
        raise IllegalMoveError(f"{card} is not the top card of its foundation")
    return 1


def _check_target(board: Piles, card: Card, count: int, source: str, target: str) -> None:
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
    if board.rules.column_takes(column, card):
        return
    if not column:
        allowed = "only a king" if board.rules.spaces == "kings" else "no card"
        raise IllegalMoveError(f"{card} cannot go to {target}: {allowed} enters an empty column")
    top = column[-1]
    wanted = "no card" if top.rank == ACE else f"only {board.rules.describe_children()}"
    raise IllegalMoveError(f"{card} cannot go on {top} in {target}, which takes {wanted}")


@functools.lru_cache(maxsize=4096)
def _moves_of(card: Card, source: str, targets: tuple[str, ...]) -> tuple[Move, ...]:
    return tuple(Move("card", card, source, target) for target in targets)


@functools.lru_cache(maxsize=64)
def _cards_taken(rules: Rules) -> dict[Card | None, list[Card]]:
    """By a column's top card, or ``None`` for an empty column, the cards that may move there."""
    columns: dict[Card | None, list[Card]] = {None: []} | {top: [top] for top in DECK}
    return {
        top: [card for card in DECK if rules.column_takes(column, card)] for top, column in columns.items()
    }
