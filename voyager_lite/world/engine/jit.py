"""How the engine is compiled.

A `kernel` can be called from Python, and is cached on disk. A `helper` is compiled into the
kernels that call it. Neither may allocate: that lets numba leave out its reference counting.
"""

import hashlib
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


@cache
def _fingerprint(package: Path) -> str:
    """A hash of all that a package's kernels are built from: its compiled code, and the engine's.

    numba only notices edits to a kernel's own file. With this in the name of each cache entry,
    an edit to a helper or to a layout also makes a new one.
    """
    digest = hashlib.sha256(repr(numba.config.BOUNDSCHECK).encode())
    for path in sorted({*package.glob("*.py"), *Path(__file__).parent.glob("*.py")}):
        source = path.read_bytes()
        if path.stem in ("layout", "jit") or b"@helper" in source or b"@kernel" in source:
            digest.update(source)
    return digest.hexdigest()[:12]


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
    function.__qualname__ += f"_{_fingerprint(Path(function.__code__.co_filename).parent)}"
    compiler = numba.njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)
    return cast(Function, compiler(function))


def helper(function: Function) -> Function:
    return cast(Function, register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function))
