"""Fair play when passes are limited, so that the stock starts unseen."""

import json
import random

import numpy as np
import pytest

import klondike
from klondike import Board, Rules, advise
from klondike.players import Player
from klondike.search.solver import Solver
from players.positions import after

NAMES = ["random", "tips", "expert"]
VEGAS = [Rules(draw=3, passes=3), Rules(draw=1, passes=1)]
VARIANTS = [
    *VEGAS,
    Rules(draw=2, passes=2, worry_back=False),
    Rules(draw=1, passes=7),
    Rules(draw=7, passes=4),
]


def unseen_count(board):
    return len(board.view().unseen_cards())


def with_shuffled(board, cards, shuffler):
    """``board`` with ``cards`` shuffled among their places, in the columns and the stock alike."""
    other, swap = board.copy(), dict(zip(cards, shuffler.sample(cards, len(cards)), strict=True))
    for pile in (*other.columns, other.stock):
        pile[:] = [swap.get(card, card) for card in pile]
    return other


def up_to_next_showing(board, moves):
    board, unseen = board.copy(), unseen_count(board)
    for count, move in enumerate(moves, 1):
        board.push(move)
        if unseen_count(board) < unseen:
            return moves[:count]
    return moves


def briefly(board, **options):
    rounds = iter([False, True])
    return advise(board, stop=lambda: next(rounds), **options)


@pytest.mark.parametrize("rules", [*VARIANTS, Rules(draw=3), Rules(draw=1)], ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_games_replay_on_the_rules_model_with_the_same_cards_home(name, rules):
    player, numbers = Player(name, rules, best_score=True), range(1, 4 if name == "expert" else 30)
    boards = [klondike.deal(number, rules) for number in numbers]
    homes = [len(after(board, player.play(board)).home_cards()) for board in boards]
    assert player.play_decks(klondike.decks(numbers)).home.tolist() == homes
    assert player.play_boards(boards).home.tolist() == homes


@pytest.mark.parametrize("best_score", [False, True])
@pytest.mark.parametrize("rules", VARIANTS[:3], ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_shuffling_every_unseen_card_changes_no_decision(name, rules, best_score):
    """Shuffle the cards still unseen at some point: the game is the same until one of them shows."""
    player, shuffler = Player(name, rules, best_score), random.Random(1)
    for number in (5,) if name == "expert" else range(1, 8):
        board = klondike.deal(number, rules)
        moves = player.play(board)
        for played in (0, 5, len(moves) // 2):
            later = after(board, moves[:played])
            expected = moves[:played] + up_to_next_showing(later, moves[played:])
            other = with_shuffled(board, later.view().unseen_cards(), shuffler)
            assert other != board
            assert player.play(other)[: len(expected)] == expected


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_advice_is_legal_ranked_and_blind(rules):
    board = klondike.deal(5, rules)
    moves = Player("tips", rules).play(board)
    for played, best_score in ((0, False), (6, True), (len(moves) // 2, True)):
        position = after(board, moves[:played])
        ranking = briefly(position, best_score=best_score)
        merits = [advice.mean_home if best_score else advice.chance for advice in ranking]
        assert merits == sorted(merits, reverse=True) != []
        for advice in ranking:
            assert up_to_next_showing(position, advice.moves) == advice.moves
            assert len(after(position, advice.moves).home_cards()) <= advice.mean_home <= 52
            assert 0 <= advice.chance <= 1
        other = with_shuffled(position, position.view().unseen_cards(), random.Random(1))
        assert repr(briefly(other, best_score=best_score)) == repr(ranking)


@pytest.mark.parametrize("rules", VEGAS, ids=str)
@pytest.mark.slow
def test_tips_beat_random_play_and_nobody_beats_the_solver(rules):
    decks = klondike.decks(range(1, 25))
    homes = {name: Player(name, rules, best_score=True).play_decks(decks).home for name in NAMES}
    assert homes["random"].mean() < min(homes["tips"].mean(), homes["expert"].mean()) - 3
    assert (
        np.max(list(homes.values()), axis=0) <= Solver(rules).decide_decks(decks, best_score=True).home
    ).all()


@pytest.mark.parametrize("rules", [*VEGAS, Rules()], ids=str)
@pytest.mark.slow
def test_the_expert_leaves_no_card_that_could_simply_go_home(rules):
    player = Player("expert", rules, best_score=True)
    for number in range(1, 4):
        board = klondike.deal(number, rules)
        end = after(board, player.play(board))
        assert all(move.target != "foundation" for move in end.legal_moves())
        assert advise(end, best_score=True) == []


def test_the_command_names_no_unseen_card_and_reads_a_masked_stock(cli, tmp_path):
    view = klondike.deal(5, VEGAS[0]).view()
    (tmp_path / "seen.txt").write_text(str(Board.from_view(view)), encoding="utf-8")
    masked = cli(["advise", str(tmp_path / "seen.txt"), "--best-score"]).out
    whole = cli("advise 5 --passes 3 --best-score").out
    assert masked.splitlines()[1:] == whole.splitlines()[1:]
    assert "cards home on average" in whole
    assert "shows a card" in whole
    assert not [card for card in view.unseen_cards() if str(card) in whole]
    first = json.loads(cli("advise 5 --passes 3 --json").out)["advice"][0]
    assert list(first) == ["chance", "moves", "mean_home"]
