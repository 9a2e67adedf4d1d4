"""Deciding or playing one chunk of deals, wherever that runs."""

import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from klondike.batch.results.records import RECORD, Records, count_leading, deal_numbers
from klondike.batch.results.subject import OWN_DEALS
from klondike.batch.running.chunks import Chunk, Reply, Task
from klondike.batch.running.job_settings import Job
from klondike.batch.running.positions import Positions, board_of, decks_of, positions_of_decks, starts_of
from klondike.batch.running.scoresheet import Scoresheet
from klondike.deals.numberings import numbering_named
from klondike.errors import IllegalMoveError, KlondikeError
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.limits import Stop
from klondike.model.moves import Move
from klondike.model.verdict import LIMITS, LOST, UNDECIDED, VERDICTS, WON, Outcomes
from klondike.players import Player, PlayerError, play_game
from klondike.search import Solver

# A chunk is cut short after this long, so that a slow deal holds up no other deal's result. The deal
# that was in hand starts again as a chunk of its own, which is never cut.
MAX_CHUNK_SECONDS = 2.0


class ReplayError(KlondikeError):
    """The rules model does not bear out a result. This is a fault in the search or in a player."""


def out_of_time(job: Job) -> Records:
    """The result of a game that was stopped, which says nothing of how it would have ended."""
    result = np.zeros(1, RECORD)
    result["verdict"], result["seconds"] = UNDECIDED, job.method.limits.timeout
    result["home_bound"] = len(DECK) if job.subject.best_score else 0
    return result


class Worker:
    """Owns a player, or borrows solvers. Making one compiles their kernels, or loads them.

    An own player also writes each game on a ``sheet``.
    """

    def __init__(self, job: Job, sheet: Scoresheet | None = None) -> None:
        self.job = job
        self._sheet = sheet
        subject = job.subject
        if not subject.player:
            with self._solver():
                pass
        elif not job.own_player:
            self._player = Player(subject.player, subject.rules, subject.best_score)

    def run(self, task: Task, cancelled: Stop = lambda: False) -> Reply:
        chunk, positions = task
        start = time.monotonic()
        deadline = start + MAX_CHUNK_SECONDS if len(chunk.offsets) > 1 else math.inf

        def stop() -> bool:
            return time.monotonic() > deadline or cancelled()

        if positions is None:
            numbering = numbering_named(self.job.subject.numbering)
            positions = positions_of_decks(numbering.decks(deal_numbers(*chunk)))
        error = None
        if self.job.method.verified:
            results, error = self._one_by_one(self._boards(chunk, positions), stop)
        elif not self.job.subject.player:
            results = self._records(self._decided(positions, stop))
        elif (decks := decks_of(positions)) is not None:
            results = self._records(self._player.play_decks(decks, stop))
        else:
            results = self._records(self._player.play_boards(list(self._boards(chunk, positions)), stop))
        return Reply(chunk, results, time.monotonic() - start, error)

    def _decided(self, positions: Positions, stop: Stop) -> Outcomes:
        best_score = self.job.subject.best_score
        with self._solver() as solver:
            if (decks := decks_of(positions)) is not None:
                return solver.decide_decks(decks, stop, best_score=best_score)
            outcomes = solver.decide_positions(*starts_of(positions), stop, best_score=best_score)
        finished = count_leading((outcomes.verdicts != UNDECIDED) | (outcomes.limits != 0))
        return Outcomes._make(None if field is None else field[:finished] for field in outcomes)

    def _solver(self) -> AbstractContextManager[Solver]:
        return Solver.borrowed(self.job.subject.rules, self.job.method.limits, self.job.method.search)

    def _boards(self, chunk: Chunk, positions: Positions) -> Iterator[Board]:
        subject = self.job.subject
        prefix = "" if subject.numbering == OWN_DEALS else f"{subject.numbering} "
        for number, position in zip(deal_numbers(*chunk), positions, strict=True):
            yield board_of(position, subject.rules, f"{prefix}deal {number}")

    def _one_by_one(self, boards: Iterator[Board], stop: Stop) -> tuple[Records, KlondikeError | None]:
        """Each result borne out by the rules model."""
        parts = [np.zeros(0, RECORD)]
        error: KlondikeError | None = None
        try:
            for board in boards:
                if self.job.own_player:  # its games are not cut short, as it may remember them
                    parts.append(self._played_in_python(board))
                elif self.job.subject.player:
                    parts.append(self._played(board, stop))
                else:
                    parts.append(self._solved(board, stop))
                if not len(parts[-1]) or stop():
                    break
        except PlayerError as fault:
            error = fault
        except (IllegalMoveError, ReplayError, RuntimeError) as fault:  # the last from the solver
            error = ReplayError(f"{board.name} does not replay: {fault}")
        return np.concatenate(parts), error

    def _solved(self, board: Board, stop: Stop) -> Records:
        best_score = self.job.subject.best_score
        with self._solver() as solver:
            decision = (solver.most_home if best_score else solver.decide)(board, stop)
        if decision.limit == "stop":
            return np.zeros(0, RECORD)
        verdict, limit = VERDICTS.index(decision.verdict), LIMITS.index(decision.limit)
        results = self._record(
            verdict, decision.nodes, decision.seconds, limit, decision.home, decision.home_bound
        )
        if best_score or verdict == WON:
            self._check(results, board, decision.moves)
        return results

    def _played(self, board: Board, stop: Stop) -> Records:
        results = self._records(self._player.play_boards([board], stop))
        if len(results):
            self._check(results, board, self._player.play(board.copy()))
        return results

    def _played_in_python(self, board: Board) -> Records:
        sheet = self._sheet
        assert self.job.own_player and sheet
        player = self.job.own_player.function  # loading it is no part of a game
        start = time.perf_counter()
        sheet.start_clock(timeout := self.job.method.limits.timeout)
        game = play_game(player, board, (lambda: sheet.is_overdue(time.monotonic())) if timeout else None)
        if game is None or sheet.is_overdue(time.monotonic()):
            result = out_of_time(self.job)
        else:
            seconds = time.perf_counter() - start
            result = self._record(
                WON if game.won else LOST, len(game.moves), seconds, 0, game.home, game.home
            )
        sheet.add(result)
        return result

    def _check(self, results: Records, board: Board, moves: list[Move]) -> None:
        """Replay ``moves`` on the rules model, and require that they end as the one result says."""
        for move in moves:
            board.push(move)
        [result], home = results, sum(board.foundations.values())
        if board.is_won() != (result["verdict"] == WON):
            raise ReplayError(
                "its moves win, though it was reported lost" if board.is_won() else "its moves do not win"
            )
        if self.job.subject.best_score and home != result["home"]:
            raise ReplayError(f"its moves bring {home} cards home, not {result['home']}")

    def _records(self, outcomes: Outcomes) -> Records:
        results = np.zeros(len(outcomes.verdicts), RECORD)
        results["verdict"] = outcomes.verdicts
        results["nodes"] = outcomes.nodes
        results["seconds"] = outcomes.seconds
        if outcomes.limits is not None:
            results["memory_refused"] = outcomes.limits == LIMITS.index("system_memory")
        if self.job.subject.best_score:  # a player's game is over, so it has no bound but its score
            results["home"] = outcomes.home
            results["home_bound"] = outcomes.home if self.job.subject.player else outcomes.home_bound
        return results

    def _record(self, *fields: Any) -> Records:
        """The record of one deal, from its values for the fields of ``Outcomes``."""
        return self._records(Outcomes(*map(np.atleast_1d, fields)))
