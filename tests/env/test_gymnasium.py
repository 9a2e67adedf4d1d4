"""Gymnasium's rules for environments, and bad arguments."""

import copy
import dataclasses
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import klondike
from klondike import KlondikeError, Rules
from klondike.env import SUPPORTED_RULES, moves_for

NAME = "klondike.env:Klondike-v0"
pytestmark = pytest.mark.filterwarnings("error")


def last_legal(info):
    return 105 - info["action_mask"][..., ::-1].argmax(axis=-1)


@pytest.mark.parametrize("options", [{}, {"labels": True, "passes": 3, "reward": "cards_home"}], ids=str)
def test_it_passes_the_checker(options):
    check_env(gymnasium.make(NAME, **options).unwrapped)


@pytest.mark.parametrize(
    "options", [{}, {"labels": True, "hide_stock": True, "reward": "cards_home"}], ids=str
)
def test_the_vector_goes_as_a_vector_of_single_games_does(options):
    ours = gymnasium.make_vec(NAME, 4, **options)
    theirs = gymnasium.make_vec(NAME, 4, vectorization_mode="sync", **options)
    ends = 0
    for seed in (7, None, [3, None, 5, 3]):
        shown = ours.reset(seed=seed)
        assert data_equivalence(shown, theirs.reset(seed=seed))
        for _ in range(100):
            actions = last_legal(shown[-1])
            shown = ours.step(actions)
            assert data_equivalence(shown, theirs.step(actions)) and shown[0] in ours.observation_space
            ends += shown[2].sum()
    assert ends > 10


def test_a_reset_mask_leaves_the_other_games_alone():
    envs, chosen = gymnasium.make_vec(NAME, 3, labels=True), np.array([False, True, False])
    _, info = envs.reset(options={"deals": [2, 3, 22]})
    before, *_, old = envs.step(info["winning_mask"].argmax(axis=1))
    after, new = envs.reset(options={"reset_mask": chosen, "deals": ["pysol:24"]})
    assert (after == before).all(axis=1).tolist() == (~new["_action_mask"]).tolist() == [True, False, True]
    assert (new["winning_mask"] == old["winning_mask"])[~chosen].all() and new["winning_mask"][0].any()
    assert envs.board(1) == klondike.deal("pysol:24", Rules())


def test_what_a_step_returns_is_not_overwritten():
    for env in (gymnasium.make(NAME, labels=True), gymnasium.make_vec(NAME, 2, labels=True)):
        shown = env.reset(seed=1)
        kept = copy.deepcopy(shown)
        assert (env.unwrapped.action_masks() == shown[1]["action_mask"]).all()
        env.step(last_legal(shown[1]))
        assert data_equivalence(shown, kept)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_is_a_game_of_its_own(duplicate):
    env = gymnasium.make(NAME, labels=True)
    _, info = env.reset(options={"deal": 2})
    twin = duplicate(env)
    for _ in range(10):
        action = info["winning_mask"].argmax()
        *_, info = shown = twin.step(action)
        assert data_equivalence(shown, env.step(action)) and not info["illegal_action"]


def test_a_masked_action_ends_the_game_and_says_so():
    env = gymnasium.make(NAME)
    before, info = env.reset(seed=1)
    after, reward, ended, _, info = env.step(info["action_mask"].argmin())
    assert (after.tolist(), reward, ended, info["illegal_action"]) == (before.tolist(), 0, True, True)


def test_the_text_is_the_board_without_its_unseen_cards(capsys):
    env = gymnasium.make(NAME, render_mode="ansi", passes=2)
    env.reset(options={"deal": 22})
    assert env.render() == str(klondike.deal(22, Rules(passes=2)).view())
    envs = gymnasium.make_vec(NAME, 2, render_mode="ansi", passes=2)
    envs.reset(options={"deals": [1, 22]})
    assert envs.render()[1] == env.render()
    gymnasium.make(NAME, render_mode="human", passes=2).reset(options={"deal": 22})
    assert capsys.readouterr().out.strip() == env.render()


def in_progress():
    board = klondike.deal(22)
    board.push("draw")
    return board


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda env, envs: gymnasium.make(NAME, build="any-suit"), "does not support build"),
        (lambda env, envs: gymnasium.make(NAME, draws=3), "no option draws"),
        (lambda env, envs: gymnasium.make(NAME, draw=0), "draw must be"),
        (lambda env, envs: gymnasium.make(NAME, reward="score"), "win or cards_home"),
        (lambda env, envs: gymnasium.make_vec(NAME, 0), "num_envs must be"),
        (lambda env, envs: env.reset(options={"seed": 1}), "no option 'seed'"),
        (lambda env, envs: env.reset(options={"deal": -1}), "deal number"),
        (lambda env, envs: env.reset(options={"deal": in_progress()}), "fresh deal"),
        (lambda env, envs: env.step(106), "from 0 to 105"),
        (lambda env, envs: env.step(-1), "from 0 to 105"),
        (lambda env, envs: env.step(1.5), "from 0 to 105"),
        (lambda env, envs: envs.step([0, -1]), "from 0 to 105"),
        (lambda env, envs: envs.step([0]), "2 whole numbers"),
        (lambda env, envs: envs.reset(options={"deals": range(10**12)}), "one deal for each game"),
        (lambda env, envs: envs.reset(options={"deals": 5}), "a list or a range"),
        (lambda env, envs: envs.reset(options={"reset_mask": [0, 1]}), "2 booleans"),
        (lambda env, envs: envs.reset(seed=[1]), "one for each game"),
        (lambda env, envs: moves_for(klondike.deal(22), 103), "cannot be made"),
    ],
)
def test_bad_arguments_are_refused_by_name(call, message):
    env, envs = gymnasium.make(NAME), gymnasium.make_vec(NAME, 2)
    env.reset(seed=1), envs.reset(seed=1)
    with pytest.raises(KlondikeError, match=message):
        call(env, envs)


def test_a_vector_must_be_reset_first():
    with pytest.raises(gymnasium.error.ResetNeeded):
        gymnasium.make_vec(NAME, 2).step([0, 0])


def test_every_rule_is_listed():
    assert set(SUPPORTED_RULES.values) == {field.name for field in dataclasses.fields(Rules)}


def test_importing_klondike_does_not_import_gymnasium():
    subprocess.run(
        [sys.executable, "-c", "import klondike, sys; sys.exit('gymnasium' in sys.modules)"], check=True
    )
