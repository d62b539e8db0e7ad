"""What compiled code needs of numba's internals, apart from SIMD."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

__all__ = ["call_python", "count_ones", "trailing_zeros"]


@intrinsic
def count_ones(typing: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, values: builder.ctpop(values[0])


@intrinsic
def call_python(typing: Any, address: Any, number: Any) -> Any:
    """Call the Python function with this `id` on a number. What it raises leaves the kernel as it is."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        argument = python.long_from_ssize_t(values[1])
        result = python.call_function_objargs(builder.inttoptr(values[0], python.pyobj), [argument])
        python.decref(argument)
        python.decref(result)
        python.gil_release(lock)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)

    return types.void(types.intp, types.intp), emit
