"""Positions for the tests of the rules model and of deal files."""

import random
from pathlib import Path

import klondike
from klondike import Board, Card, Move, Rules
from klondike.model.cards import DECK, SUITS
from klondike.model.moves import DRAW

REFERENCE = Path(__file__).parent / "reference"
SAMPLES = REFERENCE / "formats"
INPUTS = REFERENCE / "inputs"
PRINTOUTS = REFERENCE / "printouts"  # as the other programs wrote them


def cards(text):
    return [Card.parse(name) for name in text.split()]


def card_move(text):
    card, source, target = text.split()
    return Move("card", Card.parse(card), source, target)


def endgame(rules=None, name="custom"):
    """Hearts and spades are up to the ten, clubs to the nine and diamonds to the eight."""
    return Board(
        columns=[cards("KS QH"), cards("9D JC"), cards("KD QS JD"), [], cards("TD"), [], []],
        face_down=[0, 1, 0, 0, 0, 0, 0],
        stock=cards("KH KC QD JH"),
        waste=cards("JS QC TC"),
        foundations={"C": 9, "D": 8, "H": 10, "S": 10},
        rules=rules,
        name=name,
    )


def won_board():
    return Board(columns=[[]] * 7, face_down=[0] * 7, foundations=dict.fromkeys(SUITS, 13))


def easy_deal(rules=None):
    """A fresh deal that is won by moving to a foundation when possible, and drawing otherwise."""
    high = iter(reversed(DECK[24:]))
    return Board.from_deck([*(next(high) for _ in range(28)), *DECK[:24]], rules)


def greedy_win(board):
    board = board.copy()
    start = len(board.history)
    while not board.is_won():
        legal = board.legal_moves()
        board.push(next((move for move in legal if move.target == "foundation"), legal[-1]))
        assert len(board.history) < 500
    return board.history[start:]


def random_rules(generator):
    passes = generator.choice([None, None, 1, 2, 3])
    return Rules(draw=generator.randint(1, 7), passes=passes, worry_back=generator.random() < 0.7)


def random_game(seed, length=80):
    """A board after seeded random moves, from a fresh deal or from late in a game."""
    generator = random.Random(seed)
    rules = random_rules(generator)
    board = endgame(rules) if seed % 3 == 0 else klondike.deal(seed, rules)
    for _ in range(length):
        if legal := board.legal_moves():
            board.push(generator.choice(legal + [DRAW] * (DRAW in legal)))
    return board


def start_of(board):
    start = board.copy()
    for _ in board.history:
        start.pop()
    return start
