"""The checker's lemmas against the rules model: whatever a real move does, a covering claim can follow."""

import itertools
import math
import random
from collections import Counter

import pytest

import klondike
from cramped import VARIANTS, cramped_position
from klondike import Rules
from klondike.model.rules import BUILDS
from klondike.proof import claims
from klondike.proof.claims import ALL_CARDS, BIT, Claim, Premise, TooManySupplies, each, set_of


def as_claim(board, piles):
    """The real position. Its reach is found by drawing."""
    ahead, reach = board.copy(), set(board.waste[-1:])
    while ahead.stock:
        ahead.push("draw")
        reach.add(ahead.waste[-1])
    stock, home = set_of(board.stock_order()), set_of(board.home_cards())
    recycles = math.inf if board.recycles_left is None else board.recycles_left
    return Claim(piles, stock, ALL_CARDS & ~(piles | stock | home), home, 0, 0, set_of(reach), recycles)


def more_general(start, real, chance):
    def some(cards, share):
        return sum(card for card in each(cards) if chance.random() < share)

    row = start.row(real.stock).cards
    stock = sum(row[: chance.choice([0, len(row), chance.randint(0, len(row))])])
    reach = real.reach & stock
    if start.rules.draw == 1:  # any cards may be left out. One that is in reach may uncover those before it
        stock = some(stock, chance.choice([1, 0.5]))
        waste_top = next((place for place, card in enumerate(row) if card & real.reach), len(row))
        uncovered = [card for card in row[: waste_top + 1] if card & stock][-1:]
        reach = real.reach & stock | sum(uncovered)
    floating = some(ALL_CARDS & ~stock, chance.choice([0, 0, 0.1, 0.4]))
    reserve = (real.stock & ~stock | some(real.built | real.home, chance.choice([0, 0.3, 0.8]))) & ~floating
    in_place = ~(floating | reserve)
    sent_home = some(real.built, chance.choice([0, 0.5])) if start.supplies_home else 0
    return Claim(
        piles=real.piles & in_place,
        stock=stock,
        built=real.built & ~sent_home & in_place,
        home=(real.home | sent_home) & in_place,
        reserve=reserve,
        floating=floating,
        reach=reach,
        recycles=real.recycles + chance.choice([0, 0, 1]),
    )


def walk(board, chance, length):
    """Along a random game: the position, and those one legal move later."""
    start = Premise(board)
    piles = start.claim.piles

    def piles_after(move):
        card = BIT.get(move.card, 0)
        return piles if card & start.feet and move.target != "foundation" else piles & ~card

    for _ in range(length):
        moves, children = board.legal_moves(), []
        for move in moves:
            board.push(move)
            children.append(as_claim(board, piles_after(move)))
            board.pop()
        if not moves:
            return
        yield start, as_claim(board, piles), children
        move = chance.choice(moves)
        piles = piles_after(move)
        board.push(move)


def games(build, spaces):
    for seed in range(16):
        chance = random.Random(f"{build} {spaces} {seed}")
        draw, passes = chance.choice([1, 2, 3, 3, 5, 24]), chance.choice([None, None, 1, 2])
        rules = Rules(draw=draw, passes=passes, worry_back=seed % 3 > 0, build=build, spaces=spaces)
        board = cramped_position(seed, build, spaces) if seed % 2 else klondike.deal(seed, rules)
        for start, real, children in walk(board, chance, 35):
            yield start, real, children, chance


@pytest.mark.parametrize(("build", "spaces"), VARIANTS)
def test_a_claim_covers_each_real_move_or_has_a_step_that_does(build, spaces, monkeypatch):
    monkeypatch.setattr(claims, "MAX_SUPPLIES", 100)  # to save time
    followed = 0
    for start, real, children, chance in games(build, spaces):
        claim = more_general(start, real, chance)
        assert start.covers(claim, real)
        try:
            successors = [claim, *(start.after(claim, step) for step in start.steps(claim))]
        except TooManySupplies:
            continue
        for child in children:
            assert any(start.covers(successor, child) for successor in successors)
            followed += not start.covers(claim, child)
    assert followed >= 50


@pytest.mark.parametrize(
    "rules", [Rules(draw=1, passes=1), Rules(draw=1, passes=2), Rules(passes=2)], ids=str
)
def test_a_claim_with_gaps_in_its_stock_covers_only_what_it_can_follow(rules):
    accepted = Counter()
    for seed in range(8):
        chance = random.Random(seed)
        for start, real, children in walk(klondike.deal(seed, rules), chance, 40):
            gaps = sum(card for card in each(real.stock) if chance.random() < 0.3)
            reach = real.reach | chance.choice([0, real.stock & chance.getrandbits(52)])
            claim = real._replace(stock=real.stock & ~gaps, floating=gaps, reach=reach & ~gaps)
            is_covered = start.covers(claim, real)
            accepted[is_covered] += 1
            if is_covered:
                successors = [claim, *(start.after(claim, step) for step in start.steps(claim))]
                assert all(any(start.covers(one, child) for one in successors) for child in children)
    assert accepted[False] >= 20
    assert accepted[True] >= 100 or rules.draw > 1


@pytest.mark.parametrize("build", BUILDS)
def test_a_claim_that_covers_another_covers_what_that_one_does(build):
    chains = 0
    for start, real, children, chance in games(build, "kings"):
        # Claims about neighbouring positions often come close to covering each other.
        positions = [real, *children[-3:]]
        general = [more_general(start, position, chance) for position in positions * 2]
        for first, second in itertools.permutations(general, 2):
            if start.covers(first, second):
                covered = [position for position in positions if start.covers(second, position)]
                assert all(start.covers(first, position) for position in covered)
                chains += 1
    assert chains >= 200
