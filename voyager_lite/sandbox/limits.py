"""A program's resource limits, and how the operating system enforces them on the worker."""

import contextlib
import faulthandler
import os
import signal
import sys
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """The resource limits for one program run."""

    #: A deterministic step budget: one unit per loop iteration or call, and more for a Bot call.
    fuel: int = 1_000_000
    #: A limit on the worker's CPU time, which catches single long operations that use little fuel.
    cpu_seconds: float = 5.0
    memory_mb: int = 256


if sys.platform == "win32":

    def confine(memory_mb: int) -> None:
        """Windows has no resource limits that a process can simply set on itself."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    @contextlib.contextmanager
    def deadline(seconds: float) -> Iterator[None]:
        """Windows has no CPU timer, so allow ten times as long in wall-clock time."""
        faulthandler.dump_traceback_later(10 * seconds, exit=True, file=1)
        yield
        faulthandler.cancel_dump_traceback_later()

else:
    import fcntl
    import resource

    def confine(memory_mb: int) -> None:
        """Permanently limit the worker's resources. No module can be imported afterwards."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # Python handlers cannot interrupt one long operation, so these two signals keep their
        # default action, which kills the process.
        for fatal in (signal.SIGPROF, signal.SIGIO):
            signal.signal(fatal, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [fatal])
        faulthandler.register(signal.SIGPROF, file=1, all_threads=False, chain=True)
        # Standard error is an idle pipe to the host. If the host dies, the pipe closes and the
        # resulting SIGIO kills the worker.
        fcntl.fcntl(2, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(2, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        for kind in ("NOFILE", "NPROC", "FSIZE", "CORE"):
            resource.setrlimit(getattr(resource, f"RLIMIT_{kind}"), (0, 0))
        # macOS refuses this limit, and Linux does if a lower one is in force already.
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (memory_mb << 20,) * 2)

    @contextlib.contextmanager
    def deadline(seconds: float) -> Iterator[None]:
        """After this much processor time, write the stack to standard output and die."""
        signal.setitimer(signal.ITIMER_PROF, seconds)
        yield
        signal.setitimer(signal.ITIMER_PROF, 0)
