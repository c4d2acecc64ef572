"""The worker process: confines itself, then runs the programs that the host sends."""

import gc
import sys
import unicodedata  # noqa: F401  The compiler loads it for non-ASCII names, and by then could not.
import warnings

from voyager_lite.sandbox import wire
from voyager_lite.sandbox.execution import Execution
from voyager_lite.sandbox.limits import confine, deadline


def main(memory_mb: int) -> None:
    """Serve until the host closes the pipe."""
    from_host, to_host = sys.stdin.buffer, sys.stdout.buffer

    def ask(line: bytes) -> bytes:
        to_host.write(line + b"\n")
        to_host.flush()
        return from_host.readline()[:-1]

    def serve(job: wire.Job) -> bytes:
        run = Execution(job, memory_mb, ask)
        run.execute()
        return wire.encode("done", run.ending, [(*pair, n) for pair, n in run.calls.items()])

    sys.stdout = sys.stderr = None
    warnings.simplefilter("ignore")
    # Freezing the objects loaded so far makes the collection after each program take microseconds.
    gc.freeze()
    confine(memory_mb)
    report = wire.encode("ready")
    while line := ask(report):
        _, job = wire.decode(line)
        with deadline(job["cpu_seconds"]):
            report = serve(job)
            gc.collect()
