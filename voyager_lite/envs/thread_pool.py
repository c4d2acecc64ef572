"""Threads that share the rows of one compiled call.

This is work stealing. The rows are split into one share for each thread, the caller included. A
thread claims a few rows at a time from its own share, which keeps a row in one core's cache from
call to call, and then from the other shares. So a thread that is slow to wake delays nothing.

Waking a thread takes as long as a hundred rows, and so does waiting for the interpreter's lock. So
a thread that has finished lingers in compiled code, where it holds no lock, until the caller is
back in compiled code too. If that takes over a tenth of a millisecond or so, it sleeps, and takes
no more processor time from a learner. When the threads do not get to run in parallel, as on a busy
machine, the caller backs off and does more and more calls alone.
"""

import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, overload

from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import Array

#: The counts of this call, and those of the call before.
Progress = tuple[Array, Array]

# Counts that different threads write are a cache line apart: the rows done by all threads, those
# done by the caller, whether the others may stop lingering, and the rows claimed from each share.
_LINE = 16
_DONE, _OWN, _DISMISSED, _SHARES = range(0, 4 * _LINE, _LINE)
_ROWS_AT_A_TIME = 16
#: How often a thread polls before it sleeps.
_POLLS = 30_000
#: The most consecutive calls that the caller does alone when it backs off.
_MOST_BACKOFF = 31
_INTERPRETED = threading.Lock()


def _fetch_add(counts: Array, index: int, amount: int) -> int:
    """Add to a count atomically, and return what it was. Compiled code uses one instruction."""
    with _INTERPRETED:
        counts[index] += amount
        return int(counts[index]) - amount


@intrinsic
def _atomic_add(_: Any, counts: Any, index: Any, amount: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = context.make_array(counts)(context, builder, values[0]).data
        return builder.atomic_rmw("add", builder.gep(first, [values[1]]), values[2], "acq_rel")

    return types.int64(counts, types.int64, types.int64), build


@overload(_fetch_add, jit_options={"_nrt": False})
def _compiled_fetch_add(counts: Array, index: int, amount: int) -> Any:
    def fetch_add(counts: Array, index: int, amount: int) -> int:
        return _atomic_add(counts, index, amount)

    return fetch_add


@helper
def _wait_for(counts: Array, index: int, value: int) -> bool:
    for _ in range(_POLLS):  # noqa: SIM110 (numba has no generators)
        if _fetch_add(counts, index, 0) >= value:
            return True
    return False


@helper
def claim(progress: Progress, thread: int, done: range, rows: int) -> range:
    """Count a thread's rows as done, and return its next rows. The range is empty at the end."""
    counts, earlier = progress
    _fetch_add(counts, _DONE, len(done))
    if thread == 0:
        if counts[_OWN] == 0:
            _fetch_add(earlier, _DISMISSED, 1)
        counts[_OWN] += len(done)
    shares = (len(counts) - _SHARES) // _LINE
    for turn in range(shares):
        share = (thread + turn) % shares
        start, end = rows * share // shares, rows * (share + 1) // shares
        first = start + _fetch_add(counts, _SHARES + _LINE * share, _ROWS_AT_A_TIME)
        if first < end:
            return range(first, min(first + _ROWS_AT_A_TIME, end))
    if thread != 0:
        _wait_for(counts, _DISMISSED, 1)
    elif not _wait_for(counts, _DONE, rows):
        _fetch_add(counts, _DISMISSED, 1)  # the caller now sleeps until they return
    return range(rows, rows)


def _serve(jobs: SimpleQueue[Any], finished: SimpleQueue[None], thread: int) -> None:
    for function, progress, arguments in iter(jobs.get, None):
        function(progress, thread, *arguments)
        finished.put(None)


def _stop(queues: list[SimpleQueue[Any]]) -> None:
    while queues:
        queues.pop().put(None)


class ThreadPool:
    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._queues: list[SimpleQueue[Any]] = [SimpleQueue() for _ in range(1, threads)]
        self._finished: SimpleQueue[None] = SimpleQueue()
        for thread, jobs in enumerate(self._queues, 1):
            threading.Thread(
                target=_serve, args=(jobs, self._finished, thread), daemon=True
            ).start()
        self._backoff = self._solo_calls = 0
        self._counts = np.zeros(_SHARES + _LINE * threads, np.int64)
        self.close = weakref.finalize(self, _stop, self._queues)

    def run(
        self, function: Callable[..., None], rows: int, *arguments: Any, light: bool = False
    ) -> None:
        """Call `function(progress, thread, *arguments)` on each thread, until all rows are done.

        A `light` call, in which few rows have anything to do, is not worth waking a thread for.
        """
        counts = np.zeros(len(self._counts), np.int64)
        progress, self._counts = (counts, self._counts), counts
        worth_sharing = self._queues and rows > 2 * _ROWS_AT_A_TIME and not light
        if not worth_sharing or self._solo_calls:
            self._solo_calls -= bool(worth_sharing)
            function(progress, 0, *arguments)
            return
        for jobs in self._queues:
            # A thread that has not picked up its last job is getting no processor time.
            if jobs.empty():
                jobs.put((function, progress, arguments))
        function(progress, 0, *arguments)
        while counts[_DONE] < rows or not self._finished.empty():
            self._finished.get()
        in_parallel = _ROWS_AT_A_TIME < counts[_OWN] < rows
        self._backoff = 0 if in_parallel else min(2 * self._backoff + 1, _MOST_BACKOFF)
        self._solo_calls = self._backoff

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return ThreadPool, (self.threads,)
