"""Whatever a reader is given, it returns a valid position or raises our error, with a printable message."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import klondike
from klondike import KlondikeError
from klondike.deals.deal_files import read_deal
from klondike.notation.formats import FORMATS, write_deal
from klondike.notation.move_files import read_moves
from klondike.notation.move_text import numbered_moves
from sample_positions import INPUTS, PRINTOUTS, REFERENCE, endgame, random_game, start_of

GAME = random_game(4, length=15)
START = start_of(GAME)
DEALS = [write_deal(klondike.deal(22), name) for name in FORMATS]
DEALS += [write_deal(endgame(), name) for name in ("board", "json", "piles")]
MOVES = [
    "\n".join(map(str, GAME.history)),
    "\n".join([write_deal(START), "Verdict: winnable", *numbered_moves(START, GAME.history)]),
    json.dumps(
        {"deal": "4", "rules": START.rules.to_json(), "moves": [move.to_json() for move in GAME.history]}
    ),
]
OTHERS = [*sorted(INPUTS.rglob("*.*")), *sorted(PRINTOUTS.iterdir())]
OTHERS.append(REFERENCE.parent / "release" / "bfe72bf" / "home" / "game-1.json")
OTHER_TEXTS = [path.read_text("utf-8") for path in OTHERS]
PIECES = [
    *"\n\r\t :,|<>[]{}()\"'\\#?-0179AKThsſK♥²٣\0\x1b\x9b\u202e",
    "??",
    "10",
    "//",
    "/*",
    "null",
    "\\ud800",
    "\\u001b",
    "t1:",
    "Talon:",
    "\n\n",
    "+",
    "@",
    "==>",
    "&amp;",
    "\nGame: 3\n",
    "\nDraw 1\n",
]

pytestmark = pytest.mark.slow
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
keys = st.sampled_from(
    [
        "tableau piles",
        "stock",
        "waste",
        "foundation",
        "draw",
        "moves",
        "move",
        "card",
        "to",
        "rules",
        "deal",
        "deck",
    ]
)
documents = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=3)
    | st.sampled_from(["AH", "2s", "??", "card", "t1"]),
    lambda inner: st.lists(inner, max_size=7) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=12,
)


@st.composite
def damaged(draw, samples):
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.sampled_from([0, 0, 1, 2, 3, 30]))
        text = text[:start] + draw(st.sampled_from(["", text[start:end] * 2, *PIECES])) + text[end:]
    return text


def check_readers(text):
    def moves_played():
        board = START.copy()
        read_moves(text).play(board)
        return board

    for read in (
        lambda: read_deal(text),
        lambda: read_deal(text, masked=True),
        moves_played,
    ):
        try:
            board = read()
        except KlondikeError as error:
            assert str(error).isprintable()
        else:
            assert read_deal(write_deal(board), masked=True) == board


@seeded
@given(damaged(DEALS))
def test_damaged_deals(text):
    check_readers(text)


@seeded
@given(damaged(MOVES))
def test_damaged_moves(text):
    check_readers(text)


@settings(seeded, max_examples=300)
@given(damaged(OTHER_TEXTS))
def test_damaged_files_of_other_programs(text):
    check_readers(text)


@settings(seeded, max_examples=120)
@given(st.dictionaries(keys, documents, max_size=3))
def test_any_json(document):
    check_readers(json.dumps(document))


@seeded
@given(st.binary(max_size=200))
def test_any_bytes(data):
    check_readers(data.decode(errors="replace"))
