"""Small seeded positions that are often lost under any rules: no column is empty, and low cards are deep."""

import itertools
import random

from klondike import Board, Rules
from klondike.model.cards import DECK, SUITS
from klondike.model.rules import BUILDS, SPACES

VARIANTS = list(itertools.product(BUILDS, SPACES))


def cramped_position(seed, build, spaces):
    chance = random.Random(f"{seed} {build} {spaces}")
    draw, passes = chance.choice([(1, None), (3, None), (1, 1), (3, 2), (2, None), (9, 1)])
    rules = Rules(draw=draw, passes=passes, worry_back=chance.random() < 0.6, build=build, spaces=spaces)
    heights = dict.fromkeys(SUITS, 13)
    for suit in chance.choices(SUITS, [chance.random() ** 3 for _ in SUITS], k=chance.randint(13, 20)):
        heights[suit] = max(1, heights[suit] - 1)
    cards = [card for card in DECK if card.rank > heights[card.suit]]
    stock = chance.sample(cards, chance.randint(0, 4))
    disorder, gaps = (
        chance.choice([2, 5, 12]),
        chance.choice([0, 20, 20]),
    )  # odd ranks on top hide all parents
    cards = [card for card in cards if card not in stock]
    cards.sort(key=lambda card: card.rank + gaps * (card.rank % 2) + disorder * chance.random())
    columns = [[cards.pop()] for _ in range(7)]
    chance.shuffle(columns)
    for card in reversed(cards):
        chance.choice([column for index, column in enumerate(columns) if len(column) <= index]).insert(
            0, card
        )
    drawn = chance.randint(0, len(stock))
    return Board(
        columns=columns,
        face_down=[len(column) - 1 for column in columns],
        stock=stock[drawn:],
        waste=stock[:drawn],
        foundations=heights,
        rules=rules,
    )
