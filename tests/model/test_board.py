import copy

import pytest

import klondike
from klondike import Board, IllegalMoveError, InvalidPositionError, Move, Rules
from klondike.model.cards import DECK
from klondike.model.moves import COLUMNS, DRAW, RECYCLE
from sample_positions import (
    card_move,
    cards,
    easy_deal,
    endgame,
    greedy_win,
    random_game,
    start_of,
    won_board,
)

PILES = ("waste", "foundation", *COLUMNS)
EVERY_MOVE = [DRAW, RECYCLE] + [Move("card", card, a, b) for card in DECK for a in PILES for b in PILES]


def fields_of(board):
    names = ("columns", "face_down", "stock", "waste", "foundations", "recycles", "rules")
    return copy.deepcopy({name: getattr(board, name) for name in names})


@pytest.mark.parametrize("seed", range(30))
def test_push_accepts_exactly_the_legal_moves(seed):
    board = random_game(seed, length=3 * seed)
    before = fields_of(board)
    accepted = []
    for move in EVERY_MOVE:
        try:
            board.push(move)
        except IllegalMoveError:
            continue
        accepted.append(board.pop())
    assert sorted(map(repr, accepted)) == sorted(map(repr, board.legal_moves()))
    assert fields_of(board) == before


@pytest.mark.parametrize("seed", range(30))
def test_every_position_is_valid_and_pop_restores_it(seed):
    game = random_game(seed)
    board = start_of(game)
    earlier = []
    for move in game.history:
        earlier.append(fields_of(board))
        board.push(move)
        assert Board(**fields_of(board)) == board
    for move in reversed(game.history):
        assert board.pop() == move
        assert fields_of(board) == earlier.pop()


def test_the_legal_moves_of_a_known_position():
    assert sorted(map(str, endgame().legal_moves())) == sorted(
        [
            "KS t4",
            "KS t6",
            "KS t7",
            "KD t4",
            "KD t6",
            "KD t7",
            "JC t1",
            "9C t5",
            "TD t2",
            "TH t2",
            "TC t3",
            "TS t3",
            "TC foundation",
            "draw",
        ]
    )


def test_the_last_draw_takes_what_is_left_and_a_recycle_keeps_the_order():
    board = endgame()
    board.push(DRAW)
    assert (board.stock, board.waste) == (cards("KH"), cards("JS QC TC JH QD KC"))
    board.push(DRAW)
    board.push(RECYCLE)
    assert (board.stock, board.waste, board.recycles) == (cards("KH KC QD JH TC QC JS"), [], 1)


@pytest.mark.parametrize("passes", range(1, 8))
def test_the_first_pass_counts(passes):
    board = klondike.deal(1, Rules(draw=7, passes=passes))
    while stock_moves := [move for move in board.legal_moves() if move.card is None]:
        board.push(*stock_moves)
    assert (board.history.count(DRAW), board.recycles) == (4 * passes, passes - 1)
    with pytest.raises(IllegalMoveError, match=f"no pass through the stock is left: the limit is {passes}"):
        board.push(RECYCLE)
    with pytest.raises(IllegalMoveError, match=r"^the stock is empty$"):
        board.push(DRAW)


