import errno
import itertools
import json
import shutil
from pathlib import Path

import pytest

import voyager_lite as vl
from voyager_lite.store import writer


@pytest.fixture
def boundaries(monkeypatch):
    """Call a function just before and after each file is replaced, and inside each commit."""

    def install(hook):
        replace, save = Path.replace, writer.save

        def around(function):
            def wrapped(*arguments):
                hook()
                result = function(*arguments)
                hook()
                return result

            return wrapped

        monkeypatch.setattr(Path, "replace", around(replace))
        monkeypatch.setattr(writer, "save", around(save))
        monkeypatch.setattr(writer, "REPORT_SECONDS", 0)
        return monkeypatch.undo

    return install


def test_a_kill_at_any_write_boundary_loses_nothing(play, boundaries, tmp_path):
    copies = []

    def copy_what_a_kill_would_leave():
        copies.append(shutil.copytree(tmp_path / "run", tmp_path / f"kill-{len(copies)}"))

    undo = boundaries(copy_what_a_kill_would_leave)
    straight = play(iterations=3)
    undo()
    assert len(copies) > 30
    for folder in copies:
        for report in folder.glob("*.json"):
            json.loads(report.read_text())
        assert play(folder=folder.name, iterations=3).digest == straight.digest
        for name in ("progress.json", "feature-list.json", "skills/saw/SKILL.md"):
            assert (folder / name).read_text() == (straight.folder / name).read_text()


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (OSError(errno.ENOSPC, "No space left on device"), vl.Stopped),
    ],
)
def test_ctrl_c_or_a_full_disk_at_a_write_boundary_loses_nothing(play, boundaries, fault, raised):
    straight = play(folder="straight")
    for moment in range(0, 50, 7):

        def fail(moment=moment, count=itertools.count()):  # noqa: B008
            if next(count) == moment:
                raise fault

        undo = boundaries(fail)
        with pytest.raises(raised):
            play(folder=f"at-{moment}")
        undo()
        assert play(folder=f"at-{moment}").digest == straight.digest


def test_a_journal_that_cannot_grow_stops_the_run_resumable(play):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_the_disk(status, task):
        if status.iterations == 2:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))

    try:
        with pytest.raises(vl.Stopped, match=r"run\.db"):
            play(watch=fill_the_disk)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert play().digest == play(folder="straight").digest
