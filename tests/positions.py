"""Small seeded positions, late in a game, that a search without pruning can exhaust."""

import random

from klondike import Board, Rules
from klondike.model.cards import DECK, SUITS

EVERY_KIND_OF_RULES = [
    Rules(draw=draw, passes=passes, worry_back=worry_back)
    for draw, passes in [
        (1, None),
        (2, None),
        (3, None),
        (5, None),
        (7, None),
        (1, 1),
        (1, 2),
        (3, 1),
        (3, 3),
        (4, 2),
    ]
    for worry_back in (True, False)
]


def late_position(seed, rules, cards_left=(10, 19), knotted=False):
    """A legal position with a number of cards in the given range not yet home.

    ``knotted`` tends to put high cards on low ones, so that more positions are lost.
    """
    rng = random.Random(seed)
    heights = dict.fromkeys(SUITS, 13)
    lag = [rng.random() + 0.3 for _ in SUITS]
    for suit in rng.choices(SUITS, lag, k=rng.randint(*cards_left)):
        heights[suit] = max(0, heights[suit] - 1)
    cards = [card for card in DECK if card.rank > heights[card.suit]]
    rng.shuffle(cards)

    talon = [cards.pop() for _ in range(rng.randint(0, len(cards) // 2))]
    columns, face_down = [[] for _ in range(7)], [0] * 7
    # Using every column leaves kings no room, which is how many small positions come to be lost.
    for index in rng.sample(range(7), rng.choice([2, 3, 5, 7, 7])):
        if cards:
            columns[index].append(cards.pop())
    if knotted:
        cards += [column.pop() for column in columns if column]
        cards.sort(key=lambda card: card.rank + 3 * rng.random())
        for index in rng.sample(range(2, 7), min(len(cards), rng.randint(2, 4))):
            columns[index].append(cards.pop())
        cards.reverse()
    for card in cards:
        parents = [column for column in columns if column and card.fits_on(column[-1])]
        deepenable = [index for index in range(7) if columns[index] and face_down[index] < index]
        if parents and rng.random() < 0.4:
            rng.choice(parents).append(card)
        elif deepenable:
            index = rng.choice(deepenable)
            columns[index].insert(0, card)
            face_down[index] += 1
        else:
            talon.append(card)
    drawn = rng.randint(0, len(talon))
    return Board(
        columns=columns,
        face_down=face_down,
        stock=talon[drawn:],
        waste=talon[:drawn],
        foundations=heights,
        recycles=rng.randrange(rules.passes or 1),
        rules=rules,
    )
