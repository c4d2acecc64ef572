"""Teaching numba the functions of `simd.py`, each as an LLVM instruction or two."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from voyager_lite.world.engine import simd
from voyager_lite.world.engine.simd import CACHE_LINE, LANES

_I32 = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self, kind: Any) -> None:
        self.kind, self.real = kind, isinstance(kind, types.Float)
        super().__init__(f"Lanes({kind})")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, modelled: _Lanes) -> None:
        number = manager.lookup(modelled.kind).get_value_type()
        super().__init__(manager, modelled, ir.VectorType(number, LANES))


def _teaches(function: Any, typer: Any, *forms: tuple[Any, ...]) -> Callable[[Any], None]:
    """`typer` gives the result's type, and the decorated function the code, for each form."""

    def teach(emit: Any) -> None:
        type_callable(function)(lambda _: typer)
        for arguments in forms:
            lower_builtin(function, *arguments)(emit)

    return teach


def _pick(builder: Any, vector: Any, indices: list[int]) -> Any:
    """Rearrange a vector. An index equal to its length gives zero."""
    order = ir.VectorType(_I32, len(indices))(indices)
    return builder.shuffle_vector(vector, vector.type(None), order)


def _pointer(context: Any, builder: Any, call: Any, values: Any, count: int, to: Any) -> Any:
    """A pointer to `count` entries of the first argument, from the index that is the second."""
    array = context.make_array(call.args[0])(context, builder, values[0])
    at = context.cast(builder, values[1], call.args[1], types.intp)
    if context.enable_boundscheck:
        for index in (at, builder.add(at, at.type(count - 1))):
            unsigned = builder.and_(index, at.type(2**63 - 1))
            cgutils.do_boundscheck(context, builder, unsigned, array.nitems)
    return builder.bitcast(builder.gep(array.data, [at]), to.as_pointer())


def _type_loaded(array: Any, at: Any, count: Any) -> Any:
    return _Lanes(array.dtype) if isinstance(count, types.IntegerLiteral) else None


def _type_stored(array: Any, at: Any, count: Any, stored: Any) -> Any:
    return types.none if stored == _type_loaded(array, at, count) else None


def _type_of_column(records: Any, at: Any, field: Any) -> Any:
    named = isinstance(field, types.StringLiteral)
    return _Lanes(records.dtype.typeof(field.literal_value)) if named else None


def _type_met(left: Any, right: Any) -> Any:
    kinds = {side for side in (left, right) if isinstance(side, _Lanes)}
    return kinds.pop() if len(kinds) == 1 else None


_RUN = (types.Array, types.Integer, types.IntegerLiteral)
_PAIRS = ((_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes))


@_teaches(simd.load, _type_loaded, _RUN)
def _load(context: Any, builder: Any, call: Any, values: Any) -> Any:
    count = call.args[2].literal_value
    number = context.get_data_type(call.args[0].dtype)
    first = _pointer(context, builder, call, values, count, number)
    lanes, done = ir.VectorType(number, LANES)(None), 0
    # LLVM loads the end of a run one number at a time, unless its length is a power of two.
    while done < count:
        size = 1 << simd.highest_bit(count - done)
        run = ir.VectorType(number, size).as_pointer()
        part = builder.load(builder.bitcast(builder.gep(first, [_I32(done)]), run), align=1)
        part = _pick(builder, part, [min(lane, size) for lane in range(LANES)])
        order = [lane if lane < done else LANES + lane - done for lane in range(LANES)]
        lanes = builder.shuffle_vector(lanes, part, ir.VectorType(_I32, LANES)(order))
        done += size
    return lanes


@_teaches(simd.store, _type_stored, (*_RUN, _Lanes))
def _store(context: Any, builder: Any, call: Any, values: Any) -> Any:
    count = call.args[2].literal_value
    numbers = _pick(builder, values[3], list(range(count)))
    builder.store(numbers, _pointer(context, builder, call, values, count, numbers.type), align=1)
    return context.get_dummy_value()


@_teaches(simd.column, _type_of_column, (types.Array, types.Integer, types.StringLiteral))
def _column(context: Any, builder: Any, call: Any, values: Any) -> Any:
    record, kind = call.args[0].dtype, call.return_type.kind
    size = kind.bitwidth // 8
    first, stride = record.offset(call.args[2].literal_value) // size, record.size // size
    run = ir.VectorType(context.get_data_type(kind), LANES * stride)
    numbers = builder.load(_pointer(context, builder, call, values, LANES, run), align=1)
    return _pick(builder, numbers, list(range(first, LANES * stride, stride)))


