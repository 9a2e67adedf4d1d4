"""The expert's weights, and the arrays that it thinks in."""

import functools
from pathlib import Path

import numpy as np

from klondike.errors import KlondikeError
from klondike.players.kernels.features import MOST_FEATURES
from klondike.players.kernels.lookahead import MOST_CHILDREN, NODE_WORDS, Effort, Mind, Tree
from klondike.players.kernels.network import ROW_COUNT, Network
from klondike.players.kernels.row_sums import WIDTH, Floats
from klondike.players.kernels.view import NO_CARD, Words
from klondike.players.kernels.ways import MOST_WAYS, STEP_SHAPE, TABLE_SIZE, Walk

WEIGHTS_FORMAT = 1
_WEIGHTS_FOLDER = Path(__file__).parent / "weights"
_LARGEST_STORED = 127
_CACHE_LINE_BYTES = 64

# Breadth after a turned card buys more than depth does, since most of the skill is in working the stock.
_ORDERED_STOCK = Effort(
    breadth=1024, inner_breadth=128, inner_steps=512, growths=16, least_urgency=4e-4, doubt=0.05
)
_FREE_STOCK = _ORDERED_STOCK._replace(breadth=256, inner_breadth=32, growths=6)
ADVISING = _ORDERED_STOCK._replace(least_urgency=0.0, doubt=0.1)


def playing_effort(draw: int) -> Effort:
    return _FREE_STOCK if draw == 1 else _ORDERED_STOCK


def weights_file(draw: int) -> Path:
    """Draws 1 and 3 have a network each. The others share one, which is told the draw."""
    return _WEIGHTS_FOLDER / (f"draw-{draw}.npz" if draw in (1, 3) else "other-draws.npz")


def new_table() -> Floats:
    """Zeroed weights whose rows start on cache lines."""
    size = ROW_COUNT * WIDTH
    room = np.zeros(size + _CACHE_LINE_BYTES, np.float32)
    start = -room.ctypes.data % _CACHE_LINE_BYTES // room.itemsize
    return room[start : start + size].reshape(ROW_COUNT, WIDTH)


def save_weights(path: Path, weights: Floats) -> None:
    """Store a byte a weight, and a scale a row."""
    scales = np.abs(weights).max(axis=1, keepdims=True) / np.float32(_LARGEST_STORED)
    steps = np.rint(weights / np.where(scales > 0, scales, 1)).astype(np.int8)
    np.savez_compressed(path, format=WEIGHTS_FORMAT, steps=steps, scales=scales)


def load_weights(path: Path) -> Floats:
    with np.load(path) as stored:
        if stored["format"] != WEIGHTS_FORMAT:
            raise KlondikeError(f"{path} has weights of format {stored['format']}, not {WEIGHTS_FORMAT}")
        return np.multiply(stored["steps"], stored["scales"], out=new_table())


@functools.cache
def shipped_weights(draw: int) -> Floats:
    return load_weights(weights_file(draw))


def new_card_table() -> Words:
    return np.zeros(NO_CARD + 1, np.int64)


def new_network(weights: Floats) -> Network:
    return Network(
        weights=weights,
        features=np.zeros(MOST_FEATURES, np.int64),
        ones=np.ones(MOST_FEATURES, np.float32),
        first=np.zeros(WIDTH, np.float32),
        active=np.zeros(WIDTH + 2, np.int64),
        activations=np.zeros(WIDTH + 2, np.float32),
        second=np.zeros(WIDTH, np.float32),
    )


def new_walk() -> Walk:
    return Walk(
        steps=np.zeros(STEP_SHAPE, np.int64),
        table=np.zeros(TABLE_SIZE, np.int64),
        ways=np.zeros((MOST_WAYS, 2), np.int64),
        pending=np.zeros(STEP_SHAPE[0], np.int64),
        counters=np.zeros(2, np.int64),
    )


def new_mind(weights: Floats, effort: Effort, rounds: int = 1) -> Mind:
    """With room for a tree that is grown ``rounds`` times by ``effort``."""
    size = MOST_WAYS + rounds * effort.growths * MOST_CHILDREN
    tree = Tree(np.zeros((size, NODE_WORDS), np.int64), np.zeros(size), np.zeros(size))
    return Mind(new_network(weights), new_walk(), new_walk(), tree, effort)
