"""Whole episodes beside the rules model, and the labels beside the solver."""

import copy
import random

import gymnasium
import numpy as np
import pytest

import klondike
from klondike import Rules
from klondike.env import KlondikeEnv, moves_for
from klondike.model import replay
from klondike.model.cards import DECK
from klondike.model.verdict import WON
from klondike.search import Solver

DRAW, END = 104, 105
OPTIONS = [
    {},
    {"draw": 1},
    {"hide_stock": True},
    {"draw": 1, "hide_stock": True},
    {"worry_back": False},
    {"passes": 3},
    {"draw": 1, "passes": 2},
    {"draw": 2, "passes": 4, "worry_back": False},
    {"draw": 5},
]
each_game = pytest.mark.parametrize("options", OPTIONS, ids=str)


def rules_of(options):
    return Rules(**{name: value for name, value in options.items() if name != "hide_stock"})


def actions_in(mask):
    return np.flatnonzero(mask).tolist()


def preferred(info, generator):
    """An action that keeps the win if there is one, which leads deep into a game."""
    return generator.choice(actions_in(info["winning_mask"]) or actions_in(info["action_mask"]))


def is_reversible(observation, action):
    home, face_up, pinned = observation[:156].reshape(3, 52)
    return action < DRAW and bool((home | face_up & ~pinned)[action % 52])


def expected_observation(board, undrawn):
    stock = [card for card in board.stock_order() if card not in undrawn]
    piles = {pile[-1]: len(pile) - 1 for pile in map(board.pile, range(7)) if pile}
    tops = {(column[-1].rank, column[-1].is_red) for column in board.columns if column}
    sets = [
        board.home_cards(),
        board.face_up_cards(),
        piles,
        [card for card in board.face_up_cards() if (card.rank, card.is_red) in tops],
        stock,
        board.waste[-1:] if undrawn else [card for card in stock if replay.draw_to(board.copy(), card)],
    ]
    return [
        *(card in cards for cards in sets for card in DECK),
        *(piles.get(card, 0) for card in DECK),
        *(stock.index(card) + 1 if card in stock else 0 for card in DECK),
        len(board.waste),
        len(undrawn),
        0 if board.recycles_left is None else board.recycles_left + 1,
        board.columns.count([]),
    ]


def actions_of_the_model(board, undrawn):
    """Every card move after any draws that show nothing new, but for worry backs and shifts of runs."""
    board, actions = board.copy(), {DRAW} if undrawn else set()
    loose = set(board.face_up_cards()).difference(*map(board.pile, range(7)))
    actions |= {52 + card.code for card in board.face_up_cards() if replay.try_home(board.copy(), card)}
    seen = set()
    while len(board.waste) not in seen:
        seen.add(len(board.waste))
        moves = board.legal_moves()
        for move in moves:
            if move.target == "foundation":
                actions.add(52 + move.card.code)
            elif move.card and move.source != "foundation" and move.card not in loose:
                actions.add(move.card.code)
        for move in moves:
            if not move.card and not undrawn:
                board.push(move)
    return actions


@each_game
def test_whole_episodes_are_those_of_the_rules_model(options):
    env, generator = KlondikeEnv(labels=True, reward="cards_home", **options), random.Random(1)
    for number in (2, 3):
        board, total, ended = klondike.deal(number, rules_of(options)), 0, False
        undrawn = set(board.stock) if "passes" in options or "hide_stock" in options else set()
        observation, info = env.reset(options={"deal": number})
        while not ended:
            undrawn -= set(board.waste)
            assert observation.tolist() == expected_observation(board, undrawn)
            assert set(env.board().face_up_cards()) == set(board.face_up_cards())
            assert (env.board().stock, env.board().face_down) == (board.stock, board.face_down)
            offered = set(actions_in(info["action_mask"]))
            worry_backs = {move.card.code for move in board.legal_moves() if move.source == "foundation"}
            assert offered - worry_backs - {END} == actions_of_the_model(board, undrawn)
            assert END not in offered or offered == {END}
            action = preferred(info, generator)
            for move in moves_for(board, action):
                board.push(move)
            observation, reward, ended, truncated, info = env.step(action)
            total += reward
            assert (total, truncated) == (len(board.home_cards()), False)
            assert ended == (board.is_won() or action == END)


@pytest.mark.parametrize("options", [{}, {"passes": 3}, {"draw": 1, "hide_stock": True}], ids=str)
def test_shuffling_the_unseen_cards_changes_nothing_that_is_shown(options):
    env, other = (KlondikeEnv(render_mode="ansi", **options) for _ in range(2))
    generator = random.Random(2)
    for deck in klondike.decks(range(1, 9)):
        (observation, info), actions, ended = env.reset(options={"deal": deck}), [], False
        while not ended:
            seen = observation[:416].reshape(8, 52)[[0, 1, 4]].any(axis=0)
            places = np.flatnonzero(~seen[deck])
            assert len(places) == sum(env.board().face_down) + observation[417]
            shuffled = deck.copy()
            shuffled[places] = generator.sample(deck[places].tolist(), len(places))
            same, same_info = other.reset(options={"deal": shuffled})
            for action in actions:
                same, *_, same_info = other.step(action)
            assert (same.tolist(), other.render()) == (observation.tolist(), env.render())
            assert same_info["action_mask"].tolist() == info["action_mask"].tolist()
            actions.append(generator.choice(actions_in(info["action_mask"])))
            observation, _, ended, _, info = env.step(actions[-1])


