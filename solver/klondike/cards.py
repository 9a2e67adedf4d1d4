"""Playing cards and their names."""

from typing import NamedTuple

from klondike.errors import KlondikeError, UnreadableError

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SUIT_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))
SUIT_NAMES = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
ACE = 1
KING = 13

_SYMBOLS_TO_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")  # less the emoji selectors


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
        """Read a card in either letter case, with ``T`` or ``10``, and a suit letter or symbol."""
        if not isinstance(text, str):
            raise UnreadableError(f"a card's name is a text such as '7H', not {type(text).__name__}")
        name = text.strip().translate(_SYMBOLS_TO_LETTERS).upper().replace("10", "T")
        if len(name) != 2 or name[0] not in RANKS or name[1] not in SUITS:
            raise UnreadableError(f"{text[:20]!r} is not a card; write a rank and a suit, as in 7H or TS")
        return cls(RANKS.index(name[0]) + 1, name[1])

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


DECK = tuple(Card(rank, suit) for rank in range(ACE, KING + 1) for suit in SUITS)
