"""A board as a program or a notebook uses it: text, pictures, copies, unknown cards, and wrong types."""

import copy
import itertools
import pickle
import random
from html.parser import HTMLParser

import numpy as np
import pytest

import klondike
from klondike import Board, Card, IllegalMoveError, InvalidPositionError, KlondikeError, Move, Rules
from klondike.model.cards import DECK
from klondike.model.moves import COLUMNS, DRAW, RECYCLE
from klondike.model.rules import BUILDS, SPACES

VARIANTS = [Rules(build=build, spaces=spaces) for build, spaces in itertools.product(BUILDS, SPACES)]


def wandering(number, rules, length):
    """The boards of a random game that prefers card moves."""
    board, chooser = klondike.deal(number, rules), random.Random(number)
    for _ in range(length):
        yield board
        moves = board.legal_moves()
        board.push(chooser.choice(moves if chooser.random() < 0.5 else moves[:-1] or moves))


def accepts(board, move):
    try:
        board.push(move)
    except IllegalMoveError:
        return False
    return board.pop() == move


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_under_every_variant_the_legal_moves_are_those_accepted_and_parse_from_their_text(rules):
    for board in itertools.islice(wandering(5, rules, 120), 0, None, 12):
        seen = [*board.face_up_cards(), *board.waste, *board.home_cards()]
        tried = [
            DRAW,
            RECYCLE,
            *(board.move_of(card, to) for card in seen for to in (*COLUMNS, "foundation")),
        ]
        assert {move for move in tried if accepts(board, move)} == set(board.legal_moves())
        assert [board.parse_move(str(move)) for move in board.legal_moves()] == board.legal_moves()


@pytest.mark.parametrize(("spaces", "piles"), [("kings", [0, 1]), ("any", [0, 0]), ("none", [1, 1])])
def test_a_lone_card_is_a_pile_unless_it_could_have_entered_its_column(spaces, piles):
    home = {"C": 13, "D": 13, "H": 13, "S": 11}
    board = Board(
        columns=["KS", "QS", *[""] * 5], face_down=[0] * 7, foundations=home, rules=Rules(spaces=spaces)
    )
    assert [len(board.pile(index)) for index in (0, 1)] == piles


def test_a_run_that_only_a_variant_allows_cannot_be_copied_to_other_rules():
    piles = {"columns": ["KS QS", *[""] * 6], "face_down": [0] * 7}
    board = Board(**piles, foundations={"C": 13, "D": 13, "H": 13, "S": 11}, rules=Rules(build="same-suit"))
    assert board.copy(Rules(build="any-suit")).columns == board.columns
    with pytest.raises(InvalidPositionError, match="QS cannot lie face up on KS in t1, with build alternate"):
        board.copy(Rules())


def test_a_draw_of_24_turns_the_whole_stock():
    board = klondike.deal(1, Rules(draw=24))
    board.push("draw")
    assert (len(board.waste), board.legal_moves()[-1]) == (24, RECYCLE)


def test_a_printed_board_reads_back(tmp_path):
    *_, board = wandering(3, Rules(draw=2, passes=7), 40)
    (tmp_path / "board.txt").write_text(str(board))
    assert klondike.deal(tmp_path / "board.txt") == board


def test_the_picture_has_every_card_and_a_name_stays_text():
    class Page(HTMLParser):
        tags, texts = set(), []

        def handle_starttag(self, tag, attributes):
            self.tags.add(tag)

        def handle_data(self, text):
            self.texts.append(text)

    board = Board.from_deck(DECK, name="<script>alert(1)</script>\x1b[2J")
    Page().feed(board._repr_html_())
    assert Page.tags == {"div"}
    assert "Deal: <script>alert(1)</script>?[2J" in Page.texts
    assert len({text for text in Page.texts if len(text) > 1 and text[-1] in "♣♦♥♠"}) == 52
    assert "\x1b" not in repr(board) + str(board)


