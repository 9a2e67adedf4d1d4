"""Deciding or playing one chunk of deals, wherever that runs."""

import math
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.batch.job import Job
from klondike.batch.records import RECORD, Offsets, Records, deal_numbers
from klondike.board import Board
from klondike.cards import DECK
from klondike.deals.numberings import numbering_named
from klondike.errors import IllegalMoveError, KlondikeError
from klondike.limits import Stop
from klondike.moves import Move
from klondike.players import Player
from klondike.search import Solver
from klondike.verdict import VERDICTS, WON

# A chunk is cut short after this long, so that a slow deal holds up no other deal's result. The deal
# that was in hand starts again as a chunk of its own, which is never cut.
MAX_CHUNK_SECONDS = 2.0

Row = tuple[int, int, float, int]  # the fields of a record


class ReplayError(KlondikeError):
    """The rules model does not bear out a result. This is a fault in the search or in a player."""


class Chunk(NamedTuple):
    """Some deals of one block."""

    block: int
    offsets: Offsets

    def part(self, start: int, end: int | None = None) -> "Chunk":
        return Chunk(self.block, self.offsets[start:end])

    def __str__(self) -> str:
        first, last = deal_numbers(self.block, self.offsets[[0, -1]])
        return f"deal {first}" if first == last else f"deals {first} to {last}"


class Reply(NamedTuple):
    """The results of a chunk's first deals, perhaps all and perhaps none, and the time that it took."""

    chunk: Chunk
    results: Records
    seconds: float


class Worker:
    """Owns a solver or a player. Making one compiles its kernels, or loads them."""

    def __init__(self, job: Job) -> None:
        self.job = job
        subject, method = job.subject, job.method
        if subject.player:
            self._player = Player(subject.player, subject.rules)
        else:
            self._solver = Solver(subject.rules, method.limits, method.search)

    def run(self, chunk: Chunk, cancelled: Stop = lambda: False) -> Reply:
        start = time.monotonic()
        deadline = start + MAX_CHUNK_SECONDS if len(chunk.offsets) > 1 else math.inf

        def stop() -> bool:
            return time.monotonic() > deadline or cancelled()

        numbers = deal_numbers(*chunk)
        decks = numbering_named(self.job.subject.numbering).decks(numbers)
        if self.job.method.verified:
            results = self._replayed_results(numbers, decks, stop)
        else:
            results = self._results(decks, stop)
        return Reply(chunk, results, time.monotonic() - start)

    def _results(self, decks: NDArray[np.uint8], stop: Stop) -> Records:
        if self.job.subject.player:
            outcomes = self._player.play_decks(decks, stop)
        else:
            outcomes = self._solver.decide_decks(decks, stop)
        results = np.zeros(len(outcomes.verdicts), RECORD)
        results["verdict"] = outcomes.verdicts
        results["nodes"] = outcomes.nodes
        results["seconds"] = outcomes.seconds
        return results

    def _replayed_results(self, numbers: list[int], decks: NDArray[np.uint8], stop: Stop) -> Records:
        subject = self.job.subject
        rows = []
        for number, deck in zip(numbers, decks, strict=True):
            board = Board.from_deck([DECK[code] for code in deck.tolist()], subject.rules)
            try:
                row = self._played(board, deck, stop) if subject.player else self._solved(board, stop)
            except (IllegalMoveError, ReplayError, RuntimeError) as fault:  # the last from the solver
                raise ReplayError(f"{subject.numbering} deal {number} does not replay: {fault}") from None
            if row is None:
                break
            rows.append(row)
            if stop():
                break
        return np.array(rows, RECORD)

    def _solved(self, board: Board, stop: Stop) -> Row | None:
        decision = self._solver.decide(board.copy(), stop)
        if decision.limit == "stop":
            return None
        verdict = VERDICTS.index(decision.verdict)
        if verdict == WON and not _wins(board, decision.moves):
            raise ReplayError("its solution does not win")
        return verdict, decision.nodes, decision.seconds, 0

    def _played(self, board: Board, deck: NDArray[np.uint8], stop: Stop) -> Row | None:
        results = self._results(deck[np.newaxis], stop)
        if not len(results):
            return None
        if _wins(board, self._player.play(board.copy())) != (results["verdict"][0] == WON):
            raise ReplayError("the game ends otherwise than the player reported")
        return results[0].item()


def _wins(board: Board, moves: list[Move]) -> bool:
    for move in moves:
        board.push(move)
    return board.is_won()
