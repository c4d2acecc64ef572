"""Writing output files: atomically, synced to disk, and never over a file that we did not write.

A write that fails leaves the old file whole. `force` is the user's `--force`.
"""

import hashlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from voyager_lite.errors import BadInput

Content = str | bytes
#: In a folder of results, the checksum and the name of each file that we wrote there.
MANIFEST = ".voyager-lite-outputs"
_DRAFT = ".voyager-lite-draft-"


def replace_files(files: Mapping[Path, Content]) -> None:
    """Replace files without checking who wrote them. Raises `OSError`.

    All the new contents are on the disk before the first old file is replaced.
    """
    drafts: dict[Path, Path] = {}
    try:
        for name, content in files.items():
            path = name.resolve()  # write to a symlink's target, and keep the link
            draft = drafts[path] = path.with_name(_DRAFT + secrets.token_hex(8))
            _write_synced(draft, content)
            if path.exists():
                shutil.copymode(path, draft)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    for folder in {path.parent for path in drafts}:
        sync_folder(folder)


def sync_folder(folder: Path) -> None:
    """Make the names in a folder survive a power cut. Windows has no way to ask for that."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def sync_tree(folder: Path) -> None:
    """Make a new folder, and all that is in it, survive a power cut."""
    for path in (folder, *folder.rglob("*")):
        if path.is_dir():
            sync_folder(path)
        else:
            with path.open("rb+") as file:
                os.fsync(file.fileno())


def check_file(path: Path, is_ours: Callable[[bytes], bool], force: bool = False) -> None:
    """Refuse a path that `write_file` would refuse. Call it before any slow work."""
    with _explained(path):
        if not os.path.lexists(path):
            return
        if not path.is_file():
            raise BadInput(f"cannot write {path}: it is there already, and is not a file")
        if not (force or is_ours(path.read_bytes())):
            raise BadInput(
                f"{path} is there already, and may hold work of your own. "
                "Move it, write somewhere else, or give --force to replace it."
            )


def write_file(
    path: Path, content: Content, is_ours: Callable[[bytes], bool], force: bool = False
) -> None:
    """Write one file. `is_ours` tells from an old file's bytes whether it may be replaced."""
    check_file(path, is_ours, force)
    with _explained(path):
        replace_files({path: content})


def write_folder(folder: Path, files: Mapping[str, Content], force: bool = False) -> None:
    """Fill a new or empty folder. A name that ends in "/" is a subfolder, which may stay empty.

    With `force`, the files and subfolders take the place of any that have their names.
    """
    with _explained(folder):
        exists = folder.exists()
        if exists and any(folder.iterdir()) and not force:
            raise BadInput(f"{folder} is not empty. Choose another folder, or give --force.")
        home = folder if exists else folder.parent
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=home) as scratch:
            new = Path(scratch, "new")
            new.mkdir()
            for name, content in files.items():
                if name.endswith("/"):
                    (new / name).mkdir(parents=True, exist_ok=True)
                else:
                    (new / name).parent.mkdir(parents=True, exist_ok=True)
                    (new / name).write_bytes(_as_bytes(content))
            sync_tree(new)
            if exists:
                for entry in sorted(new.iterdir()):
                    if os.path.lexists(folder / entry.name):
                        (folder / entry.name).rename(Path(scratch, f"old-{entry.name}"))
                    entry.rename(folder / entry.name)
            else:
                new.rename(folder)
            sync_folder(home)


class ResultsFolder:
    """A folder that a command writes again and again, and that may also hold the user's files.

    A file is ours while it has a checksum that the manifest lists for it. In a folder with no
    manifest, `recognise` names the files that are ours.
    """

    def __init__(
        self, path: Path, recognise: Callable[[Path], Iterable[str]], force: bool = False
    ) -> None:
        self.path, self._force = path, force
        with _explained(path):
            if (path / MANIFEST).exists():
                self._ours = set((path / MANIFEST).read_text("utf-8", "replace").splitlines())
            else:
                self._ours = {_entry(name, (path / name).read_bytes()) for name in recognise(path)}

    def check(self, names: Iterable[str]) -> None:
        """Refuse names that `write` would refuse. Call it before any slow work."""
        for name in names:
            self._check(name)

    def write(self, files: Mapping[str, Content]) -> None:
        self.check(files)
        # The old checksums stay in the manifest, so that after an interrupted write both old and
        # new files are recognised as ours.
        self._ours |= {_entry(name, content) for name, content in files.items()}
        manifest = "".join(f"{entry}\n" for entry in sorted(self._ours))
        with _explained(self.path):
            paths = {self.path / name: text for name, text in {MANIFEST: manifest, **files}.items()}
            for path in paths:
                path.parent.mkdir(parents=True, exist_ok=True)
            replace_files(paths)

    def _check(self, name: str) -> None:
        check_file(self.path / name, lambda old: _entry(name, old) in self._ours, self._force)


def _entry(name: str, content: Content) -> str:
    return f"{hashlib.sha256(_as_bytes(content)).hexdigest()}  {name}"


def _as_bytes(content: Content) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def _write_synced(path: Path, content: Content) -> None:
    with path.open("xb") as file:
        file.write(_as_bytes(content))
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
