import dataclasses
import json
import pickle
import random

import pytest

import klondike
from klondike import Rules
from klondike.cli.main import run
from klondike.notation.formats import write_deal
from klondike.players import Player, advise
from players.positions import after, shuffled_unseen, up_to_first_turn


def won_game(rules):
    """A deal that the tips win, and their moves."""
    player = Player("tips", rules)
    games = ((board, player.play(board)) for board in (klondike.deal(n, rules) for n in range(1, 500)))
    return next((board, moves) for board, moves in games if after(board, moves).is_won())


def briefly(board):
    rounds = iter(range(2, -1, -1))
    return advise(board, stop=lambda: not next(rounds))


@pytest.mark.parametrize("worry_back", [True, False])
@pytest.mark.parametrize("draw", range(1, 8))
def test_advice_is_legal_ranked_and_blind(draw, worry_back):
    rules = Rules(draw=draw, worry_back=worry_back)
    board, moves = won_game(rules)
    for played in (0, len(moves) // 4):
        position = after(board, moves[:played])
        ranking = briefly(position)
        chances = [advice.chance for advice in ranking]
        assert chances == sorted(chances, reverse=True)
        assert 0 <= chances[-1] <= chances[0] <= 1
        for advice in ranking:
            assert sum(after(position, advice.moves).face_down) == sum(position.face_down) - 1
            assert up_to_first_turn(position, advice.moves) == advice.moves
        assert briefly(shuffled_unseen(position, position.face_down, random.Random(draw))) == ranking


@pytest.mark.parametrize("draw", [1, 3])
def test_with_nothing_face_down_the_advice_wins(draw):
    board, moves = won_game(Rules(draw=draw))
    while any(board.face_down):
        board.push(moves.pop(0))
    (advice,) = advise(board)
    assert advice.chance == 1
    assert after(board, advice.moves).is_won()
    assert advise(after(board, advice.moves)) == []


@pytest.mark.slow
def test_chances_tell_the_games_that_are_won_from_those_that_are_lost():
    player, won, lost = Player("expert", Rules()), [], []
    for number in range(1, 31):
        board = klondike.deal(number)
        moves = player.play(board)
        ranking = advise(after(board, moves[:30]), stop=lambda: True)
        (won if after(board, moves).is_won() else lost).append(ranking[0].chance if ranking else 0)
    assert sum(won) / len(won) > sum(lost) / len(lost) + 0.15


def test_with_unlimited_passes_an_unknown_stock_is_looked_through_first():
    real = klondike.deal(4)
    board = klondike.Board.from_view(real.copy(Rules(passes=1)).view()).copy(Rules())
    for drawn in range(0, 6, 3):
        (advice,) = advise(board)
        assert list(map(str, advice.moves)) == ["draw"]
        assert 0.1 < advice.chance < 0.9
        board.push("draw")
        for card in real.stock_order()[drawn : drawn + 3]:
            board.reveal(card)


def test_advice_is_a_value_of_three_fields():
    advice = briefly(klondike.deal(4))[0]
    assert advice.mean_home >= 52 * advice.chance
    assert pickle.loads(pickle.dumps(advice)) == advice != dataclasses.replace(advice, mean_home=0.0)


def output(capsys, *arguments):
    assert run(["advise", *map(str, arguments)]) == 0
    return capsys.readouterr().out


def test_the_command_prints_what_advise_returns(capsys):
    shown = json.loads(output(capsys, 4, "--draw", 1, "--json"))
    ranking = advise(klondike.deal(4, Rules(draw=1)))
    assert [way["moves"] for way in shown["advice"]] == [[m.to_json() for m in way.moves] for way in ranking]
    assert shown["advice"][0]["chance"] == pytest.approx(ranking[0].chance, abs=1e-4)
    assert (shown["deal"], shown["rules"]["draw"]) == ("solvitaire:4", 1)


@pytest.mark.parametrize("mask", ["??", "##"])
def test_a_masked_file_gets_the_same_text_as_the_whole_deal(capsys, tmp_path, mask):
    board = klondike.deal(4)
    text = write_deal(board, "board")
    for column, depth in zip(board.columns, board.face_down, strict=True):
        for card in column[:depth]:
            text = text.replace(f"<{card}>", mask)
    assert text.count(mask) == 21
    (tmp_path / "seen.txt").write_text(text)
    masked, whole = output(capsys, tmp_path / "seen.txt"), output(capsys, 4)
    assert masked.splitlines()[1:] == whole.splitlines()[1:]
    assert "turns up a card" in masked
    assert "lie at random" in masked


def test_the_command_says_when_a_game_is_over(capsys, tmp_path):
    def ending(number, moves):
        (tmp_path / "moves.txt").write_text("\n".join(map(str, moves)))
        return output(capsys, number, "--after", tmp_path / "moves.txt").splitlines()[-1]

    player = Player("expert", Rules())

    board, moves = won_game(Rules())
    assert ending(board.name, moves) == "The game is won."
    assert "looks lost" in ending(22, player.play(klondike.deal(22)))  # 22 cannot be won
