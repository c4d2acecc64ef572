"""A patch that halves the first compile. It is the only code that uses numba's private methods.

Left alone, numba optimises and assembles each helper with all that it calls, so the same code once
for each level above it. A version of numba that the patch was not tested on compiles that way.
"""

from typing import Any

import numba
from numba.core.compiler import Compiler

TESTED_VERSIONS = [(0, 68)]


class _LinkOnly(Compiler):
    """Compiles a helper only as far as LLVM IR, for kernels to link and optimise."""

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = library = state.targetctx.codegen().create_library("helper")
        library._optimize_final_module = lambda: None
        library._finalize_final_module = lambda: setattr(library, "_finalized", True)
        # It is never run by itself, but numba files it under a built-in function of its own.
        state.targetctx.get_executable = lambda *_: object().__sizeof__
        return super().define_pipelines()


def helper_options() -> dict[str, Any]:
    return {"pipeline_class": _LinkOnly} if numba.version_info.short in TESTED_VERSIONS else {}
