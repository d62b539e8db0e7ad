"""The sums over the distance variables that ZDT and DTLZ share."""

import math

from paretune.core.arrays import Floats
from paretune.kernels.compiled import step
from paretune.kernels.elementary import PRECISE, cos_turns, power
from paretune.kernels.simd import DOUBLES, broadcast, load_at
from paretune.kernels.simd_maths import counting_from, if_less, sum_of_lanes

LINEAR, SPHERE, ZDT_RASTRIGIN, DTLZ_RASTRIGIN, TENTH_ROOT = range(5)


@step(forceinline=False)
def distance_sum(term: int, x: Floats, first: int, size: int) -> float:
    total = broadcast(0.0)
    for start in range(first - first % DOUBLES, size, DOUBLES):
        terms = values = load_at(x, start)
        gaps = values - 0.5
        if term == SPHERE:
            terms = gaps * gaps
        elif term == ZDT_RASTRIGIN:
            terms = values * values - cos_turns(values * 2.0) * 10.0
        elif term == DTLZ_RASTRIGIN:
            terms = gaps * gaps - cos_turns(gaps * 10.0)
        elif term == TENTH_ROOT:
            terms = if_less(
                values, 0.0, math.nan, if_less(broadcast(0.0), values, power(values, 0.1, PRECISE), values)
            )
        columns = counting_from(float(start))
        total += if_less(columns, first, 0.0, if_less(columns, size, terms, 0.0))
    return sum_of_lanes(total)
