"""Outputs are written whole or not at all, and never over what is not ours."""

import errno
import os
import random
from pathlib import Path

import pytest

from voyager_lite import BadInput
from voyager_lite.store import outputs


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def results(folder, force=False):
    return outputs.ResultsFolder(folder, lambda _: (), force)


def fail_once(monkeypatch, owner, name, after):
    """Make one call of a function fail as on a full disk, after so many that work."""
    real, calls = getattr(owner, name), iter(range(1000))

    def failing(*arguments):
        if next(calls) == after:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)


@pytest.mark.parametrize("after", [0, 1, 2])
def test_a_full_disk_leaves_every_old_file_whole(tmp_path, monkeypatch, after):
    results(tmp_path).write({"a": "old", "b": "old"})
    before = contents(tmp_path)
    fail_once(monkeypatch, os, "fsync", after)
    with pytest.raises(BadInput, match="No space left"):
        results(tmp_path).write({"a": "new", "b": "new"})
    assert contents(tmp_path) == before


@pytest.mark.parametrize("after", [0, 1, 2])
def test_a_write_that_was_cut_short_can_be_repeated(tmp_path, monkeypatch, after):
    results(tmp_path).write({"a": "old", "b": "old"})
    fail_once(monkeypatch, Path, "replace", after)
    with pytest.raises(BadInput):
        results(tmp_path).write({"a": "new", "b": "new"})
    results(tmp_path).write({"a": "newer", "b": "newer"})
    assert (tmp_path / "b").read_text() == "newer"


def test_whatever_the_user_last_wrote_survives_all_but_force(tmp_path):
    dice, expected, theirs = random.Random(0), {}, set()
    for step in range(120):
        names, force = set(dice.sample("abcde", 2)), dice.random() < 0.3
        files = dict.fromkeys(names, str(step))
        if dice.random() < 0.2:
            for name in names:
                (tmp_path / name).write_text(str(step))
            expected, theirs = expected | files, theirs | names
        elif names & theirs and not force:
            with pytest.raises(BadInput, match="--force"):
                results(tmp_path).write(files)
        else:
            results(tmp_path, force).write(files)
            expected, theirs = expected | files, theirs - names
        assert {name: (tmp_path / name).read_text() for name in expected} == expected


def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("ours")
    real.chmod(0o600)
    link.symlink_to(real)
    outputs.write_file(link, "new", lambda old: old == b"ours")
    assert (link.is_symlink(), real.read_text()) == (True, "new")
    assert real.stat().st_mode & 0o777 == 0o600


def test_a_folder_is_not_replaced_by_a_file_even_with_force(tmp_path):
    with pytest.raises(BadInput, match="is not a file"):
        outputs.write_file(tmp_path, "text", lambda _: True, force=True)


@pytest.mark.parametrize("name", ["new", "."])
def test_a_folder_that_cannot_be_filled_is_left_as_it_was(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    fail_once(monkeypatch, os, "fsync", 1)
    with pytest.raises(BadInput, match="No space left"):
        outputs.write_folder(Path(name), {"a": "1", "sub/b": "2"})
    assert not list(tmp_path.iterdir())
    outputs.write_folder(Path(name), {"a": "1", "sub/b": "2"})
    assert contents(tmp_path / name) == {"a": "1", "sub/b": "2"}
