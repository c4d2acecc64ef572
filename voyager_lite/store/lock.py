"""The lock that a run's one writer holds. The system drops it when a process ends, however."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from voyager_lite.errors import BadInput

NAME = ".lock"
#: A reader takes the lock for an instant to see whether it is free, and a writer waits that out.
_PATIENCE_SECONDS = 0.2


class Busy(BadInput):
    """Another process is writing to the run."""


@contextmanager
def locked(folder: Path, patience: float = _PATIENCE_SECONDS) -> Iterator[None]:
    try:
        lock = FileLock(folder / NAME).acquire(timeout=patience)
    except Timeout:
        raise Busy(f"another process is writing to {folder}") from None
    with lock:
        yield


def is_held(folder: Path) -> bool | None:
    """None if that cannot be told, as of a folder that belongs to someone else."""
    try:
        if (folder / NAME).exists():  # a reader adds no file
            with locked(folder, patience=0):
                pass
    except Busy:
        return True
    except OSError:
        return None
    return False
