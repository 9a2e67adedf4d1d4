"""What passes between the main loop and a worker."""

from typing import NamedTuple

from klondike.batch.results.records import Offsets, Records, deal_numbers
from klondike.batch.running.positions import Positions
from klondike.errors import KlondikeError


class Chunk(NamedTuple):
    """Some deals of one block."""

    block: int
    offsets: Offsets

    def part(self, start: int, end: int | None = None) -> "Chunk":
        return Chunk(self.block, self.offsets[start:end])

    def __str__(self) -> str:
        first, last = deal_numbers(self.block, self.offsets[[0, -1]])
        return f"deal {first}" if first == last else f"deals {first} to {last}"


class Task(NamedTuple):
    """What is sent to a worker. Own deals come with their ``positions``; it shuffles numbered ones itself."""

    chunk: Chunk
    positions: Positions | None = None


class Reply(NamedTuple):
    """The results of a chunk's first deals, perhaps all and perhaps none, and the time that it took.

    An ``error`` arose at the next deal, and ends the run.
    """

    chunk: Chunk
    results: Records
    seconds: float
    error: KlondikeError | None = None
