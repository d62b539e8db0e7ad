"""Which reference direction each candidate is nearest to."""

from numba import uint64

from paretune.kernels.compiled import step
from paretune.kernels.simd import DOUBLES, broadcast, load_at, store_at
from paretune.kernels.simd_maths import if_less, multiply_add
from paretune.operators.survivals.pool import Pool

EVEN, IN_USE = range(2)  # in `directions`
NEAREST, PROJECTION, SQUARED_LENGTH = range(3)  # rows of `numbers`


@step
def associate(pool: Pool, count: int) -> None:
    """For the first candidates in `scaled`, where the ideal point is the origin."""
    objectives, width = pool.scaled.shape
    units, numbers = pool.directions[IN_USE], pool.numbers
    for block in range(0, count, DOUBLES):
        first, second = load_at(pool.scaled, block), load_at(pool.scaled, width + block)
        nearest, longest, squares = broadcast(0.0), broadcast(-1.0), broadcast(0.0)
        for direction in range(uint64(len(units))):
            projection = multiply_add(second, units[direction, 1], first * units[direction, 0])
            for objective in range(2, objectives):
                values = load_at(pool.scaled, objective * width + block)
                projection = multiply_add(values, units[direction, uint64(objective)], projection)
            nearest = if_less(longest, projection, direction, nearest)
            longest = max(longest, projection)
        for objective in range(objectives):
            values = load_at(pool.scaled, objective * width + block)
            squares = multiply_add(values, values, squares)
        store_at(numbers[NEAREST], block, nearest)
        store_at(numbers[PROJECTION], block, longest)
        store_at(numbers[SQUARED_LENGTH], block, squares)
