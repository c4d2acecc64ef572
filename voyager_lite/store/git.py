"""A job's git history. It is derived from the journal, so it can always be caught up or rebuilt."""

import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dulwich.file import FileLocked
from dulwich.index import index_entry_from_tree_entry
from dulwich.object_store import commit_tree_changes
from dulwich.objects import Blob, Commit, ObjectID, Tree
from dulwich.refs import HEADREF
from dulwich.repo import Repo

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.store import database, entries, lock
from voyager_lite.store.files import GIT, SCRATCH, SET_ASIDE, mode_of
from voyager_lite.store.git_repair import DAMAGE, TRAILER, head_of, number_of, our_commits, repair
from voyager_lite.store.journal import Journal
from voyager_lite.store.outputs import replace_files

AUTHOR = b"Voyager Lite <voyager-lite@localhost>"
_UNTRACKED = (f"{database.NAME}*", lock.NAME, lock.NOTE, SCRATCH, f"{SET_ASIDE}*", f"{GIT}-draft")


def check(journal: Journal, in_step: bool) -> None:
    """Refuse a repository that the job should not commit to. This writes nothing.

    If the run stopped cleanly (`in_step`) and git has its last commit, a missing branch tip cannot
    be the result of a crash, so it is reported as damage.
    """
    folder = journal.folder
    with _explained(folder):
        head = folder / GIT / "HEAD"
        text = head.read_bytes() if head.is_file() else b""
        if re.fullmatch(rb"[0-9a-f]{40}\s*", text):
            raise BadInput(
                f"{folder} has an earlier commit checked out (a detached HEAD). Run "
                "`git switch main` there, and then resume. Nothing was changed."
            )
        if in_step and text.startswith(b"ref: ") and text.endswith(b"\n"):
            with Repo(folder) as repo:
                tip = head_of(repo) or b""
                if len(tip) == 40 and not _is_stored(repo, ObjectID(tip)):
                    numbers = set(map(number_of, our_commits(repo)))
                    if any(last.number in numbers for last in journal.commits(latest=1)):
                        raise KeyError(tip)


def catch_up(journal: Journal, after_a_crash: bool) -> None:
    """Make each commit that git lacks. With `after_a_crash`, repair the repository first."""
    folder = journal.folder
    with _explained(folder):
        if not (folder / GIT).exists():
            _create(folder)
        if after_a_crash:
            _exclude(folder / GIT)
            repair(journal)
        with Repo(folder) as repo:
            for commit in journal.commits(after=_last_number(repo)):
                _append(repo, commit, journal.revisions(commit.number))


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        with database.explained(folder):
            yield
    except BadInput:
        raise
    except FileLocked:
        raise Stopped(f"another program is writing to {folder / GIT}") from None
    except DAMAGE as error:
        raise BadInput(
            f"{folder / GIT} is damaged ({error!r:.80}). Delete it, and it is built again."
        ) from None


def _is_stored(repo: Repo, id_: ObjectID) -> bool:
    """Whether a git object exists, either in a pack or as a loose (possibly truncated) file."""
    loose = Path(repo.controldir(), "objects", id_[:2].decode(), id_[2:].decode())
    return loose.exists() or repo.object_store.contains_packed(id_)


def _create(folder: Path) -> None:
    """Create the repository atomically: build it in a draft folder, then rename it."""
    draft = folder / f"{GIT}-draft"
    shutil.rmtree(draft, ignore_errors=True)
    Repo.init(draft, mkdir=True, default_branch=b"main").close()
    _exclude(draft / GIT)
    (draft / GIT).rename(folder / GIT)
    draft.rmdir()


def _exclude(git: Path) -> None:
    """Add the untracked files to `info/exclude`, keeping any lines that the user added."""
    path = git / "info" / "exclude"
    path.parent.mkdir(exist_ok=True)
    lines = path.read_bytes().splitlines() if path.exists() else []
    if lacking := [line for name in _UNTRACKED if (line := f"/{name}".encode()) not in lines]:
        replace_files({path: b"\n".join([*lines, *lacking, b""])})


def _last_number(repo: Repo) -> int:
    ids = list(filter(None, [head_of(repo)]))
    while ids:
        commit = repo[ids[0]]
        assert isinstance(commit, Commit)
        if number := number_of(commit):
            return number
        ids = commit.parents
    return 0


def _append(repo: Repo, entry: entries.Commit, texts: dict[str, str | None]) -> None:
    """Make one git commit. The branch is updated last, so a crash leaves only unused objects."""
    objects, index, head = repo.object_store, repo.open_index(), head_of(repo)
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
