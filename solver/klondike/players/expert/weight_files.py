"""The networks' weights, on disk and in memory."""

import functools
from pathlib import Path

import numpy as np

from klondike.errors import KlondikeError
from klondike.players.expert.row_sums import WIDTH, Floats

WEIGHTS_FORMAT = 2
_FOLDER = Path(__file__).parent / "weights"
_MAX_STORED = 127
_CACHE_LINE_BYTES = 64


def new_weights(row_count: int) -> Floats:
    """Zeros, in rows that start on cache lines."""
    size = row_count * WIDTH
    room = np.zeros(size + _CACHE_LINE_BYTES, np.float32)
    start = (-room.ctypes.data % _CACHE_LINE_BYTES) // room.itemsize
    return room[start : start + size].reshape(row_count, WIDTH)


def save_weights(path: Path, weights: Floats) -> None:
    """Store a byte for each weight, and a scale for each row."""
    scales = np.abs(weights).max(axis=1, keepdims=True) / np.float32(_MAX_STORED)
    steps = np.rint(weights / np.where(scales > 0, scales, 1)).astype(np.int8)
    np.savez_compressed(path, format=WEIGHTS_FORMAT, steps=steps, scales=scales)


def load_weights(path: Path) -> Floats:
    with np.load(path) as stored:
        if stored["format"] != WEIGHTS_FORMAT:
            raise KlondikeError(f"{path} has weights of format {stored['format']}, not {WEIGHTS_FORMAT}")
        steps = stored["steps"]
        return np.multiply(steps, stored["scales"], out=new_weights(len(steps)))


@functools.cache
def shipped_weights(name: str) -> Floats:
    return load_weights(_FOLDER / f"{name}.npz")