@_teaches(simd.convert, lambda old, kind: _Lanes(kind.instance_type), (_Lanes, types.NumberClass))
def _convert(context: Any, builder: Any, call: Any, values: Any) -> Any:
    old, new = call.args[0], call.return_type
    if old.real or new.real:
        how = "fptosi" if old.real else "sitofp" if old.kind.signed else "uitofp"
    elif new.kind.bitwidth < old.kind.bitwidth:
        how = "trunc"
    else:
        how = "sext" if old.kind.signed else "zext"
    return getattr(builder, how)(values[0], context.get_value_type(new))


def _sides(context: Any, builder: Any, call: Any, values: Any) -> list[Any]:
    """The last two operands as vectors: a number is put in every lane."""
    met, sides = _type_met(*call.args[-2:]), []
    for side, value in zip(call.args[-2:], values[-2:], strict=True):
        if side != met:
            number = context.cast(builder, value, side, met.kind)
            first = builder.insert_element(context.get_value_type(met)(None), number, _I32(0))
            value = _pick(builder, first, [0] * LANES)
        sides.append(value)
    return sides


def _teach_operator(function: Any, signed: str, unsigned: str, real: str = "") -> None:
    @_teaches(function, _type_met, *_PAIRS)
    def _operate(context: Any, builder: Any, call: Any, values: Any) -> Any:
        met = call.return_type
        how = real if met.real else signed if met.kind.signed else unsigned
        return getattr(builder, how)(*_sides(context, builder, call, values))


_teach_operator(operator.add, "add", "add", "fadd")
_teach_operator(operator.sub, "sub", "sub", "fsub")
_teach_operator(operator.mul, "mul", "mul", "fmul")
_teach_operator(operator.and_, "and_", "and_")
_teach_operator(operator.or_, "or_", "or_")
_teach_operator(operator.xor, "xor", "xor")
_teach_operator(operator.rshift, "ashr", "lshr")


@_teaches(abs, lambda numbers: _type_met(numbers, None), (_Lanes,))
def _abs(context: Any, builder: Any, call: Any, values: Any) -> Any:
    opposite = builder.sub(values[0].type(None), values[0])
    return builder.select(builder.icmp_signed("<", values[0], opposite), opposite, values[0])


@_teaches(simd.below, lambda left, right: _type_met(left, right) and types.int64, *_PAIRS)
def _below(context: Any, builder: Any, call: Any, values: Any) -> Any:
    met = _type_met(*call.args)
    how = "fcmp_ordered" if met.real else "icmp_signed" if met.kind.signed else "icmp_unsigned"
    flags = getattr(builder, how)("<", *_sides(context, builder, call, values))
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))


@_teaches(
    simd.where,
    lambda bits, chosen, others: _type_met(chosen, others),
    *((types.Integer, *pair) for pair in _PAIRS),
)
def _where(context: Any, builder: Any, call: Any, values: Any) -> Any:
    bits = builder.trunc(values[0], ir.IntType(LANES))
    flags = builder.bitcast(bits, ir.VectorType(ir.IntType(1), LANES))
    return builder.select(flags, *_sides(context, builder, call, values))


@_teaches(simd.highest_bit, lambda bits: types.int64, (types.int64,))
def _highest_bit(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.sub(values[0].type(63), builder.ctlz(values[0], cgutils.true_bit))


@_teaches(simd.count_bits, lambda bits: types.int64, (types.int64,))
def _count_bits(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.ctpop(values[0])


@_teaches(
    simd.prefetch, lambda array, row, start, stop: types.none, (types.Array, *[types.Integer] * 3)
)
def _prefetch(context: Any, builder: Any, call: Any, values: Any) -> Any:
    array = context.make_array(call.args[0])(context, builder, values[0])
    row, start, stop = values[1:]
    first = builder.mul(row, builder.extract_value(array.strides, 0))
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    with cgutils.for_range_slice(builder, start, stop, row.type(CACHE_LINE)) as (at, _):
        line = cgutils.pointer_add(builder, array.data, builder.add(first, at), cgutils.voidptr_t)
        reading, near, data = _I32(0), _I32(3), _I32(1)
        builder.call(hint, [line, reading, near, data])
    return context.get_dummy_value()
