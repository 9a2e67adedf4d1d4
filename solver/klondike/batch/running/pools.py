"""Workers on this machine. Each has one chunk at a time, so that nothing queues behind a slow deal."""

import ctypes
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent import futures
from contextlib import contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any, Protocol

from klondike.batch.results.records import blank_records
from klondike.batch.running.chunks import Chunk, Reply, Task
from klondike.batch.running.interrupts import interrupts_deferred, interrupts_ignored
from klondike.batch.running.job_settings import Job
from klondike.batch.running.player_prints import divert_prints_for_good, flush_prints, prints_diverted
from klondike.batch.running.scoresheet import Scoresheet
from klondike.batch.running.worker import Worker, out_of_time
from klondike.errors import KlondikeError

MAX_JOBS = 1024
MAY_FORK = sys.platform == "linux"
MAX_DEATHS = 3  # of workers on one deal, after which it is taken to be the cause
_MAX_SPAWNED = 60  # Windows cannot wait on many more pipes at once
_LOCAL_CHUNK_SECONDS = 0.25
_PARENT_POLL_SECONDS = 0.1
_GRACE_SECONDS = 0.1  # for a player that is out of time to end its move, which spares its process
_PR_SET_PDEATHSIG = 1

_starting = threading.RLock()  # a start changes settings of the whole process for a moment


class PoolError(KlondikeError):
    """The workers failed in the middle of a run."""


class Pool(Protocol):
    """Somewhere to run chunks: threads, processes or a cluster."""

    chunk_seconds: float  # how long a chunk should take, so that sending it costs little in comparison

    def has_room(self) -> bool: ...

    def submit(self, task: Task) -> None: ...

    def collect(self, timeout: float) -> list[Reply]:
        """The replies that are ready, after waiting at most ``timeout`` for the first."""

    def in_hand(self) -> list[Reply]:
        """What an own player has finished of each chunk that it is playing. ``collect`` gives that again."""

    def close(self) -> None:
        """Stop all work at once."""


def local_pool(job: Job, size: int) -> Pool:
    """Start forked processes where forking is safe, or else threads, as the kernels release the GIL.

    Spawned processes each import everything again, so they are only for a user's player, which holds the GIL.
    """
    may_start_processes = size > 1 and not multiprocessing.current_process().daemon
    if job.own_player and (may_start_processes or job.method.limits.timeout):  # only a process can be stopped
        return Processes(job, size) if MAY_FORK else Processes(job, min(size, _MAX_SPAWNED), forks=False)
    if job.own_player:
        return CallingThread(job)
    return Processes(job, size) if may_start_processes and MAY_FORK else Threads(job, size)


class CallingThread:
    """One worker with no thread of its own, so that Ctrl-C and a debugger reach a user's player."""

    chunk_seconds = _LOCAL_CHUNK_SECONDS

    def __init__(self, job: Job) -> None:
        self._sheet = Scoresheet()
        self._worker = Worker(job, self._sheet)
        self._tasks: list[Task] = []

    def has_room(self) -> bool:
        return not self._tasks

    def submit(self, task: Task) -> None:
        self._sheet.clear()
        self._tasks.append(task)

    def collect(self, timeout: float) -> list[Reply]:
        with prints_diverted():
            replies = [self._worker.run(task) for task in self._tasks]
        self._tasks.clear()
        return replies

    def in_hand(self) -> list[Reply]:
        return [Reply(task.chunk, self._sheet.results(), 0.0) for task in self._tasks]

    def close(self) -> None:
        self._tasks.clear()


class Threads:
    """Workers in threads of this process."""

    chunk_seconds = _LOCAL_CHUNK_SECONDS

    def __init__(self, job: Job, size: int) -> None:
        self._job = job
        self._size = size
        self._executor = futures.ThreadPoolExecutor(size)
        self._closed = threading.Event()
        self._idle: list[Worker] = []
        self._busy: dict[futures.Future[Reply], Worker] = {}

    def has_room(self) -> bool:
        return len(self._busy) < self._size

    def submit(self, task: Task) -> None:
        worker = self._idle.pop() if self._idle else Worker(self._job)
        with _refusal_explained():
            self._busy[self._executor.submit(worker.run, task, self._closed.is_set)] = worker

    def collect(self, timeout: float) -> list[Reply]:
        done, _ = futures.wait(self._busy, timeout, futures.FIRST_COMPLETED)
        self._idle.extend(self._busy.pop(future) for future in done)
        return [future.result() for future in done]

    def in_hand(self) -> list[Reply]:
        return []

    def close(self) -> None:
        self._closed.set()
        self._executor.shutdown(wait=False)


