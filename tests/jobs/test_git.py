import errno
import os
import shutil

import pytest

import voyager_lite as vl
from tests import standin
from tests.crashes import git, kill_at_boundaries
from tests.llm.server import Server
from tests.store.test_run_folder import contents

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is the judge of these")


def test_the_log_tells_the_story_and_the_tree_is_clean(solve):
    folder = solve("axe").folder
    first, *shifts = git(folder, "log", "--reverse", "--format=%s").splitlines()
    assert first == "Plan the job: hold 1 axe"
    assert shifts[-1] == "Pass: hold 1 axe"
    assert "the job is done" in git(folder, "log", "-1")
    assert git(folder, "status", "--short") + git(folder, "fsck", "--strict") == ""
    assert '"passes": true' not in git(folder, "show", f"HEAD~{len(shifts)}:feature-list.json")


def test_a_deleted_history_is_rebuilt_commit_for_commit(solve):
    folder = solve("axe").folder
    head = git(folder, "rev-parse", "HEAD")
    (folder / ".git").rename(folder.parent / "old")
    vl.resume(folder)
    assert git(folder, "rev-parse", "HEAD") == head


def test_a_damaged_history_is_named(solve):
    folder = solve("axe", iterations=1).folder
    (folder / ".git/refs/heads/main").write_text("1" * 40)
    with pytest.raises(vl.BadInput, match=r"\.git is damaged"):
        vl.resume(folder)


def test_the_users_own_commits_and_git_gc_are_kept(solve):
    folder = solve("axe", iterations=2).folder
    (folder / "notes.txt").write_text("mine")
    git(folder, "add", "notes.txt")
    git(folder, "-c", "user.name=U", "-c", "user.email=u@localhost", "commit", "-m", "My notes")
    git(folder, "gc", "--quiet")
    assert solve("axe").solved
    assert git(folder, "log", "--format=%s").count("Plan the job") == 1
    assert git(folder, "show", "HEAD:notes.txt") == "mine"


def test_a_job_does_not_start_in_someones_repository(solve, tmp_path):
    git(tmp_path, "init", "run")
    with pytest.raises(vl.BadInput, match="git repository"):
        solve("log")


def test_a_full_disk_in_a_git_commit_stops_the_job_resumable(solve, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(vl.Stopped, match="No space"):
        solve("axe", watch=lambda *_: patch.setattr("dulwich.index.Index.write", full))
    run, straight = solve("axe"), solve("axe", folder="straight")
    assert run.digest == straight.digest
    assert git(run.folder, "log", "--format=%B") == git(straight.folder, "log", "--format=%B")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the victims are forked")
@pytest.mark.parametrize("with_model", [False, True])
def test_a_kill_at_a_sample_of_write_boundaries_loses_nothing(tmp_path, with_model):
    with Server() as server:
        server.script = standin.SCRIPT
        model = {"model": "openai/gpt-4o", "api_base": server.url} if with_model else {}
        vl.solve("oak log", run=tmp_path / "warm-up", iterations=1, **model)
        assert kill_at_boundaries(tmp_path, {"goals": "oak log", **model}, sample=4) >= 4
        server.shutdown()


def test_an_earlier_commit_checked_out_is_refused_and_nothing_is_written(solve):
    folder = solve("axe").folder
    git(folder, "checkout", "HEAD~3")
    before = contents(folder)
    with pytest.raises(vl.BadInput, match="git switch main"):
        vl.resume(folder)
    assert contents(folder) == before
    git(folder, "switch", "main")
    assert vl.resume(folder).solved


def test_a_branch_that_was_reset_is_caught_up(solve):
    run = solve("axe")
    head = git(run.folder, "rev-parse", "HEAD")
    git(run.folder, "reset", "--hard", "HEAD~3")
    assert vl.resume(run.folder) == run
    assert git(run.folder, "rev-parse", "HEAD") + git(run.folder, "status", "-s") == head


def test_a_history_ahead_of_the_journal_is_rewound_and_the_users_commits_are_kept(solve):
    folder = solve("axe", iterations=1).folder
    journal = (folder / "run.db").read_bytes()
    solve("axe")
    user = ("-c", "user.name=U", "-c", "user.email=u@localhost")
    git(folder, *user, "commit", "--allow-empty", "-m", "My notes")
    (folder / "run.db").write_bytes(journal)
    assert solve("axe").digest == (straight := solve("axe", folder="straight")).digest
    assert git(folder, "log", "--format=%s") == git(straight.folder, "log", "--format=%s")
    assert git(folder, "status", "-s") == ""
    assert "My notes" in git(folder, "log", "--all", "--format=%s")
