"""The letters that cards are written in. A deal is read in the one alphabet that spells all of its cards."""

import re
from collections.abc import Mapping

from klondike.errors import UnreadableError
from klondike.model.cards import CARD_PATTERN, SUIT_SIGNS, SUITS, Card
from klondike.text import quoted

ENGLISH = "English"

# The names of the ace, jack, queen and king.
_RANKS = {
    ENGLISH: ("A", "J", "Q", "K"),
    "French": ("A 1", "V", "D", "R"),
    "German": ("A", "B", "D", "K"),
}
# The names of clubs, diamonds, hearts and spades. German has two suits with a K, and writers part them
# in several ways.
_SUITS = {
    ENGLISH: ("C", "D", "H", "S"),
    "French": ("T", "K CA", "C CO", "P"),
    "German (K for Karo)": ("T KR", "K KA", "H", "P"),
    "German (K for Kreuz)": ("K", "KA C", "H", "P"),
    "German (C for clubs)": ("C", "K KA", "H", "P"),
}
_SYMBOLS = ("♣ ♧", "♦ ♢", "♥ ♡", "♠ ♤")


def _alphabet(ranks: tuple[str, ...], suits: tuple[str, ...]) -> dict[str, Card]:
    rank_names = [ranks[0], *"23456789", "T 10 0", *ranks[1:]]
    return {
        rank_name + suit_name: Card(rank, suit)
        for rank, names in enumerate(rank_names, 1)
        for rank_name in names.split()
        for suit, letters, symbols in zip(SUITS, suits, _SYMBOLS, strict=True)
        for suit_name in f"{letters} {symbols}".split()
    }


_ENGLISH_CARDS = _alphabet(_RANKS[ENGLISH], _SUITS[ENGLISH])
_ALPHABETS = {
    ENGLISH: _ENGLISH_CARDS | {name[-1] + name[:-1]: card for name, card in _ENGLISH_CARDS.items()},
    **{
        f"{rank_language} ranks and {suit_language} suits": _alphabet(ranks, suits)
        for rank_language, ranks in _RANKS.items()
        for suit_language, suits in _SUITS.items()
        if (rank_language, suit_language) != (ENGLISH, ENGLISH)
        and (suit_language == ENGLISH or suit_language.startswith(rank_language))
    },
}

# A suit of two letters counts only at the end of a word, since cards may be written without separators.
_ANY_SUIT = f"(?:(?:C[AO]|K[AR])(?![A-Z0-9{SUIT_SIGNS}])|[CDHSTKP{SUIT_SIGNS}])"
ANY_CARD_PATTERN = f"(?:(?:10|[0-9ATJQKVDRB]){_ANY_SUIT}|{CARD_PATTERN})"


def alphabet_of(lines_by_name: Mapping[str, int]) -> tuple[str, Mapping[str, Card]]:
    """The name and the cards of the alphabet that has all these names of cards, which are in upper case."""
    names = lines_by_name.keys()
    if names <= _ALPHABETS[ENGLISH].keys():
        return ENGLISH, _ALPHABETS[ENGLISH]
    (best, cards), *others = sorted(_ALPHABETS.items(), key=lambda item: len(names - item[1].keys()))
    for name, line in lines_by_name.items():
        if name not in cards:
            raise not_a_card(name, line)
    for other, other_cards in others:
        if names <= other_cards.keys():
            for name, line in lines_by_name.items():
                if cards[name] != other_cards[name]:
                    raise UnreadableError(
                        f"line {line}: {quoted(name)} is {cards[name]} in {best}, but {other_cards[name]} in "
                        f"{other}; write the suits as ♣ ♦ ♥ ♠, or as C D H S"
                    )
    return best, cards


def not_a_card(text: str, line: int) -> UnreadableError:
    shown = quoted(re.split("(?<=.[♣♦♥♠])(?=.)", text[:50])[0], 20)
    return UnreadableError(f"line {line}: {shown} is not a card; write a rank and a suit, as in 7H or TS")
