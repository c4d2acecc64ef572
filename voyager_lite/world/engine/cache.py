"""Keeping compiled kernels on disk: under what name, where, and what to say while there is none."""

import hashlib
import os
import re
import stat
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import event

_ROOT = Path(__file__).parents[3]
_IMPORT = re.compile(r"^(?:from|import) (voyager_lite[\w.]*)( import \([^)]*|.*)", re.MULTILINE)
_WORD = re.compile(r"\b[a-z_]+\b")
_KEPT = "Compiling a part of the simulator for its first use. Later runs load it from a cache."
_NOT_KEPT = "Compiling the simulator. To keep the result, set NUMBA_CACHE_DIR to a writable folder."


@cache
def _imports(file: Path) -> list[Path]:
    """The package's own modules that a file imports, or imports from."""
    found = _IMPORT.findall(file.read_text(encoding="utf-8"))
    dotted = (f"{home}.{name}" for home, names in found for name in ("", *_WORD.findall(names)))
    files = (_ROOT.joinpath(*name.split(".")).with_suffix(".py") for name in dotted)
    return [file for file in files if file.is_file()]


def sources_of(file: Path) -> list[Path]:
    """All that a file's kernels can be built from: itself, and whatever its imports lead to."""
    files = [file]
    for source in files:
        files += [imported for imported in dict.fromkeys(_imports(source)) if imported not in files]
    return files


@cache
def fingerprint(file: Path) -> str:
    """numba only notices edits to a kernel's own file, so each cache entry is named with this."""
    sources = b"".join(source.read_bytes() for source in sources_of(file))
    return hashlib.sha256(repr(numba.config.BOUNDSCHECK).encode() + sources).hexdigest()[:12]


def keep(kernel: Any) -> None:
    """Cache a kernel where numba would or, if it can write nowhere, in a temporary folder."""
    try:
        kernel.enable_caching()
    except RuntimeError:
        usual = numba.config.CACHE_DIR
        with suppress(OSError, RuntimeError):
            numba.config.CACHE_DIR = str(_private_folder())
            kernel.enable_caching()
        numba.config.CACHE_DIR = usual


def _private_folder() -> Path:
    """What is in a cache gets run, so nobody else may be able to write there."""
    if sys.platform == "win32":  # each user has a temporary folder of their own
        return Path(tempfile.gettempdir(), "voyager-lite-cache")
    folder = Path(tempfile.gettempdir(), f"voyager-lite-cache-{os.geteuid()}")
    folder.mkdir(stat.S_IRWXU, exist_ok=True)
    found = folder.lstat()
    if found.st_uid != os.geteuid() or found.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise PermissionError(f"{folder} is not private")
    return folder


class _Announcer(event.Listener):
    """Says, once in a process, why it pauses."""

    announced = False

    def on_start(self, compiling: event.Event) -> None:
        kernel = compiling.data["dispatcher"]
        if kernel.py_func.__module__.startswith("voyager_lite.") and not self.announced:
            self.announced = True
            print(_KEPT if kernel.stats.cache_path else _NOT_KEPT, file=sys.stderr)

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
