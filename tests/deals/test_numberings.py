import csv
import math
import random

import numpy as np
import pytest

import klondike
from klondike import Card, KlondikeError, Rules
from klondike.deals.numberings import NUMBERINGS
from klondike.deals.shuffles import FEW_DEALS
from klondike.notation.formats import write_deal
from sample_positions import REFERENCE, SAMPLES

KNOWN_DEALS = list(csv.reader((REFERENCE / "deals.csv").read_text().splitlines()))[1:]
NEEDS_A_REDRAW = 5257882  # the first such deal


def plain_solvitaire_deal(number):
    """The shuffle, a step at a time on Python's own MT19937: its columns, its stock, and the redraws."""
    state = [number]
    for i in range(1, 624):
        state.append((1812433253 * (state[-1] ^ (state[-1] >> 30)) + i) % 2**32)
    generator = random.Random()
    generator.setstate((3, (*state, 624), None))
    deck = [Card(rank, suit) for rank in range(1, 14) for suit in "CHSD"]
    redraws = 0
    for i in range(51, 0, -1):
        while (j := generator.getrandbits(32) // (2**32 // (i + 1))) > i:
            redraws += 1
        deck[i], deck[j] = deck[j], deck[i]
    tableau, columns = deck[:28], [[] for _ in range(7)]
    for row in range(7):
        for column in range(6, row - 1, -1):
            columns[column].append(tableau.pop())
    return columns, deck[:27:-1], redraws


@pytest.mark.parametrize(("name", "digits"), KNOWN_DEALS, ids=[name for name, _ in KNOWN_DEALS])
def test_known_deals(name, digits):
    assert write_deal(klondike.deal(name), "digits") == digits
    assert klondike.deal(digits) == klondike.deal(name, Rules())


@pytest.mark.parametrize("number", [*range(20), 2**31, 2**32 - 1, NEEDS_A_REDRAW])
def test_solvitaire_matches_a_plain_shuffle(number):
    board = klondike.deal(number)
    assert (board.columns, board.stock, number == NEEDS_A_REDRAW) == plain_solvitaire_deal(number)


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("solvitaire", NEEDS_A_REDRAW - 3),
        ("pysol", 31997),
        ("pysol", 10**20 - 6),
        ("greenfelt", 2**31 - 7),
        ("microsoft", 9),
        ("pysol-ms", 2**31 - 3),
        ("pysol-ms", 2**32 - 3),
        ("kpat", 1),
        ("klondike-solver", -7),
    ],
)
def test_a_range_gives_the_same_decks_as_single_numbers(name, first):
    decks = NUMBERINGS[name].decks
    numbers = range(first, first + 6)
    together = decks([*numbers] * FEW_DEALS)[:6]  # enough to be shuffled in arrays
    assert together.dtype == np.uint8 and together.flags.c_contiguous
    assert together.tolist() == decks(numbers).tolist() == [decks([number])[0].tolist() for number in numbers]
    assert decks([]).shape == (0, 52)


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("solvitaire", 0, 2**32 - 1),
        ("pysol", 1, 10**20 - 1),
        ("greenfelt", 1, 2**32 - 1),
        ("kpat", 1, 2**31 - 1),
        ("klondike-solver", -(2**31), 2**31 - 1),
        ("microsoft", 0, math.factorial(52) - 1),
    ],
)
def test_the_ends_of_a_numbering(name, first, last):
    for number in (first, last):
        assert klondike.deal(f"{name}:{number}").name == f"{name}:{number}"
    for number in (first - 1, last + 1, "9" * 5000):
        with pytest.raises(KlondikeError, match=f"from {first} to {last}"):
            klondike.deal(f"{name}:{number}")
    assert NUMBERINGS[name].suits_ranges == (name != "microsoft")


@pytest.mark.parametrize(
    "source", ["22", " 22 ", "#22", "Solvitaire: 22", np.int64(22), SAMPLES / "deal-22.json"]
)
def test_ways_to_name_a_deal(source):
    assert klondike.deal(source, Rules(draw=1)) == klondike.deal(22, Rules(draw=1))


