"""Moving sixteen bytes in one instruction.

A small tile's row is too short for a loop or a call to pay, so these two are written for LLVM.
The Python bodies say what they do, and are what runs under NUMBA_DISABLE_JIT=1.
Each is used like a `@helper`, and that word here also puts this file in the cache's fingerprint.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from voyager_lite.world.engine.layout import Array

LANES = 16
_BYTES, _WORDS = ir.VectorType(ir.IntType(8), LANES), ir.VectorType(ir.IntType(16), LANES)


def copy(image: Array, at: int, source: Array, start: int) -> None:
    image[at : at + LANES] = source[start : start + LANES]


def blend(image: Array, at: int, source: Array, under: int, over: int, clear: int) -> None:
    """Write one run of `source` over another; a third says how much shows through, out of 256."""
    below, above, through = (source[i : i + LANES].astype(int) for i in (under, over, clear))
    image[at : at + LANES] = above + (below * (through + 1) >> 8)


def _operands(context: Any, builder: Any, signature: Any, values: Any) -> tuple[Any, list[Any]]:
    """From the arguments of `copy` or `blend`: where to write, and the runs that are read."""

    def address(array: int, offset: int) -> Any:
        data = context.make_array(signature.args[array])(context, builder, values[array]).data
        return builder.bitcast(builder.gep(data, [values[offset]]), _BYTES.as_pointer())

    return address(0, 1), [builder.load(address(2, n), align=1) for n in range(3, len(values))]


@intrinsic
def _copy(_: Any, image: Any, at: Any, source: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        target, (run,) = _operands(context, builder, signature, values)
        builder.store(run, target, align=1)

    return types.void(image, types.intp, source, types.intp), emit


@intrinsic
def _blend(_: Any, image: Any, at: Any, source: Any, under: Any, over: Any, clear: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        target, runs = _operands(context, builder, signature, values)
        below, above, through = (builder.zext(run, _WORDS) for run in runs)
        shown = builder.mul(below, builder.add(through, _WORDS([1] * LANES)))
        total = builder.add(above, builder.lshr(shown, _WORDS([8] * LANES)))
        builder.store(builder.trunc(total, _BYTES), target, align=1)

    return types.void(image, types.intp, source, types.intp, types.intp, types.intp), emit


@overload(copy, strict=False)
def _compiled_copy(image: Any, at: Any, source: Any, start: Any) -> Any:
    return lambda image, at, source, start: _copy(image, at, source, start)


@overload(blend, strict=False)
def _compiled_blend(image: Any, at: Any, source: Any, under: Any, over: Any, clear: Any) -> Any:
    return lambda image, at, source, under, over, clear: _blend(
        image, at, source, under, over, clear
    )
