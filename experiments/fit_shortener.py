"""Fit the weights in solver/klondike/shortest/weights.py for the given RULES, such as "draw 1".

A wide search finds a short line for each deal. The weights are those that rank its positions best among
the others of their layers. They guide that search too, so paste them in and run this again.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

import klondike
from klondike.analysis.budget import Budget
from klondike.jit.records import new_record
from klondike.model.limits import Limits
from klondike.shortest.kernels.ranking import RANKS_PER_MOVE, TRAIT_COUNT, Taste
from klondike.shortest.layers import MAX_CHILDREN, Expander, Layer
from klondike.shortest.shortener import Shortener

Floats = NDArray[np.float32]
FIRST_DEAL = 1_000_001
SAMPLED_RANKS = np.unique(np.geomspace(1, 3000, 12).astype(int) - 1)
SLACK = 12  # moves: a first search knows no good solution, and so meets worse positions
NARROW = 30  # a place in the ranking that is good enough


class Watched(Shortener):
    """Keeps the layers of its last search, and the node that won."""

    def watch(self, width: int) -> None:
        self.layers: list[Layer] = []
        self.winner: Any = None
        expand = type(self._crew).expand.__get__(self._crew)
        self._crew.expand = lambda layer: self.layers.append(layer) or expand(layer)  # type: ignore[method-assign,func-returns-value]
        self.search(Budget(Limits()), width=width, below=self.length + 1)

    def _steps_to(self, node: Any, trail: Any) -> list[int]:
        self.winner = node
        return super()._steps_to(node, trail)

    def contests(self) -> Iterator[tuple[Floats, Floats]]:
        """For each layer: how rivals differ from the best line's node, and how many each stands for."""
        taste = new_record(Taste)
        expander, node = Expander(self._puzzle, taste), self.winner
        task = expander.task
        task.limit, task.is_ranked = self.length + SLACK, True
        task.max_preparations, task.max_children = 32, MAX_CHILDREN
        for layer in reversed(self.layers):
            if not len(layer):
                continue
            ranks = SAMPLED_RANKS[len(layer) > SAMPLED_RANKS]
            parents = layer.take([node["parent"], *layer["rank"].argsort(kind="stable")[ranks]])
            columns = []
            for weights in np.eye(TRAIT_COUNT + 1, TRAIT_COUNT, -1):
                taste.weights[:] = weights
                expander.expand(parents, 0, len(parents))
                children = expander.children[: task.child_count]
                columns.append(children["rank"].astype(np.float32))
            traits = np.stack([columns[0], *(column - columns[0] for column in columns[1:])], axis=1)
            is_best = (children["places"] == node["places"]) & (children["parent"] == 0)
            shares = np.array([1, *np.diff(ranks, append=len(layer))], np.float32)
            yield traits - traits[is_best.argmax()], shares[children["parent"]]
            node = parents[0]


def fit(contests: list[tuple[Floats, Floats]]) -> list[int]:
    """Gradient descent on the square root of a smooth count of the rivals that rank better."""
    differences, shares = map(np.concatenate, zip(*contests, strict=True))
    contest_of = np.repeat(np.arange(len(contests)), [len(each) for _, each in contests])
    estimates, traits = differences[:, 0] / RANKS_PER_MOVE, np.ascontiguousarray(differences[:, 1:])
    weights, momentum, spread = np.zeros((3, TRAIT_COUNT), np.float32)
    for rate in np.geomspace(0.08, 0.004, 150, dtype=np.float32):
        ahead = 0.5 - 0.5 * np.tanh(estimates + traits @ weights)
        roots = np.sqrt(np.bincount(contest_of, shares * ahead) + NARROW).astype(np.float32)
        slope = (shares * ahead * (1 - ahead) / roots[contest_of]) @ traits
        momentum, spread = 0.8 * momentum + 0.2 * slope, 0.95 * spread + 0.05 * slope**2
        weights += rate * momentum / (np.sqrt(spread) + 1e-6)
    return [round(RANKS_PER_MOVE * float(weight)) for weight in weights]


@click.command(help=__doc__)
@click.argument("rules", nargs=-1, required=True)
@click.option("--deals", default=100, show_default=True, help="Winnable deals for each of the RULES.")
@click.option("--width", default=1500, show_default=True)
def main(rules: tuple[str, ...], deals: int, width: int) -> None:
    contests, lengths = [], []
    for each in map(klondike.Rules.parse, rules):
        boards = (klondike.deal(number, each) for number in itertools.count(FIRST_DEAL))
        lines = ((board, klondike.solve(board, verdict_only=True, max_nodes=10**5).moves) for board in boards)
        for board, moves in itertools.islice((line for line in lines if line[1]), deals):
            shortener = Watched(board, moves)
            shortener.tidy()
            shortener.watch(width)
            lengths.append(shortener.length)
            contests += shortener.contests() if shortener.winner is not None else []
    click.echo(f"Mean length {np.mean(lengths):.2f}, with the present weights. New weights:")
    click.echo(tuple(fit(contests)))


if __name__ == "__main__":
    main()
