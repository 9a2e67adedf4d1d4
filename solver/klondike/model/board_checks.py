"""What a ``Board`` is made from: cards in any form, checked to lie as a game could leave them."""

import operator
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from numbers import Integral
from typing import Any

from klondike.errors import InvalidPositionError, KlondikeError, UnreadableError
from klondike.model.cards import DECK, KING, SUITS, Card
from klondike.model.moves import COLUMNS
from klondike.model.rules import Rules

STOCK_SIZE = 24
_MAX_FAULTS_NAMED = 52
_CODES: dict[object, int] = {key: card.code for card in DECK for key in (card, str(card))}


def as_card(value: Any) -> Card:
    """A card from a ``Card``, its name, or its code.

    >>> [str(as_card(value)) for value in (Card(1, "H"), "ah", 2)]
    ['AH', 'AH', 'AH']
    """
    if isinstance(value, str):
        return Card.parse(value)
    if isinstance(value, tuple) and value in DECK:
        return DECK[DECK.index(value)]
    if _is_whole(value) and 0 <= value < len(DECK):
        return DECK[value]
    raise UnreadableError(
        f"{value!r:.40} is not a card; give a Card, a name such as '7H', or a code from 0 to 51"
    )


def as_cards(what: str, values: Any) -> list[Card]:
    """A list of cards, each given as ``as_card`` takes it. A text holds names with spaces between."""
    values = values.split() if isinstance(values, str) else as_list(what, values)
    try:
        return [DECK[value if type(value) is int and value >= 0 else _CODES[value]] for value in values]
    except (LookupError, TypeError):  # other spellings, or faults
        cards, faults = [], []
    for value in values:
        try:
            cards.append(as_card(value))
        except (UnreadableError, TypeError, ValueError):
            faults.append(f"{value!r:.40}")
    if faults:
        raise InvalidPositionError(
            f"{what} has things that are not cards: {' '.join(faults[:_MAX_FAULTS_NAMED])}"
        )
    return cards


def as_list(what: str, values: Any) -> list[Any]:
    if type(values) in (list, tuple):
        return list(values)
    if isinstance(values, Mapping) or not isinstance(values, Iterable) or getattr(values, "ndim", 1) == 0:
        raise InvalidPositionError(f"{what} must be a list, not {type(values).__name__}")
    return values.tolist() if hasattr(values, "tolist") else list(values)


def as_count(what: str, value: Any) -> int:
    if not _is_whole(value):
        raise InvalidPositionError(f"{what} must be a whole number, not {value!r:.40}")
    return operator.index(value)


def as_foundations(heights: Any) -> dict[str, int]:
    given = {} if heights is None else heights
    if isinstance(given, Mapping) and all(_is_whole(n) and 0 <= n <= KING for n in given.values()):
        foundations = {suit: operator.index(given.get(suit, 0)) for suit in SUITS}
        if given.keys() <= foundations.keys():
            return foundations
    raise InvalidPositionError("foundations map the suits C, D, H and S to 0 to 13 cards")


def as_rules(rules: Any, default: Rules) -> Rules:
    if rules is not None and not isinstance(rules, Rules):
        raise KlondikeError(f"rules must be a Rules, not {type(rules).__name__}")
    return rules or default


def check_whole_deck(cards: Sequence[Card]) -> None:
    if len(set(cards)) == len(cards) == len(DECK):
        return
    seen = Counter(cards)
    faults = {
        "missing": [str(card) for card in DECK if card not in seen],
        "doubled": [str(card) for card in DECK if seen[card] > 1],
    }
    named = (f"{fault}: {' '.join(cards)}" for fault, cards in faults.items() if cards)
    raise InvalidPositionError("; ".join(named))


def check_stock(size: int, recycles: int) -> None:
    if size > STOCK_SIZE:
        raise InvalidPositionError(f"the stock and waste hold {size} cards; a game has at most 24")
    if recycles < 0:
        raise InvalidPositionError(f"the waste cannot have been turned over {recycles} times")


def check_columns(columns: Sequence[Sequence[Card]], face_down: Sequence[int], rules: Rules) -> None:
    if len(columns) != len(COLUMNS):
        raise InvalidPositionError(f"Klondike has 7 columns, not {len(columns)}")
    if len(face_down) != len(COLUMNS):
        raise InvalidPositionError(f"Klondike has 7 columns, and face_down has {len(face_down)} numbers")
    for index, (name, column, hidden) in enumerate(zip(COLUMNS, columns, face_down, strict=True)):
        if not 0 <= hidden <= index:
            raise InvalidPositionError(f"{name} has {hidden} face-down cards; it can have at most {index}")
        if hidden and not column[hidden:]:
            raise InvalidPositionError(f"{name} has face-down cards and no face-up card on them")
        for lower, upper in pairwise(column[hidden:]):
            if not rules.may_lie_on(upper, lower):
                raise InvalidPositionError(
                    f"{upper} cannot lie face up on {lower} in {name}, with {rules.phrase('build')}"
                )


def _is_whole(value: Any) -> bool:
    """Whether ``value`` is an integer, numpy's included."""
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))
