"""Functions of lanes that distances and fits need."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from paretune.kernels.simd import DOUBLES, LANES, Vector, lanewise, less, pick, widen


def _call(name: str) -> Callable:
    def emit(builder: Any, *vectors: Any) -> Any:
        kind = vectors[0].type
        signature = ir.FunctionType(kind, [kind] * len(vectors))
        full_name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
        return builder.call(cgutils.get_or_insert_function(builder.module, signature, full_name), vectors)

    return emit


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, total: Any) -> Any:
    return lanewise(_call("fmuladd"), left, right, total)


@intrinsic
def sqrt(_: Any, value: Any) -> Any:
    return lanewise(_call("sqrt"), value)


@intrinsic
def absolute(_: Any, value: Any) -> Any:
    return lanewise(_call("fabs"), value)


@intrinsic
def rint(_: Any, value: Any) -> Any:
    return lanewise(_call("rint"), value)


@intrinsic
def reinterpret(_: Any, value: Any) -> Any:
    """The bits of doubles as unsigned integers, or the other way round."""
    other = Vector(types.uint64 if value.dtype == types.float64 else types.float64)
    return other(value), lambda context, builder, _, given: builder.bitcast(
        given[0], context.get_value_type(other)
    )


@intrinsic
def counting_from(_: Any, start: Any) -> Any:
    """A 64-bit number and the next seven, in its own type."""
    lanes = Vector(types.unliteral(start))

    def emit(builder: Any, vector: Any) -> Any:
        add = builder.fadd if lanes.dtype == types.float64 else builder.add
        return add(vector, ir.Constant(vector.type, list(range(DOUBLES))))

    def widened(context: Any, builder: Any, _: Any, given: Any) -> Any:
        return emit(builder, widen(context, builder, given[0], start, lanes))

    return lanes(start), widened


def _folded(combine: Callable, lanes: Any) -> Any:
    """Halves are combined in a fixed order, so that a sum is the same on every machine."""

    def emit(builder: Any, vector: Any) -> Any:
        while half := vector.type.count // 2:
            low, high = (pick(builder, vector, vector, range(at, at + half)) for at in (0, half))
            vector = combine(builder, low, high)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return lanewise(emit, lanes, result=lanes.dtype)


@intrinsic
def sum_of_lanes(_: Any, lanes: Any) -> Any:
    return _folded(lambda builder, x, y: builder.fadd(x, y), lanes)


@intrinsic
def min_of_lanes(_: Any, lanes: Any) -> Any:
    return _folded(lambda builder, x, y: builder.select(less(builder, x, y, lanes.dtype), x, y), lanes)


@intrinsic
def approximate_rsqrt(_: Any, value: Any) -> Any:
    """A first guess at 1/√x for float32, within 3.5%, from halving the exponent."""

    def emit(builder: Any, vector: Any) -> Any:
        whole = ir.VectorType(ir.IntType(32), LANES)
        halved = builder.lshr(builder.bitcast(vector, whole), ir.Constant(whole, [1] * LANES))
        return builder.bitcast(builder.sub(ir.Constant(whole, [0x5F375A86] * LANES), halved), vector.type)

    return lanewise(emit, value)


@intrinsic
def minimum(_: Any, left: Any, right: Any) -> Any:
    dtype = getattr(left, "dtype", left)
    return lanewise(lambda builder, x, y: builder.select(less(builder, x, y, dtype), x, y), left, right)


@intrinsic
def if_less(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    dtype = getattr(left, "dtype", left)
    return lanewise(
        lambda b, x, y, *both: b.select(less(b, x, y, dtype), *both), left, right, then, otherwise
    )


@intrinsic
def pair_products(_: Any, left: Any, right: Any) -> Any:
    """Each 32-bit lane holds two 16-bit integers. Gives the dot product of those pairs."""

    def emit(builder: Any, *vectors: Any) -> Any:
        halves, wide = (ir.VectorType(ir.IntType(bits), 2 * LANES) for bits in (16, 32))
        products = builder.mul(*(builder.sext(builder.bitcast(vector, halves), wide) for vector in vectors))
        return builder.add(*(pick(builder, products, products, range(half, 2 * LANES, 2)) for half in (0, 1)))

    return lanewise(emit, left, right)
