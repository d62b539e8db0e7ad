"""Variation of real vectors, in PlatEMO's form. MOEA/D and RVEA both use it."""

import math

import numpy as np
from numba import uint64

from paretune.core.arrays import Array, Floats
from paretune.kernels.compiled import step
from paretune.kernels.intrinsics import trailing_zeros
from paretune.kernels.rng import random_bits, uniform


@step
def spread_factor(draw: float, index: float) -> float:
    """SBX's β for a uniform draw (Deb and Agrawal 1995). It is random anyway, so float32 will do."""
    folded, exponent = 2 * min(draw, 1 - draw), math.copysign(1 / (index + 1), 0.5 - draw)
    return np.float64(np.float32(folded) ** np.float32(exponent))


@step
def sbx(state: Array, first: Floats, second: Floats, index: float) -> None:
    """Turn copies of two parents into their SBX children. Each variable crosses with probability 0.5."""
    for start in range(0, len(first), 32):
        # One draw has a coin and a sign for 32 variables. Visiting only the heads avoids a wild branch.
        coins, differing = random_bits(state), uint64(0)
        for place in range(uint64(start), uint64(min(start + 32, len(first)))):
            differing |= uint64(first[place] != second[place]) << (place - uint64(start))
        heads = coins & differing
        while heads:
            offset = trailing_zeros(heads)
            heads &= heads - uint64(1)
            variable, sign = uint64(start) + offset, 1.0 - (coins >> (offset + uint64(31)) & uint64(2))
            beta = sign * spread_factor(uniform(state), index)
            middle, half = (first[variable] + second[variable]) / 2, (first[variable] - second[variable]) / 2
            first[variable], second[variable] = middle + beta * half, middle - beta * half


@step
def clip(point: Floats, lower: Floats, upper: Floats) -> None:
    for variable in range(len(point)):
        point[variable] = min(max(point[variable], lower[variable]), upper[variable])


@step
def _polynomial_shift(draw: float, position: float, index: float) -> float:
    """Deb's bounded δ for a variable at `position`, both as shares of its range."""
    power = index + 1
    if draw <= 0.5:
        return (2 * draw + (1 - 2 * draw) * (1 - position) ** power) ** (1 / power) - 1
    return 1 - (2 * (1 - draw) + (2 * draw - 1) * position**power) ** (1 / power)


@step
def polynomial_mutation(
    state: Array, point: Floats, lower: Floats, upper: Floats, rate: float, index: float
) -> None:
    """Polynomial mutation of each variable with probability `rate`. The point must be within bounds."""
    if rate <= 0:
        return
    # Geometric gaps reach the mutated variables with one draw each.
    per_variable = math.log1p(-min(rate, 1 - 1e-12))
    reached = math.log1p(-uniform(state)) / per_variable
    while reached < len(point):
        variable = int(reached)
        low, width = lower[variable], upper[variable] - lower[variable]
        if width > 0:
            shift = _polynomial_shift(uniform(state), (point[variable] - low) / width, index)
            point[variable] = min(max(point[variable] + width * shift, low), upper[variable])
        reached = variable + 1 + math.log1p(-uniform(state)) / per_variable
