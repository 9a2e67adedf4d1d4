"""Workers on this machine. Each has one chunk at a time, so that nothing queues behind a slow deal."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent import futures
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Protocol

from klondike.batch.interrupts import interrupts_deferred
from klondike.batch.job import Job
from klondike.batch.records import blank_records
from klondike.batch.worker import Chunk, Reply, Worker
from klondike.errors import KlondikeError

MAX_JOBS = 1024
MAX_DEATHS = 3  # of workers on one deal, after which it is taken to be the cause
_LOCAL_CHUNK_SECONDS = 0.25
_PARENT_POLL_SECONDS = 0.1


class PoolError(KlondikeError):
    """The workers failed in the middle of a run."""


class Pool(Protocol):
    """Somewhere to run chunks: threads, processes or a cluster."""

    chunk_seconds: float  # how long a chunk should take, so that sending it costs little in comparison

    def has_room(self) -> bool: ...

    def submit(self, chunk: Chunk) -> None: ...

    def collect(self, timeout: float) -> list[Reply]:
        """The replies that are ready, after waiting at most ``timeout`` for the first."""

    def close(self) -> None:
        """Stop all work at once."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def local_pool(job: Job, size: int) -> Pool:
    """Start forked processes where forking is safe, or else threads, as the kernels release the GIL.

    Spawned processes would each import numba again, and would run the caller's script again too.
    """
    may_fork = sys.platform == "linux" and not multiprocessing.current_process().daemon
    return Processes(job, size) if size > 1 and may_fork else Threads(job, size)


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

    def submit(self, chunk: Chunk) -> None:
        worker = self._idle.pop() if self._idle else Worker(self._job)
        with _refusal_explained():
            self._busy[self._executor.submit(worker.run, chunk, self._closed.is_set)] = worker

    def collect(self, timeout: float) -> list[Reply]:
        done, _ = futures.wait(self._busy, timeout, futures.FIRST_COMPLETED)
        self._idle.extend(self._busy.pop(future) for future in done)
        return [future.result() for future in done]

    def close(self) -> None:
        self._closed.set()
        self._executor.shutdown(wait=False)


class Processes:
    """Forked workers. Unlike in a ``ProcessPoolExecutor``, a dead one is replaced, and all die with us."""

    chunk_seconds = _LOCAL_CHUNK_SECONDS

    def __init__(self, job: Job, size: int) -> None:
        self._job = job
        self._size = size
        self._prototype: Worker | None = None
        self._processes: dict[Connection, BaseProcess] = {}
        self._busy: dict[Connection, Chunk] = {}
        self._deaths: Counter[tuple[int, int]] = Counter()

    def has_room(self) -> bool:
        return len(self._busy) < self._size

    def submit(self, chunk: Chunk) -> None:
        pipe = next(iter(self._processes.keys() - self._busy.keys()), None) or self._start_process()
        self._busy[pipe] = chunk
        with suppress(ConnectionError):  # it died while idle, which collect will find
            pipe.send(chunk)

    def collect(self, timeout: float) -> list[Reply]:
        ready = wait(list(self._busy), timeout)
        return [self._receive(pipe) for pipe in list(self._busy) if pipe in ready]

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
        for pipe in list(self._processes):
            self._reap(pipe)

    def _start_process(self) -> Connection:
        # Made here, so that the kernels are compiled once and every child inherits them.
        self._prototype = self._prototype or Worker(self._job)
        ours, theirs = multiprocessing.Pipe()
        arguments = self._prototype, theirs, os.getpid()
        process = multiprocessing.get_context("fork").Process(target=_serve, args=arguments, daemon=True)
        with _refusal_explained(), interrupts_deferred(), theirs:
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


def _serve(worker: Worker, pipe: Connection, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends it to all of us; the parent decides
    threading.Thread(target=_exit_when_orphaned, args=(parent,), daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            chunk = pipe.recv()
            try:
                reply: Reply | Exception = worker.run(chunk)
            except Exception as error:
                reply = error
            pipe.send(reply)


def _exit_when_orphaned(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_PARENT_POLL_SECONDS)
    os._exit(1)
