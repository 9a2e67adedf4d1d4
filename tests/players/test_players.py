import dataclasses
import random
import subprocess
import sys

import numpy as np
import pytest

import klondike
from klondike import KlondikeError, Rules
from klondike.deals.numberings import numbering_named
from klondike.model.verdict import LOST, WON
from klondike.players import SUPPORTED_RULES, Player, check_player
from klondike.search.solver import Solver
from players.positions import after, shuffled_unseen, up_to_first_turn

NAMES = ["random", "tips", "expert"]
VARIANTS = [
    Rules(),
    Rules(draw=1),
    Rules(draw=2, worry_back=False),
    Rules(draw=1, worry_back=False),
    Rules(draw=7),
]


def decks(count, first=1):
    return numbering_named("solvitaire").decks(range(first, first + count))


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_games_replay_on_the_rules_model_with_the_same_outcome(name, rules):
    player, count = Player(name, rules), 6 if name == "expert" else 60
    replayed = []
    for number in range(1, count + 1):
        board = klondike.deal(number, rules)
        replayed.append(WON if after(board, player.play(board)).is_won() else LOST)
    assert player.play_decks(decks(count)).verdicts.tolist() == replayed


@pytest.mark.parametrize("rules", VARIANTS[:3], ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_permuting_the_unseen_cards_changes_no_decision(name, rules):
    """Shuffle the cards still face down at some point: the game is the same until one of them shows."""
    player, shuffler, compared = Player(name, rules), random.Random(1), 0
    for number in range(1, 4 if name == "expert" else 40):
        board = klondike.deal(number, rules)
        moves = player.play(board)
        for share in (0, 0.2, 0.5):
            played = int(share * len(moves))
            later = after(board, moves[:played])
            expected = moves[:played] + up_to_first_turn(later, moves[played:])
            other = shuffled_unseen(board, later.face_down, shuffler)
            assert player.play(other)[: len(expected)] == expected
            compared += other != board and len(expected) > 0
    assert compared >= 6


@pytest.mark.parametrize("name", NAMES)
def test_a_game_does_not_depend_on_the_games_before_it(name):
    some = decks(6 if name == "expert" else 1200)
    forwards = Player(name, Rules()).play_decks(some)
    backwards = Player(name, Rules()).play_decks(some[::-1])
    assert forwards.verdicts.tolist() == backwards.verdicts.tolist()[::-1]
    assert forwards.nodes.tolist() == backwards.nodes.tolist()[::-1]


@pytest.mark.slow
def test_another_process_plays_the_same_games_from_the_cache():
    script = (
        "import klondike; from klondike.players import Player;"
        f"print([Player(name, klondike.Rules()).play(klondike.deal(4)) for name in {NAMES}])"
    )
    expected = [Player(name, Rules()).play(klondike.deal(4)) for name in NAMES]
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert shown.stdout.strip() == str(expected)


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.slow
def test_tips_beat_random_play_and_the_expert_beats_tips(draw):
    def rate(name, count):
        return Player(name, Rules(draw=draw)).play_decks(decks(count)).verdicts.mean()

    assert 0 < rate("random", 5000) < rate("tips", 5000) < rate("expert", 50) - 0.1


def test_no_player_wins_a_deal_that_is_proven_unwinnable():
    some = decks(3000)
    won = some[Player("tips", Rules()).play_decks(some).verdicts == WON]
    assert len(won) > 100
    assert (Solver(Rules()).decide_decks(won).verdicts == WON).all()


@pytest.mark.parametrize("name", NAMES)
def test_play_goes_on_from_a_game_in_progress_and_leaves_the_board_alone(name):
    board = klondike.deal(4)
    board = after(board, Player("tips", Rules()).play(board)[:25])
    before = board.copy()
    moves = Player(name, Rules()).play(board)
    assert board == before
    assert sum(after(board, moves).face_down) < sum(board.face_down)


def test_stop_returns_the_finished_games():
    answers = iter([False, False, True])
    outcomes = Player("expert", Rules()).play_decks(decks(10), stop=lambda: next(answers))
    assert {len(column) for column in outcomes if column is not None} == {2}


def test_no_decks_give_no_outcomes():
    assert len(Player("tips", Rules()).play_decks(np.zeros((0, 52), np.uint8)).verdicts) == 0


@pytest.mark.parametrize("name", ["", "Expert ", "tips-0", "tips-10", "tips-", "random-1", "tips\n", None])
def test_an_unknown_name_is_refused(name):
    with pytest.raises(KlondikeError, match="no player is called"):
        check_player(name, Rules())


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("rule", [{"draw": 8}, {"build": "any-suit"}, {"spaces": "none"}], ids=str)
def test_a_rule_that_is_not_implemented_is_refused_by_name(name, rule):
    ((field, value),) = rule.items()
    with pytest.raises(KlondikeError, match=f"the {name} player does not support {field}={value}"):
        Player(name, Rules(**rule))


@pytest.mark.parametrize("name", NAMES)
def test_each_player_declares_every_field_of_the_rules(name):
    assert set(SUPPORTED_RULES[name].values) == {field.name for field in dataclasses.fields(Rules)}


def test_a_board_under_other_rules_is_refused():
    with pytest.raises(KlondikeError, match="the board has draw 1"):
        Player("tips", Rules()).play(klondike.deal(1, Rules(draw=1)))


def test_importing_the_players_does_not_import_numba():
    script = "import sys, klondike.players, klondike.cli.advise; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
