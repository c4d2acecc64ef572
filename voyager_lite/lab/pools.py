"""Where trials are done: in this process, in local processes, or on a Dask cluster."""

import io
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
import zipfile
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from importlib.util import find_spec
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, Protocol

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.lab.trial import Trial, perform


class WorkerLost(Exception):
    """The process that was doing a trial died."""


class Pool(Protocol):
    def size(self) -> int:
        """How many trials it can do at once."""

    def submit(self, trial: Trial, folder: Path) -> Future[Any]: ...

    def collect(self, future: Future[Any], folder: Path) -> None:
        """Bring the folder of a trial that has ended up to date. Raises `WorkerLost`."""

    def close(self) -> None:
        """End all its work at once."""


def open_pool(workers: int | None, scheduler: str | None) -> Pool:
    if scheduler:
        return Cluster(scheduler)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = workers or cores or 1
    return Processes(workers) if workers > 1 else Here()


class Here:
    """Does each trial as it is submitted, where a debugger can follow it."""

    def size(self) -> int:
        return 1

    def submit(self, trial: Trial, folder: Path) -> Future[Any]:
        perform(trial, folder)
        future: Future[None] = Future()
        future.set_result(None)
        return future

    def collect(self, future: Future[Any], folder: Path) -> None:
        pass

    def close(self) -> None:
        pass


class Processes:
    """Each worker has an executor to itself, so that its death breaks no other trial."""

    def __init__(self, workers: int) -> None:
        self._workers, self._context = workers, multiprocessing.get_context("spawn")
        self._lifeline, self._holder = self._context.Pipe(duplex=False)
        self._idle: list[ProcessPoolExecutor] = []
        self._busy: dict[Future[Any], ProcessPoolExecutor] = {}

    def size(self) -> int:
        return self._workers

    def submit(self, trial: Trial, folder: Path) -> Future[Any]:
        if not self._idle:
            self._idle.append(ProcessPoolExecutor(1, self._context, _tether, (self._lifeline,)))
        executor = self._idle.pop()
        try:
            future = executor.submit(perform, trial, folder)
        except BrokenProcessPool:  # it died while it had no trial
            return self.submit(trial, folder)
        self._busy[future] = executor
        return future

    def collect(self, future: Future[Any], folder: Path) -> None:
        executor = self._busy.pop(future)
        try:
            future.result()
        except BrokenProcessPool:
            raise WorkerLost from None
        self._idle.append(executor)

    def close(self) -> None:
        for executor in self._idle:
            executor.shutdown()
        self._holder.close()
        for executor in self._busy.values():
            executor.shutdown()


def _tether(lifeline: Connection) -> None:
    """End this worker when the sweep lets go, however that happens. Its run can be resumed."""

    def watch() -> None:
        wait([lifeline])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Cluster:
    """A trial's folder travels to the worker and back, zipped."""

    def __init__(self, address: str) -> None:
        if find_spec("distributed") is None:
            raise BadInput(
                'a scheduler needs the cluster extra: pip install "voyager-lite[cluster]"'
            )
        from distributed import Client

        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except OSError as error:
            raise Stopped(f"cannot reach the scheduler: {error}") from None
        except ValueError as error:
            raise BadInput(f"{address} is no scheduler's address: {error}") from None
        self._executor = self._client.get_executor(pure=False)

    def size(self) -> int:
        # With no worker yet, one trial waits at the scheduler for the first.
        return max(1, sum(self._client.nthreads().values()))

    def submit(self, trial: Trial, folder: Path) -> Future[Any]:
        return self._executor.submit(_perform_zipped, trial, _zipped(folder))

    def collect(self, future: Future[Any], folder: Path) -> None:
        from distributed import KilledWorker

        try:
            archive = future.result()
        except KilledWorker:
            raise WorkerLost from None
        except CancelledError:
            raise Stopped("the scheduler has gone") from None
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".arriving-", dir=folder.parent) as scratch:
            _unzip(archive, Path(scratch, "new"))
            if folder.exists():
                folder.rename(Path(scratch, "old"))
            shutil.move(Path(scratch, "new"), folder)

    def close(self) -> None:
        self._client.close()


def _perform_zipped(trial: Trial, archive: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        _unzip(archive, Path(scratch))
        perform(trial, Path(scratch))
        return _zipped(Path(scratch))


def _zipped(folder: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in folder.rglob("*"):
            archive.write(path, path.relative_to(folder))
    return buffer.getvalue()


def _unzip(archive: bytes, folder: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        opened.extractall(folder)
