"""A pool on a Dask cluster. No disk is shared, so a trial's folder is sent and returned zipped."""

import io
import logging
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker
from distributed.comm import resolve_address

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.lab.trial import Trial, WorkerLost, perform
from voyager_lite.store.outputs import sync_folder, sync_tree

#: The prefix of the temporary folder in which a result is unzipped before it is renamed into place.
_UNZIPPING = ".arriving-"


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            resolve_address(address)  # a `Client` given a bad address hangs at exit
            self._client = Client(address, timeout=10, set_as_default=False)
        except OSError as error:
            raise Stopped(f"cannot reach the scheduler: {error}") from None
        except ValueError as error:
            raise BadInput(f"{address} is not a scheduler's address: {error}") from None
        self._executor = self._client.get_executor(pure=False)

    def size(self) -> int:
        with _explained():
            # Even with no workers, submit one trial, which waits at the scheduler until a worker
            # joins.
            return max(1, sum(self._client.nthreads().values()))

    def submit(self, trial: Trial, folder: Path) -> Future[Any]:
        archive = _zipped(folder)
        with _explained():
            return self._executor.submit(_perform_zipped, trial, archive)

    def collect(self, future: Future[Any], folder: Path) -> None:
        with _explained():
            archive = future.result()
        folder.parent.mkdir(parents=True, exist_ok=True)
        for leftover in folder.parent.glob(f"{_UNZIPPING}*"):  # left by a sweep that was killed
            shutil.rmtree(leftover, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=_UNZIPPING, dir=folder.parent) as scratch:
            _unzip(archive, Path(scratch, "new"))
            sync_tree(Path(scratch, "new"))
            if folder.exists():
                folder.rename(Path(scratch, "old"))
            Path(scratch, "new").rename(folder)
        sync_folder(folder.parent)

    def close(self) -> None:
        # A client that is trying to reconnect logs its own cancellation, with a traceback.
        log = logging.getLogger("distributed.client")
        was, log.disabled = log.disabled, True
        self._client.close()
        log.disabled = was


@contextmanager
def _explained() -> Iterator[None]:
    """Report any exception as a cluster failure, since `perform` catches a run's own errors."""
    try:
        yield
    except KilledWorker as killed:  # the scheduler has already retried the trial on other workers
        raise WorkerLost(killed.allowed_failures + 1) from None
    except CancelledError:
        raise Stopped("the scheduler has gone") from None
    # Dask's errors share no base class, and it re-raises workers' errors.
    except Exception as error:
        raise Stopped(f"the cluster failed ({type(error).__name__}: {error})") from None


def _perform_zipped(trial: Trial, archive: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        _unzip(archive, Path(scratch))
        perform(trial, Path(scratch))
        return _zipped(Path(scratch))


def _zipped(folder: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in folder.rglob("*"):
            archive.write(path, path.relative_to(folder))
    return buffer.getvalue()


def _unzip(archive: bytes, folder: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        for member in opened.infolist():
            path = Path(opened.extract(member, folder))
            # zipfile stores modes but restores none, and a job has a script that is executable.
            path.chmod(path.stat().st_mode | (member.external_attr >> 16 & 0o111))