def wins_by_the_labels(options, deals, scores):
    """Play, of the labelled actions, the one with the highest of ``scores()``."""
    envs = gymnasium.make_vec("klondike.env:Klondike-v0", len(deals), labels=True, **options)
    _, info = envs.reset(options={"deals": deals})
    promised = info["winning_mask"].any(axis=1)
    playing, won = promised.copy(), np.zeros(len(deals), bool)
    for _ in range(20_000):
        actions = np.where(playing, (info["winning_mask"] * scores()).argmax(axis=1), END)
        _, rewards, ended, _, info = envs.step(actions)
        won |= playing & (rewards == 1)
        playing &= ~ended
        if not playing.any():
            assert won.tolist() == promised.tolist()
            return won.tolist()
    pytest.fail("the labels go round in a circle")


@pytest.mark.slow
@each_game
def test_following_the_labels_wins_exactly_the_winnable_deals(options):
    deals, generator = range(1, 7 if "passes" in options else 17), np.random.default_rng(3)
    winnable = Solver(rules_of(options)).decide_decks(klondike.decks(deals)).verdicts == WON
    assert (
        wins_by_the_labels(options, deals, lambda: 1 + generator.random((len(deals), 106)))
        == winnable.tolist()
    )
    assert winnable.any()


def test_the_labels_win_even_if_worry_backs_are_always_preferred():
    assert all(wins_by_the_labels({}, [2, 78510, 85064], lambda: np.arange(106, 0, -1)))


def test_a_deal_that_needs_a_worry_back_is_won_only_with_it():
    decks = klondike.decks(range(1, 400))
    verdicts = [Solver(Rules(worry_back=allowed)).decide_decks(decks).verdicts for allowed in (True, False)]
    deals = list(decks[verdicts[0] != verdicts[1]])
    assert deals and all(wins_by_the_labels({}, deals, lambda: 1))
    assert not any(wins_by_the_labels({"worry_back": False}, deals, lambda: 1))


def can_win_by_actions(env, info, solver, entered):
    """Try every reversible action on copies, and give the solver the board after any other."""
    return any(keeps_the_win(env, action, solver, entered) for action in actions_in(info["action_mask"]))


def keeps_the_win(env, action, solver, entered):
    before, env = env.board(), copy.deepcopy(env)
    observation, reward, ended, _, info = env.step(action)
    after = env.board()
    if ended:
        return reward == 1
    is_progress = action == DRAW or not after.rules.worry_back
    is_progress |= any(
        DECK[action % 52] in cards for cards in (before.stock_order(), *map(before.pile, range(7)))
    )
    if is_progress:
        return solver.decide(after).verdict == "winnable"
    if observation.tobytes() in entered:
        return False
    entered.add(observation.tobytes())
    return can_win_by_actions(env, info, solver, entered)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"passes": 3}], ids=str)
def test_each_label_says_whether_the_game_can_still_be_won(options):
    taught, plain = KlondikeEnv(labels=True, **options), KlondikeEnv(**options)
    solver, generator, kinds = Solver(rules_of(options)), random.Random(4), set()
    for number in (2, 3):
        plain.reset(options={"deal": number})
        (observation, info), ended = taught.reset(options={"deal": number}), False
        while not ended and observation[312:364].any():
            legal, winning = actions_in(info["action_mask"]), actions_in(info["winning_mask"])
            assert winning == [action for action in legal if keeps_the_win(plain, action, solver, set())]
            kinds |= {(is_reversible(observation, action), action in winning) for action in legal}
            dithering = [action for action in winning if is_reversible(observation, action)]
            action = generator.choice(dithering or winning or legal)
            plain.step(action)
            observation, _, ended, _, info = taught.step(action)
    assert len(kinds) == 4


def test_a_game_that_is_thrown_away_has_no_more_labels():
    env = KlondikeEnv(labels=True)
    _, info = env.reset(options={"deal": 2})
    while not (losing := actions_in(info["action_mask"] - info["winning_mask"])):
        *_, info = env.step(actions_in(info["winning_mask"])[-1])
    *_, info = env.step(losing[0])
    assert not info["winning_mask"].any()
    assert klondike.solve(env.board(), verdict_only=True).verdict == "unwinnable"


def test_reversible_actions_run_out():
    env, longest = KlondikeEnv(labels=True), 0
    (observation, info), ended, run = env.reset(options={"deal": 2}), False, 0
    while not ended:
        dithering = [
            action for action in actions_in(info["action_mask"]) if is_reversible(observation, action)
        ]
        run = run + 1 if dithering else 0
        longest = max(longest, run)
        assert run < 10_000
        action = (dithering or actions_in(info["winning_mask"]) or actions_in(info["action_mask"]))[0]
        observation, _, ended, _, info = env.step(action)
    assert longest > 2


def test_a_deal_with_no_move_has_only_the_end():
    envs = gymnasium.make_vec("klondike.env:Klondike-v0", 2000)
    _, info = envs.reset(seed=1)
    board = envs.board(int(np.flatnonzero(info["action_mask"][:, END])[0]))
    assert not actions_of_the_model(board, [])
    env = KlondikeEnv()
    assert actions_in(env.reset(options={"deal": board})[1]["action_mask"]) == [END]
    _, reward, ended, _, info = env.step(END)
    assert (reward, ended, info["illegal_action"]) == (0, True, False)
