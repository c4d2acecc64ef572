"""How the engine is compiled.

A `kernel` can be called from Python, and is cached on disk. A `helper` is compiled into the
kernels that call it. Neither may allocate: that lets numba leave out its reference counting.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_ROOT = Path(__file__).parents[3]
_IMPORT = re.compile(r"^(?:from|import) (voyager_lite[\w.]*)( import \([^)]*|.*)", re.MULTILINE)
_WORD = re.compile(r"\b[a-z_]+\b")


@cache
def _imports(file: Path) -> list[Path]:
    """The package's own modules that a file imports, or imports from."""
    found = _IMPORT.findall(file.read_text(encoding="utf-8"))
    dotted = (f"{home}.{name}" for home, names in found for name in ("", *_WORD.findall(names)))
    files = (_ROOT.joinpath(*name.split(".")).with_suffix(".py") for name in dotted)
    return [file for file in files if file.is_file()]


@cache
def _fingerprint(file: Path) -> str:
    """A hash of all that a file's kernels are built from: itself, and what its imports lead to.

    numba only notices edits to a kernel's own file. With this in the name of each cache entry,
    an edit to a helper, a constant or a layout also makes a new one.
    """
    files = [file]
    for source in files:
        files += [imported for imported in dict.fromkeys(_imports(source)) if imported not in files]
    sources = b"".join(source.read_bytes() for source in files)
    return hashlib.sha256(repr(numba.config.BOUNDSCHECK).encode() + sources).hexdigest()[:12]


class _Announcer(event.Listener):
    """Says why the first run pauses."""

    announced = False

    def on_start(self, compiling: event.Event) -> None:
        ours = compiling.data["dispatcher"].py_func.__module__.startswith("voyager_lite.")
        if ours and not self.announced:
            self.announced = True
            print("Compiling the simulator. This happens once.", file=sys.stderr)

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())


def blank(shape: int | tuple[int, ...], record: np.dtype[Any]) -> np.ndarray[Any, Any]:
    """Zeroed records, whose fields are attributes under NUMBA_DISABLE_JIT=1 as well."""
    return np.zeros(shape, (np.record, record) if numba.config.DISABLE_JIT else record)


def kernel(function: Function) -> Function:
    function.__qualname__ += f"_{_fingerprint(Path(function.__code__.co_filename))}"
    compiler = numba.njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)
    return cast(Function, compiler(function))


def helper(function: Function) -> Function:
    return cast(Function, register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function))
