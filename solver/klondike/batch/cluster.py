"""Workers on a Dask cluster. Only this process touches the results file, so they need no shared disk."""

import logging
import pickle
import queue
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from klondike import version
from klondike.batch.extras import require_extra
from klondike.batch.job import Job
from klondike.batch.pools import PoolError, repeated_deaths_error
from klondike.batch.worker import Chunk, Reply, Task, Worker
from klondike.errors import KlondikeError
from klondike.players import PLAYERS_VERSION
from klondike.search import SEARCH_VERSION

_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 60  # a scheduler that is silent for so long is taken to be gone
_RECOUNT_SECONDS = 2
_CHUNKS_PER_THREAD = 2  # one in hand and one on its way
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
        self._busy[future] = task.chunk
        future.add_done_callback(self._done.put)

    def collect(self, timeout: float) -> list[Reply]:
        from distributed import KilledWorker

        try:
            future = self._done.get(timeout=timeout)
        except queue.Empty:
            return []
        chunk = self._busy.pop(future)
        with self._failures_explained():
            try:
                return [pickle.loads(future.result(_ANSWER_SECONDS))]
            except KilledWorker:
                raise repeated_deaths_error(chunk) from None
            finally:
                future.release()

    def close(self) -> None:
        self._resources.close()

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
        _this_thread.worker = Worker(pickle.loads(job))
        _this_thread.batch_id = batch_id
    # Dask cannot stop a running task. It marks it when its client has gone, by Ctrl-C or by a kill.
    state = host.state.tasks[host.get_current_task()]
    return pickle.dumps(_this_thread.worker.run(work, lambda: state.state == "cancelled"))


def _require_same(worker: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise KlondikeError(f"the worker at {worker} has {theirs}, not {ours}; install one version on all")
