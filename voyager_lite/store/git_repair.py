"""Making a job's git history agree with its journal again, after a crash or a copy.

Git's files are not synced to disk, so they can be truncated, and the branch can point past the
journal or at missing objects. `git.catch_up` rebuilds from the journal whatever is dropped here.
"""

import logging
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dulwich import errors
from dulwich.index import Index, index_entry_from_tree_entry
from dulwich.object_store import iter_tree_contents
from dulwich.objects import S_ISGITLINK, Commit, ObjectID, Tree
from dulwich.refs import HEADREF, Ref
from dulwich.repo import Repo

from voyager_lite.store.files import GIT
from voyager_lite.store.journal import Journal

#: The trailer that ends each commit message, and distinguishes the run's commits from the user's.
TRAILER = "Journal-Commit"
#: What dulwich raises for a file that it cannot read.
DAMAGE = (
    *(errors.NotGitRepository, errors.FileFormatException, errors.ChecksumMismatch),
    *(KeyError, ValueError, AssertionError, zlib.error, struct.error),
)
_REFERENCE = re.compile(rb"[0-9a-f]{40}\s*|ref: \S+\r?\n")


def number_of(commit: Commit) -> int:
    """A commit's number in the journal, or 0 if the user made the commit."""
    found = re.search(rf"^{TRAILER}: (\d+)\s*\Z".encode(), commit.message, re.M)
    return int(found[1]) if found else 0


def head_of(repo: Repo) -> ObjectID | None:
    return repo.refs.follow(HEADREF)[1]


def our_commits(repo: Repo) -> Iterator[Commit]:
    """Every commit of the run that can be read, on a branch or not."""
    for id_ in repo.object_store:
        with suppress(*DAMAGE):
            if isinstance(found := repo[id_], Commit) and number_of(found):
                yield found


def repair(journal: Journal) -> None:
    _remove_torn_files(journal.folder / GIT)
    with Repo(journal.folder) as repo:
        _rewind(repo, journal)
        _reset_index(repo, journal)


def _remove_torn_files(git: Path) -> None:
    for lock in list(git.rglob("*.lock")):
        lock.unlink()
    for path in list(git.glob("objects/??/*")):
        try:
            zlib.decompress(path.read_bytes())
        except zlib.error:
            path.chmod(0o600)  # Windows removes no read-only file
            path.unlink()
    for path in (git / "HEAD", *git.glob("refs/heads/*")):
        if path.is_file() and not _REFERENCE.fullmatch(path.read_bytes()):
            path.unlink()
    if not (git / "HEAD").exists():
        (git / "HEAD").write_bytes(b"ref: refs/heads/main\n")
    try:
        Index(git / "index")
    except DAMAGE:
        (git / "index").unlink()


def _rewind(repo: Repo, journal: Journal) -> None:
    """Move the branch back to the last commit that is complete and that the journal knows."""
    times = {commit.number: commit.time for commit in journal.commits()}
    head, complete = head_of(repo), set[ObjectID]()
    history = _history(repo, head) or _longest_history(repo)
    whole = next(
        (n for n, commit in enumerate(history) if not _is_complete(repo, commit.tree, complete)),
        len(history),
    )
    tip = None
    for commit in history[:whole]:
        if number_of(commit) and times.get(number_of(commit)) != commit.author_time:
            # These may include commits of the user's, so they stay on a branch of their own.
            last = history[whole - 1].id
            branch = f"set-aside-{last[:8].decode()}"
            repo.refs[Ref(f"refs/heads/{branch}".encode())] = last
            message = "Git commits that are newer than the journal were moved to the branch %s."
            logging.getLogger(__name__).warning(message, branch)
            break
        tip = commit.id
    if tip is None and head:
        del repo.refs[repo.refs.follow(HEADREF)[0][-1]]
    elif tip and tip != head:
        repo.refs[HEADREF] = tip


def _history(repo: Repo, tip: ObjectID | None) -> list[Commit]:
    """The commits up to `tip`, oldest first, or an empty list if any of them is missing."""
    history: list[Commit] = []
    while tip:
        if tip not in repo or not isinstance(commit := repo[tip], Commit):
            return []
        history.append(commit)
        tip = commit.parents[0] if commit.parents else None
    return history[::-1]


def _longest_history(repo: Repo) -> list[Commit]:
    """The history of the run's latest commit whose ancestors all exist. Used if the tip is lost."""
    ours = sorted(our_commits(repo), key=number_of, reverse=True)
    return next(filter(None, (_history(repo, commit.id) for commit in ours)), [])


def _is_complete(repo: Repo, id_: ObjectID, complete: set[ObjectID]) -> bool:
    """Whether an object and all that it refers to exist. `complete` caches those that do."""
    if id_ not in complete:
        if id_ not in repo:
            return False
        entries = tree.items() if isinstance(tree := repo[id_], Tree) else []
        parts = (entry.sha for entry in entries if not S_ISGITLINK(entry.mode))
        if not all(_is_complete(repo, part, complete) for part in parts):
            return False
        complete.add(id_)
    return True


def _reset_index(repo: Repo, journal: Journal) -> None:
    """Reset the index to the branch for the run's files. The user's files stay staged."""
    index, history = repo.open_index(), _history(repo, head_of(repo))
    entries = iter_tree_contents(repo.object_store, history[-1].tree if history else None)
    committed = {entry.path: entry for entry in entries}
    ours = {name.encode() for name in journal.files()[0]}
    staged = dict(index.items())
    for path in {*staged, *committed}:
        if path in staged and path not in ours and not path.startswith(b"skills/"):
            continue
        if path not in committed:
            del index[path]
        elif getattr(staged.get(path), "sha", None) != committed[path].sha:
            index[path] = index_entry_from_tree_entry(committed[path].mode, committed[path].sha)
    if dict(index.items()) != staged:
        index.write()
