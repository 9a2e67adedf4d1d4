"""Which deals a batch covers."""

import operator
from collections.abc import Iterable, Sequence
from itertools import pairwise

from klondike.batch.running.own_deals import OwnDeals
from klondike.deals.numberings import numbering_named
from klondike.errors import KlondikeError

MAX_DEALS = 10**15
_MAX_DIGITS = 100  # more than any numbering has, and fewer than a deck


def whole_numbers(deals: Iterable[int]) -> Sequence[int]:
    """Python's integers from any kind, or from digits. A range stays a range, however long."""
    if isinstance(deals, range):
        return deals
    try:
        return [int(number) if is_in_digits(number) else operator.index(number) for number in deals]
    except TypeError:
        raise KlondikeError(
            "deals must be a range or a list of whole numbers, such as range(1, 101), or boards or decks"
        ) from None


def is_in_digits(number: object) -> bool:
    """Whether this is a deal number as text, as a data frame may hold one that is beyond 64 bits."""
    return isinstance(number, str) and number.isdecimal() and len(number) <= _MAX_DIGITS


class Selection:
    """Deal ``numbers`` in rising order. With ``own`` deals, the numbers are places among those."""

    def __init__(self, deals: Sequence[int], own: OwnDeals | None = None) -> None:
        if not deals:
            raise KlondikeError("a batch needs at least one deal")
        self.numbers = _in_rising_order(deals)
        self.first, self.last = self.numbers[0], self.numbers[-1]
        self.own = own
        self.deal_set = own.deal_set() if own else None

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def is_unbroken(self) -> bool:
        return self.last - self.first + 1 == len(self)


def numbered_selection(deals: Sequence[int], numbering_name: str) -> Selection:
    """Check that these are numbers of the numbering, and not too many."""
    numbering = numbering_named(numbering_name)
    if not numbering.suits_ranges:
        raise KlondikeError(
            f"neighbouring {numbering.name} numbers give nearly the same deal, so a batch of them "
            "is not a sample; use another numbering"
        )
    selection = Selection(deals)
    numbering.check(selection.first)
    if selection.last > numbering.last:
        raise KlondikeError(
            f"the deals run to {selection.last}, past the last {numbering.name} deal number, {numbering.last}"
        )
    if selection.numbers[MAX_DEALS:]:
        raise KlondikeError(f"a batch takes at most {MAX_DEALS:,} deals")
    if numbering.not_a_deal is not None and numbering.not_a_deal in selection.numbers:
        numbering.check(numbering.not_a_deal)
    return selection


def _in_rising_order(deals: Sequence[int]) -> Sequence[int]:
    if isinstance(deals, range):
        return deals if deals.step > 0 else deals[::-1]
    numbers = sorted(deals)
    for number, following in pairwise(numbers):
        if number == following:
            raise KlondikeError(f"deal {number} is listed twice")
    return numbers