def test_an_uncovered_card_turns_up_and_part_of_a_run_moves():
    board = endgame()
    board.push(card_move("JC t2 t1"))
    assert board.face_up(1) == cards("9D")
    for text in ("TD t5 t1", "9D t2 foundation", "TD t1 foundation", "KS t1 t4"):
        board.push(card_move(text))
    assert (board.columns[0], board.columns[3]) == ([], cards("KS QH JC"))
    board = Board(
        **fields_of(endgame())
        | {
            "columns": [cards("KS QH JC TD"), cards("9D KD"), cards("QS JD"), cards("KH"), [], [], []],
            "stock": cards("KC QD JH"),
        }
    )
    for text in ("QS t3 t2", "QS t2 t4"):
        board.push(card_move(text))
    assert (board.face_up(1), board.face_down[1], board.columns[3]) == (cards("KD"), 1, cards("KH QS JD"))


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (RECYCLE, "the waste can be turned over only when the stock is empty"),
        (Move("card"), "a move is a draw, a recycle, or a card with its source and target"),
        (card_move("9D t2 foundation"), "9D is not face up"),
        (card_move("KH waste t4"), "KH is not face up"),
        (card_move("JC t3 t1"), "JC is in t2, not in t3"),
        (card_move("QC waste t4"), "QC is not the top card of the waste; TC is"),
        (card_move("9S foundation t5"), "9S is not the top card of its foundation"),
        (card_move("JC t2 t2"), "JC is already in t2"),
        (card_move("QS t3 foundation"), "QS is covered, and cards go to a foundation one at a time"),
        (card_move("TD t5 foundation"), "TD cannot go to its foundation before 9D"),
        (card_move("TD t5 waste"), "a card can go to foundation or to t1 to t7, not to 'waste'"),
        (card_move("QH t1 t4"), "QH cannot go to t4: only a king enters an empty column"),
        (
            card_move("TD t5 t3"),
            "TD cannot go on JD in t3, which takes only a card of the other colour, one rank lower",
        ),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(move, message):
    board = endgame()
    with pytest.raises(IllegalMoveError) as caught:
        board.push(move)
    assert str(caught.value) == message
    assert (fields_of(board), board.history) == (fields_of(endgame()), [])


def test_illegal_moves_of_other_positions():
    with pytest.raises(IllegalMoveError, match="TS may not leave its foundation: worry back is off"):
        endgame(Rules(worry_back=False)).push(card_move("TS foundation t3"))
    with pytest.raises(IllegalMoveError, match="2H cannot go on AH in t5, which takes no card"):
        klondike.deal(22).push(card_move("2H t6 t5"))
    with pytest.raises(IllegalMoveError, match="there is no waste to turn over"):
        won_board().push(RECYCLE)
    with pytest.raises(IllegalMoveError, match="there is no move to undo"):
        endgame().pop()
    board = endgame(Rules(draw=4))
    board.push(DRAW)
    with pytest.raises(IllegalMoveError, match="the stock is empty; recycle the waste first"):
        board.push(DRAW)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"waste": cards("JS QC QC")}, "missing: TC; doubled: QC"),
        ({"waste": [*cards("JS QC TC"), "joker"]}, "not cards: 'joker'"),
        ({"foundations": {"X": 1}}, "foundations map the suits"),
        ({"face_down": [0] * 6}, "Klondike has 7 columns"),
        ({"recycles": -1}, "cannot have been turned over -1 times"),
        ({"face_down": [1, 1, 0, 0, 0, 0, 0]}, "t1 has 1 face-down cards; it can have at most 0"),
        ({"face_down": [0, 1, 0, 0, 1, 0, 0]}, "t5 has face-down cards and no face-up card"),
        ({"face_down": [0] * 7}, "JC cannot lie face up on 9D in t2"),
        ({"columns": [[]] * 7, "stock": DECK, "waste": [], "foundations": {}}, "hold 52 cards"),
    ],
)
def test_an_impossible_position_is_refused(change, message):
    with pytest.raises(InvalidPositionError, match=message):
        Board(**fields_of(endgame()) | change)


def test_a_copy_is_independent_and_keeps_the_history():
    board = endgame()
    board.push(DRAW)
    before = fields_of(board)
    twin = board.copy()
    twin.pop()
    for text in ("JC t2 t1", "TC waste foundation"):
        twin.push(card_move(text))
    assert (fields_of(board), board.history) == (before, [DRAW])
    assert board.copy(Rules(draw=1)) != board == board.copy()


@pytest.mark.parametrize(("passes", "is_same"), [(None, True), (3, False)])
def test_recycles_matter_to_the_key_only_under_a_limit(passes, is_same):
    board = klondike.deal(1, Rules(passes=passes))
    key = board.key()
    for move in [DRAW] * 8 + [RECYCLE]:
        board.push(move)
    assert (board.key() == key) is is_same


def test_a_game_is_won_by_its_last_card():
    board = easy_deal(Rules(draw=1))
    for move in greedy_win(board):
        assert not board.is_won()
        board.push(move)
    assert board.is_won()
    assert len(board.history) == 52 + 24
