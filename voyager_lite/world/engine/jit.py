"""How the engine is compiled.

Under NUMBA_DISABLE_JIT=1 the same code runs in the interpreter, for debugging.

A `kernel` can be called from Python, and is cached on disk. A `helper` is compiled into the
kernels that call it. Neither may allocate: that lets numba leave out its reference counting.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload, register_jitable

from voyager_lite.world.engine import cache, fast_compile
from voyager_lite.world.engine import simd_llvm as simd_llvm
from voyager_lite.world.engine.simd import CACHE_LINE

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Record(np.record):  # type: ignore[misc]
    """A record under NUMBA_DISABLE_JIT=1. As if compiled, fields come first and integers widen."""

    def __getattribute__(self, name: str) -> Any:
        if name not in super().__getattribute__("dtype").fields:
            return super().__getattribute__(name)
        value = self[name]
        if value.dtype.names:
            return value.view((_Record, value.dtype))
        return int(value) if isinstance(value, np.signedinteger) else value


def blank(shape: int | tuple[int, ...], record: np.dtype[Any]) -> np.ndarray[Any, Any]:
    """Zeroed records that start on a cache line."""
    size = (shape if isinstance(shape, int) else math.prod(shape)) * record.itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    kind = np.dtype((_Record, record)) if numba.config.DISABLE_JIT else record
    return np.ndarray(shape, kind, memory, -memory.ctypes.data % CACHE_LINE)


def kernel(function: Function) -> Function:
    function.__qualname__ += f"_{cache.fingerprint(Path(function.__code__.co_filename))}"
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        cache.keep(compiled)
    return cast(Function, compiled)


def helper(function: Function, inline: bool = False) -> Function:
    options = {"forceinline": inline, **_OPTIONS, **fast_compile.helper_options()}
    return cast(Function, register_jitable(**options)(function))


def inlined(function: Function) -> Function:
    """A helper that runs in every tick, where passing its arrays would cost as much as its work."""
    return helper(function, inline=True)


def row_of(records: Any, row: int) -> Any:
    """`records[row]`, or None if `records` is. Compiled code decides that when it is compiled."""
    return None if records is None else records[row]


@overload(row_of, jit_options={"_nrt": False, "forceinline": True})
def _compiled_row_of(records: Any, row: int) -> Any:
    def nothing(records: Any, row: int) -> None:
        return None

    def pick(records: Any, row: int) -> Any:
        return records[row]

    return nothing if isinstance(records, numba.types.NoneType) else pick
