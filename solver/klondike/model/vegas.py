"""Vegas scoring: a deal costs $52, and each card at home pays $5."""

from typing import TypeVar

_STAKE = 52
_PAY_PER_CARD = 5
Number = TypeVar("Number", int, float)


def vegas_score(cards_home: Number) -> Number:
    return _PAY_PER_CARD * cards_home - _STAKE


def in_dollars(score: int) -> str:
    """
    >>> in_dollars(vegas_score(1)), in_dollars(vegas_score(52))
    ('-$47', '$208')
    """
    return f"{'-' * (score < 0)}${abs(score)}"
