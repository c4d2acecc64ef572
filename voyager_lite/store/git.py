"""A job's git history. It is derived from the journal, so it can always be caught up or rebuilt."""

import re
import shutil
import stat
import zlib
from pathlib import Path

from dulwich import errors
from dulwich.file import FileLocked
from dulwich.index import index_entry_from_tree_entry
from dulwich.object_store import commit_tree_changes
from dulwich.objects import Blob, Commit, ObjectID, Tree
from dulwich.refs import HEADREF
from dulwich.repo import Repo

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.store import database, entries, lock
from voyager_lite.store.files import GIT, SCRATCH, mode_of
from voyager_lite.store.journal import Journal

AUTHOR = b"Voyager Lite <voyager-lite@localhost>"
#: Ends each message, and tells these commits from any that the user makes in between.
TRAILER = "Journal-Commit"
_DAMAGE = (
    *(errors.NotGitRepository, errors.FileFormatException, errors.ChecksumMismatch),
    *(KeyError, ValueError, zlib.error),
)


def catch_up(journal: Journal, unlock: bool) -> None:
    """Make each commit that git lacks. `unlock` first clears the locks that a killed run left."""
    folder = journal.folder
    with database.explained(folder):
        if not (folder / GIT).exists():
            _create(folder)
        for stale in list((folder / GIT).rglob("*.lock")) if unlock else ():
            stale.unlink()
        try:
            with Repo(folder) as repo:
                for commit in journal.commits(after=_last_number(repo)):
                    _append(repo, commit, journal.revisions(commit.number))
        except BadInput:
            raise
        except FileLocked:
            raise Stopped(f"another program is writing to {folder / GIT}") from None
        except _DAMAGE as error:
            raise BadInput(
                f"{folder / GIT} is damaged ({error!r:.80}). Delete it, and it is built again."
            ) from None


def _create(folder: Path) -> None:
    """All or nothing: the repository is made aside, and then moved into place."""
    draft = folder / f"{GIT}-draft"
    shutil.rmtree(draft, ignore_errors=True)
    Repo.init(draft, mkdir=True, default_branch=b"main").close()
    untracked = (f"{database.NAME}*", lock.NAME, SCRATCH, draft.name)
    excluded = "".join(f"/{name}\n" for name in untracked)
    (draft / GIT / "info" / "exclude").write_text(excluded, encoding="utf-8", newline="\n")
    (draft / GIT).rename(folder / GIT)
    draft.rmdir()


def _head(repo: Repo) -> ObjectID | None:
    return repo.refs.follow(HEADREF)[1]


def _last_number(repo: Repo) -> int:
    ids = list(filter(None, [_head(repo)]))
    while ids:
        commit = repo[ids[0]]
        assert isinstance(commit, Commit)
        if found := re.search(rf"^{TRAILER}: (\d+)\s*\Z".encode(), commit.message, re.M):
            return int(found[1])
        ids = commit.parents
    return 0


def _append(repo: Repo, entry: entries.Commit, texts: dict[str, str | None]) -> None:
    """The branch moves last, so a crash before then leaves only objects that are written again."""
    objects, index, head = repo.object_store, repo.open_index(), _head(repo)
    changes: list[tuple[bytes, int | None, ObjectID | None]] = []
    for name, text in texts.items():
        path = name.encode()
        if text is None:
            changes.append((path, None, None))
            if path in index:
                del index[path]
            continue
        blob, mode = Blob.from_string(text.encode()), stat.S_IFREG | mode_of(text)
        objects.add_object(blob)
        changes.append((path, mode, blob.id))
        index[path] = index_entry_from_tree_entry(mode, blob.id)
    parent = repo[head] if head else None
    commit = Commit()
    commit.parents = [head] if head else []
    base = parent.tree if isinstance(parent, Commit) else Tree()
    commit.tree = commit_tree_changes(objects, base, changes)
    commit.author = commit.committer = AUTHOR
    commit.author_time = commit.commit_time = entry.time
    commit.author_timezone = commit.commit_timezone = 0
    commit.message = f"{entry.message}\n\n{TRAILER}: {entry.number}\n".encode()
    objects.add_object(commit)
    index.write()
    if not repo.refs.set_if_equals(HEADREF, head, commit.id):
        raise FileLocked(GIT, GIT)  # the user has just made a commit, which must not be lost
