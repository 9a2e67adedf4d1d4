"""Playing cards, and the one grammar of their names."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from klondike.errors import KlondikeError, UnreadableError

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
SUIT_NAMES = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
ACE = 1
KING = 13

SUIT_SIGNS = "♣♦♥♠♧♢♡♤"
RANK_PATTERN = "(?:10|[02-9ATJQK])"
# A short name, to be matched in either letter case. ``with_short_names`` brings the other names to it.
CARD_PATTERN = f"(?:{RANK_PATTERN}[{SUITS}{SUIT_SIGNS}]|[{SUITS}{SUIT_SIGNS}]{RANK_PATTERN})"

_LETTERS = {
    **dict(zip(RANK_NAMES, RANKS, strict=True)),
    **{name.removesuffix("s"): suit for suit, name in SUIT_NAMES.items()},
    **dict(zip(SUIT_SIGNS, SUITS * 2, strict=True)),
    **{"10": "T", "0": "T", "deuce": "2"},
}
_RANK = f"({'|'.join(RANK_NAMES)}|deuce|{RANK_PATTERN})"
_SUIT = f"(?:(club|diamond|heart|spade)s?|([{SUIT_SIGNS}]))"  # no letter, since "2 d" may be a draw
_LETTER = rf"[\w{SUIT_SIGNS}]"
_SUIT_FIRST = f"{_SUIT}(?:[ _]|(?<=[a-z])-)?{_RANK}(?! of )"  # "♠ Ace of Hearts" starts with an empty pile
_LONG_NAME = f"(?ai)(?<!{_LETTER})(?:{_RANK}[ _-]?(?:of[ _-]?)?{_SUIT}|{_SUIT_FIRST})(?!{_LETTER})"


class Card(NamedTuple):
    """A rank, from 1 (ace) to 13 (king), and a suit, one of ``"CDHS"``.

    >>> Card.parse("10♥")
    Card(rank=10, suit='H')
    >>> str(Card(10, "H"))
    'TH'
    """

    rank: int
    suit: str

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Read a card in either letter case: ``TH``, ``10♥``, ``0h``, ``♥10`` or ``ten of hearts``."""
        if not isinstance(text, str):
            raise UnreadableError(f"a card's name is a text such as '7H', not {type(text).__name__}")
        name = with_short_names(re.sub("[\ufe0e\ufe0f]", "", " ".join(text.split())))  # less emoji selectors
        if not re.fullmatch(CARD_PATTERN, name, re.IGNORECASE | re.ASCII):
            raise UnreadableError(f"{text[:20]!r} is not a card; write a rank and a suit, as in 7H or TS")
        rank, suit = _letters_of(re.findall("10|.", name))
        return cls(RANKS.index(rank) + 1, suit)

    @property
    def is_red(self) -> bool:
        return self.suit in "DH"

    @property
    def code(self) -> int:
        """This card's place in ``DECK``, which is how arrays hold cards."""
        return 4 * (self.rank - 1) + SUITS.index(self.suit)

    def fits_on(self, other: "Card") -> bool:
        """Whether this card may lie on ``other`` in the tableau, under the standard rules."""
        if not isinstance(other, Card):
            raise KlondikeError(f"fits_on takes a Card, not {type(other).__name__}")
        return self.rank + 1 == other.rank and self.is_red != other.is_red

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit


def with_short_names(text: str) -> str:
    """``text`` with a short name for each card that it has in words.

    >>> with_short_names("<Jack of Spades>, Hearts Eight, 10 ♦ to t3")
    '<JS>, 8H, TD to t3'
    """

    def shortened(name: re.Match[str]) -> str:
        is_short = re.fullmatch(CARD_PATTERN, name[0], re.IGNORECASE)
        return name[0] if is_short else "".join(_letters_of(filter(None, name.groups())))

    return re.sub(_LONG_NAME, shortened, text)


def _letters_of(rank_and_suit: Iterable[str]) -> list[str]:
    """The letters of a rank and a suit, given in either order, with the rank's first."""
    letters = (_LETTERS.get(part.lower(), part.upper()) for part in rank_and_suit)
    return sorted(letters, key=lambda letter: letter in SUITS)


DECK = tuple(Card(rank, suit) for rank in range(ACE, KING + 1) for suit in SUITS)
CODES = {card: card.code for card in DECK}
CARDS_OF_SUIT = {suit: DECK[place :: len(SUITS)] for place, suit in enumerate(SUITS)}  # from the ace
