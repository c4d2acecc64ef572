"""Killing runs for real, and checking what is left. experiments/crashes.py does it at length."""

import ctypes
import json
import math
import multiprocessing
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

import voyager_lite as vl
from voyager_lite.store import writer

_WRITES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod")


class _Shared(ctypes.Structure):
    """What the child tells its parent."""

    _fields_ = (("boundaries", ctypes.c_int), ("started", ctypes.c_int))


@dataclass
class Victim:
    """One command, run in forked children so that each starts at once."""

    folder: Path
    settings: dict

    def __post_init__(self):
        self.shared = multiprocessing.RawValue(_Shared)
        self.seconds = 0.0

    def run(self, boundary=0, after=math.inf):
        """Run the command, and kill it at a write boundary or after some seconds of its CPU.

        Returns whether it was killed before it could finish.
        """
        self.shared.boundaries = self.shared.started = 0
        fork = multiprocessing.get_context("fork")
        child = fork.Process(target=self._work, args=(boundary, after == math.inf))
        child.start()
        process = psutil.Process(child.pid)
        while process.status() not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE):
            self.seconds = sum(process.cpu_times()[:2])
            if self.seconds > after:
                process.suspend()
            time.sleep(0.007)
        workers = process.children(recursive=True)
        child.kill()
        child.join()
        assert child.exitcode in (0, -signal.SIGKILL), "the run failed"
        self._check_remains(workers)
        return child.exitcode != 0

    def _work(self, boundary, counting):
        def reach_boundary():
            self.shared.boundaries += 1
            if self.shared.boundaries == boundary:
                os.kill(os.getpid(), signal.SIGSTOP)

        def watch(status, task):
            self.shared.started = status.iterations + 1

        if counting:  # by the clock, the reports would make each run's boundaries differ
            writer.REPORT_SECONDS = 0
        on_each_write(self.folder, reach_boundary)
        vl.learn(self.folder, watch=watch, **self.settings)

    def _check_remains(self, workers):
        for report in self.folder.glob("*.json"):
            json.loads(report.read_text(encoding="utf-8"))
        if self.shared.started:
            with vl.Journal(self.folder) as journal:
                assert journal.status().iterations >= self.shared.started - 1
        patience = time.monotonic() + 30
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                while worker.status() != psutil.STATUS_ZOMBIE:
                    assert time.monotonic() < patience, "a worker outlived its parent"
                    time.sleep(0.001)


def on_each_write(folder, hook):
    """From now on, call a function before each commit and each change to a folder's files."""

    def audit(event, arguments):
        writes = event in _WRITES or (event == "open" and arguments[2] & os.O_WRONLY)
        if writes and str(folder) in str(arguments[0]):
            hook()

    def connect(*arguments, connect=sqlite3.connect, **keywords):
        db = connect(*arguments, **keywords)
        db.set_trace_callback(lambda sql: "COMMIT" in sql and hook())
        return db

    sys.addaudithook(audit)
    sqlite3.connect = connect


def check_against(folder, straight):
    """Check that a finished run equals one that was never interrupted."""
    with vl.Journal(folder) as ours, vl.Journal(straight) as theirs:
        assert ours.status() == theirs.status(), (ours.status(), theirs.status())
        is_a_job = ours.status().features
    assert _readable(folder) == _readable(straight)
    if is_a_job and shutil.which("git"):
        assert "bad" not in git(folder, "fsck", "--strict", "--no-dangling")
        assert git(folder, "log", "--format=%B") == git(straight, "log", "--format=%B")
        assert git(folder, "status", "-s") == git(straight, "status", "-s")


def git(folder, *arguments):
    command = ["git", "-C", folder, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def kill_at_boundaries(root, settings, sample=None):
    """Kill a run at each write boundary in turn, or at a sample of them. Returns how many."""
    root.mkdir(exist_ok=True)
    straight = Victim(root / "straight", settings)
    straight.run()
    total = straight.shared.boundaries
    boundaries = range(1, total + 1)[:: total // sample if sample else 1]
    for boundary in boundaries:
        victim = Victim(root / f"boundary-{boundary}", settings)
        assert victim.run(boundary), f"boundary {boundary} was never reached"
        assert not victim.run()
        check_against(victim.folder, straight.folder)
        shutil.rmtree(victim.folder)
    return len(boundaries)


def _readable(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    names = {path.relative_to(folder).as_posix(): path for path in files}
    return {n: path.read_bytes() for n, path in names.items() if not n.startswith((".", "run.db"))}
