"""Positions for the game's tests."""

from klondike import Board, Card, Rules
from klondike.model.cards import DECK, SUITS


def cards(names):
    return [Card.parse(name) for name in names.split()]


def position(columns, *, waste="", stock="", home="", rules=None):
    """A column is "face down | face up". Cards not named fill the ``?`` places, and then the stock."""
    heights = dict.fromkeys(SUITS, 0) | {card.suit: card.rank for card in cards(home)}
    named = cards(" ".join([*columns, waste, stock]).replace("|", " ").replace("?", " "))
    rest = [card for card in DECK if card not in named and card.rank > heights[card.suit]]
    piles, face_down = [], []
    for column in [*columns, *[""] * (7 - len(columns))]:
        down, _, up = column.rpartition("|")
        piles.append([rest.pop() if name == "?" else Card.parse(name) for name in down.split()] + cards(up))
        face_down.append(len(down.split()))
    return Board(
        columns=piles,
        face_down=face_down,
        stock=rest + cards(stock)[::-1],
        waste=cards(waste),
        foundations=heights,
        rules=rules or Rules(),
    )


def nearly_won(rules=None):
    """QH to its foundation turns up the last card."""
    return position(["KS", "KH | QH", "KD", "KC"], home="QS JH QD QC", rules=rules)


def dead():
    """QH hides JH, and both black kings are home."""
    return position(["KH", "JH | QH"], home="KS TH KD KC", rules=Rules(worry_back=False))


def longest_column():
    run = "KS QH JS TH 9S 8H 7S 6H 5S 4H 3S 2H AS"
    return position(
        ["", "? | 2C", "? ? | 3C", "? ? ? | 4C", "", "", f"? ? ? ? ? ? | {run}"], waste="TD TC 9D"
    )
