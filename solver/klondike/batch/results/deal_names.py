"""The names of own deals. Like their cards they wait in a temporary file, so memory does not grow."""

import sys
from collections.abc import Iterable
from typing import IO

from klondike.batch.results.records import BLOCK_SIZE, Offsets


def names_at(names: list[str], offsets: Offsets) -> list[str]:
    """From the names of a block. Deals beyond them have an empty one."""
    return [names[offset] if offset < len(names) else "" for offset in offsets.tolist()]


class DealNames:
    """A printable name for each deal from 1, kept in ``file`` by blocks. Add all before reading any."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._starts = [0]  # of each block in the file, and of the next
        self._last_block = [""]  # there is no deal 0

    def extend(self, names: Iterable[str]) -> None:
        self._last_block += names
        while len(self._last_block) >= BLOCK_SIZE:
            self._file.write("\n".join(self._last_block[:BLOCK_SIZE]).encode())
            self._starts.append(self._file.tell())
            del self._last_block[:BLOCK_SIZE]

    def blocks(self) -> range:
        return range(len(self._starts))

    def all(self) -> list[str]:
        """Every name. Deals that have the same one share it."""
        return [sys.intern(name) for block in self.blocks() for name in self.of_block(block)][1:]

    def of_block(self, block: int) -> list[str]:
        if block == len(self._starts) - 1:
            return self._last_block
        self._file.seek(self._starts[block])
        return self._file.read(self._starts[block + 1] - self._starts[block]).decode().split("\n")
