"""Workers on this machine. Each has one chunk at a time, so that nothing queues behind a slow deal."""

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

from klondike.batch.interrupts import interrupts_deferred, interrupts_ignored
from klondike.batch.job import Job
from klondike.batch.records import blank_records
from klondike.batch.worker import Chunk, Reply, Task, Worker
from klondike.errors import KlondikeError

MAX_JOBS = 1024
MAY_FORK = sys.platform == "linux"
MAX_DEATHS = 3  # of workers on one deal, after which it is taken to be the cause
_MAX_SPAWNED = 60  # Windows cannot wait on many more pipes at once
_LOCAL_CHUNK_SECONDS = 0.25
_PARENT_POLL_SECONDS = 0.1


class PoolError(KlondikeError):
    """The workers failed in the middle of a run."""


class Pool(Protocol):
    """Somewhere to run chunks: threads, processes or a cluster."""

    chunk_seconds: float  # how long a chunk should take, so that sending it costs little in comparison

    def has_room(self) -> bool: ...

    def submit(self, task: Task) -> None: ...

    def collect(self, timeout: float) -> list[Reply]:
        """The replies that are ready, after waiting at most ``timeout`` for the first."""

    def close(self) -> None:
        """Stop all work at once."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def local_pool(job: Job, size: int) -> Pool:
    """Start forked processes where forking is safe, or else threads, as the kernels release the GIL.

    Spawned processes each import numba again, so they are only for a user's player, which holds the GIL.
    """
    may_start_processes = size > 1 and not multiprocessing.current_process().daemon
    if may_start_processes and (MAY_FORK or job.own_player):
        return Processes(job, size) if MAY_FORK else Processes(job, min(size, _MAX_SPAWNED), forks=False)
    return CallingThread(job) if job.own_player else Threads(job, size)


class CallingThread:
    """One worker with no thread of its own, so that Ctrl-C and a debugger reach a user's player."""

    chunk_seconds = _LOCAL_CHUNK_SECONDS

    def __init__(self, job: Job) -> None:
        self._worker = Worker(job)
        self._tasks: list[Task] = []

    def has_room(self) -> bool:
        return not self._tasks

    def submit(self, task: Task) -> None:
        self._tasks.append(task)

    def collect(self, timeout: float) -> list[Reply]:
        return [self._worker.run(self._tasks.pop())] if self._tasks else []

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
        self._deaths: Counter[tuple[int, int]] = Counter()

    def has_room(self) -> bool:
        return len(self._busy) < self._size

    def submit(self, task: Task) -> None:
        pipe = next(iter(self._processes.keys() - self._busy.keys()), None) or self._start_process()
        self._busy[pipe] = task.chunk
        with suppress(ConnectionError):  # it died while idle, which collect will find
            pipe.send(task)

    def collect(self, timeout: float) -> list[Reply]:
        ready = wait(list(self._busy), timeout)
        return [self._receive(pipe) for pipe in list(self._busy) if pipe in ready]

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
        for pipe in list(self._processes):
            self._reap(pipe)

    def _start_process(self) -> Connection:
        ours, theirs = multiprocessing.Pipe()
        if self._forks:
            # Made here, so that the kernels are compiled once and every child inherits them.
            self._prototype = self._prototype or Worker(self._job)
        arguments = self._prototype or pickle.dumps(self._job), theirs, os.getpid()
        context: Any = multiprocessing.get_context("fork" if self._forks else "spawn")
        process = context.Process(target=_serve, args=arguments, daemon=True)
        with (
            _refusal_explained(),
            interrupts_deferred(),
            theirs,
            nullcontext() if self._forks else _main_hidden(),
            nullcontext() if self._forks else interrupts_ignored(),
        ):
            process.start()
            self._processes[ours] = process
        return ours

    def _receive(self, pipe: Connection) -> Reply:
        chunk = self._busy.pop(pipe)
        try:
            reply = pipe.recv()
        except (EOFError, OSError):
            self._reap(pipe)
            self._note_death(chunk)
            return Reply(chunk, blank_records(0), 0.0)
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _reap(self, pipe: Connection) -> None:
        self._processes.pop(pipe).join()
        pipe.close()

    def _note_death(self, chunk: Chunk) -> None:
        first_deal = chunk.block, int(chunk.offsets[0])
        self._deaths[first_deal] += 1
        if self._deaths[first_deal] >= MAX_DEATHS:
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
def _main_hidden() -> Iterator[None]:
    """Keep a spawned process from running the user's script again. The player's pickle has all it needs."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _serve(source: Worker | bytes, pipe: Connection, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends it to all of us; the parent decides
    threading.Thread(target=_exit_when_orphaned, args=(parent,), daemon=True).start()
    worker = source if isinstance(source, Worker) else Worker(pickle.loads(source))
    with suppress(EOFError, ConnectionError):
        while True:
            task = pipe.recv()
            try:
                reply: Reply | Exception = worker.run(task)
            except Exception as error:
                reply = error
            with suppress(AttributeError, OSError, ValueError):  # what a player printed, before we are killed
                sys.stdout.flush()
            pipe.send(reply)


def _exit_when_orphaned(parent: int) -> None:
    handle = multiprocessing.parent_process()  # on Windows, the parent's id outlasts the parent
    while handle and handle.is_alive() and (sys.platform == "win32" or os.getppid() == parent):
        time.sleep(_PARENT_POLL_SECONDS)
    os._exit(1)
