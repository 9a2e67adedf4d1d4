"""Learns to play draw 3 from the environment's labels, and then plays unseen deals beside the nine tips.

One small network scores each legal action, from what is shown of its card and that card's neighbours.
It is taught to prefer the actions that keep the win. Like the tips, it never worries back.
"""

import argparse
import time

import gymnasium
import numpy as np

import klondike

NAME = "klondike.env:Klondike-v0"
GAMES, HIDDEN, EPOCHS, BATCH, RATE = 512, 64, 8, 128, 0.004
CARDS = [klondike.Card(rank, suit) for rank in range(1, 14) for suit in "CDHS"]
RANKS = np.eye(13, dtype=np.float32)


def neighbours(card: klondike.Card) -> list[int]:
    """The codes of the cards up to two ranks away, by how they are related. 52 stands for no card."""
    suits = sorted("CDHS", key=lambda suit: (suit != card.suit, (suit in "DH") != card.is_red))
    ranks = (card.rank + step for step in (0, 1, -1, 2, -2))
    return [klondike.Card(rank, suit).code if 1 <= rank <= 13 else 52 for rank in ranks for suit in suits]


NEIGHBOURS = np.array([neighbours(card) for card in CARDS])


def features(observations: np.ndarray, games: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """A row for each of the ``actions``, which is legal in its one of the ``games``."""
    planes = observations[:, :416].reshape(-1, 8, 52).transpose(0, 2, 1)
    by_card = np.zeros((len(planes), 53, 8), np.float32)
    by_card[:, :52] = planes / np.array([1, 1, 1, 1, 1, 1, 3, 12], np.float32)
    cards, waste, empty = actions % 52, observations[games, 416], observations[games, 419]
    place = planes[games, cards, 7]
    draws = [(place > 0) & (place % 3 == rest) for rest in range(3)] + [place > waste, waste % 3 == 0]
    others = np.column_stack([actions >= 52, empty, *draws, np.ones(len(games))]).astype(np.float32)
    near = by_card[games[:, np.newaxis], NEIGHBOURS[cards]].reshape(len(games), -1)
    return np.hstack([near, by_card.mean(axis=1)[games], RANKS[cards // 4], others])


class Policy:
    def __init__(self, inputs: int, generator: np.random.Generator) -> None:
        shapes = (inputs, HIDDEN), (HIDDEN,)
        self.weights = [generator.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
        self.squares = [np.full_like(weights, 1e-3) for weights in self.weights]

    def scores(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        self.rows = np.nonzero(masks)
        self.inputs = features(observations, *self.rows)
        self.hidden = np.maximum(self.inputs @ self.weights[0], 0)
        scores = np.full(masks.shape, -np.inf, np.float32)
        scores[self.rows] = self.hidden @ self.weights[1]
        return scores

    def learn(self, slopes: np.ndarray, rate: float) -> None:
        """A step of RMSProp, given the loss's slope by each of the last scores."""
        slopes = slopes[self.rows] / len(slopes)
        by_hidden = np.outer(slopes, self.weights[1]) * (self.hidden > 0)
        gradients = self.inputs.T @ by_hidden, self.hidden.T @ slopes
        for weights, squares, gradient in zip(self.weights, self.squares, gradients, strict=True):
            squares += 0.02 * (gradient**2 - squares)
            weights -= rate * gradient / np.sqrt(squares + 1e-10)


def collect(steps: int, generator: np.random.Generator) -> list[np.ndarray]:
    """Play labelled actions at random. Keep the positions in which some actions win and others lose."""
    envs = gymnasium.make_vec(NAME, GAMES, labels=True, worry_back=False)
    observations, info = envs.reset(seed=int(generator.integers(2**32)))
    kept = []
    for _ in range(steps):
        legal, winning = info["action_mask"], info["winning_mask"]
        matters = winning.any(axis=1) & (legal != winning).any(axis=1)
        kept.append((observations[matters], legal[matters], winning[matters]))
        actions = (legal + winning + generator.random(legal.shape)).argmax(axis=1)
        observations, _, _, _, info = envs.step(actions)
        # A lost deal teaches nothing, and one with no card face down very little.
        is_spent = ~info["winning_mask"].any(axis=1) | ~observations[:, 312:364].any(axis=1)
        observations, info = envs.reset(options={"reset_mask": is_spent})
    return [np.concatenate(arrays) for arrays in zip(*kept, strict=True)]


def train(examples: list[np.ndarray], generator: np.random.Generator) -> Policy:
    """The loss is the cross entropy between the policy and an even choice among the winning actions."""
    observations, legal, winning = examples
    policy = Policy(features(observations[:1], np.zeros(1, int), np.zeros(1, int)).shape[1], generator)
    updates = EPOCHS * len(observations) // BATCH
    for update in range(updates):
        batch = generator.integers(len(observations), size=BATCH)
        scores = policy.scores(observations[batch], legal[batch])
        powers = np.exp(scores - scores.max(axis=1, keepdims=True))
        policy.learn(shares(powers) - shares(winning[batch]), RATE * (1 - update / updates))
    return policy


def shares(rows: np.ndarray) -> np.ndarray:
    return rows / rows.sum(axis=1, keepdims=True, dtype=np.float32)


def count_wins(policy: Policy, deals: range) -> int:
    """The policy plays alone: these games have no labels."""
    envs = gymnasium.make_vec(NAME, len(deals), worry_back=False)
    observations, info = envs.reset(options={"deals": deals})
    playing, wins = np.arange(len(deals)), 0
    while len(playing):
        actions = np.zeros(len(deals), int)
        actions[playing] = policy.scores(observations[playing], info["action_mask"][playing]).argmax(axis=1)
        observations, rewards, ended, _, info = envs.step(actions)
        wins += int(rewards[playing].sum())
        playing = playing[~ended[playing]]
    return wins


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1500, help=f"to label, each in {GAMES} shuffled games")
    parser.add_argument("--deals", type=int, default=10_000, help="to play afterwards, from deal 1")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    generator = np.random.default_rng(options.seed)
    examples = collect(options.steps, generator)
    policy = train(examples, generator)
    print(f"Learned from {len(examples[0]):,} positions, after {time.process_time():.0f} s.")
    deals = range(1, options.deals + 1)
    wins = sum(count_wins(policy, deals[start : start + GAMES]) for start in range(0, len(deals), GAMES))
    tips = klondike.run_batch(deals, player="tips", jobs=1)
    print(f"Of deals 1 to {len(deals):,}, it wins {wins / len(deals):.2%}, and the tips {tips.rate:.2%}.")


if __name__ == "__main__":
    main()
