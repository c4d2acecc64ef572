"""The lock that a run's one writer holds. The system drops it when a process ends, however.

On a cluster's file system one machine may not see another's locks. So the writer also leaves a
note of who it is, and a reader that finds the lock free looks at that before it says "killed".
A writer that finds its note replaced stops, so that only the newer one goes on.
"""

import hashlib
import os
import platform
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from voyager_lite.errors import BadInput

NAME, NOTE = ".lock", ".lock-holder"
#: A reader takes the lock for an instant to see whether it is free, and a writer waits that out.
_PATIENCE_SECONDS = 0.2


class Busy(BadInput):
    """Another process is writing to the run."""


@contextmanager
def locked(folder: Path, patience: float = _PATIENCE_SECONDS) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow to import, and most readers do without

    try:
        lock = FileLock(folder / NAME).acquire(timeout=patience)
    except Timeout:
        raise Busy(f"another process is writing to {folder}") from None
    with lock:
        yield


@contextmanager
def noted(folder: Path) -> Iterator[Callable[[], bool]]:
    """Leave the holder's note for as long as it writes. Yields a test that it is still there."""
    note = f"{folder.stat().st_ino} {_machine()} {os.getpid()} {secrets.token_hex(4)}\n"

    def is_ours() -> bool:
        with suppress(OSError):
            return (folder / NOTE).read_bytes() == note.encode()
        return False

    (folder / NOTE).write_bytes(note.encode())
    try:
        yield is_ours
    finally:
        with suppress(OSError):
            if is_ours():
                (folder / NOTE).unlink()


def is_held(folder: Path) -> bool | None:
    """None if that cannot be told: the folder is someone else's, or the writer's lock is unseen."""
    held = _is_seen_held(folder)
    return None if held is False and _holder_may_live(folder) else held


def may_be_held_unseen(folder: Path) -> bool:
    return _holder_may_live(folder) and not _is_seen_held(folder)


def _is_seen_held(folder: Path) -> bool | None:
    try:
        if (folder / NAME).exists():  # a reader adds no file
            with locked(folder, patience=0):
                pass
    except Busy:
        return True
    except (OSError, NotImplementedError):
        return None
    return False


def _holder_may_live(folder: Path) -> bool:
    try:
        inode, machine, process, *_ = (folder / NOTE).read_text(encoding="utf-8").split()
        if int(inode) != folder.stat().st_ino:  # this is a copy of the writer's folder
            return False
        return machine != _machine() or _is_running(int(process))
    except (OSError, ValueError, OverflowError):
        return False


def _is_running(process: int) -> bool:
    if os.name != "posix":  # Windows always sees its own locks, and `kill` there would end it
        return False
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    except PermissionError:  # it belongs to another user
        pass
    return True


def _machine() -> str:
    """A hash, because run folders are shared."""
    return hashlib.sha256(platform.node().encode()).hexdigest()[:16]
