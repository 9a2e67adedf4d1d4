"""Workers on a Dask cluster. Only this process touches the results file, so they need no shared disk."""

import logging
import pickle
import queue
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import numpy as np

from klondike import version
from klondike.batch.extras import require_extra
from klondike.batch.results.records import RECORD
from klondike.batch.running.chunks import Chunk, Reply, Task
from klondike.batch.running.job_settings import Job
from klondike.batch.running.pools import PoolError, Processes, repeated_deaths_error
from klondike.batch.running.worker import Worker
from klondike.errors import KlondikeError
from klondike.model.limits import Stop
from klondike.players import PLAYERS_VERSION
from klondike.search import SEARCH_VERSION

_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 60  # a scheduler that is silent for so long is taken to be gone
_RECOUNT_SECONDS = 2
_CHUNKS_PER_THREAD = 2  # one in hand and one on its way
_POLL_SECONDS = 0.1
_NEWS_SECONDS = 0.5
_NEWS_TOPIC = "klondike-games"  # on which a task tells what an own player has finished so far
# These log tracebacks when the scheduler goes, which we report ourselves.
_DASK_CLIENT_LOGGERS = ("distributed.client", "distributed.batched")

_this_thread = threading.local()


class Cluster:
    """A ``Pool`` whose workers are those of the Dask scheduler at ``address``."""

    chunk_seconds = 1.0

    def __init__(self, job: Job, address: str) -> None:
        require_extra("cluster", "distributed", "a scheduler")
        from distributed import Client

        if not address.strip():  # Dask would start a cluster of its own
            raise KlondikeError("the scheduler's address is empty; write it as tcp://HOST:PORT")
        # Pickled apart, so that a worker of another version gets as far as saying so.
        self._job = pickle.dumps(job)
        self._batch_id = uuid.uuid4()
        self._address = address
        self._versions = installed_versions()
        self._busy: dict[Any, Chunk] = {}
        self._news: dict[str, bytes | None] = {}  # by the key of each busy task
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads: int | None = None
        self._next_recount = 0.0
        with ExitStack() as stack:
            stack.enter_context(_dask_silenced())
            try:
                self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            except Exception as error:
                raise KlondikeError(f"cannot reach a Dask scheduler at {address}: {error}") from None
            stack.callback(self._disconnect)
            self._check_workers()
            if job.own_player:
                with self._failures_explained():
                    self._client.subscribe_topic(_NEWS_TOPIC, self._hear)
            self._resources = stack.pop_all()

    def has_room(self) -> bool:
        if time.monotonic() > self._next_recount:
            self._count_threads()
        return len(self._busy) < _CHUNKS_PER_THREAD * (self._threads or 0)

    def submit(self, task: Task) -> None:
        message = pickle.dumps((self._batch_id, self._job, task))
        with self._failures_explained():
            future = self._client.submit(
                run_task, self._versions, message, key=f"klondike-{uuid.uuid4().hex}"
            )
        self._busy[future], self._news[future.key] = task.chunk, None
        future.add_done_callback(self._done.put)

    def collect(self, timeout: float) -> list[Reply]:
        from distributed import KilledWorker

        try:
            future = self._done.get(timeout=timeout)
        except queue.Empty:
            return []
        chunk = self._busy.pop(future)
        del self._news[future.key]
        with self._failures_explained():
            try:
                return [pickle.loads(future.result(_ANSWER_SECONDS))]
            except KilledWorker:
                raise repeated_deaths_error(chunk) from None
            finally:
                future.release()

    def in_hand(self) -> list[Reply]:
        news = [(chunk, self._news.get(future.key)) for future, chunk in self._busy.items()]
        return [
            Reply(chunk, np.frombuffer(games, RECORD).copy(), 0.0)
            for chunk, games in news
            if games is not None
        ]

    def close(self) -> None:
        self._resources.close()

    def _hear(self, event: tuple[float, dict[str, Any]]) -> None:
        _, news = event
        if news["task"] in self._news:
            self._news[news["task"]] = news["games"]

    def _disconnect(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            self._client.close(timeout=_CONNECT_SECONDS)

    def _check_workers(self) -> None:
        """Refuse before any work is done. Every task checks again, for workers that join later."""
        with self._failures_explained():
            answers = self._client.run(installed_versions, on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, OSError):  # it has just died, and the scheduler will drop it
                continue
            if isinstance(answer, Exception):
                raise KlondikeError(f"the worker at {worker} cannot run {self._versions}: {answer}")
            _require_same(worker, answer, self._versions)

    def _count_threads(self) -> None:
        with self._failures_explained():
            threads = sum(self._client.nthreads(callback_timeout=_ANSWER_SECONDS).values())
        if threads == 0 and self._threads != 0:
            logging.getLogger("klondike").warning("Waiting for workers to join %s.", self._address)
        self._threads = threads
        self._next_recount = time.monotonic() + _RECOUNT_SECONDS

    @contextmanager
    def _failures_explained(self) -> Iterator[None]:
        try:
            yield
        except KlondikeError:
            raise
        except Exception as error:
            if self._client.status != "running" or isinstance(error, CancelledError | OSError):
                raise PoolError(f"lost the connection to the Dask scheduler at {self._address}") from None
            raise PoolError(f"the cluster at {self._address} failed: {error!r:.200}") from error


@contextmanager
def _dask_silenced() -> Iterator[None]:
    def drop(record: logging.LogRecord) -> bool:
        return False

    with ExitStack() as stack:
        for logger in map(logging.getLogger, _DASK_CLIENT_LOGGERS):
            logger.addFilter(drop)
            stack.callback(logger.removeFilter, drop)
        yield


# Workers of every version must answer to the two functions below, so their names and arguments are fixed.


def installed_versions() -> str:
    return f"klondike {version.__version__} (search {SEARCH_VERSION}, players {PLAYERS_VERSION})"


def run_task(versions: str, task: bytes) -> bytes:
    from distributed import get_worker

    host = get_worker()
    _require_same(host.address, installed_versions(), versions)
    batch_id, job, work = pickle.loads(task)
    if getattr(_this_thread, "batch_id", None) != batch_id:
        if isinstance(last := getattr(_this_thread, "worker", None), Processes):
            last.close()
        job = pickle.loads(job)
        # An own player gets a new process, which can be stopped and holds no module of an earlier batch.
        _this_thread.worker = Processes(job, 1, forks=False) if job.own_player else Worker(job)
        _this_thread.batch_id = batch_id
    key = host.get_current_task()
    state = host.state.tasks[key]

    def cancelled() -> bool:
        """Dask cannot stop a running task. It marks it when its client has gone, by Ctrl-C or by a kill."""
        return state.state == "cancelled"

    def tell(reply: Reply) -> None:
        host.log_event(_NEWS_TOPIC, {"task": key, "games": reply.results.tobytes()})

    worker = _this_thread.worker
    reply = (
        worker.run(work, cancelled) if isinstance(worker, Worker) else _play(worker, work, cancelled, tell)
    )
    return pickle.dumps(reply)


def _play(pool: Processes, task: Task, cancelled: Stop, tell: Callable[[Reply], None]) -> Reply:
    with ExitStack() as unless_finished:
        unless_finished.callback(pool.close)
        pool.submit(task)
        next_news = time.monotonic() + _NEWS_SECONDS
        while not (replies := pool.collect(_POLL_SECONDS)):
            [so_far] = pool.in_hand()
            if cancelled():
                return so_far
            if time.monotonic() > next_news:
                tell(so_far)
                next_news = time.monotonic() + _NEWS_SECONDS
        unless_finished.pop_all()
    return replies[0]


def _require_same(worker: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise KlondikeError(f"the worker at {worker} has {theirs}, not {ours}; install one version on all")
