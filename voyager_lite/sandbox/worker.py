"""The worker process: confines itself, then runs the programs that the host sends."""

import gc
import sys
import unicodedata  # noqa: F401  The compiler loads it for non-ASCII names, and by then could not.
import warnings
from typing import Any

from voyager_lite.sandbox import wire
from voyager_lite.sandbox.execution import Execution
from voyager_lite.sandbox.limits import Limits, confine, deadline


def main(limits: Limits) -> None:
    """Serve until the host closes the pipe."""
    requests, replies = sys.stdin.buffer, sys.stdout.buffer

    def ask(line: bytes) -> bytes:
        replies.write(line)
        replies.flush()
        return requests.readline()

    def serve(job: dict[str, Any]) -> bytes:
        run = Execution(job["skills"], job["primitives"], limits, ask, job["watched"])
        run.execute(job["source"], job["arguments"])
        return wire.encode("done", run.ending, [(*pair, n) for pair, n in run.calls.items()])

    sys.stdout = sys.stderr = None
    warnings.simplefilter("ignore")
    # Freezing the objects loaded so far makes the collection after each program take microseconds.
    gc.freeze()
    confine(limits)
    report = wire.encode("ready")
    while line := ask(report):
        with deadline(limits.cpu_seconds):
            report = serve(wire.decode(line)[1])
            gc.collect()
