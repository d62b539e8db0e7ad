"""Density by the distance to the nearest neighbours, as in SPEA2 (Zitzler, Laumanns and Thiele 2001)."""

import math

from numba import uint64

from paretune.kernels.compiled import linked_kernel, step
from paretune.kernels.simd import DOUBLES, broadcast, load_at, store_at
from paretune.kernels.simd_maths import multiply_add
from paretune.kernels.sorting import argmin
from paretune.operators.survivals.pool import Pool, drop_one_by_one, scale_front

_TIE_BREAK = 1e-9


@step(forceinline=False)
def _isolation(pool: Pool, start: int, count: int, member: int) -> float:
    """The distance to the nearest member. Of two that are each other's nearest, the next one decides."""
    squares, width = pool.numbers[1], pool.scaled.shape[1]
    for block in range(0, count, DOUBLES):
        total = broadcast(0.0)
        for objective in range(len(pool.scaled)):
            gap = (
                load_at(pool.scaled, objective * width + block)
                - pool.scaled[uint64(objective), uint64(member)]
            )
            total = multiply_add(gap, gap, total)
        store_at(squares, block, total)
    squares[member] = math.inf
    nearest = argmin(squares, count)
    least, squares[nearest] = squares[nearest], math.inf
    return math.sqrt(least) + _TIE_BREAK * math.sqrt(squares[argmin(squares, count)])


@linked_kernel
def thin_by_nearest(pool: Pool, start: int, end: int, keep: int) -> int:
    scale_front(pool, start, end, start)
    if end > keep:
        drop_one_by_one(pool, start, end, keep, _isolation)
    for member in range(end - start):
        if pool.kept[start + member]:
            pool.sparsity[start + member] = _isolation(pool, start, end - start, member)
    return 0
