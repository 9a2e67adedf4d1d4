"""The bit tricks against their meaning in cards, and the kernel cache in real processes."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import klondike
from klondike.bitboards import card_sets
from klondike.bitboards.deposit import deposit
from klondike.bitboards.tableau import safe_cards
from klondike.deals.solvitaire import decks
from klondike.model.cards import DECK, SUITS
from klondike.search.solver import Solver

PACKAGE = Path(klondike.__file__).parent


def as_set(cards):
    return sum(1 << card_sets.bit_index(card) for card in cards)


def test_the_layout_puts_parents_and_successors_where_the_masks_expect():
    for card in DECK:
        bit = as_set([card])
        assert card_sets.to_parents(card_sets.kinds_of(bit)) == as_set(filter(card.fits_on, DECK))
        assert card_sets.successors(bit) == as_set(c for c in DECK if c == (card.rank + 1, card.suit))
        suit = card_sets.SUIT_CARDS[card_sets.suit_of(card_sets.bit_index(card))]
        assert suit == as_set(c for c in DECK if c.suit == card.suit)


def test_safe_cards_are_those_of_the_theorem():
    rng = random.Random(0)
    for _ in range(300):
        heights = {suit: rng.randint(0, 6) for suit in SUITS}
        home = as_set(card for card in DECK if card.rank <= heights[card.suit])
        for card in (card for card in DECK if card.rank == heights[card.suit] + 1):
            other = min(heights[suit] for suit in ("CS" if card.is_red else "DH"))
            same = min(heights[suit] for suit in ("DH" if card.is_red else "CS"))
            strict = other >= card.rank - 2 and same >= card.rank - 3
            assert bool(safe_cards(home, True) & as_set([card])) == strict
            assert bool(safe_cards(home, False) & as_set([card])) == (strict or other >= card.rank - 1)


def test_the_deposit_table_spreads_bits():
    rng = random.Random(0)
    for _ in range(500):
        pattern, mask = rng.getrandbits(30), rng.getrandbits(24)
        places = [place for place in range(24) if mask >> place & 1]
        assert deposit(pattern, mask) == sum(1 << place for n, place in enumerate(places) if pattern >> n & 1)


def python(code, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", code], env=os.environ | environment, stdout=subprocess.PIPE, text=True
    )


@pytest.mark.slow
def test_the_kernels_run_as_plain_python_with_the_same_positions():
    code = "import klondike; from klondike.search.solver import Solver\n"
    code += "print([Solver(klondike.Rules()).decide(klondike.deal(n)).nodes for n in (1, 2, 4)])"
    compiled = Solver(klondike.Rules()).decide_decks(decks([1, 2, 4])).nodes.tolist()
    assert python(code, NUMBA_DISABLE_JIT="1").communicate()[0].strip() == str(compiled)
