"""The real-valued problems of Zitzler, Deb and Thiele (2000)."""

import math

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import kernel
from paretune.problems.benchmarks.distance import LINEAR, ZDT_RASTRIGIN, distance_sum


@kernel(allocates=False)
def zdt(rows: Floats, which: Array, first: int, constants: Floats) -> int:
    number, size = int(constants[0]), int(constants[1])
    for row in which:
        x = rows[row]
        f1, total = x[0], distance_sum(ZDT_RASTRIGIN if number == 4 else LINEAR, x, 1, size)
        if number == 4:
            g = 1 + 10 * (size - 1) + total
        elif number == 6:
            f1 = 1 - math.exp(-4 * f1) * math.sin(6 * math.pi * f1) ** 6
            g = 1 + 9 * math.sqrt(math.sqrt(total / (size - 1)))
        else:
            g = 1 + 9 * total / (size - 1)
        h = 1 - ((f1 / g) ** 2 if number == 2 or number == 6 else math.sqrt(f1 / g))
        x[first], x[first + 1] = f1, g * h - (f1 * math.sin(10 * math.pi * f1) if number == 3 else 0.0)
    return len(which)
