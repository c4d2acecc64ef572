"""Starting, talking to and killing the worker, from the host's side."""

import contextlib
import importlib.util
import os
import subprocess
import sys
from pathlib import Path
from typing import IO, Any, cast

from voyager_lite.sandbox import wire
from voyager_lite.sandbox.limits import Limits

#: What an interpreter may need in order to start. No other variable is passed on.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH")
#: Writing to a dead worker fails. The error is ignored, since the next read shows why it died.
_IF_IT_HAS_DIED = contextlib.suppress(OSError)


class WorkerDied(Exception):
    """The worker sent something other than a message. `output` is all that it wrote."""

    def __init__(self, output: str) -> None:
        self.output = output


class Process:
    """A fresh interpreter that has inherited nothing but its three pipes."""

    def __init__(self, limits: Limits) -> None:
        start = (
            "import sys; sys.path += sys.argv[1:]; "
            f"from voyager_lite.sandbox.worker import Limits, main; main({limits!r})"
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
        if self._output.readline() != wire.encode("ready"):
            complaint = self._process.communicate()[1].decode(errors="replace")
            raise RuntimeError(f"The sandbox's worker did not start.\n{complaint}")

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, *message: object) -> list[Any]:
        """Send a message and wait for the reply. The worker's own deadline limits the wait."""
        with _IF_IT_HAS_DIED:
            self._input.write(wire.encode(*message))
            self._input.flush()
        line = self._output.readline(wire.MAX_MESSAGE_BYTES)
        try:
            return wire.decode(line)
        except (ValueError, RecursionError):
            with contextlib.suppress(OSError):
                self._input.close()
            rest = self._output.read(wire.MAX_MESSAGE_BYTES)
            raise WorkerDied((line + rest).decode(errors="replace")) from None

    def kill(self) -> None:
        with contextlib.suppress(OSError), self._process:
            self._process.kill()


def _home(package: str) -> str:
    """The folder from which the host would import a package."""
    spec = importlib.util.find_spec(package)
    if not spec or not spec.origin:
        raise ModuleNotFoundError(f"No module named {package!r}")
    return str(Path(spec.origin).parents[1])
