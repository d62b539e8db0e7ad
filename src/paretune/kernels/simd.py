"""Explicit vector arithmetic for kernels: a `Vector` value is 16 numbers, or 8 of 64 bits, handled at once.

numba vectorises only long, plain loops, and ours are short or run across 16 cases. The vectors are LLVM's
portable ones. Their width is fixed and sums are never reordered, so results do not depend on the machine's
registers. `+ - * /` work lane by lane, in the type of the first `Vector` operand, and the other may be a
number. So does `max`. Integers also have `& ^ << >>`, and `<` and `>`, which give 1 or 0.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from paretune.core.arrays import Array

LANES = 16  # of 32 bits or fewer
DOUBLES = 8  # of 64 bits


def padded(count: int) -> int:
    """The least multiple of DOUBLES that holds so many."""
    return -(-count // DOUBLES) * DOUBLES


def aligned(shape: tuple[int, ...], dtype: Any, cleared: bool = True) -> Array:
    """An array that starts on a cache line, so that no row of lanes straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = (np.zeros if cleared else np.empty)(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(shape)


class Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.count = dtype, DOUBLES if dtype.bitwidth == 64 else LANES
        super().__init__(f"Vector({dtype})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Any) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def pick(builder: Any, first: Any, second: Any, lanes: Sequence[int]) -> Any:
    """Emit a vector of the given lanes of two others, laid end to end."""
    return builder.shuffle_vector(
        first, second, ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), list(lanes))
    )


def widen(context: Any, builder: Any, value: Any, kind: Any, lanes: Vector) -> Any:
    if isinstance(kind, Vector):
        narrower = kind.dtype.bitwidth < lanes.dtype.bitwidth and kind.count == lanes.count
        return builder.zext(value, context.get_value_type(lanes)) if narrower else value
    empty = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, kind, lanes.dtype), ir.IntType(32)(0))
    return pick(builder, first, first, [0] * lanes.count)


def _first_vector(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, Vector)), None)


def lanewise(emit: Callable, *kinds: Any, result: Any = None) -> Any:
    """An intrinsic's signature and code, where `emit(builder, *vectors)` gets numbers spread into vectors."""
    lanes = _first_vector(*kinds)

    def widen_and_emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        pairs = zip(arguments, kinds, strict=True)
        return emit(builder, *(widen(context, builder, value, kind, lanes) for value, kind in pairs))

    return (result or lanes)(*kinds), widen_and_emit


def less(builder: Any, left: Any, right: Any, dtype: Any) -> Any:
    if isinstance(dtype, types.Float):
        return builder.fcmp_ordered("<", left, right)
    return (builder.icmp_signed if dtype.signed else builder.icmp_unsigned)("<", left, right)


def _define(operations: Sequence[Callable], emit: Callable) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        dtype = signature.return_type.dtype
        return lanewise(lambda *call: emit(*call, dtype), *signature.args)[1](
            context, builder, signature, values
        )

    for operation in operations:
        type_callable(operation)(lambda _: lambda left, right: _first_vector(left, right))
        lower_builtin(operation, Vector, types.Any)(lower)
        lower_builtin(operation, types.Number, Vector)(lower)


def _arithmetic(whole: str, real: str) -> Callable:
    return lambda builder, x, y, dtype: getattr(builder, real if isinstance(dtype, types.Float) else whole)(
        x, y
    )


_define([operator.add, operator.iadd], _arithmetic("add", "fadd"))
_define([operator.sub, operator.isub], _arithmetic("sub", "fsub"))
_define([operator.mul, operator.imul], _arithmetic("mul", "fmul"))
_define([operator.truediv, operator.itruediv], _arithmetic("sdiv", "fdiv"))
_define([operator.and_], _arithmetic("and_", ""))
_define([operator.xor], _arithmetic("xor", ""))
_define([operator.lshift], _arithmetic("shl", ""))
_define([operator.rshift], _arithmetic("lshr", ""))
_define([operator.lt], lambda builder, x, y, dtype: builder.zext(less(builder, x, y, dtype), x.type))
_define([operator.gt], lambda builder, x, y, dtype: builder.zext(less(builder, y, x, dtype), x.type))
_define([max], lambda builder, x, y, dtype: builder.select(less(builder, y, x, dtype), x, y))


@intrinsic
def broadcast(_: Any, scalar: Any) -> Any:
    """The same number in every lane."""
    lanes = Vector(types.unliteral(scalar))
    return lanes(scalar), lambda context, builder, _, given: widen(context, builder, given[0], scalar, lanes)


@intrinsic
def less_bits(_: Any, left: Any, right: Any) -> Any:
    """An integer whose bit i says whether `left < right` in lane i."""

    def emit(builder: Any, x: Any, y: Any) -> Any:
        flags = less(builder, x, y, _first_vector(left, right).dtype)
        return builder.zext(builder.bitcast(flags, ir.IntType(x.type.count)), ir.IntType(64))

    return lanewise(emit, left, right, result=types.int64)


def item_address(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    """Emit a pointer to the lanes from item `start` on of a contiguous array, taken as flat."""
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(
        builder.gep(data, [start]), context.get_value_type(Vector(kind.dtype)).as_pointer()
    )


def _row_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array_type, row_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    if isinstance(row_type, types.BaseTuple):
        indices = zip(cgutils.unpack_tuple(builder, arguments[1]), row_type, strict=True)
    else:
        indices = zip([arguments[1]], [row_type], strict=True)
    vector = context.get_value_type(Vector(array_type.dtype))
    offset = context.get_constant(types.intp, 0)
    for extent, (index, kind) in zip(cgutils.unpack_tuple(builder, array.shape), indices, strict=False):
        offset = builder.add(builder.mul(offset, extent), context.cast(builder, index, kind, types.intp))
    return builder.gep(builder.bitcast(array.data, vector.as_pointer()), [offset])


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """`array[row]`, for a contiguous array whose last axis is the lanes."""
    return Vector(array.dtype)(array, row), lambda *call: call[1].load(_row_address(*call), align=4)


@intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    """`array[row] = value`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = widen(context, builder, arguments[2], value, Vector(array.dtype))
        builder.store(vector, _row_address(context, builder, signature, arguments), align=4)

    return types.none(array, row, value), emit


@intrinsic
def load_at(_: Any, array: Any, start: Any) -> Any:
    """Lanes of a contiguous array, taken as flat, from `start` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(item_address(context, builder, array, *values), align=1)

    return Vector(array.dtype)(array, types.intp), emit


@intrinsic
def store_at(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], item_address(context, builder, array, *values[:2]), align=1)

    return types.void(array, types.intp, Vector(array.dtype)), emit
