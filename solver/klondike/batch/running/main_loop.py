"""The loop of a batch: hand out chunks, take in results, release them in order and save them."""

import dataclasses
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from typing import Self

from klondike.batch.results.records import BLOCK_SIZE, Records, deal_numbers
from klondike.batch.results.store import Store
from klondike.batch.results.tally import Tally
from klondike.batch.running.chunks import Chunk, Reply, Task
from klondike.batch.running.cluster import Cluster
from klondike.batch.running.interrupts import interrupts_deferred
from klondike.batch.running.job_settings import Job
from klondike.batch.running.ledger import Ledger
from klondike.batch.running.pools import MAX_JOBS, CallingThread, Pool, PoolError, local_pool
from klondike.batch.running.progress import progress_bar
from klondike.batch.running.resuming import Sample
from klondike.batch.running.selection import Selection
from klondike.batch.running.worker import MAX_CHUNK_SECONDS, ReplayError, Worker
from klondike.errors import KlondikeError, require_whole_number
from klondike.model.verdict import UNDECIDED
from klondike.players.protocol import PlayerError, require_flag
from klondike.processes import available_cores
from klondike.text import counted

SAVE_SECONDS = 1.0
_POLL_SECONDS = 0.1
# Starting workers takes longer than a small batch, so this thread has the first go at one.
_SMALL_BATCH = 256
_HEAD_START_SECONDS = 0.03

notices = logging.getLogger("klondike")

Sink = Callable[[Chunk, Records], object]


class _ChunkSizer:
    """Chooses the size of chunks from recent ones: a deal may take microseconds or seconds."""

    FIRST_SIZE = 4
    MAX_GROWTH = 8
    MEMORY = 0.7  # the weight that the past keeps at each reply

    def __init__(self, chunk_seconds: float) -> None:
        self.size = self.FIRST_SIZE
        self._chunk_seconds = chunk_seconds
        self._deals = self._seconds = 0.0

    def learn(self, reply: Reply) -> None:
        self._deals = self.MEMORY * self._deals + len(reply.results)
        # One very slow deal says little about the next ones.
        self._seconds = self.MEMORY * self._seconds + min(reply.seconds, MAX_CHUNK_SECONDS)
        size = int(self._chunk_seconds * self._deals / max(self._seconds, 1e-6))
        self.size = max(1, min(size, self.MAX_GROWTH * self.size, BLOCK_SIZE))