def test_a_deck_may_be_codes_names_or_cards():
    codes = klondike.decks([7])[0]
    cards = [DECK[code] for code in codes]
    names = list(map(str, cards))
    for deck in (codes, codes.astype(np.int64), list(codes), cards, iter(cards), names, " ".join(names)):
        board = Board.from_deck(deck)
        assert board == klondike.deal(7)
        assert {type(card) for card in board.stock} == {Card}


@pytest.mark.parametrize(
    "copier", [copy.copy, copy.deepcopy, lambda board: pickle.loads(pickle.dumps(board))]
)
def test_every_kind_of_copy_is_independent(copier):
    board = klondike.deal(22)
    twin = copier(board)
    twin.push("AH foundation")
    twin.push("draw")
    assert (board, board.history) == (klondike.deal(22), [])


def test_a_history_is_replayed_under_other_rules_or_refused_at_its_move():
    board = klondike.deal(22)
    for text in ["AH f", *["draw"] * 8, "recycle"]:
        board.push(text)
    assert board.root() == klondike.deal(22)
    assert board.replay(Rules(passes=2)).recycles_left == 0
    with pytest.raises(IllegalMoveError, match="move 10, recycle, is not legal with draw 1"):
        board.replay(Rules(draw=1))


def test_unknown_cards_are_named_as_they_show():
    real = klondike.deal(22, Rules(passes=3))
    board = Board.from_view(real.view())
    assert str(board).count("??") == len(board.unknown) == 45
    for text in ("AH f", "draw"):
        real.push(text)
        board.push(text)
        for action in (board.legal_moves, board.view, lambda: board.push("draw")):
            with pytest.raises(IllegalMoveError, match="say which it is"):
                action()
        with pytest.raises(InvalidPositionError, match="AH, which is known to lie elsewhere"):
            board.reveal("AH")
        for card in real.waste or real.columns[4][-1:]:
            board.reveal(card)
        assert board.view() == real.view()
    with pytest.raises(KlondikeError, match="no unknown card is showing"):
        board.reveal("KS")
    with pytest.raises(InvalidPositionError, match="solve needs every card"):
        board.require_known("solve")


WRONG = [
    None,
    4.5,
    99,
    "nonsense",
    b"7H",
    [[]],
    {"a": 1},
    object(),
    np.zeros((2, 2)),
    np.array(3.5),
    (99, "X"),
]
PILES = {"columns": [[]] * 7, "face_down": [0] * 7, "foundations": dict.fromkeys("CDHS", 13)}
CALLS = {
    **{
        name: lambda value, name=name: getattr(klondike.deal(1), name)(value)
        for name in "push parse_move face_up pile after copy replay reveal from_deck from_view".split()  # noqa: SIM905
    },
    **{
        f"Board({name}=)": lambda value, name=name: Board(**PILES | {name: value})
        for name in (*PILES, "stock", "waste", "recycles", "rules", "unknown")
    },
    "a column": lambda value: Board(**PILES | {"columns": [value] * 7}),
    "move_of a card": lambda value: klondike.deal(1).move_of(value, "t1"),
    "a move's card": lambda value: klondike.deal(1).push(Move("card", value, "t1", "t2")),
    "a move's target": lambda value: klondike.deal(22).push(Move("card", Card(1, "H"), "t5", value)),
    "Card.parse": Card.parse,
    "fits_on": DECK[0].fits_on,
    "advise": klondike.advise,
    "advise(stop=)": lambda value: klondike.advise(klondike.deal(1), stop=value),
    "player": klondike.player,
    "a player's view": klondike.player("tips"),
    "play_game's player": lambda value: klondike.play_game(value, klondike.deal(1)),
    "play_game's board": lambda value: klondike.play_game(print, value),
}
FINE = {
    "copy": None,
    "replay": None,
    "Board(rules=)": None,
    "advise(stop=)": None,
    "after": 99,
    "Board(recycles=)": 99,
}


@pytest.mark.parametrize("name", CALLS)
def test_the_wrong_type_is_a_klondike_error(name):
    for value in WRONG:
        if value is not FINE.get(name, ...):
            with pytest.raises(KlondikeError):
                CALLS[name](value)
