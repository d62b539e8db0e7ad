"""Calls from one kernel to another that is chosen at run time.

Each part of an algorithm is compiled once, when it is first needed, and any assembly of parts is a matter of
passing links. A linked kernel returns an integer.
"""

import zlib
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from numba import typeof, types
from numba.core import cgutils
from numba.extending import intrinsic

Link = tuple[int, int]  # a kernel's address, and a checksum of the types that it takes
UNLINKED: Link = (0, 0)
_links: "WeakKeyDictionary[Any, Link]" = WeakKeyDictionary()


def _checksum(kinds: Sequence[Any]) -> int:
    return zlib.crc32(str(list(kinds)).encode())


def link(kernel: Any, *example: Any) -> Link:
    """A link to the kernel, compiled for arguments like these. It is good for as long as the kernel lives."""
    if kernel not in _links:
        kinds = tuple(map(typeof, example))
        kernel.compile(kinds)
        compiled = kernel.overloads[kinds]
        assert types.unliteral(compiled.signature.return_type) == types.int64
        address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        _links[kernel] = address, _checksum(kinds)
    return _links[kernel]


@intrinsic
def call(typing: Any, target: Any, arguments: Any) -> Any:
    """Call a linked kernel with a tuple of arguments. What it raises leaves the caller as it is."""
    kinds = [types.unliteral(kind) for kind in arguments]

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (address, checksum), given = (cgutils.unpack_tuple(builder, value) for value in values)
        convention = context.call_conv
        with cgutils.if_unlikely(
            builder, builder.icmp_signed("!=", checksum, checksum.type(_checksum(kinds)))
        ):
            convention.return_user_exc(builder, TypeError, ("A linked kernel takes other arguments.",))
        function = builder.inttoptr(address, convention.get_function_type(types.int64, kinds).as_pointer())
        function.args = function.type.pointee.args  # numba looks there for the type of the result.
        status, result = convention.call_function(builder, function, types.int64, kinds, given)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(target, arguments), emit