class Batch:
    """One batch, as a context manager. Making it opens the file and the pool, so bad input is refused early.

    However ``run`` ends, ``tally`` covers the first deals of the selection, with none left out.
    """

    def __init__(
        self,
        job: Job,
        selection: Selection,
        *,
        jobs: int | None = None,
        db: str | os.PathLike[str] | None = None,
        scheduler: str | None = None,
        recheck: bool = False,
        resume: bool = False,
    ) -> None:
        if jobs is not None:
            jobs = require_whole_number("jobs", jobs, 1, MAX_JOBS)
        if recheck and (db is None or not os.path.exists(db)):
            raise KlondikeError("a recheck needs the results file of an earlier batch (--db)")
        require_flag("resume", resume)
        if resume and db is None:
            raise KlondikeError("resuming needs the results file of an earlier batch (--db)")
        self._first_out_of_time: int | None = None
        is_small = len(selection) <= _SMALL_BATCH
        self._has_head_start = is_small and jobs in (None, 1) and scheduler is None and not job.own_player
        self.selection = selection
        self.tally = Tally()
        with ExitStack() as stack:
            self._pool = stack.enter_context(closing(_open_pool(job, jobs, scheduler)))
            self._store = None if db is None else stack.enter_context(closing(Store(db, create=True)))
            resumed = None
            if self._store and job.own_player and (resume or recheck):
                resumed = _run_to_resume(self._store, job, selection, jobs, scheduler)
            self.ledger = Ledger(job, selection, self._store, recheck, resumed)
            self.job = dataclasses.replace(job, subject=self.ledger.subject)
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def run(self, sink: Sink | None = None, *, progress: bool = False) -> None:
        """Do the batch, and give ``sink`` every result in the order of the deal numbers."""
        try:
            self._work(sink, progress)
        except BaseException as error:
            in_hand = self._pool.in_hand()
            is_saved = self._save_at_once(in_hand)
            is_players_ctrl_c = isinstance(error, KeyboardInterrupt) and self.job.own_player
            if is_players_ctrl_c:
                _name_deals(in_hand)
            if is_players_ctrl_c or isinstance(error, PlayerError | ReplayError | PoolError):
                self._release_the_rest(in_hand, sink)
            if is_saved and isinstance(error, PoolError):
                advice = f"The results so far are saved, and the {self.job.subject.resuming_phrase()} resumes"
                raise PoolError(f"{error}. {advice}") from None
            raise
        self.ledger.save()
        self._warn_of_doubtful_results()

    def _warn_of_doubtful_results(self) -> None:
        if self._first_out_of_time is not None:
            notices.warning(
                "The player ran out of time in %s, the first at deal %d.",
                counted(self.tally.unknown, "game"),
                self._first_out_of_time,
            )
        if self.tally.memory_refused:
            notices.warning(
                "The system refused memory for %s. Free some or use fewer jobs%s.",
                counted(self.tally.memory_refused, "deal"),
                "; the same command tries them again" if self._store else ", and run them again",
            )
        if contradictions := self.ledger.recheck.contradictions:
            notices.warning(
                "Stored verdicts contradicted and replaced: %d, the first at deal %d.",
                len(contradictions),
                min(contradictions).deal,
            )

    def _save_at_once(self, in_hand: list[Reply]) -> bool:
        """Save what the run has, if that can be done without waiting, and say whether it was."""
        if self._store:
            # The file may be what failed, and the first error is the one to tell.
            with suppress(KlondikeError), self._store.not_waiting_for_locks():
                self.ledger.save(in_hand)
                return True
        return False

    def _release_the_rest(self, in_hand: list[Reply], sink: Sink | None) -> None:
        """Count the deals before the one at which the run stopped."""
        for reply in in_hand:
            self.ledger.record(reply)
        with suppress(KlondikeError), self._store.not_waiting_for_locks() if self._store else nullcontext():
            while self._release(sink):
                pass

    @contextmanager
    def _saving_meanwhile(self) -> Iterator[None]:
        """Save from another thread while a player holds this one, as it may until it is killed."""
        if not (self._store and isinstance(self._pool, CallingThread)):
            yield
            return
        is_back = threading.Event()

        def save() -> None:
            while not is_back.wait(SAVE_SECONDS / 2):
                self._save_at_once(self._pool.in_hand())

        saver = threading.Thread(target=save, daemon=True)
        saver.start()
        try:
            yield
        finally:
            with interrupts_deferred():
                is_back.set()
                saver.join()

    def _work(self, sink: Sink | None, progress: bool) -> None:
        ledger, pool = self.ledger, self._pool
        if self._has_head_start:
            self._start_here(sink)
        sizer = _ChunkSizer(pool.chunk_seconds)
        next_save = time.monotonic() + SAVE_SECONDS
        with progress_bar(len(self.selection), progress) as show_progress:
            while not ledger.is_finished:
                # Workers first, so that they work while this process writes.
                while pool.has_room() and (chunk := ledger.take(sizer.size)):
                    pool.submit(self._task(chunk))
                released = self._release(sink)
                if time.monotonic() > next_save:
                    ledger.save(pool.in_hand())
                    next_save = time.monotonic() + SAVE_SECONDS
                show_progress(ledger.reused, ledger.computed, self._estimate() if progress else "")
                has_more_to_do = released or (ledger.has_work and pool.has_room())
                with self._saving_meanwhile():
                    replies = pool.collect(0 if has_more_to_do else _POLL_SECONDS)
                for reply in replies:
                    sizer.learn(reply)
                self._record(replies)
            show_progress(ledger.reused, ledger.computed, self._estimate() if progress else "")

    def _start_here(self, sink: Sink | None) -> None:
        """Work for a moment without the pool. What is cut short goes back to the ledger."""
        if chunk := self.ledger.take(_SMALL_BATCH):
            worker, deadline = Worker(self.job), time.monotonic() + _HEAD_START_SECONDS
            while chunk:
                self._record([worker.run(self._task(chunk), lambda: time.monotonic() > deadline)])
                chunk = self.ledger.take(_SMALL_BATCH) if time.monotonic() < deadline else None
        self._release(sink)

    def _task(self, chunk: Chunk) -> Task:
        own = self.selection.own
        return Task(chunk, own.positions(*chunk) if own else None)

    def _record(self, replies: list[Reply]) -> None:
        for reply in replies:
            with interrupts_deferred():
                self.ledger.record(reply)
        for reply in replies:  # only now, so that no other reply is lost
            if reply.error:
                raise reply.error

    def _estimate(self) -> str:
        return self.tally.estimate(self.job.subject.best_score) if self.tally.deals else ""

    def _release(self, sink: Sink | None) -> bool:
        self.ledger.prepare_release()
        with interrupts_deferred():  # the tally and the sink must see the same deals
            if released := self.ledger.release():
                self.tally.add(released[1])
                if self.job.own_player and self.tally.unknown and self._first_out_of_time is None:
                    chunk, records = released
                    self._first_out_of_time = deal_numbers(*chunk)[(records["verdict"] == UNDECIDED).argmax()]
                if sink:
                    sink(*released)
        return released is not None


def _name_deals(in_hand: list[Reply]) -> None:
    unfinished = [reply.chunk.part(len(reply.results)) for reply in in_hand]
    if deals := sorted(deal for chunk in unfinished for deal in deal_numbers(*chunk.part(0, 1))):
        notices.warning("The player was on %s.", " and ".join(f"deal {deal}" for deal in deals))


def _run_to_resume(
    store: Store, job: Job, selection: Selection, jobs: int | None, scheduler: str | None
) -> int | None:
    """The latest run of an own player, once it has played a sample of that run's games as it did before."""
    run = store.latest_run(job.subject, selection.own)
    if run is None:
        notices.warning(
            "%s has no run of %s with these rules and deals, so a new one starts.",
            store.path,
            job.subject.player_phrase(),
        )
        return None
    sample = Sample(store, run, job, selection)
    if sample.games:
        deals = Selection(list(sample.games), selection.own)
        with Batch(job, deals, jobs=jobs if scheduler is None else None, scheduler=scheduler) as replay:
            replay.run(sample.require_same)
    return run


def _open_pool(job: Job, jobs: int | None, scheduler: str | None) -> Pool:
    if scheduler is None:
        return local_pool(job, jobs or available_cores())
    if jobs is not None:
        notices.warning("The number of jobs is ignored: the cluster's workers set it.")
    return Cluster(job, scheduler)