class Processes:
    """Worker processes. Unlike in a ``ProcessPoolExecutor``, a dead one is replaced, and all die with us."""

    chunk_seconds = _LOCAL_CHUNK_SECONDS

    def __init__(self, job: Job, size: int, forks: bool = True) -> None:
        self._job = job
        self._size = size
        self._forks = forks
        self._prototype: Worker | None = None
        self._processes: dict[Connection, BaseProcess] = {}
        self._busy: dict[Connection, Chunk] = {}
        self._sheets: dict[Connection, Scoresheet] = {}  # of an own player
        self._deaths: Counter[tuple[int, int]] = Counter()

    def has_room(self) -> bool:
        return len(self._busy) < self._size

    def submit(self, task: Task) -> None:
        pipe = next(iter(self._processes.keys() - self._busy.keys()), None) or self._start_process()
        if pipe in self._sheets:
            self._sheets[pipe].clear()
        self._busy[pipe] = task.chunk
        with suppress(ConnectionError):  # it died while idle, which collect will find
            pipe.send(task)

    def collect(self, timeout: float) -> list[Reply]:
        ready = wait(list(self._busy), timeout)
        replies = [self._receive(pipe) for pipe in list(self._busy) if pipe in ready]
        moment = time.monotonic() - _GRACE_SECONDS
        overdue = [
            pipe for pipe, sheet in self._sheets.items() if pipe in self._busy and sheet.is_overdue(moment)
        ]
        return replies + [self._stop_game(pipe, moment) for pipe in overdue]

    def in_hand(self) -> list[Reply]:
        sheets = self._sheets
        return [
            Reply(chunk, sheets[pipe].results(), 0.0) for pipe, chunk in self._busy.items() if pipe in sheets
        ]

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
        for pipe in list(self._processes):
            self._reap(pipe)

    def _start_process(self) -> Connection:
        ours, theirs = multiprocessing.Pipe()
        sheet = Scoresheet() if self._job.own_player else None
        if self._forks and (sheet or not self._prototype):
            # Made here, so that the kernels are compiled once and every child inherits them.
            self._prototype = Worker(self._job, sheet)
        flush_prints()  # or a forked child would print them again
        arguments = self._prototype or pickle.dumps(self._job), sheet, theirs, os.getpid()
        context: Any = multiprocessing.get_context("fork" if self._forks else "spawn")
        process = context.Process(target=_serve, args=arguments, daemon=True)
        with (
            _refusal_explained(),
            interrupts_deferred(),
            _children_allowed(),
            theirs,
            nullcontext() if self._forks else _main_hidden(),
            nullcontext() if self._forks else interrupts_ignored(),
        ):
            process.start()
            self._processes[ours] = process
            if sheet:
                self._sheets[ours] = sheet
        return ours

    def _receive(self, pipe: Connection) -> Reply:
        try:
            reply = pipe.recv()
        except (EOFError, OSError):
            chunk, sheet = self._busy[pipe], self._sheets.get(pipe)
            results = sheet.results() if sheet else blank_records(0)
            if len(results) < len(chunk.offsets):
                self._note_death(chunk.part(len(results), len(results) + 1) if sheet else chunk)
            self._reap(pipe)
            return Reply(chunk, results, 0.0)
        if isinstance(reply, Exception):
            raise reply
        del self._busy[pipe]
        return reply

    def _stop_game(self, pipe: Connection, moment: float) -> Reply:
        chunk, sheet = self._busy[pipe], self._sheets[pipe]
        self._processes[pipe].kill()
        self._reap(pipe)
        if sheet.is_overdue(moment):  # unless the game ended just before the kill
            sheet.add(out_of_time(self._job))
        results = sheet.results()
        return Reply(chunk, results, float(results["seconds"].sum()))

    def _reap(self, pipe: Connection) -> None:
        self._processes.pop(pipe).join()
        self._busy.pop(pipe, None)
        self._sheets.pop(pipe, None)
        pipe.close()

    def _note_death(self, chunk: Chunk) -> None:
        first_deal = chunk.block, int(chunk.offsets[0])
        self._deaths[first_deal] += 1
        if self._deaths[first_deal] >= MAX_DEATHS:
            if self._job.own_player:
                raise PoolError(
                    f"the player's process keeps dying on {chunk}: it exits, crashes or runs out of memory"
                )
            raise repeated_deaths_error(chunk)
        logging.getLogger("klondike").warning("A worker died on %s; another takes over.", chunk)


def repeated_deaths_error(chunk: Chunk) -> PoolError:
    return PoolError(
        f"workers keep dying on {chunk}; if they run out of memory, lower --memory or the number of workers"
    )


@contextmanager
def _refusal_explained() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, OSError) as error:  # from starting a thread, and a process
        raise PoolError(
            f"the system refused the memory or the process for a worker ({error}); lower --jobs"
        ) from None


@contextmanager
def _children_allowed() -> Iterator[None]:
    """A daemon, such as a Dask worker, may have no children lest they outlive it. Ours do not."""
    process = multiprocessing.current_process()
    with _starting:
        was_daemon, process.daemon = process.daemon, False
        try:
            yield
        finally:
            process.daemon = was_daemon


@contextmanager
def _main_hidden() -> Iterator[None]:
    """Keep a spawned process from running the user's script again. The player's pickle has all it needs."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _serve(source: Worker | bytes, sheet: Scoresheet | None, pipe: Connection, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends it to all of us; the parent decides
    threading.Thread(target=_exit_when_orphaned, args=(parent,), daemon=True).start()
    if sheet:
        divert_prints_for_good()
        if sys.platform == "linux":  # a player that loops in C never lets the thread above run
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    worker = source if isinstance(source, Worker) else Worker(pickle.loads(source), sheet)
    if sheet and worker.job.method.limits.timeout:
        from klondike.jit.compiler import call_around_compiling  # imports numba, which the player may use

        call_around_compiling(sheet.stop_clock, sheet.restart_clock)
    with suppress(EOFError, ConnectionError):
        while True:
            task = pipe.recv()
            try:
                reply: Reply | Exception = worker.run(task)
            except Exception as error:
                reply = error
            if sheet:
                flush_prints()  # before we are killed
            pipe.send(reply)


def _exit_when_orphaned(parent: int) -> None:
    handle = multiprocessing.parent_process()  # on Windows, the parent's id outlasts the parent
    while handle and handle.is_alive() and (sys.platform == "win32" or os.getppid() == parent):
        time.sleep(_PARENT_POLL_SECONDS)
    os._exit(1)
