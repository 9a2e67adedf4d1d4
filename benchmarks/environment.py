"""Steps a second of the Gymnasium environment, beside OpenSpiel's solitaire if that is installed.

Every step gives an observation and a mask. Resets are timed, and the agent's choosing is not: each run is
played once to record its actions, and then timed from the same seed. Labels are timed along winning play,
since a lost game needs no search.
"""

import argparse
import importlib.util
import random
import time

import gymnasium
import numpy as np

NAME = "klondike.env:Klondike-v0"


def pick(masks: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    return (masks * (1 + generator.random(masks.shape, np.float32))).argmax(axis=-1)


def play(env: gymnasium.Env | gymnasium.vector.VectorEnv, steps: int, choose) -> float:
    """The CPU seconds of so many calls of ``step``."""
    is_single = isinstance(env, gymnasium.Env)
    started = time.process_time()
    _, info = env.reset(seed=1)
    for _ in range(steps):
        _, _, ended, _, info = env.step(choose(info))
        if is_single and ended:
            _, info = env.reset()
    return time.process_time() - started


def ours(games: int, steps: int, **options: object) -> float:
    """Steps a second of random play. With labels, only those from a winnable position count."""
    env = gymnasium.make_vec(NAME, games, **options) if games > 1 else gymnasium.make(NAME, **options)
    generator, actions, counted = np.random.default_rng(1), [], []

    def choose(info: dict) -> np.ndarray:
        wanted = info.get("winning_mask", info["action_mask"])
        counted.append(np.sum(wanted.any(axis=-1)))
        actions.append(pick(info["action_mask"] + 2 * wanted, generator))
        return actions[-1]

    play(env, steps, choose)
    recorded = iter(actions)
    return sum(counted) / play(env, steps, lambda _: next(recorded))


def open_spiel(steps: int, observes: bool) -> float:
    """Its chance steps, which turn cards up, are timed and not counted."""
    import pyspiel

    game, choose = pyspiel.load_game("solitaire"), random.Random(1).choice
    state, actions = game.new_initial_state(), []
    for _ in range(steps):
        state = game.new_initial_state() if state.is_terminal() else state
        actions.append(choose(state.legal_actions()))
        state.apply_action(actions[-1])

    state, count, started = game.new_initial_state(), 0, time.process_time()
    for action in actions:
        state = game.new_initial_state() if state.is_terminal() else state
        if not state.is_chance_node():
            count += 1
            state.legal_actions_mask()
            if observes:
                state.observation_tensor(0)
        state.apply_action(action)
    return count / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1, help="take so many times the steps")
    scale = parser.parse_args().scale
    runs = {
        "1,024 games": lambda: ours(1024, 500 * scale),
        "one game": lambda: ours(1, 50_000 * scale),
        "labelled winnable positions, 256 games": lambda: ours(256, 160 * scale, labels=True),
        "labelled winnable positions, one game": lambda: ours(1, 4_000 * scale, labels=True),
    }
    if importlib.util.find_spec("pyspiel"):
        runs["OpenSpiel"] = lambda: open_spiel(30_000 * scale, True)
        runs["OpenSpiel, with no observation"] = lambda: open_spiel(30_000 * scale, False)
    print("| Draw 3 | Steps a second |\n|---|--:|")
    for name, run in runs.items():
        print(f"| {name} | {run():,.0f} |", flush=True)


if __name__ == "__main__":
    main()
