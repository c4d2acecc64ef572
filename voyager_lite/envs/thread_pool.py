"""Threads that share the rows of one compiled call.

Each thread, the caller among them, claims a few rows at a time: first from a share of its own, so
that a row stays in one core's cache from call to call, and then from the others'. So a thread that
the system is slow to wake costs nothing. An idle thread sleeps, and takes no processor time from
a learner. While the threads do not get to run side by side, as on a busy machine, the caller wakes
the others less and less often.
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

# `progress` has a cache line that counts the rows done, and done by the caller. Then it has one
# for each share, which counts the rows claimed from it.
_DONE, _OWN, _LINE = 0, 1, 16
_ROWS_AT_A_TIME = 32
#: Looks at the progress before the caller goes to sleep: about as long as one claim's rows take.
_PATIENCE = 4000
#: The most calls in a row that the caller does alone.
_LONGEST_REST = 31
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
def claim(progress: Array, thread: int, done: range, rows: int) -> range:
    """Hand in the rows that a thread has done, and take its next ones: none, once all are taken."""
    _fetch_add(progress, _DONE, len(done))
    if thread == 0:
        progress[_OWN] += len(done)
    shares = len(progress) // _LINE - 1
    for turn in range(shares):
        share = (thread + turn) % shares
        start, end = rows * share // shares, rows * (share + 1) // shares
        first = start + _fetch_add(progress, _LINE * (share + 1), _ROWS_AT_A_TIME)
        if first < end:
            return range(first, min(first + _ROWS_AT_A_TIME, end))
    # At the end, the others will be done sooner than the caller could sleep and wake.
    for _ in range(_PATIENCE if thread == 0 else 0):
        if _fetch_add(progress, _DONE, 0) == rows:
            break
    return range(rows, rows)


def _serve(jobs: SimpleQueue[Any], bells: SimpleQueue[None], thread: int) -> None:
    for function, progress, arguments in iter(jobs.get, None):
        function(progress, thread, *arguments)
        bells.put(None)


def _dismiss(queues: list[SimpleQueue[Any]]) -> None:
    while queues:
        queues.pop().put(None)


class ThreadPool:
    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._queues: list[SimpleQueue[Any]] = [SimpleQueue() for _ in range(1, threads)]
        self._bells: SimpleQueue[None] = SimpleQueue()
        for thread, jobs in enumerate(self._queues, 1):
            threading.Thread(target=_serve, args=(jobs, self._bells, thread), daemon=True).start()
        self._rest = self._rest_left = 0
        self.close = weakref.finalize(self, _dismiss, self._queues)

    def run(
        self, function: Callable[..., None], rows: int, *arguments: Any, light: bool = False
    ) -> None:
        """Call `function(progress, thread, *arguments)` on each thread, until all rows are done.

        A `light` call, in which few rows have anything to do, is not worth waking a thread for.
        """
        progress = np.zeros(_LINE * (self.threads + 1), np.int64)
        worth_sharing = self._queues and rows > 2 * _ROWS_AT_A_TIME and not light
        if not worth_sharing or self._rest_left:
            self._rest_left -= bool(worth_sharing)
            function(progress, 0, *arguments)
            return
        for jobs in self._queues:
            # One that has yet to pick up its last job is not getting processor time.
            if jobs.empty():
                jobs.put((function, progress, arguments))
        function(progress, 0, *arguments)
        while progress[_DONE] < rows or not self._bells.empty():
            self._bells.get()
        side_by_side = _ROWS_AT_A_TIME < progress[_OWN] < rows
        self._rest = self._rest_left = 0 if side_by_side else min(2 * self._rest + 1, _LONGEST_REST)

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return ThreadPool, (self.threads,)
