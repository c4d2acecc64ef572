"""Where trials are done: in this process, in local processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, Protocol

from voyager_lite.extras import require
from voyager_lite.lab.trial import Trial, WorkerLost, perform


class Pool(Protocol):
    def size(self) -> int:
        """How many trials the pool can run at once."""

    def submit(self, trial: Trial, folder: Path) -> Future[Any]: ...

    def collect(self, future: Future[Any], folder: Path) -> None:
        """Store a completed trial's results in `folder`. Raises `WorkerLost`."""

    def close(self) -> None:
        """Stop all running trials immediately."""


def open_pool(workers: int | None, scheduler: str | None) -> Pool:
    if scheduler:
        require("cluster", "distributed", "a scheduler")
        from voyager_lite.lab.cluster import Cluster

        return Cluster(scheduler)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = workers or cores or 1
    return Processes(workers) if workers > 1 else InProcess()


class InProcess:
    """Runs each trial in this process as it is submitted, so that a debugger can follow it."""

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
    """Local worker processes. Each has its own executor, so a crash affects only its own trial."""

    def __init__(self, workers: int) -> None:
        self._workers, self._context = workers, multiprocessing.get_context("spawn")
        self._worker_end, self._sweep_end = self._context.Pipe(duplex=False)
        self._idle: list[ProcessPoolExecutor] = []
        self._busy: dict[Future[Any], ProcessPoolExecutor] = {}

    def size(self) -> int:
        return self._workers

    def submit(self, trial: Trial, folder: Path) -> Future[Any]:
        if not self._idle:
            self._idle.append(
                ProcessPoolExecutor(1, self._context, _exit_with_sweep, (self._worker_end,))
            )
        executor = self._idle.pop()
        try:
            future = executor.submit(perform, trial, folder)
        except BrokenProcessPool:  # the worker died while it was idle
            return self.submit(trial, folder)
        self._busy[future] = executor
        return future

    def collect(self, future: Future[Any], folder: Path) -> None:
        executor = self._busy.pop(future)
        try:
            future.result()
        except BrokenProcessPool:
            raise WorkerLost(1) from None
        self._idle.append(executor)

    def close(self) -> None:
        for executor in self._idle:
            executor.shutdown()
        self._sweep_end.close()
        for executor in self._busy.values():
            executor.shutdown()


def _exit_with_sweep(pipe: Any) -> None:
    """Make this worker exit when the sweep closes its pipe or dies. The run can be resumed."""

    def watch() -> None:
        wait([pipe])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