@pytest.mark.parametrize(
    ("source", "name", "draw"),
    [
        ("pysol:#ms24", "pysol:ms24", 1),
        ("#ms24", "pysol:ms24", 1),
        ("pysol:#12345-67890-12345-67890", "pysol:12345678901234567890", 1),
        ("https://greenfelt.net/klondike?game=283409412", "greenfelt:283409412", 1),
        ("www.greenfelt.net/klondike3?x=1&game=7#top", "greenfelt:7", 3),
    ],
)
def test_numbers_as_other_programs_show_them(source, name, draw):
    board = klondike.deal(source)
    assert (board.name, board) == (name, klondike.deal(name, Rules(draw=draw)))
    assert klondike.deal(source, Rules(draw=2)).rules.draw == 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("abc", "no such file"),
        ("", "no such file"),
        ("2.5", "no such file"),
        ("a\0b", "no such file"),
        ("x" * 5000, "no such file"),
        ("klondike-solver:-1", "random deal"),
        ("pysol:ms8589934592", "from 1 to 8589934591"),
        ("https://greenfelt.net/freecell?game=3", "not to its klondike"),
        ("https://greenfelt.net/klondike3", "names no deal"),
        ("freecell:3", "no numbering is called 'freecell'"),
        ("pysol:abc", "pysol needs a whole number"),
        ("1" * 155, "a deck has 156 digits, three a card, and this has 155"),
        (str(SAMPLES), "cannot be read"),
        (-1, "from 0 to 4294967295"),
        (np.arange(51), "52 cards, not 51"),
        (np.zeros((2, 52), int), "the deck"),
        (True, "not bool"),
        (2.0, "not float"),
        (None, "not NoneType"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_not_a_deal(source, message):
    with pytest.raises(KlondikeError, match=message):
        klondike.deal(source)


@pytest.mark.parametrize(
    ("source", "flags", "rules"),
    [
        ("pysol:7", "", Rules(draw=1)),
        ("pysol:ms7", "--passes 2", Rules(draw=1, passes=2)),
        ("pysol:7", "--draw 3", Rules()),
        ("greenfelt:7", "", Rules(draw=1)),
        ("klondike-solver:7", "", Rules(draw=1)),
        ("kpat:7", "", Rules(draw=1)),
        ("kpat:7", "--draw 3", Rules(worry_back=False)),
        ("kpat:7", "--draw 3 --worry-back", Rules()),
        ("microsoft:7", "", Rules()),
        ("7", "", Rules()),
    ],
)
def test_a_number_carries_its_programs_rules(cli, source, flags, rules):
    assert f"Rules: {rules}\n" in cli(f"deal {source} {flags}").out
    assert f"Rules: {rules}\n" in cli(f"deal - {flags}", source).out
    assert flags or klondike.deal(source).rules == rules


def test_verdicts_are_those_of_the_numbers_program(cli):
    assert "Verdict: winnable" in cli("solve pysol:7").out
    assert "Verdict: unwinnable" in cli("solve pysol:7 --draw 3").out
    assert "Verdict: unwinnable" in cli("solve kpat:756 --draw 3").out


def test_pysolfcs_first_draw_is_told(notices):
    klondike.deal("kpat:7")
    assert not notices.text
    klondike.deal("pysol:7")
    assert "PySolFC makes the first draw" in notices.text


def test_green_felts_generator_wraps_at_its_modulus():
    assert klondike.deal(f"greenfelt:{2**31 - 1 + 283409412}") == klondike.deal("greenfelt:283409412")


def test_a_row_of_card_codes_is_a_deal():
    row = klondike.decks(range(22, 23))[0]
    assert (
        klondike.deal(row) == klondike.deal(row.tolist()) == klondike.deal(np.array(22)) == klondike.deal(22)
    )
    assert klondike.deal(row, Rules(draw=1)) == klondike.deal(22, Rules(draw=1))
