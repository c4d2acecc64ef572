"""What a power cut, or a copy of a live run, can leave in a run folder.

A run is recorded once: its files at every write, and what it had synced by then. Any number of
folders are then made from that recording, and each is resumed. The disk is a model: a file can go
back to any state since its folder was synced, data that was never synced can be cut at any block
(git's at any byte), and the log can lose any of its unsynced end. SQLite
is trusted to sync its own checkpoints.
"""

import multiprocessing
import os
import pickle
import random
import shutil
import stat
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import voyager_lite as vl
from tests.crashes import check_against, on_each_write
from voyager_lite.store import log, writer
from voyager_lite.store.database import LOG, NAME


@dataclass
class Moment:
    files: dict[str, bytes]
    folders: list[str]
    #: For each synced folder, and for the log, the number of the moment at which it last was.
    synced_at: dict[str, int]
    #: The contents that have been synced.
    durable: frozenset[bytes]
    replies_used: int


class Recorder:
    def __init__(self, folder):
        self.folder, self.moments = folder, []
        self.synced_at, self.durable, self.replies_used = {}, frozenset(), 0
        self._contents = {}

    def look(self):
        paths = {p.relative_to(self.folder).as_posix(): p for p in self.folder.rglob("*")}
        files = {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
        files = {name: self._contents.setdefault(data, data) for name, data in files.items()}
        files.pop(f"{NAME}-shm", None)
        last = self.moments[-1].files if self.moments else {}
        if files.get(NAME) != last.get(NAME) or not files.get(LOG, b"").startswith(
            last.get(LOG, b"")
        ):
            self.synced_at[LOG] = len(self.moments)  # a checkpoint
        folders = [name for name, path in paths.items() if path.is_dir()]
        self.moments.append(
            Moment(files, folders, dict(self.synced_at), self.durable, self.replies_used)
        )

    def fsync(self, descriptor):
        synced = os.fstat(descriptor)
        for path in (self.folder, *self.folder.rglob("*")):
            if os.path.samestat(path.stat(), synced):
                if stat.S_ISDIR(synced.st_mode) or path.name == LOG:
                    self.synced_at[path.relative_to(self.folder).as_posix()] = len(self.moments)
                else:
                    self.durable |= {path.read_bytes()}
        self.look()

    def record(self, settings, out):
        def record_reply(store, *arguments, record_reply=writer.Store.record_reply):
            record_reply(store, *arguments)
            self.replies_used += 1

        os.fsync, writer.Store.record_reply = self.fsync, record_reply
        writer.REPORT_SECONDS, log.CHECKPOINT_BYTES = 0, 400_000
        on_each_write(self.folder, self.look)
        vl.learn(self.folder, **settings)
        self.look()
        out.write_bytes(pickle.dumps(self.moments))


def record(folder, settings):
    """Make a run in a forked child, and return its moments."""
    folder.mkdir(parents=True)
    out = folder.with_suffix(".moments")
    fork = multiprocessing.get_context("fork")
    child = fork.Process(target=Recorder(folder).record, args=(settings, out))
    child.start()
    child.join()
    assert child.exitcode == 0, "the run failed"
    return pickle.loads(out.read_bytes())


def after_a_power_cut(moments, now, chance):
    moment, files = moments[now], {}
    for name in sorted({name for each in moments[: now + 1] for name in each.files} - {NAME, LOG}):
        first = moment.synced_at.get(str(PurePosixPath(name).parent), 0)
        data = moments[chance.choice([now, chance.randint(first, now)])].files.get(name)
        if data is not None:
            cut = chance.randint(0, len(data))
            cuts = [len(data), 0, cut if name.startswith(".git") else cut - cut % 4096]
            files[name] = data if data in moment.durable else data[: chance.choice(cuts)]
    if NAME in moment.files:
        files[NAME] = moment.files[NAME]
    if LOG in moment.files:
        safe = len(moments[moment.synced_at.get(LOG, 0)].files.get(LOG, b""))
        cuts = [safe, chance.randint(safe, len(moment.files[LOG]))]
        files[LOG] = moment.files[LOG][: chance.choice(cuts)]
    return files


def copied_while_live(moments, now, chance):
    """A slow copy, in any order: each file, or each skill's folder, is from a moment of its own."""
    live = [moment for moment in moments[: now + 1] if moment.files.get(LOG)]
    window, taken, files = live[chance.randrange(len(live)) :], {}, {}
    for name in sorted({name for moment in window for name in moment.files}):
        unit = name.split("/")[1] if name.startswith("skills/") else name
        if name in (moment := taken.setdefault(unit, chance.choice(window))).files:
            files[name] = moment.files[name]
    return files


def cut_and_copy(root, settings, count, seed=0):
    """Resume after `count` power cuts and from `count` copies, and compare each with the run."""
    straight, chance = root / "recorded", random.Random(seed)
    moments = record(straight, settings)
    first_live = next(n for n, moment in enumerate(moments) if moment.files.get(LOG))
    for number in range(count):
        for make, first in ((after_a_power_cut, 0), (copied_while_live, first_live)):
            now = chance.randrange(first, len(moments))
            folder = root / f"{make.__name__}-{number}"
            _write(folder, moments[now].folders, make(moments, now, chance))
            if make is after_a_power_cut and moments[now].replies_used:
                with vl.Journal(folder) as journal:
                    assert len(journal.replies()) >= moments[now].replies_used
            vl.learn(folder, **settings)
            check_against(folder, straight)
            shutil.rmtree(folder)


def _write(folder, folders, files):
    for name in folders:
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(data)
        if data.startswith(b"#!"):
            Path(folder, name).chmod(0o755)
