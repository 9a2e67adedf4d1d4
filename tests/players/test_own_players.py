"""Players written in Python: the view, the ending rules, and the built-in players as callables."""

import pickle
import random

import pytest

import klondike
from klondike import Board, KlondikeError, PlayerError, Rules, play_game
from klondike.players import Player
from players.positions import after, shuffled_unseen


def first_move(view):
    return view.legal_moves()[0]


def test_a_view_is_the_same_to_the_byte_however_the_unseen_cards_lie():
    board = klondike.deal(4)
    board = after(board, play_game(first_move, board).moves[:12])
    other = shuffled_unseen(board, board.face_down, random.Random(1))
    other.name = "another"
    assert other != board
    assert pickle.dumps(other.view()) == pickle.dumps(board.view())
    assert len(board.view().unseen_cards()) == sum(board.face_down) == str(board.view()).count("??")


def test_under_a_pass_limit_the_stock_is_seen_as_it_is_drawn():
    board = klondike.deal(4, Rules(passes=2))
    for drawn in range(0, 24, 3):
        assert (board.view().stock, len(board.view().waste)) == ((None,) * (24 - drawn), drawn)
        board.push("draw")
    board.push("recycle")
    assert board.view().stock == tuple(board.stock) == klondike.deal(4).view().stock


def test_a_position_that_comes_up_a_fourth_time_loses():
    game = play_game(lambda view: view.legal_moves()[-1], klondike.deal(1))
    assert (game.won, len(game.moves)) == (False, 3 * 9)


def test_a_player_is_not_called_without_a_legal_move():
    home = {"C": 13, "D": 13, "H": 13, "S": 11}
    rules = Rules(worry_back=False, spaces="none")
    stuck = Board(columns=["", "QS KS", *[""] * 5], face_down=[0, 1, *[0] * 5], foundations=home, rules=rules)
    assert play_game(lambda view: 1 / 0, stuck) == (False, 50, [])


def test_none_resigns_and_stop_gives_no_game():
    assert play_game(lambda view: None if view.history else "AH f", klondike.deal(22))[:2] == (False, 1)
    assert play_game(first_move, klondike.deal(22), stop=lambda: True) is None


@pytest.mark.parametrize(
    ("player", "message"),
    [
        (
            lambda view: "draw",
            "solvitaire:4, move 9: the player's move 'draw' is illegal: the stock is empty",
        ),
        (lambda view: 7, "move 1: the player's move 7 is illegal"),
        (lambda view: view.waste[0], r"(?s)solvitaire:4, move 1: .*view.waste\[0\].*IndexError"),
    ],
)
def test_a_fault_names_the_deal_the_move_and_the_cause(player, message):
    with pytest.raises(PlayerError, match=message):
        play_game(player, klondike.deal(4))


def test_a_board_with_unknown_cards_is_not_played():
    with pytest.raises(KlondikeError, match="needs every card"):
        play_game(first_move, Board.from_view(klondike.deal(4).view()))


@pytest.mark.parametrize("rules", [Rules(), Rules(draw=1, worry_back=False), Rules(passes=3)], ids=str)
@pytest.mark.parametrize("name", ["random", "tips-4", "expert"])
def test_a_wrapped_player_plays_the_same_games(name, rules):
    compiled, wrapped = Player(name, rules), pickle.loads(pickle.dumps(klondike.player(name)))
    for number in range(1, 4 if name == "expert" else 12):
        board = klondike.deal(number, rules)
        if number % 3 == 0:
            board = after(board, play_game(first_move, board).moves[:5])
        assert play_game(lambda view: wrapped(view), board).moves == compiled.play(board)


@pytest.mark.parametrize("name", ["tips", "expert"])
def test_a_built_in_player_goes_on_after_another_decision_and_forgets_earlier_games(name):
    def meddling(built_in):
        return lambda view: first_move(view) if len(view.history) % 7 == 0 else built_in(view)

    used = meddling(klondike.player(name))
    for number in (5, 4, 4):
        game = play_game(used, klondike.deal(number))
        assert game == play_game(meddling(klondike.player(name)), klondike.deal(number))
        assert len(game.moves) > 7


@pytest.mark.parametrize("name", ["random", "tips", "tips-1-4"])
@pytest.mark.parametrize("rules", [Rules(), Rules(draw=1), Rules(passes=3), Rules(draw=1, passes=1)], ids=str)
def test_a_built_in_player_plays_the_same_game_bare_as_from_views(name, rules):
    player = klondike.player(name)
    for number in range(1, 7):
        board = klondike.deal(number, rules)
        for step in range(number % 3 * 9):
            if moves := board.legal_moves():
                board.push(moves[step % len(moves)])
        assert klondike.play_game(player, board) == klondike.play_game(player.__call__, board)
