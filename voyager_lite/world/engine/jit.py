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
from numba.core.compiler import Compiler
from numba.extending import register_jitable

from voyager_lite.world.engine import cache
from voyager_lite.world.engine import instructions as instructions
from voyager_lite.world.engine.lanes import CACHE_LINE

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


class _LinkOnly(Compiler):
    """Compiles a helper only as far as LLVM's own language, for kernels to link and optimise.

    Left alone, numba would optimise and assemble each helper with all that it calls, so the same
    code once for each level above it, which takes three times as long. This leans on numba's
    internals, and so pyproject.toml names the versions that it is known to work with.
    """

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = library = state.targetctx.codegen().create_library("helper")
        library._optimize_final_module = lambda: None
        library._finalize_final_module = lambda: setattr(library, "_finalized", True)
        # It is never run by itself, but numba files it under a built-in function of its own.
        state.targetctx.get_executable = lambda *_: object().__sizeof__
        return super().define_pipelines()


def helper(function: Function, inline: bool = False) -> Function:
    options = {"pipeline_class": _LinkOnly, "forceinline": inline, **_OPTIONS}
    return cast(Function, register_jitable(**options)(function))


def inlined(function: Function) -> Function:
    """A helper that runs in every tick, where passing its arrays would cost as much as its work."""
    return helper(function, inline=True)
