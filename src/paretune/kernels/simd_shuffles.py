"""Operations across lanes that orders need."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from paretune.kernels.simd import LANES, item_address, pick


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, in their own type."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(values[0].type.element, [values[0].type])
        name = f"llvm.vector.reduce.add.v{LANES}i{lanes.dtype.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return lanes.dtype(lanes), emit


def _picks(bit: int, upper: bool) -> list[int]:
    """One round of a transpose. Three rounds interleave within halves, and the last exchanges halves."""
    if bit == 8:
        return [lane // 8 * LANES + 8 * upper + lane % 8 for lane in range(LANES)]
    return [lane % 2 * LANES + (lane & 8) + 4 * upper + lane % 8 // 2 for lane in range(LANES)]


@intrinsic
def transpose_block(typing: Any, rows: Any, columns: Any, start: Any) -> Any:
    """Copy 16 items from `start` on of each of 16 `rows` to `columns`, which is their transpose."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        number = values[2].type
        length = builder.extract_value(context.make_array(rows)(context, builder, values[0]).shape, 1)
        blocks = builder.udiv(length, number(LANES))
        source = item_address(context, builder, rows, values[0], values[2])
        target = item_address(context, builder, columns, values[1], builder.mul(values[2], number(LANES)))
        square = [
            builder.load(builder.gep(source, [builder.mul(blocks, number(row))]), align=1)
            for row in range(LANES)
        ]
        for bit in (4, 2, 1, 8):
            square = [
                pick(builder, square[row & ~bit], square[row | bit], _picks(bit, upper=row & bit > 0))
                for row in range(LANES)
            ]
        for row, lanes in enumerate(square):
            builder.store(lanes, builder.gep(target, [number(row)]), align=1)

    return types.void(rows, columns, types.intp), emit
