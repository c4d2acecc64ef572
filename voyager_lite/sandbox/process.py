"""Starting, talking to and killing the worker, from the host's side."""

import contextlib
import functools
import importlib.util
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, cast

from voyager_lite.sandbox import wire

#: What an interpreter may need in order to start. No other variable is passed on.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH")


class Process:
    """A fresh interpreter that has inherited nothing but its three pipes."""

    def __init__(self, memory_mb: int) -> None:
        self.memory_mb = memory_mb
        start = (
            "import sys; sys.path += sys.argv[1:]; "
            f"from voyager_lite.sandbox.worker import main; main({memory_mb!r})"
        )
        homes = map(_home, ("voyager_lite", "RestrictedPython"))
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self._process = subprocess.Popen(
            # -P and -S: neither the current folder nor site hooks can add code.
            [sys.executable, "-P", "-S", "-c", start, *homes],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=inherited | {"PYTHONHASHSEED": "0"},
            start_new_session=True,
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._output = cast(IO[bytes], self._process.stdout)
        if self._output.readline().strip() != wire.encode("ready"):
            complaint = self._process.communicate()[1].decode(errors="replace")
            raise RuntimeError(f"The sandbox's worker did not start.\n{complaint}")

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, line: bytes) -> bytes:
        """Send a line and wait for the reply. The worker's own deadline limits the wait."""
        try:
            self._input.write(line + b"\n")
            self._input.flush()
        except OSError:
            pass  # The worker has died, and the read below shows why.
        return self._output.readline(wire.MAX_LINE_BYTES).removesuffix(b"\n")

    @contextlib.contextmanager
    def on_my_core(self) -> Iterator[None]:
        """Keep the worker and this thread on one core for a while, where the system allows that.

        The two only ever take turns, and waking another core costs more than most Bot calls do.
        """
        with contextlib.ExitStack() as undo:
            if sys.platform == "linux":
                with contextlib.suppress(OSError):
                    undo.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
                    core = {_libc().sched_getcpu()}
                    os.sched_setaffinity(self._process.pid, core)
                    os.sched_setaffinity(0, core)
            yield

    def remaining_output(self) -> bytes:
        """Tell the worker to exit, and read what else it wrote."""
        with contextlib.suppress(OSError):
            self._input.close()
        return self._output.read(wire.MAX_LINE_BYTES)

    def kill(self) -> None:
        with contextlib.suppress(OSError), self._process:
            self._process.kill()


@functools.cache
def _libc() -> Any:
    import ctypes  # late, since the worker loads this module too

    return ctypes.CDLL(None)


def _home(package: str) -> str:
    """The folder from which the host would import a package."""
    spec = importlib.util.find_spec(package)
    if not spec or not spec.origin:
        raise ModuleNotFoundError(f"No module named {package!r}")
    return str(Path(spec.origin).parents[1])
