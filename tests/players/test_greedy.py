import random

import pytest

import klondike
from klondike import Board, Card, Rules
from klondike.model.cards import DECK
from klondike.players import Player


def laid_out(seed, tops, waste="", stock="", home=None):
    """Face-up cards (- for none) on full piles. ``stock`` is drawn first, and other cards lie at random."""
    tops = [None if name == "-" else Card.parse(name) for name in tops.split()]
    waste, stock = ([Card.parse(name) for name in pile.split()] for pile in (waste, stock))
    home = home or {}
    spare = [card for card in DECK if card not in tops + waste + stock and card.rank > home.get(card.suit, 0)]
    random.Random(seed).shuffle(spare)
    columns = [[*(spare.pop() for _ in range(depth)), top] if top else [] for depth, top in enumerate(tops)]
    return Board(
        columns=columns, face_down=range(7), waste=waste, stock=(stock + spare)[::-1], foundations=home
    )


def first_cards(name, **layout):
    player = Player(name, Rules())
    games = (player.play(laid_out(seed, **layout)) for seed in range(30))
    return {str(next(move.card for move in moves if move.card)) for moves in games}


@pytest.mark.parametrize(
    ("with_tip", "without", "card", "layout"),
    [
        ("tips", "tips-1", "8H", {"tops": "9C 9S 6S 6C 4S 4C JS", "waste": "KC KS 8H", "stock": "KD KH 5H"}),
        ("tips-3", "tips-2-3", "AH", {"tops": "9C AH 8H 6C 4S 4C JS"}),
        ("tips", "tips-3", "3H", {"tops": "9C 3H 8H 6C 6S JC JS", "home": {"C": 2, "S": 2, "H": 2}}),
        ("tips", "tips-4", "8H", {"tops": "9C JS 8H 6C 6S JC 3H", "home": {"H": 2}}),
        ("tips-6", "tips-5-6", "8H", {"tops": "9C JS 8H 6C 6S JC 4S", "waste": "KC KS 5H"}),
        ("tips", "tips-6", "8H", {"tops": "8D 9C 8H 6C 6S KC 4S"}),
        ("tips", "tips-7", "8D", {"tops": "9C 8H JS 6C 6S 8D 4S"}),
        (
            "tips-7",
            "tips-7-8",
            "KS",
            {"tops": "- KS KH JS 6S 6C 4S", "waste": "QC QH QS QD 8S", "home": {"C": 1}},
        ),
        ("tips", "tips-9", "5H", {"tops": "8H 9C 6S 6C 4S 4C JS", "waste": "KC KS 5H", "stock": "KD KH 2D"}),
    ],
    ids=range(1, 10),
)
def test_each_tip_decides_a_choice_that_goes_otherwise_without_it(with_tip, without, card, layout):
    assert first_cards(with_tip, **layout) == {card}
    assert first_cards(without, **layout) != {card}


def test_random_play_chooses_among_all_lasting_moves():
    assert first_cards("random", tops="8D 9C 8H 6C 6S JC AS", waste="KC KS 5H") >= {"8D", "8H", "AS", "5H"}


@pytest.mark.parametrize("name", ["random", "tips"])
def test_a_game_ends_only_when_no_card_can_be_turned_up_or_taken_from_the_stock(name):
    player = Player(name, Rules())
    for number in range(1, 30):
        board = klondike.deal(number)
        for move in player.play(board):
            board.push(move)
        for _ in range(20):  # two passes
            for move in board.legal_moves():
                trial = board.copy()
                trial.push(move)
                assert move.source != "waste" and trial.face_down == board.face_down
            for move in [move for move in board.legal_moves() if move.card is None]:
                board.push(move)
