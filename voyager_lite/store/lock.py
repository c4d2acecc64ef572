"""The lock held by a run's only writer. The OS releases it when the process ends or is killed.

On a cluster's file system, one machine may not see another's locks. So the writer also records its
machine and process in a note file, and a reader that finds the lock free checks the note before it
reports the run as killed. A writer whose note has been replaced stops, so that only the newer
writer continues.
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
#: How long a writer waits for the lock, since readers take it briefly to test whether it is free.
_PATIENCE_SECONDS = 0.2


class Busy(BadInput):
    """Another process is writing to the run."""


@contextmanager
def locked(folder: Path, patience: float = _PATIENCE_SECONDS) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow to import, and most readers do not need it

    try:
        lock = FileLock(folder / NAME).acquire(timeout=patience)
    except Timeout:
        raise Busy(f"another process is writing to {folder}") from None
    with lock:
        yield


@contextmanager
def noted(folder: Path) -> Iterator[Callable[[], bool]]:
    """Keep a note file that identifies this writer. Yields a check that it was not replaced."""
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
    """Whether a writer holds the lock, or None if that cannot be determined.

    That happens in another user's folder, or when the writer's lock may not be visible from here.
    """
    held = _is_seen_held(folder)
    return None if held is False and _holder_may_live(folder) else held


def may_be_held_unseen(folder: Path) -> bool:
    return _holder_may_live(folder) and not _is_seen_held(folder)


def _is_seen_held(folder: Path) -> bool | None:
    try:
        if (folder / NAME).exists():  # a reader must not create the lock file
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
    if os.name != "posix":  # Windows locks are always visible, and `os.kill` would end the process
        return False
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    except PermissionError:  # it belongs to another user
        pass
    return True


def _machine() -> str:
    """This machine's name, hashed so that a shared run folder does not reveal it."""
    return hashlib.sha256(platform.node().encode()).hexdigest()[:16]
